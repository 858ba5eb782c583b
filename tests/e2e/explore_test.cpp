#include <fmt/format.h>

#include "program.h"

namespace heddle::testing {
namespace {

class Explore : public ProgramTest, public ::testing::WithParamInterface<const char*> {};

TEST_P(Explore, RecoversTheExactProtocolFromHeaderAndSource) {
  const Outcome outcome =
      run(fmt::format("rm *; cp '{1}'/* .; heddle scan {0}.h -o api.toml && "
                      "heddle explore --api api.toml -o out --seconds 200 -- $(ls {0}.c "
                      "2>/dev/null) && heddle diff {0}.spec out/*.json",
                      GetParam(), HEDDLE_SOURCE_DIR "/tests/e2e/programs/libraries"));
  EXPECT_EQ(outcome.status, 0) << outcome.out << outcome.err;
  EXPECT_THAT(outcome.err, HasSubstr("executes the library's code"));
  EXPECT_EQ(run("heddle check out/*.json out/*.traces").status, 0);
}

INSTANTIATE_TEST_SUITE_P(Libraries, Explore,
                         ::testing::Values("tokenizer", "stack", "signer", "port", "zip"));

}  // namespace
}  // namespace heddle::testing
