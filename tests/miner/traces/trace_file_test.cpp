#include "traces/trace_file.h"

#include <gmock/gmock.h>

#include "support/samples.h"
#include "support/scratch.h"

namespace heddle::testing {
namespace {

using ::testing::HasSubstr;

std::string reread(std::string_view text) {
  const Scratch scratch;
  Alphabet alphabet;
  std::string result;
  LineReader reader(scratch.write("a.traces", text));
  read_trace_file(reader, {alphabet, nullptr, [&](const ReadTrace& trace) {
                             result += format_trace(trace.events, alphabet);
                           }});
  return result;
}

TEST(TraceFile, MarkersCommentsAndSeparatorsChangeNothing) {
  for (const char* text :
       {"open read\nopen\n", "# title\n<START> open read <END>\n\n<start>\topen\t<end> # note",
        "open,read\nopen,\n,\n", "open\nread\n--\n\nopen\n--\n",
        "open{size=0,next=null} read\nopen", "\"open\";\"read\"\nopen"}) {
    EXPECT_EQ(reread(text), "open read\nopen\n") << text;
  }
}

TEST(TraceFile, KeepsGapsAndCommasInsideBrackets) {
  EXPECT_EQ(reread("... ... seek(SET,0) ...\n"), "... seek(SET,0) ...\n");
}

TEST(TraceFile, ErrorsNameTheLine) {
  const auto error = [](const char* text) { return error_from([&] { reread(text); }); };
  EXPECT_THAT(error("<START> a <END>\n<START> a"), HasSubstr(":2: error: <START> has no <END>"));
  EXPECT_THAT(error("<START> a <END> b"), HasSubstr(":1: error: an event follows <END>"));
  EXPECT_THAT(error("My traces\n<START> a <END>"), HasSubstr(":1: error: this looks like a title"));
  EXPECT_THAT(error("# heddle traces 99\na"), HasSubstr("a newer Heddle"));
  EXPECT_THAT(error("a\u00A0b"), HasSubstr("no-break space"));
  EXPECT_THAT(error("\x1B[32ma\x1B[0m b"), HasSubstr("colour code"));
  EXPECT_THAT(error("# nothing\n"), HasSubstr("no traces"));
}

}  // namespace
}  // namespace heddle::testing
