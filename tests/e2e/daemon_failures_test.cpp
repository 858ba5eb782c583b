#include <set>

#include "core/random.h"
#include "daemon.h"

namespace heddle::testing {
namespace {

constexpr const char* kChecking = "--no-transformer --check served.spec";
constexpr const char* kSeenOrLost = "(lost_)?events_total";

class Failures : public DaemonTest {
 protected:
  /// Returns the calls so far.
  long attach(const Background& service) {
    long calls = 0;
    EXPECT_TRUE(eventually(
        [&] { return calls = std::stol(service.ask("wander 1")), metric("processes") > 0; }));
    return calls;
  }

  std::set<std::string> logged_places() const {
    std::set<std::string> places;
    for (const std::string& finding : logged())
      places.insert(finding.substr(0, finding.rfind(' ')));
    return places;
  }
};

TEST_F(Failures, AProgramThatStartsFirstAttachesAndItsEarlierCallsAreCounted) {
  const Background service = start_service();
  for (const char* line : {"start 0", "threads 40000"}) service.ask(line);
  start_daemon(kChecking);
  attach(service);
  EXPECT_TRUE(reaches(kSeenOrLost, std::stol(service.ask("go_on 100"))));
  EXPECT_GT(metric("lost_events"), 40000);
  EXPECT_THAT(logged(), IsEmpty());
}

TEST_F(Failures, AfterAKillTheVeryNextCallReachesTheNextDaemon) {
  start_daemon(kChecking);
  const Background service = start_service();
  ASSERT_TRUE(reaches("events_total", std::stol(service.ask("wander 100"))));
  start_daemon(kChecking);
  service.ask("early 1");
  ASSERT_TRUE(eventually([&] { return logged().size() == 1; }));

  const long before = std::stol(service.ask("wander 0"));
  daemon->stop(SIGKILL);
  service.ask("wander 100");
  start_daemon(kChecking);
  EXPECT_TRUE(reaches(kSeenOrLost, attach(service) - before));
}

TEST_F(Failures, AStoppedOrSlowDaemonLosesEventsAndCountsEach) {
  const std::string alone =
      output_of("echo wander 1 wander 100000 threads 400000 wander 1000000 | ./served | tail -1");
  start_daemon(kChecking);
  Background service = start_service();
  ASSERT_TRUE(reaches("events_total", std::stol(service.ask("wander 1"))));
  kill(daemon->pid(), SIGSTOP);
  for (const char* line : {"wander 100000", "threads 400000"}) service.ask(line);
  kill(daemon->pid(), SIGCONT);
  EXPECT_EQ(service.ask("wander 1000000") + '\n', alone);
  EXPECT_EQ(service.stop(0), 0);
  EXPECT_TRUE(reaches(kSeenOrLost, std::stol(alone))) << metric(kSeenOrLost) << " of " << alone;
  EXPECT_GT(metric("lost_events"), 0);
  EXPECT_THAT(logged(), IsEmpty());
}

TEST_F(Failures, AProgramDoesNotWaitForADaemonThatNeverAnswers) {
  start_daemon(kChecking);
  kill(daemon->pid(), SIGSTOP);
  const Background service = start_service();
  service.ask("wander 100000");
  start_daemon(kChecking);
  EXPECT_TRUE(reaches(kSeenOrLost, attach(service)));
}

TEST_F(Failures, KillsAtRandomMomentsLoseNothingThatWasReportedOrPromoted) {
  constexpr int kKills = 50;
  output_of(
      "for i in $(seq 1000); do echo \"case $i: link_ping(&link); break;\"; done >stale_cases.h");
  build_served();
  Background service = start_service();
  Background busy = start_service("HEDDLE_SERVICE=busy ./served");
  Random random(1);
  std::set<std::string> reported;
  long promoted = 0;
  int faults = 0;
  for (int round = 0; round <= kKills; ++round) {
    start_daemon(kChecking);
    ASSERT_GE(metric("model_version.*served.*enforced"), promoted);
    ASSERT_GE(metric("distinct_findings"), std::ssize(reported));
    ASSERT_TRUE(eventually([&] {
      return has("state/findings.jsonl") && std::ranges::includes(logged_places(), reported);
    }));
    if (round == kKills) break;
    busy.write_line("threads 200000");
    for (std::size_t step = random.below(8); step > 0; --step) {
      service.ask("wander 20");
      service.ask(fmt::format("stale {}", ++faults));
      usleep(static_cast<unsigned>(random.below(60'000)));
    }
    if (run("heddle promote --state state served/link").status == 0)
      promoted = metric("model_version.*served.*enforced");
    service.ask(fmt::format("stale {}", ++faults));
    usleep(static_cast<unsigned>(random.below(15'000)));
    daemon->stop(SIGKILL);
    reported = logged_places();
    busy.read_line();
  }
  EXPECT_GT(promoted, 0);
  EXPECT_GT(reported.size(), kKills);
  EXPECT_EQ(metric("findings_total.*busy"), 0);
  EXPECT_EQ(service.stop(0) + busy.stop(0), 0);
}

TEST_F(Failures, WhileNothingCanBeWrittenFindingsWaitAndTheDaemonSaysSo) {
  start_daemon(kChecking);
  const Background service = start_service();
  for (const char* line : {"wander 1000", "stale 0"}) service.ask(line);
  ASSERT_TRUE(learns());
  output_of(fmt::format("prlimit --pid {} --fsize=1000:", daemon->pid()));
  service.ask("early 1");
  ASSERT_TRUE(reaches("healthy", 0));
  EXPECT_THAT(get("/health"), HasSubstr("state.sqlite: error"));
  EXPECT_EQ(run("heddle promote --state state").status, 2);
  EXPECT_EQ(metric("model_version.*enforced"), 0);
  EXPECT_EQ(logged().size(), 1);
  output_of(fmt::format("prlimit --pid {} --fsize=unlimited:", daemon->pid()));
  ASSERT_TRUE(reaches("healthy", 1));
  ASSERT_TRUE(reaches("distinct_findings", 2));
  start_daemon(kChecking);
  EXPECT_EQ(metric("distinct_findings"), 2);
}

TEST_F(Failures, GarbageInARingCostsThatProcessAlone) {
  start_daemon(kChecking);
  const Background good = start_service("HEDDLE_SERVICE=good ./served");
  for (const char* damage : {"scribble 4096", "scribble 0"}) {
    const long troubles = metric("broken_attachments");
    const Background bad = start_service();
    bad.ask("wander 10");
    good.ask("wander 1000");
    bad.ask(damage);
    ASSERT_TRUE(eventually([&] { return metric("broken_attachments") > troubles; }));
  }
  EXPECT_TRUE(reaches("events_total.*good", std::stol(good.ask("wander 1000"))));
  EXPECT_EQ(metric("(lost_events|broken).*good"), 0);
  EXPECT_THAT(logged(), IsEmpty());
}

TEST_F(Failures, ASecondDaemonAndAForeignStateAreRefused) {
  start_daemon();
  const auto expect_refusal = [&](const std::string& command, const char* cause) {
    const Outcome outcome = run(command);
    EXPECT_EQ(outcome.status, 2) << command;
    EXPECT_THAT(outcome.err, HasSubstr(cause));
  };
  expect_refusal("heddle daemon --state state", "another daemon is already running");
  expect_refusal("heddle daemon --state other --socket state/heddle.sock",
                 "another program listens here");
  expect_refusal("heddle daemon --state other --socket served.c", "cannot listen");
  expect_refusal("heddle daemon --state other --http " + url.substr(7), "cannot serve HTTP");
  expect_refusal("heddle status --state other", "no daemon of yours answers");
  expect_refusal(
      "sqlite3 other/state.sqlite 'PRAGMA user_version = 99'; heddle daemon --state other",
      "a newer Heddle");
  expect_refusal("seq 1000 >other/state.sqlite; heddle daemon --state other", "not a database");
  EXPECT_TRUE(has("served.c"));
  EXPECT_EQ(get("/health"), "ok\n");
}

}  // namespace
}  // namespace heddle::testing
