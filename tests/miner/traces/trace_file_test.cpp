#include "traces/trace_file.h"
#include "traces/read.h"

#include <gmock/gmock.h>

#include <set>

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

TEST(TraceFile, PastItsBoundTheInputIsTheSameSampleInAnyOrder) {
  const Scratch scratch;
  scratch.output_of("seq 100000 120000 | sed 's/./e& /g' >up.traces; tac up.traces >down.traces");
  std::vector<std::set<std::string>> samples;
  for (const char* name : {"up.traces", "down.traces"}) {
    const TraceInput input(std::vector{scratch.path(name)}, {}, 40'000);
    EXPECT_EQ(input.object_count, 20'001);
    EXPECT_THAT(input.corpus.distinct_length(),
                ::testing::AllOf(::testing::Le(40'000), ::testing::Gt(15'000)));
    samples.emplace_back();
    for (const TraceId trace : input.corpus.traces())
      samples.back().insert(format_trace(input.corpus[trace], input.corpus.alphabet));
  }
  EXPECT_EQ(samples[0], samples[1]);
}

}  // namespace
}  // namespace heddle::testing
