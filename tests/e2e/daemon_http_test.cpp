#include "daemon.h"

namespace heddle::testing {
namespace {

using Http = DaemonTest;

TEST_F(Http, AForeignPageCanNeitherReadNorChangeAnything) {
  start_daemon("--allow-host metrics.test");
  const auto status = [&](const char* options, const char* target) {
    return output_of(fmt::format("curl -s --noproxy '*' -o body -w '%{{http_code}}' {} {}{}",
                                 options, url, target));
  };
  EXPECT_EQ(status("-H 'Host: localhost:1'", "/api/status"), "200");
  EXPECT_EQ(status("-H 'Host: metrics.test'", "/metrics"), "200");
  EXPECT_EQ(status("-H 'Host: rebound.test'", "/api/status"), "403");
  EXPECT_EQ(status("-H 'Origin: http://other.test'", "/api/findings"), "403");
  EXPECT_EQ(status("-d protocol=link", "/promote"), "405");
  EXPECT_EQ(status("", "/promote"), "404");
  EXPECT_EQ(status("", "/api/model?protocol=absent"), "400");
  EXPECT_EQ(output_of("stat -c %a state/heddle.sock state/control.sock | xargs"), "600 600\n");
}

TEST_F(Http, ASetUidProgramIgnoresTheEnvironment) {
  if (geteuid() != 0) GTEST_SKIP() << "only root can make a set-gid program of another group";
  start_daemon();
  output_of(
      "cp served secure; chgrp 1 secure; chmod g+s secure; for p in secure served; do echo wander "
      "5 | HEDDLE_SOCKET=state/heddle.sock ./$p; done");
  ASSERT_TRUE(eventually([&] { return metric("events_total.*served") > 0; }));
  EXPECT_THAT(get("/metrics"), ::testing::Not(HasSubstr("secure")));
}

TEST_F(Http, TheExampleServiceIsLearnedUnderLoadAndItsBugShowsOnThePage) {
  output_of("cp " HEDDLE_SOURCE_DIR
            "/examples/service/* .; clang-19 -O2 -Wall -Werror -pthread $(heddle flags --api "
            "sqlite) server.c -lsqlite3 -o server");
  start_daemon();
  const Background server = start_service("./server items.db 0");
  const std::string site = "http://127.0.0.1:" + server.read_line();
  output_of("wrk -d 2 -s load.lua " + site);
  ASSERT_TRUE(eventually(
      [&] { return metric("mining_rounds.*statement") > 1 && metric("mining_lag") == 0; }));
  control("promote statement");
  ASSERT_TRUE(eventually([&] {
    return output_of("curl -s --noproxy '*' " + site + "/first/2000") == "0\n" && !logged().empty();
  }));
  EXPECT_THAT(logged(),
              ElementsAre(HasSubstr(" column " + place_of("server.c", "There may be none."))));

  // Long enough for the page to fetch itself again.
  const std::string page = output_of(
      "chromium --headless --no-sandbox --no-proxy-server --disable-background-networking "
      "--user-data-dir=browser --virtual-time-budget=5000 --dump-dom " +
      url);
  EXPECT_THAT(page, HasSubstr("<h2>server/statement</h2>"));
  EXPECT_THAT(page, HasSubstr("column on a statement"));
  EXPECT_THAT(page, ::testing::ContainsRegex("class=\"edge s[0-9_]+ lit\""));
  EXPECT_THAT(page, HasSubstr("held in"));
  EXPECT_THAT(page, HasSubstr("<p id=\"offline\" hidden"));
  EXPECT_THAT(page, ::testing::Not(::testing::ContainsRegex("(src|href)=\"(http|//)")));
}

}  // namespace
}  // namespace heddle::testing
