#include <fmt/format.h>
#include <gmock/gmock.h>

#include <csignal>
#include <list>
#include <thread>

#include "core/random.h"
#include "service/fleet/broker.h"
#include "service/fleet/messages.h"
#include "support/background.h"

namespace heddle::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

/// A real server on loopback, and daemons that are known by the names of their folders.
class Fleet : public ::testing::Test, protected Scratch {
 protected:
  Fleet() {
    output_of("cp " HEDDLE_SOURCE_DIR
              "/tests/e2e/programs/{served.*,told.c} .; for p in served told; do "
              "clang-19 -O2 -pthread $(heddle flags --api served.toml) $p.c -o $p; done");
  }

  void launch(const std::string& name, const std::string& command, const std::string& sign) {
    running.erase(name);
    write(name + ".log", "");
    running.try_emplace(name, static_cast<const Scratch&>(*this),
                        fmt::format("{} >>{}.log 2>&1", command, name));
    ASSERT_TRUE(eventually([&] { return read(name + ".log").find(sign) != std::string::npos; }))
        << read(name + ".log");
  }

  void start_broker(const std::string& options = "") {
    launch("broker",
           fmt::format("/usr/sbin/nats-server -a 127.0.0.1 -p {} -js -sd store {}", port, options),
           "Server is ready");
    port = output_of("grep -oP 'client connections on 127.0.0.1:\\K\\d+' broker.log | tr -d '\\n'");
  }

  std::string url() const { return "nats://127.0.0.1:" + port; }

  void start(const std::string& name, const std::string& options = "") {
    const bool has_url = options.find("--nats ") != std::string::npos || name == "alone";
    launch(name,
           fmt::format("heddle daemon --state {} --http 0 --no-transformer {} {} {}", name,
                       has_url ? "" : "--nats " + url(),
                       name.starts_with("miner") ? "--role miner" : "", options),
           "serving");
  }

  Background serve(const std::string& host, const std::string& program = "told") {
    return {*this,
            fmt::format("HEDDLE_SERVICE=shop HEDDLE_SOCKET={}/heddle.sock ./{}", host, program)};
  }

  long metric(const std::string& name, const std::string& pattern) const {
    return std::stol(output_of(
        fmt::format("curl -sS --noproxy '*' $(grep -o -m1 'http://[0-9.:]*' {}.log)/metrics | "
                    "awk '/^heddle_{}/ {{ n += $2 }} END {{ printf \"%.0f\", n }}'",
                    name, pattern)));
  }

  bool reaches(const std::string& name, const std::string& pattern, long value) const {
    return eventually([&] { return metric(name, pattern) == value; });
  }

  static Batch batch_of(Random& random, const std::string& sender, std::uint64_t number,
                        std::size_t steps) {
    Batch batch{sender, number, steps};
    const auto step = [&](const char* event) { return batch.material.intern({event}); };
    while (batch.material.length() < steps) {
      std::vector trace{step("open"), step("auth")};
      while (random.chance(0.9)) {
        trace.push_back(step(random.chance(0.5) ? "ping" : "query"));
        if (random.chance(0.3))
          trace.insert(trace.end(), {step("begin"), step("query"), step("commit")});
      }
      trace.push_back(step("close"));
      batch.material.add(trace, 1);
    }
    return batch;
  }

  std::string port = "-1";
  std::map<std::string, Background> running;
};

TEST_F(Fleet, ThreeHostsThatEachSeeAThirdLearnTheWholeAndEnforceIt) {
  start_broker();
  for (const char* name : {"miner", "alone", "h0", "h1", "h2"}) start(name);
  const std::array<std::array<const char*, 3>, 3> thirds{{{" auth", " ping", " query"},
                                                          {" begin", " query", " begin commit"},
                                                          {" reset", " ping", " auth query"}}};
  write("whole.spec",
        "end z\nn -> o on open\no -> a on auth\na -> a on ping query\no -> b on begin\nb -> b on "
        "query\nb -> c on begin\nc -> b on commit\n"
        "o -> r on reset\nr -> r on ping\nr -> s on auth\ns -> r on query\na -> z on close\nb -> z "
        "on close\nr -> z on close\n");
  const Background whole = serve("alone");
  Random random(1);
  for (std::size_t host = 0; host < 3; ++host) {
    const Background third = serve(fmt::format("h{}", host));
    for (int i = 0; i < 400; ++i) {
      std::string line = fmt::format("1 open{}", thirds[host][0]);
      while (random.chance(0.8)) line += thirds[host][1 + random.below(2)];
      for (const Background* service : {&third, &whole}) service->ask(line + " close");
    }
  }
  // The first few traces can give the right automaton, but not yet the evidence for a violation.
  const auto learns = [&](const std::string& name) {
    return run(fmt::format(
                   "heddle fetch --state {0} -o {0}.json && heddle diff {0}.json whole.spec && "
                   "grep -Eq '\"objects\": ?[0-9]{{4}}' {0}.json",
                   name))
               .status == 0;
  };
  ASSERT_TRUE(eventually([&] { return learns("alone") && learns("h0"); }))
      << run("heddle diff alone.json whole.spec; heddle diff h0.json whole.spec").out;

  const auto promoted = std::chrono::steady_clock::now();
  output_of("heddle promote --state h0");
  for (const std::string host : {"h0", "h1", "h2"})
    ASSERT_TRUE(eventually([&] { return metric(host, "model_version.*enforced") > 0; }));
  RecordProperty("enforced_ms", static_cast<int>((std::chrono::steady_clock::now() - promoted) /
                                                 std::chrono::milliseconds(1)));
  for (const std::string host : {"h0", "h1", "h2"}) {
    serve(host).ask("2 open auth query begin query close");
    EXPECT_TRUE(reaches(host, "findings_total.*violation", 2));
  }
  EXPECT_TRUE(reaches("miner", "findings_total.*violation", 6));
  output_of("heddle rollback --state miner");
  EXPECT_TRUE(reaches("h2", "model_version.*enforced", 0));
}

