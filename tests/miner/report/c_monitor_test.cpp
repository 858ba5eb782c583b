#include <fmt/format.h>
#include <gmock/gmock.h>

#include "monitor/timekeeper.h"
#include "report/c_monitor.h"
#include "support/samples.h"
#include "support/scratch.h"

namespace heddle::testing {
namespace {

const std::vector<std::string> kNames{
    "read:OK", "read:EOF", "seek(SET):OK", "ns::f<T>", "operator\"\"_x", "a:b/c",   "</script>",
    "größe",   "*/",       "?\?/",         "a\\",      "ns_f_T",         "@$STATE", "int"};

Model random_model(Random& random, int number) {
  Model model{.protocol = fmt::format("{} größe*/", number), .matches_calls = random.chance(0.3)};
  std::vector<std::string> names = kNames;
  random.shuffle(names);
  names.resize(1 + random.below(names.size()));
  for (const std::string& name : names) model.alphabet.intern(name);
  model.dfa = random_dfa(random, number % 10 == 9 ? 300 : 6, names.size());
  if (random.chance(0.6)) {
    Table<double> sureness(model.dfa.size(), names.size());
    for (const StateId state : sureness.states()) {
      for (double& chance : sureness.row(state)) chance = random.chance(0.7) ? 1 : 0;
    }
    model.evidence = {1, {model.dfa.size(), names.size()}, sureness};
  }
  for (std::size_t count = random.below(12); count > 0; --count)
    model.deadlines.push_back({{names[random.below(names.size())]},
                               {names[random.below(names.size())]},
                               static_cast<Micros>(random.below(40))});
  return model;
}

/// The verdicts as the C monitor numbers them: for each event its tick's and its step's, then the
/// end's.
std::string verdicts_of(Monitor& monitor, TraceView trace, Times times) {
  std::vector<Fault> faults = monitor.judge(trace);
  Timekeeper::Running running;
  Timekeeper().advance(monitor, trace, times, 0, running, faults);
  std::string verdicts(2 * trace.size() + 1, '0');
  for (const Fault& fault : faults) {
    const bool is_step = !fault.deadline && fault.position < trace.size();
    verdicts[2 * fault.position + (is_step ? 1 : 0)] =
        fault.deadline ? '4' : "231"[index(fault.kind)];
  }
  return verdicts + '\n';
}

TEST(CMonitor, AgreesWithTheHostOnRandomModelsAndTraces) {
  constexpr int kModels = 40;
  const Scratch scratch;
  Random random(7);
  std::string source = "#include <stdio.h>\n#include <string.h>\n#define HEDDLE_NAMES\n";
  std::string calls;
  std::string input;
  std::string expected;
  for (int number = 0; number < kModels; ++number) {
    Monitor monitor(random_model(random, number));
    scratch.write(fmt::format("m{}.h", number), to_c_monitor(monitor.model()));
    source += fmt::format(R"(#include "m{1}.h"
void {0}_violation(const {0}_fault* fault) {{ (void)fault; }}
static void run{1}(void) {{
  {0}_monitor monitor;
  char name[99], call[99];
  unsigned now;
  memset(&monitor, 0, sizeof monitor);
  while (scanf("%u %98s %98s", &now, name, call) == 3 && strcmp(name, "<END>") != 0) {{
    int event = {0}_EVENTS - 1, i;
    for (i = 0; i < {0}_EVENTS; ++i) if (strcmp({0}_names[i], call) == 0) event = i;
    for (i = 0; i < {0}_EVENTS; ++i) if (strcmp({0}_names[i], name) == 0) event = i;
    if (strcmp(name, "...") == 0) {{
      {0}_gap(&monitor);
      printf("00");
    }} else {{
      printf("%d", (int){0}_tick(&monitor, now - 50u));
      printf("%d", (int){0}_step(&monitor, ({0}_event)event));
    }}
  }}
  printf("%d\n", (int){0}_end(&monitor));
}}
)",
                          fmt::format("protocol_{}_gr_e", number), number);
    calls += fmt::format("for (i = 0; i < 50; ++i) run{}();\n", number);
    for (int i = 0; i < 50; ++i) {
      Trace trace;
      std::vector<Micros> times;
      StateId state = kStart;
      for (std::size_t length = 1 + random.below(20); trace.size() < length;) {
        const std::vector<EventId> allowed =
            state != kNoState ? monitor.model().dfa.allowed(state) : EventSet();
        if (!allowed.empty() && random.chance(0.85)) {
          trace.push_back(allowed[random.below(allowed.size())]);
          state = monitor.model().dfa.next(state, trace.back());
        } else if (!trace.empty() && random.chance(0.1)) {
          trace.push_back(kGap);
        } else {
          trace.push_back(monitor.alphabet().intern(
              random.chance(0.2) ? "read:NEW" : kNames[random.below(kNames.size())]));
        }
        times.push_back((times.empty() ? 0 : times.back()) + static_cast<Micros>(random.below(12)));
        const std::string& name = monitor.alphabet().name(trace.back());
        input += fmt::format("{} {} {}\n", times.back(), name, call_of(name));
      }
      input += "0 <END> -\n";
      expected += verdicts_of(monitor, trace, times);
    }
  }
  scratch.write("main.c", source + "int main(void) {\nint i;\n" + calls + "return 0;\n}\n");
  scratch.write("input", input);
  for (const char* compiler :
       {"gcc -std=c99 -Wconversion", "clang++-19 -x c++ -fsanitize=address,undefined"})
    EXPECT_EQ(scratch.output_of(fmt::format(
                  "{} -pedantic -Wall -Wextra -Werror main.c -o main; ./main <input", compiler)),
              expected);
}

}  // namespace

}  // namespace heddle::testing
