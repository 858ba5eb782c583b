#include "program.h"

namespace heddle::testing {
namespace {

class Zpipe : public ProgramTest, public ::testing::WithParamInterface<const char*> {};

TEST_P(Zpipe, RecordsItsExactTraceAndItsOutputIsUnchanged) {
  write("zstream.toml", R"([protocol.zstream.calls]
deflateInit_ = { object = "arg0", role = "create", outcome = "zero" }
deflate = { object = "arg0", label = { arg1 = { 0 = "NO_FLUSH", 4 = "FINISH" } }, outcome = { 0 = "OK", 1 = "STREAM_END" } }
deflateEnd = { object = "arg0", role = "destroy", outcome = "zero" }
)");
  const std::string compile =
      std::string("clang-19 /usr/share/doc/zlib1g-dev/examples/zpipe.c -lz ") + GetParam();
  output_of(compile + " -o plain; " + compile + " $(heddle flags --api zstream.toml) -o traced");
  output_of(
      "head -c 100000 /dev/zero >zeros; ./plain <zeros >plain.z; ./traced <zeros >alone.z; "
      "heddle run -o out -- ./traced <zeros >traced.z");

  std::string expected = "deflateInit_:OK ";
  for (int i = 0; i < 6; ++i) expected += "deflate(NO_FLUSH):OK ";
  EXPECT_THAT(traces("zstream"),
              ElementsAre(expected + "deflate(FINISH):STREAM_END deflateEnd:OK"));
  EXPECT_EQ(read("traced.z"), read("plain.z"));
  EXPECT_EQ(read("alone.z"), read("plain.z"));
  EXPECT_EQ(
      run("heddle check out/zstream.json out/zstream.traces --fail-on novel,violation,leak").status,
      0);
}

INSTANTIATE_TEST_SUITE_P(Builds, Zpipe, ::testing::Values("-O0", "-O2 -D_FORTIFY_SOURCE=2"));

using Demo = ProgramTest;

TEST_F(Demo, LearnsDrawsAndCatchesTheUseAfterClose) {
  const Outcome outcome = run(HEDDLE_SOURCE_DIR "/examples/zlib/demo.sh .");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.err, HasSubstr("error: gzwrite on a gzfile that was closed"));
  EXPECT_THAT(read("gzfile.svg"), HasSubstr("gzread:POS"));
  EXPECT_THAT(findings("learned/findings.jsonl"), IsEmpty());
  EXPECT_EQ(findings("checked/findings.jsonl").size(), 1);
}

}  // namespace
}  // namespace heddle::testing
