#include <gmock/gmock.h>

#include "support/samples.h"
#include "support/scratch.h"
#include "traces/read.h"
#include "traces/trace_file.h"

namespace heddle::testing {
namespace {

using ::testing::HasSubstr;

std::string declare(const char* point, bool returns = false) {
  return fmt::format(
      "ppt {}\nppt-type subexit\n variable this\n  rep-type hashcode\n variable this.items\n  "
      "rep-type hashcode\n"
      " variable this.items[..]\n  rep-type java.lang.String[]\n variable this.top\n  rep-type "
      "int\n"
      " variable LIMIT\n  rep-type int\n  constant 9\n{}\n",
      point, returns ? " variable return\n  rep-type boolean\n" : "");
}

std::string record(const char* point, int self, int top, const char* result = nullptr) {
  return fmt::format(
      "{}\nthis_invocation_nonce\n1\nthis\n{}\n1\nthis.items\n77\n1\nthis.items[..]\n[\"a b\" "
      "null]\n1\nthis.top\n{}\n1\n{}\n",
      point, self, top, result != nullptr ? fmt::format("return\n{}\n1\n", result) : "");
}

constexpr const char* kMake = "p.Outer$Stack.Outer$Stack():::EXIT1";
constexpr const char* kAdd = "p.Outer$Stack.add(int, int):::EXIT2";
constexpr const char* kOther = "p.Queue.peek():::EXIT3";

class Daikon : public ::testing::Test {
 protected:
  std::string read(const std::string& text,
                   const ReadOptions& options = {.class_name = "Stack"}) const {
    const TraceInput input(
        std::vector{scratch.write("a.decls", declarations), scratch.write("a.dtrace", text)},
        options);
    const ValueTable& values = input.corpus.values();
    std::string result;
    input.corpus.for_each_sampled(
        [&](TraceView events, std::span<const ValuationId> history, std::uint64_t) {
          result += format_trace(events, input.corpus.alphabet);
          for (std::size_t i = 0; i < values.variables().size(); ++i)
            result +=
                fmt::format("{}={} ", values.variables()[i].name, values.value(history.back(), i));
        });
    return result;
  }

  Scratch scratch;
  std::string declarations = "// Comment\ndecl-version 2.0\n\n" + declare(kMake) +
                             declare("p.Outer$Stack.add(int,\\_int):::EXIT2", true) +
                             declare(kOther);
  std::string records = record(kAdd, 1, 5, "true") + record(kMake, 1, -1) + record(kOther, 2, 0) +
                        record(kAdd, 1, 0, "true") + record(kAdd, 1, 1, "false");
};

TEST_F(Daikon, ExitsBecomeEventsWithValuesFromTheLastConstructorOn) {
  EXPECT_EQ(read(records), "Stack add:TRUE add:FALSE\nitems=1 items[]=2 top=1 ");
  EXPECT_EQ(read(records, {.class_name = "p.Outer$Stack", .events = {"Stack", "add:TRUE"}}),
            "Stack add:TRUE\nitems=1 items[]=2 top=0 ");
}

TEST_F(Daikon, AWrongChoiceListsWhatThereIs) {
  EXPECT_THAT(error_from([&] { read(records, {}); }), HasSubstr("choose one with --class"));
  EXPECT_THAT(error_from([&] { read(records, {.class_name = "Stak"}); }),
              HasSubstr("there are p.Outer$Stack and p.Queue"));
  EXPECT_THAT(error_from([&] { read(records, {.class_name = "Stack", .events = {"ad"}}); }),
              HasSubstr("the traces have Stack, add:FALSE and add:TRUE"));
}

TEST_F(Daikon, ACutAnywhereInARecordIsAnErrorWithItsLine) {
  const std::string last = record(kAdd, 1, 2, "true");
  for (std::size_t length = 1; length + 2 < last.size(); ++length) {
    ASSERT_THAT(error_from([&] { read(records + last.substr(0, length)); }),
                ::testing::ContainsRegex("a.dtrace:[0-9]+: error: .*cut short"))
        << length;
  }
}

}  // namespace
}  // namespace heddle::testing
