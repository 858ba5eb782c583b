#include "daemon.h"

namespace heddle::testing {

void DaemonTest::start_daemon(const std::string& options) {
  daemon.reset();
  write("daemon.log", "");
  daemon.emplace(static_cast<const Scratch&>(*this),
                 "heddle daemon --state state --http 0 " + options + " 2>>daemon.log");
  ASSERT_TRUE(eventually([&] { return run("grep -qE 'serving|: error' daemon.log").status == 0; }));
  url = output_of("grep -o -m1 'http://127.0.0.1:[0-9]*' daemon.log | tr -d '\\n'");
  ASSERT_FALSE(url.empty()) << read("daemon.log");
}

void DaemonTest::TearDown() {
  if (daemon && daemon->pid() != 0) EXPECT_EQ(daemon->stop(SIGTERM), 0) << read("daemon.log");
}

long DaemonTest::metric(const std::string& pattern) const {
  return std::stol(
      output_of(fmt::format("curl -sS --noproxy '*' {}/metrics | awk '/^heddle_{}/ {{ n += $2 }} "
                            "END {{ printf \"%.0f\", n }}'",
                            url, pattern)));
}

bool DaemonTest::learns(const std::string& spec) const {
  return eventually([&] {
    return run("heddle fetch --state state -o learned.json && heddle diff learned.json " + spec)
               .status == 0;
  });
}

}  // namespace heddle::testing
