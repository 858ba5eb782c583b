#include <fmt/format.h>

#include <csignal>

#include "core/random.h"
#include "program.h"
#include "support/background.h"

namespace heddle::testing {
namespace {

using ::testing::ContainsRegex;
using ::testing::Not;

class BoardTest : public ProgramTest {
 protected:
  BoardTest() { output_of("cp -r " HEDDLE_SOURCE_DIR "/examples/loom/* ."); }

  /// Builds firmware.c into test.elf.
  void build_firmware(const std::string& macros, const std::string& flags = "") {
    output_of(
        fmt::format("make -s --eval 'test: ; $(COMPILE) -Wno-unused {} $$(heddle flags --compile "
                    "--api firmware.toml {}) firmware.c board_mps2.c "
                    "&& $(LINK) firmware.o board_mps2.o -o test.elf' test",
                    macros, flags));
  }

  Outcome emulate(const std::string& options = "--miner ktails") {
    return run("heddle run -o out " + options + " --firmware test.elf -- ./emulate.sh test.elf");
  }

  Outcome replay(const std::string& capture,
                 const std::string& options = "--check intended.spec --miner merge") {
    return run(
        fmt::format("heddle run -o out {} --firmware traced.elf --serial {}", options, capture));
  }

  double accuracy(const std::string& model) {
    return std::stod(
        output_of("heddle eval " + model + " intended.spec | awk '$1 == \"F\" { print $2 }'"));
  }

