#!/usr/bin/env bash
# Times a traced call under Heddle and under uftrace, in turns, with the object and the result
# recorded by both. Prints the added nanoseconds, as the median of five rounds.
set -euo pipefail

here=$(cd "$(dirname "$0")" && pwd)
PATH="$here/../../build/bin:$PATH"
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
cd "$work"

printf '[protocol.counter.calls]\ntouch = { object = "arg0", outcome = "bool" }\n' >api.toml
read -ra flags < <(heddle flags --api api.toml)
clang-19 -O2 -pthread "$here/call_cost.c" -o plain
clang-19 -O2 -pthread "${flags[@]}" "$here/call_cost.c" -o traced
clang-19 -O2 -pthread -pg "$here/call_cost.c" -o profiled

median() { sort -n "$1" | sed -n 3p; }

printf '%-8s %8s %8s %8s %8s\n' threads off heddle uftrace ratio
for threads in 1 2 16; do
  arguments=("$threads" $((5000000 / threads)))
  rm -f ./*.ns
  for _ in 1 2 3 4 5; do
    ./plain "${arguments[@]}" >>plain.ns
    ./traced "${arguments[@]}" >>off.ns
    heddle run -o out --miner ktails -- ./traced "${arguments[@]}" >>heddle.ns 2>log
    grep -q '5,000,000 events' log
    uftrace record --no-libcall -A touch@arg1/p -R touch@retval/u8 ./profiled "${arguments[@]}" >>uftrace.ns
  done
  awk -v threads="$threads" -v plain="$(median plain.ns)" -v off="$(median off.ns)" \
    -v heddle="$(median heddle.ns)" -v uftrace="$(median uftrace.ns)" 'BEGIN {
      printf "%-8d %8.1f %8.1f %8.1f %7.1fx\n", threads, off - plain, heddle - plain,
        uftrace - plain, (uftrace - plain) / (heddle - plain) }'
done