TEST_F(Fleet, KillsLoseNoAcknowledgedBatchAndCountNoneTwice) {
  start_broker();
  for (const char* name : {"miner0", "miner1"}) start(name);
  for (const char* name : {"h0", "h1"}) start(name, "--check served.spec");
  const Background load = serve("h1", "served");
  load.write_line("pace 100000000");
  const Background service = serve("h0");
  const auto learned = [&](const std::string& pattern) {
    long most = 0;
    for (const auto& [name, daemon] : running)
      most = name.starts_with("miner") && daemon.pid() != 0 ? std::max(most, metric(name, pattern))
                                                            : most;
    return most;
  };
  // Each fault is new to the host, and so is sent at once. The totals show a loss or a repeat.
  long faults = 0;
  const auto misuse = [&](const std::string& trace) {
    service.ask("7 " + trace);
    faults += 7;
    EXPECT_TRUE(reaches("h0", "findings_total.*violation", faults));
  };
  const auto settles = [&] {
    return eventually([&] { return learned("findings_total.*violation") == faults; });
  };

  misuse("open commit close");
  ASSERT_TRUE(settles());
  running.at("broker").stop(SIGKILL);
  misuse("open begin close");
  ASSERT_TRUE(eventually([&] { return metric("h0", "fleet_spooled") > 0; }));
  start_broker();
  ASSERT_TRUE(settles());

  running.at(metric("miner0", "fleet_batches") > 0 ? "miner0" : "miner1").stop(SIGKILL);
  misuse("open query close");
  ASSERT_TRUE(settles());

  // The host dies with batches in its spool, and a copy of its state then sends them all again.
  running.at("broker").stop(SIGKILL);
  ASSERT_TRUE(reaches("h0", "fleet_connected", 0));
  const long spooled = metric("h0", "fleet_spooled");
  misuse("open reset close");
  ASSERT_TRUE(eventually([&] { return metric("h0", "fleet_spooled") > spooled; }));
  running.at("h0").stop(SIGKILL);
  output_of(
      "mkdir copy; cp h0/state.sqlite* copy; sqlite3 copy/state.sqlite \"UPDATE spool SET id = id "
      "|| 'again'\"");
  start_broker();
  for (const char* name : {"h0", "copy"}) {
    start(name, "--check served.spec");
    ASSERT_TRUE(reaches(name, "fleet_spooled", 0));
  }
  serve("h0").ask("1 open auth auth close");
  ++faults;
  EXPECT_TRUE(settles());

  // What a miner that starts from nothing then finds is what the brokers have kept.
  EXPECT_EQ(running.at("h1").stop(SIGTERM), 0);
  running.erase("miner0");
  running.erase("miner1");
  start("miner2");
  EXPECT_TRUE(settles());
  EXPECT_EQ(metric("h0", "fleet_dropped"), 0);
}

