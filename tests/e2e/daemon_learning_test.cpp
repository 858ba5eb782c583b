#include "daemon.h"

namespace heddle::testing {
namespace {

using ::testing::Not;
using Learning = DaemonTest;

TEST_F(Learning, NewBehaviourReachesTheLearnedModelAndNotTheEnforcedOne) {
  start_daemon("");
  const Background service = start_service();
  service.ask("wander 3000");
  ASSERT_TRUE(learns());
  EXPECT_THAT(control("promote"), HasSubstr("served/link: version"));
  const long enforced = metric("model_version.*enforced");

  ASSERT_TRUE(eventually([&] { return service.ask("novel 10"), !logged().empty(); }));
  EXPECT_THAT(logged(), ElementsAre(::testing::StartsWith("novel reset")));
  ASSERT_TRUE(eventually([&] {
    return control("status").find("drift: + open auth [reset] close") != std::string::npos;
  }));
  EXPECT_THAT(get("/api/diff"), HasSubstr("\"reset\""));
  EXPECT_EQ(metric("model_version.*enforced"), enforced);
  EXPECT_EQ(run("heddle fetch --state state --version enforced -o e.json && heddle diff e.json "
                "served.spec")
                .status,
            0);

  control("promote served/link");
  EXPECT_GT(metric("model_version.*enforced"), enforced);
  EXPECT_THAT(control("rollback link"), HasSubstr(fmt::format("version {} is enforced", enforced)));
  EXPECT_THAT(control("rollback"), HasSubstr("no version is enforced"));
  EXPECT_EQ(run("heddle rollback --state state").status, 2);
  EXPECT_THAT(run("heddle promote --state state --version 999").err,
              HasSubstr("has no version 999"));

  ASSERT_EQ(daemon->stop(SIGTERM), 0);
  EXPECT_EQ(output_of("sqlite3 state/state.sqlite 'SELECT length(corpus) > 1000 FROM studies'"),
            "1\n");
}

TEST_F(Learning, AViolationIsOneFindingThatIsNotLearnedUntilItIsAccepted) {
  start_daemon();
  const Background service = start_service();
  service.ask("wander 3000");
  ASSERT_TRUE(learns());
  ASSERT_TRUE(eventually([&] { return metric("mining_lag") == 0 && metric("mining_rounds") > 1; }));
  control("promote");
  ASSERT_TRUE(eventually([&] { return service.ask("early 1"), !logged().empty(); }));
  const long before = (usleep(500'000), metric("findings_total"));
  service.ask("early 500");
  ASSERT_TRUE(reaches("findings_total.*violation", before + 500));
  EXPECT_THAT(logged(), ElementsAre(fmt::format("violation query {} x{}",
                                                place_of("served.c", "too early"), before + 500)));
  EXPECT_THAT(get("/api/findings"), HasSubstr("\"service\": \"served\""));
  EXPECT_TRUE(learns());

  EXPECT_THAT(control("accept 1"), HasSubstr("accepted query in early"));
  EXPECT_EQ(run("heddle fetch --state state --version enforced -o e.json && echo open query close "
                "| heddle check e.json -")
                .status,
            0);
  EXPECT_TRUE(eventually([&] {
    return service.ask("early 500"), run("heddle fetch --state state -o l.json && echo open query "
                                         "close | heddle check l.json - --fail-on novel,violation")
                                             .status == 0;
  }));
  EXPECT_THAT(control("status"), Not(HasSubstr("finding")));
}

TEST_F(Learning, AnObjectThatNeverEndsIsLearnedFromAndJudged) {
  start_daemon();
  const Background service = start_service();
  service.ask("start 0");
  const long calls = std::stol(service.ask("go_on 10000"));
  const auto allows = [&](const std::string& trace) {
    return run("heddle fetch --state state -o l.json && echo " + trace +
               " ... | heddle check l.json - --fail-on novel,violation")
               .status == 0;
  };
  ASSERT_TRUE(eventually([&] { return allows("open auth begin query query commit ping"); }));
  EXPECT_FALSE(allows("open auth begin begin"));
  EXPECT_TRUE(reaches("events_total", calls));
  control("promote");
  ASSERT_TRUE(eventually(
      [&] { return service.ask("go_on 50"), service.ask("renew 0"), !logged().empty(); }));
  EXPECT_THAT(logged(), ElementsAre(::testing::StartsWith("novel reset")));
  EXPECT_TRUE(eventually([&] { return allows("... reset"); }));
  EXPECT_EQ(metric("live_objects"), 1);
}

TEST_F(Learning, WithNoModelItReportsADeviantAndAUseAfterClose) {
  start_daemon();
  const Background service = start_service();
  for (const char* line : {"wander 2000", "early 1", "stale 0", "wander 2000"}) service.ask(line);
  ASSERT_TRUE(eventually([&] { return logged().size() >= 2; }));
  EXPECT_THAT(logged(),
              UnorderedElementsAre("violation ping " + place_of("served.c", "after close") + " x1",
                                   "deviant query " + place_of("served.c", "too early") + " x1"));
}

TEST_F(Learning, ServicesKeepTheirOwnModelsAndALeakShowsAtExit) {
  start_daemon("--no-transformer --check served.spec");
  output_of(
      "export HEDDLE_SOCKET=state/heddle.sock; echo wander 50 | HEDDLE_SERVICE='a\"\\<b>' "
      "./served; echo hold 3 | ./served");
  ASSERT_TRUE(eventually([&] {
    return metric("model_version.*<b>.*learned") > 0 &&
           metric("model_version.*served.*learned") > 0 && !logged().empty();
  }));
  EXPECT_THAT(logged(), ElementsAre(::testing::MatchesRegex("leak <END> served.c:[0-9]+ x3")));
  EXPECT_THAT(get("/metrics"), HasSubstr(R"(service="a\"\\<b>")"));
  EXPECT_THAT(get("/"), HasSubstr("a&quot;\\&lt;b&gt;/link"));
  EXPECT_THAT(run("heddle promote --state state link").err, HasSubstr("say which protocol"));
}

TEST_F(Learning, SamplingAndSwitchingOffRaiseNoAlarm) {
  start_daemon("--no-transformer --check served.spec");
  const Background service = start_service();
  service.ask("start 0");
  ASSERT_TRUE(reaches("events_total", 2));
  const auto share_traced = [&] {
    usleep(300'000);
    const long calls = std::stol(service.ask("go_on 3"));
    const long events = (usleep(300'000), metric("events_total"));
    const long more_calls = std::stol(service.ask("pace 100000"));
    usleep(500'000);
    return static_cast<double>(metric("events_total") - events) /
           static_cast<double>(more_calls - calls);
  };
  EXPECT_THAT(control("tracing served --sample 10"), HasSubstr("1 object in 10"));
  EXPECT_NEAR(share_traced(), 0.1, 0.03);
  control("tracing served off");
  EXPECT_EQ(share_traced(), 0);
  service.write_line("block 600000");
  control("tracing served on --sample 1");
  service.read_line();
  EXPECT_GT(share_traced(), 0.9);

  service.write_line("threads 2000000");
  for (const char* how : {"--sample 2", "off", "on", "--sample 1", "--sample 3"})
    control(std::string("tracing served ") + how), usleep(150'000);
  service.read_line();
  EXPECT_THAT(logged(), IsEmpty());
  EXPECT_TRUE(eventually([&] { return service.ask("early 10"), logged().size() == 1; }));
}

}  // namespace
}  // namespace heddle::testing
