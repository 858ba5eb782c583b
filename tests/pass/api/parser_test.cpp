#include "api/parser.h"

#include <gmock/gmock.h>

#include "api/flag.h"
#include "support/samples.h"

namespace heddle::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

api::Call parse_call(const std::string& entry) {
  return api::parse_description("[protocol.p.calls]\nf = { " + entry + " }\n", "api.toml")[0]
      .calls[0];
}

TEST(Description, AFailedCreateStartsNothingUnlessItSaysSo) {
  const std::string create = R"(object = "*arg1[2]", role = "create", outcome = "sign")";
  EXPECT_THAT(*parse_call(create).when, ElementsAre("POS", "ZERO"));
  EXPECT_FALSE(parse_call(create + R"(, when = "always")").when);
  EXPECT_EQ(parse_call(create).object.argument, 1);
  EXPECT_EQ(parse_call(create).object.element, 2);
}

TEST(Description, ErrorsNameTheLineAndTheCause) {
  const auto error = [](const char* entry) { return error_from([&] { parse_call(entry); }); };
  EXPECT_THAT(error(R"(objcet = "arg0")"), HasSubstr("api.toml:2:7: error: unknown key 'objcet'"));
  EXPECT_THAT(error(R"(object = "argument0")"), HasSubstr("unknown object"));
  EXPECT_THAT(error(R"(object = "arg0", role = "make")"), HasSubstr("unknown role 'make'"));
  EXPECT_THAT(error(R"(object = "arg0", role = "create", outcome = "zero", when = ["FINE"])"),
              HasSubstr("expected OK or ERROR"));
  EXPECT_THAT(error(R"(object = "arg0", outcome = { 0 = "NOT OK" })"), HasSubstr("holds a blank"));
  EXPECT_THAT(error("object = arg0"), HasSubstr("api.toml:2"));
}

TEST(Description, AnyPathSurvivesAShell) {
  const std::string path = "/a b/$(c)+@\xC3\xA9,*.toml";
  const std::string flag = api::flag_for_path(path, "1f");
  EXPECT_EQ(flag.find_first_of(" $(),*"), std::string::npos);
  EXPECT_EQ(api::path_from_flag(flag), path);
}

}  // namespace
}  // namespace heddle::testing