TEST_F(Fleet, ASteadyServiceSendsUnderAHundredthOfItsEventsBytes) {
  start_broker();
  for (const char* name : {"miner", "host"}) start(name);
  const Background service = serve("host", "served");
  service.ask("pace 1500000");
  ASSERT_TRUE(eventually([&] { return metric("host", "model_version.*learned") > 0; }));
  const long events = metric("host", "events_total");
  const long bytes = metric("host", "fleet_sent_bytes");
  service.ask("pace 2500000");
  const long raw = 16 * (metric("host", "events_total") - events);
  ASSERT_TRUE(eventually(
      [&] { return metric("miner", "events_total") + 50'000 > metric("host", "events_total"); }));
  const long sent = metric("host", "fleet_sent_bytes") - bytes;
  RecordProperty("raw_bytes_per_byte_sent", static_cast<int>(raw / sent));
  EXPECT_LT(sent, raw / 100);
}

TEST_F(Fleet, OneMinerTakesEveryBatchOfTwoHundredHosts) {
  start_broker();
  start("miner");
  const FleetOptions options{{url()}};
  Random random(1);
  std::vector<std::pair<std::string, std::string>> messages;
  for (std::uint64_t number = 1; number <= 3; ++number) {
    for (int host = 0; host < 200; ++host)
      messages.emplace_back(fmt::format("{}-{}", host, number),
                            encode(batch_of(random, std::to_string(host), number, 2000)));
  }
  std::list<Broker> hosts;
  while (hosts.size() < 200) hosts.emplace_back(options);
  const auto began = std::chrono::steady_clock::now();
  for (auto message = messages.begin(); message != messages.end();) {
    for (Broker& host : hosts)
      host.publish(topic_of("shop/link"), message->first, message->second), ++message;
  }
  EXPECT_TRUE(reaches("miner", "fleet_batches", 600));
  RecordProperty("absorbed_ms", static_cast<int>((std::chrono::steady_clock::now() - began) /
                                                 std::chrono::milliseconds(1)));
  RecordProperty("batch_bytes", static_cast<int>(messages[0].second.size()));
  EXPECT_EQ(metric("miner", "events_total"), 600 * 2000);
  EXPECT_TRUE(eventually([&] {
    return run("heddle fetch --state miner -o m.json && echo open auth begin query commit close | "
               "heddle check m.json - --fail-on novel")
               .status == 0;
  }));
}

TEST_F(Fleet, AMalformedMessageIsKeptAsideAndTheNextIsLearned) {
  start_broker();
  start("miner");
  const FleetOptions options{{url()}};
  Broker broker(options);
  Random random(1);
  const std::string sound = encode(batch_of(random, "host", 1, 100));
  broker.publish(topic_of("shop/link"), "1", "rubbish");
  broker.publish(topic_of("shop/link"), "2", sound.substr(0, sound.size() - 3));
  broker.publish("nonsense", "3", sound);
  broker.publish(topic_of("shop/link"), "4", sound);
  EXPECT_TRUE(reaches("miner", "fleet_batches", 1));
  EXPECT_EQ(output_of("cat miner/refused/* | wc -c"), fmt::format("{}\n", sound.size() + 4));
  EXPECT_THAT(read("miner.log"),
              HasSubstr("shop/link: a message is refused, and kept as miner/refused/"));
  EXPECT_THAT(read("miner.log"), HasSubstr("'nonsense' names no service"));
}

TEST_F(Fleet, WrongUrlsAndCredentialsAreNamedWithoutSecretsAndLoseNothing) {
  const Outcome typo = run("heddle daemon --state s --nats http://me:s3cret@127.0.0.1:x");
  EXPECT_EQ(typo.status, 2);
  EXPECT_THAT(typo.err, ::testing::AllOf(HasSubstr("--nats takes"), Not(HasSubstr("s3cret"))));

  output_of(
      "for n in ours other; do openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 "
      "-nodes -subj /CN=localhost "
      "-addext subjectAltName=DNS:localhost -keyout $n.key -out $n.pem; done");
  start_broker(
      "--user me --pass s3cret-right --tlsverify --tlscert ours.pem --tlskey ours.key --tlscacert "
      "ours.pem");
  const auto as = [&](const char* password, const char* authority) {
    return fmt::format(
        "--nats tls://me:{}@localhost:{} --nats-ca {}.pem --nats-cert ours.pem --nats-key ours.key",
        password, port, authority);
  };
  for (const auto& [options, cause] :
       {std::pair{as("s3cret-wrong", "ours"), "the credentials were refused"},
        {as("s3cret-right", "other"), "cannot connect"}}) {
    start("host", options);
    serve("host").ask("5 open close");
    ASSERT_TRUE(reaches("host", "events_total", 10));
    EXPECT_THAT(output_of("heddle status --state host; cat host.log"),
                ::testing::AllOf(HasSubstr(cause), Not(HasSubstr("s3cret"))));
    EXPECT_EQ(run("heddle promote --state host").status, 2);
    EXPECT_EQ(running.at("host").stop(SIGTERM), 0);
  }
  for (const char* name : {"host", "miner"}) start(name, as("s3cret-right", "ours"));
  EXPECT_TRUE(reaches("miner", "events_total", 20));
}

TEST_F(Fleet, AFullSpoolDropsItsOldestBatchesAndSaysSo) {
  start_broker();
  running.at("broker").stop(SIGKILL);
  start("host", "--spool 1KB --check served.spec");
  const Background service = serve("host");
  for (const char* event : {"commit", "begin", "query", "reset"}) {
    const long batches = metric("host", "fleet_(spooled|dropped)");
    service.ask(fmt::format("1 open {} close", event));
    ASSERT_TRUE(eventually([&] { return metric("host", "fleet_(spooled|dropped)") > batches; }));
  }
  EXPECT_GT(metric("host", "fleet_dropped"), 0);
  EXPECT_THAT(read("host.log"), HasSubstr("the spool is full"));
}

}  // namespace

}  // namespace heddle::testing
