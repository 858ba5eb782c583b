#!/usr/bin/env bash
# Builds GoogleTest and some of its own tests plain and through the wrappers, side by side, runs them, and
# prints the processor time that compiling took. It needs Debian's googletest.
set -euo pipefail
PATH="$(cd "$(dirname "$0")/../.." && pwd)/build/bin:$PATH"
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
cd "$work"
export HEDDLE_API=${HEDDLE_API:-stdio:posix:pthread} TIMEFORMAT=%U
tests=(googletest-{filepath,port,options,message}-test gtest_main_unittest)

build() {
  cmake -S /usr/src/googletest -B "$1" -G Ninja -Dgtest_build_tests=ON -DBUILD_GMOCK=OFF \
    -DCMAKE_BUILD_TYPE=Release -DCMAKE_C_COMPILER="$2" -DCMAKE_CXX_COMPILER="$3" >/dev/null
  printf '%s, seconds: ' "$1"
  { time ninja -C "$1" -j 1 "${tests[@]}" >/dev/null; } 2>&1
}
build plain clang-19 clang++-19 >plain.time &
# Both in the background, since `time` counts every child that its own shell reaps.
build traced heddle-cc heddle-c++ >traced.time &
wait
cat plain.time traced.time
pattern=$(IFS='|' && echo "^(${tests[*]})$")
ctest --test-dir plain -R "$pattern" | grep 'tests passed'
heddle run -o out --no-transformer -- ctest --test-dir traced -R "$pattern" | grep 'tests passed'
