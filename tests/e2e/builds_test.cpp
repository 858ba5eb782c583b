#include "program.h"

namespace heddle::testing {
namespace {

using Wrappers = ProgramTest;

TEST_F(Wrappers, TheWrappersServeMakeAssemblySharedLibrariesAndConfigureChecks) {
  write("note.S", ".section .note.GNU-stack\n");
  write("Makefile",
        "app: calls.o note.o libbox.so\n\t$(CC) $^ -Wl,-rpath,. -o $@\nlibbox.so: box.c\n\t$(CC) "
        "-shared -fPIC $< -o $@\n");
  output_of(
      "export HEDDLE_API=box.toml:zlib; heddle-cc -v; heddle-c++ --version; echo 'int x;' | "
      "heddle-cc -E - | heddle-cc -Werror -xc -c - -o x.o; "
      "make CC=heddle-cc CFLAGS=-Werror");
  ASSERT_EQ(trace("nesting").status, 0);
  EXPECT_THAT(traces(), ElementsAre("new free", "new_filled put_twice:ZERO free"));
  EXPECT_THAT(run("heddle-cc -c box.c").err, HasSubstr("set HEDDLE_API"));
}

TEST_F(Wrappers, CcacheNeverServesAStaleObject) {
  for (const std::string compile : {"ccache heddle-cc", "HEDDLE_CC='ccache clang-19' heddle-cc",
                                    "ccache clang-19 $(heddle flags --api $HEDDLE_API)"}) {
    const std::string script = "export CCACHE_DIR=$PWD/cache; build() { export HEDDLE_API=$1; " +
                               compile + " -c calls.c -o calls.o; grep -c \\\"$2\\\" calls.o; }; ";
    EXPECT_EQ(
        output_of(script +
                  "touch -d yesterday *; sed s/\\\"visit/\\\"one/ box.toml >a.toml; build a.toml "
                  "one; sed -i s/\\\"one/\\\"two/ a.toml; build a.toml two; build box.toml visit"),
        "1\n1\n1\n")
        << compile;
  }
}

TEST_F(Wrappers, CMakeTargetsAreRebuiltWhenTheDescriptionChanges) {
  write("CMakeLists.txt",
        "cmake_minimum_required(VERSION 3.25)\nproject(P C)\nfind_package(Heddle REQUIRED)\n"
        "add_library(calls STATIC calls.c)\nadd_executable(app box.c)\ntarget_link_libraries(app "
        "calls)\nheddle_instrument(calls API box.toml)\n");
  output_of(
      "cmake -S . -B . -G Ninja -DCMAKE_C_COMPILER=clang-19; ninja; sleep 0.1; sed -i "
      "'s/\"free\"/\"drop\"/' box.toml; ninja");
  ASSERT_EQ(trace("pointers").status, 0);
  EXPECT_THAT(traces(), ElementsAre("new drop"));
}

TEST_F(Wrappers, AnotherClangIsRefusedInWords) {
  write("other.c", "void LLVMGetVersion(unsigned* major) { *major = 14; }");
  const Outcome outcome =
      run("clang-19 -shared -fPIC other.c -o other.so; LD_PRELOAD=./other.so clang-19 $(heddle "
          "flags --api zlib) -c box.c");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("there is no plugin for clang 14; use clang 19"));
}

}  // namespace
}  // namespace heddle::testing
