#!/usr/bin/env bash
# Runs the collector's and the runtime's tests with Heddle and the traced programs both sanitized.
# It needs ./build.sh test to have run. Usage: sanitize.sh address,undefined | thread
set -euo pipefail
cd "$(dirname "$0")/.."
sanitizers=$1
folder=build/${sanitizers%%,*}
cmake -S . -B "$folder" -G Ninja -DCMAKE_C_COMPILER=clang-19 -DCMAKE_CXX_COMPILER=clang++-19 \
  -DCMAKE_CXX_FLAGS="-gline-tables-only -fsanitize=$sanitizers -fno-sanitize-recover=all"
cmake --build "$folder" --target unit_tests e2e_tests
# These are loaded into programs that have no sanitizer, or come from libraries that have none.
cp build/lib/heddle/libheddle_{pass,frontend,neural}*.so "$folder/lib/heddle"

export CCC_OVERRIDE_OPTIONS="#+-fsanitize=$sanitizers"
export ASAN_OPTIONS=detect_leaks=0:detect_stack_use_after_return=0:handle_abort=0
export TSAN_OPTIONS="suppressions=$PWD/tests/tsan.supp:die_after_fork=0"
# Left out: programs that do what a sanitizer itself forbids. TSan also turns vfork into fork.
left_out='OwnMalloc|NoticesNothing|FileSizeLimit'
if [[ $sanitizers == thread ]]; then left_out+='|Vfork|ExecCuts|KeepsItsStreams|Termination'; fi
ctest --test-dir "$folder" --parallel "$(nproc)" --output-on-failure \
  -R '^(Reader|Processes|Threads|Lifetimes|Mutexes|Failures|Builds/Calls)\.' -E "$left_out"
