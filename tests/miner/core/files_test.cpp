#include <gmock/gmock.h>

#include "core/alphabet.h"
#include "core/line_reader.h"
#include "core/output_file.h"
#include "support/samples.h"
#include "support/scratch.h"

namespace heddle::testing {
namespace {

using ::testing::HasSubstr;

TEST(LineReader, ReadsTheSameHoweverTheFileWasSaved) {
  const Scratch scratch;
  scratch.write("windows", "\xEF\xBB\xBFone\r\n\r\ntwo");
  scratch.output_of("gzip -k windows");
  EXPECT_EQ(read_text(scratch.path("windows"), 100), "one\n\ntwo\n");
  EXPECT_EQ(read_text(scratch.path("windows.gz"), 100), "one\n\ntwo\n");
}

TEST(LineReader, NamesWhatItCannotRead) {
  const Scratch scratch;
  scratch.output_of(
      "seq 100000 | gzip | head -c 5000 >cut.gz; echo a b | iconv -t UTF-16 >wide; printf "
      "'a\\rb\\r' >mac");
  const auto error = [&](const char* name) {
    return error_from([&] { read_text(scratch.path(name), 1 << 20); });
  };
  EXPECT_THAT(error("cut.gz"), HasSubstr("cut short"));
  EXPECT_THAT(error("wide"), HasSubstr("wide:1: error: this is not UTF-8"));
  EXPECT_THAT(error("mac"), HasSubstr("carriage return"));
  EXPECT_THAT(error("absent"), HasSubstr("No such file"));
}

TEST(OutputFile, LeavesTheOldFileUntilItIsCommitted) {
  const Scratch scratch;
  OutputFile(scratch.write("model", "old")).write("new");
  EXPECT_EQ(scratch.output_of("cat model; ls"), "oldmodel\n");
}

TEST(EventNames, SplitIntoFunctionLabelAndOutcome) {
  EXPECT_EQ(call_of("deflate(FINISH):OK"), "deflate(FINISH)");
  EXPECT_EQ(function_of("deflate(FINISH):OK"), "deflate");
  EXPECT_EQ(call_of("ds::push"), "ds::push");
  EXPECT_EQ(function_of("operator():TRUE"), "operator()");
}

}  // namespace
}  // namespace heddle::testing
