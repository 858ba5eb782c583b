#!/usr/bin/env bash
# Fuzzes the parsers under ASan and UBSan. Usage: fuzz.sh [SECONDS_EACH [TARGET...]]
# Run ./build.sh test first. What fails is kept in build/fuzz/TARGET/, beside its log.
set -euo pipefail
cd "$(dirname "$0")/../.."
root=$PWD
seconds=${1:-600}
targets=("${@:2}")
if ((${#targets[@]} == 0)); then mapfile -t targets < <(ls tests/fuzz/seeds); fi

cmake -S . -B build/fuzz -G Ninja -DHEDDLE_FUZZ=ON -DCMAKE_BUILD_TYPE=None -DCMAKE_C_COMPILER=clang-19 \
  -DCMAKE_CXX_COMPILER=clang++-19 -DCMAKE_CXX_FLAGS='-O1 -gline-tables-only -DNDEBUG -D_GLIBCXX_ASSERTIONS'\
' -fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=all' >/dev/null
cmake --build build/fuzz --target fuzz

fuzz() {
  mkdir -p "build/fuzz/$1/corpus"
  cd "build/fuzz/$1"
  # Graphviz's parser leaks on a syntax error.
  FUZZ_TARGET=$1 ASAN_OPTIONS=detect_leaks=$([[ $1 == dot ]] && echo 0 || echo 1) \
    ../bin/fuzz -max_total_time="$seconds" -timeout=120 corpus "$root/tests/fuzz/seeds/$1" 2>log &&
    echo "$1: $(tail -1 log)"
}
export -f fuzz
export root seconds
# shellcheck disable=SC2016
printf '%s\n' "${targets[@]}" | xargs -n 1 -P "${JOBS:-$(nproc)}" bash -c 'fuzz "$0" || { echo "$0: FAILED"; exit 1; }'
