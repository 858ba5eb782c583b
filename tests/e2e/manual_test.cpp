#include <fmt/format.h>

#include "program.h"

namespace heddle::testing {
namespace {

/// Runs a page's `sh` blocks in a copy of an example. A line that ends in "# fails" must exit
/// with 1, or ctest's 8. A `shell` block needs root, a device or a long time, and is not run.
class Manual : public ::testing::TestWithParam<const char*>, protected Scratch {};

TEST_P(Manual, ItsCommandsDoWhatItSays) {
  const std::string page = GetParam();
  const bool is_loom = page.starts_with("examples/loom");
  output_of(fmt::format("cp -r " HEDDLE_SOURCE_DIR "/examples/{}/* .", is_loom ? "loom" : "queue"));
  if (page == "docs/specs.md" || page == "docs/miners.md")
    output_of(
        "clang-19 $(heddle flags --api api.toml) app.c queue.c; heddle run -o learned --miner "
        "merge -- ./a.out");
  const std::string script = output_of(fmt::format(
      R"(sed -n '/^```sh$/,/^```$/{{/^```/d; s/^\(.*\)# fails$/status=0; \1 || status=$?; test $status = 1 -o $status = 8/; p}}' {}/{})",
      HEDDLE_SOURCE_DIR, page));
  ASSERT_THAT(script, HasSubstr("heddle"));
  const Outcome outcome = run("set -ex\n" + script);
  EXPECT_EQ(outcome.status, 0) << outcome.err;
}

INSTANTIATE_TEST_SUITE_P(Pages, Manual,
                         ::testing::Values("README.md", "docs/getting-started.md",
                                           "docs/describing-apis.md", "docs/builds.md",
                                           "docs/ci.md", "docs/exploring.md", "docs/specs.md",
                                           "docs/miners.md", "examples/loom/README.md"));

}  // namespace

}  // namespace heddle::testing