  /// The number before `noun` in the text, or 0.
  long number_of(const std::string& noun, const std::string& text) {
    write("text", text);
    return std::stol("0" + output_of("tr -d , <text | grep -oP '\\d+(?= " + noun + ")' | head -1"));
  }
};

TEST_F(BoardTest, TheLoomIsLearnedOverItsUartAndEachFaultIsCaughtOnTheBoardAndOnTheHost) {
  output_of(
      "make -s traced.elf PICKS=12000; heddle run -o learned --no-transformer --firmware "
      "traced.elf "
      "-- ./emulate.sh traced.elf; "
      "heddle export learned/loom.json -o monitor.h");
  EXPECT_GE(accuracy("learned/loom.json"), 97);
  EXPECT_EQ(run("make -s enforced.elf PICKS=3000 SEED=2; ./emulate.sh enforced.elf").status, 0);
  EXPECT_EQ(run("make -s host SEED=3; heddle run -o out --miner merge --check learned/loom.json -- "
                "./host")
                .status,
            0);

  for (const auto& [fault, event] : {std::pair{"closed-shed", "pick"},
                                     {"open-guard", "drive_start"},
                                     {"no-homing", "drive_start"},
                                     {"no-take-up", "pattern_advance"},
                                     {"late-beat", "shed_closed"}}) {
    SCOPED_TRACE(fault);
    output_of(fmt::format("make -s enforced.elf traced.elf PICKS=400 SEED=4 FAULT={}", fault));
    const Outcome board = run("./emulate.sh enforced.elf 2>&1");
    EXPECT_EQ(board.status, 1);
    EXPECT_THAT(board.out, HasSubstr(event == std::string("shed_closed") ? "deadline" : event));
    const Outcome host =
        run("heddle run -o out --miner merge --check learned/loom.json --firmware traced.elf -- "
            "./emulate.sh traced.elf");
    EXPECT_EQ(host.status, 1);
    EXPECT_THAT(host.err, ContainsRegex(fmt::format(
                              "controller.c:[1-9][0-9]+:[0-9]+: error: {} on a loom", event)));
  }
}

TEST_F(BoardTest, NoiseResetsAndALateStartAreCountedAndRaiseNothing) {
  output_of("make -s traced.elf PICKS=6000; ./emulate.sh traced.elf >clean");
  const std::string clean = read("clean");
  const long sent = number_of("events on", replay("clean").err);
  EXPECT_LT(static_cast<double>(clean.size()) / static_cast<double>(sent), 4.4);

  Random random(1);
  std::string noisy;
  for (std::size_t i = 0; i < clean.size(); ++i) {
    // The last frame is spared, since it says how many events there were.
    const bool is_hit = i + 160 < clean.size() && random.chance(0.01);
    if (!is_hit || random.chance(0.5))
      noisy += static_cast<char>(clean[i] ^ (is_hit ? 1 + random.below(255) : 0));
  }
  write("noisy", noisy);
  write("late", clean.substr(5001));
  write("reset", clean.substr(0, 7777) + "boot\r\n" + clean.substr(0, 9000) + clean.substr(1000));
  for (const std::string capture : {"noisy", "late", "reset"}) {
    const Outcome outcome =
        replay(capture, "--check intended.spec --no-transformer --fail-on violation,novel,leak");
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    if (capture == "reset") {
      EXPECT_THAT(outcome.err, HasSubstr("2 resets"));
      EXPECT_GE(accuracy("out/loom.json"), 97);
    } else {
      EXPECT_EQ(number_of("events on", outcome.err) + number_of("events; no object", outcome.err),
                sent)
          << outcome.err;
    }
  }

  output_of("sed -i '1i // Moves every line.' controller.c; make -s traced.elf PICKS=6000");
  const Outcome other = replay("clean");
  EXPECT_EQ(other.status, 2);
  EXPECT_THAT(other.err, HasSubstr("is it what the board runs"));
}

TEST_F(BoardTest, ADaemonAndRunReadASerialDevice) {
  output_of("make -s traced.elf PICKS=200 FAULT=no-take-up; ./emulate.sh traced.elf >capture");
  write("port.py", R"(import os, pty, sys, termios, time
ours, theirs = pty.openpty()
print(os.ttyname(theirs), flush=True)
while termios.tcgetattr(theirs)[3] & termios.ICANON:
    time.sleep(0.01)
os.fdopen(os.dup(ours), "wb").write(open("capture", "rb").read())
sys.stdin.read()
)");
  const Background port(*this, "python3 port.py");
  Background daemon(*this,
                    "heddle daemon --state state --check intended.spec --no-transformer --firmware "
                    "traced.elf --baud 115200 --serial " +
                        port.read_line() + " 2>log");
  ASSERT_EQ(replay("- <capture").status, 1);
  EXPECT_TRUE(eventually([&] {
    return has("state/findings.jsonl") && findings("state/findings.jsonl") == findings();
  })) << read("log");
  EXPECT_EQ(daemon.stop(SIGTERM), 0);
}

TEST_F(BoardTest, TheRuntimeAndTheMonitorAreSmall) {
  output_of(
      "make -s host; heddle run -o learned --no-transformer -- ./host; heddle export "
      "learned/loom.json -o monitor.h");
  const auto size = [&](const std::string& source, int column) {
    write("part.c", source);
    return std::stoi(
        output_of(fmt::format("make -s --eval 'part: ; $(COMPILE) -Os $$(heddle flags --compile "
                              "--api loom.toml) part.c' part; "
                              "arm-none-eabi-size part.o | awk 'NR == 2 {{ print ${} }}'",
                              column)));
  };
  const std::string runtime = "#define HEDDLE_FRAMES 2\n#include <heddle/board.h>\n";
  EXPECT_LE(size(runtime, 1), 1536);
  EXPECT_LE(size(runtime, 3) - 2 * 152, 64);
  EXPECT_LE(size("#include \"monitor.h\"\nvoid f(loom_monitor* m, loom_event e, uint32_t t) { "
                 "loom_tick(m, t), loom_step(m, e); }",
                 1),
            1024);
}

TEST_F(BoardTest, HandlesNestingPollsAndFieldLabelsAreAsOnTheHost) {
  build_firmware("-DMISUSE");
  emulate();
  EXPECT_THAT(
      traces("valve"),
      ElementsAre("valve_open valve_level:ZERO valve_turn(SHUT):TRUE valve_level:POS valve_close",
                  "valve_open valve_level:ZERO valve_close valve_turn(-1):FALSE",
                  "valve_open valve_close"));
  EXPECT_THAT(findings(), ElementsAre("violation valve_turn(-1):FALSE " +
                                      place_of("firmware.c", "misuse") + " x1"));

  write("valve.spec",
        "end closed\nnew -> low on valve_open\nlow -> zero on valve_level:ZERO\nzero -> turned on "
        "valve_turn\n"
        "turned -> high on valve_level:POS\nlow -> closed on valve_close\nzero -> closed on "
        "valve_close\nhigh -> closed on valve_close\n");
  output_of("heddle export valve.spec -o monitor.h");
  build_firmware("-DMONITOR", "--monitor monitor.h");
  EXPECT_EQ(run("./emulate.sh test.elf").status, 0);
  build_firmware("-DMONITOR -DMISUSE", "--monitor monitor.h");
  EXPECT_EQ(run("./emulate.sh test.elf").status, 12);
  EXPECT_EQ(run("clang-19 -w -DMONITOR -DMISUSE $(heddle flags --api firmware.toml --monitor "
                "monitor.h) firmware.c board_host.c; ./a.out")
                .status,
            12);
}

TEST_F(BoardTest, CallsThatInterruptsRaceWithAreGapsAndAnOverflowIsCounted) {
  write("lamp.spec", "dark -> lit on lamp_on\nlit -> dark on lamp_off\n");
  build_firmware("-DRACE");
  const Outcome race = emulate("--miner ktails --check lamp.spec");
  EXPECT_EQ(race.status, 0) << race.err;
  EXPECT_THAT(race.err, HasSubstr("lamp: 6,000 events"));
  EXPECT_THAT(race.err, Not(ContainsRegex("lost|no part")));
  EXPECT_THAT(traces("lamp"), ElementsAre(HasSubstr("... lamp_off ... lamp_on ...")));

  build_firmware("-DOVERFLOW");
  const Outcome full = emulate("--miner ktails --check lamp.spec");
  EXPECT_EQ(full.status, 0) << full.err;
  EXPECT_EQ(number_of("events on", full.err) + number_of("events; no object", full.err), 2001)
      << full.err;
}

using ControllerTest = ProgramTest;

TEST_F(ControllerTest, LabelsReadFieldsAndGlobalsAndADeadlineIsKeptByTheSystemsClock) {
  write("api.toml", R"([protocol.controller]
clock = "monotonic"
[protocol.controller.calls]
"Controller::dispatch" = { object = "this", on_change = true, label = { "this.state_" = { 0 = "IDLE", 1 = "BUSY" } } }
"Controller::set_state" = { object = "this", nested = true, label = { "global.plant::oven.is_hot" = "bool" } }
)");
  write("controller.spec", "after request, answer within 20 ms\n");
  output_of("clang++-19 -O2 $(heddle flags --api api.toml) controller.cpp -o app");
  EXPECT_EQ(trace("", "--check controller.spec").status, 1);
  EXPECT_EQ(output_of("sed -E '/^#/d; s/@[0-9a-z]+ //g' out/controller.traces"),
            "dispatch(IDLE) set_state(FALSE) dispatch(BUSY) set_state(TRUE) dispatch(IDLE) request "
            "answer\n");
  EXPECT_THAT(findings(),
              ElementsAre("violation request " + place_of("controller.cpp", "request") + " x1"));
  EXPECT_EQ(run("heddle check controller.spec out/controller.traces").status, 1);
  EXPECT_EQ(run("sed 's/20 ms/20 s/' controller.spec >slow.spec; heddle check slow.spec "
                "out/controller.traces")
                .status,
            0);
}

}  // namespace

}  // namespace heddle::testing
