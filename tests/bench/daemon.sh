#!/usr/bin/env bash
# Prints the daemon's figures of docs/benchmarks.md. Usage: daemon.sh [delays] [throughput] [soak]
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
PATH="$root/build/bin:$PATH"
work=$(mktemp -d)
trap 'jobs -p | xargs -r kill 2>/dev/null; wait; rm -r "$work"' EXIT
cd "$work"
cp "$root"/tests/e2e/programs/served.* "$root"/examples/service/{server.c,load.lua} .
read -ra flags < <(heddle flags --api served.toml --api sqlite)
clang-19 -O2 -pthread "${flags[@]}" served.c -o served
export no_proxy='*'

start_daemon() {
  rm -rf state daemon.log
  heddle daemon --state state --http 0 "$@" 2>daemon.log &
  daemon=$!
  until url=$(grep -so 'http://[0-9.:]*' daemon.log); do sleep 0.01; done
}
stop_daemon() { kill "$daemon" && wait "$daemon"; }
metric() { curl -s "$url/metrics" | awk "/^heddle_$1/ { n += \$2 } END { printf \"%.0f\", n }"; }
is_positive() { (($(metric "$1") > 0)); }
f_of() { heddle eval "$1" served.spec | awk '$1 == "F" { print $2 }'; }
allows() { heddle fetch --state state -o now.json && heddle check now.json - --fail-on novel,violation <<<"$1"; } >/dev/null 2>&1

# Prints how long after the mark a command first succeeds.
mark() { marked=${EPOCHREALTIME/./}; }
time_until() {
  local what=$1
  shift
  until "$@"; do sleep 0.002; done
  printf '%-58s %5d ms\n' "$what" $(((${EPOCHREALTIME/./} - marked) / 1000))
}

delays() {
  start_daemon
  exec {service}> >(HEDDLE_SOCKET=state/heddle.sock ./served >/dev/null)
  mark
  echo pace 2000000 >&"$service"
  time_until "first model, at 400,000 events a second" allows "open auth begin query commit close"
  sleep 10
  heddle fetch --state state -o online.json
  heddle run -o offline -- ./served <<<"pace 2000000" >/dev/null 2>&1
  heddle mine offline/link.traces -o offline.json 2>/dev/null
  echo "F after the stream: $(f_of online.json); of heddle mine: $(f_of offline.json)"
  heddle promote --state state >/dev/null
  sleep 0.1
  mark
  echo early 1 novel 1 pace 1000000 >&"$service"
  time_until "violation in findings.jsonl" grep -q violation state/findings.jsonl
  time_until "violation in /metrics" is_positive 'findings_total.*violation'
  time_until "new behaviour in the learned model" allows "open auth reset close"
  exec {service}>&-
  stop_daemon
}

requests_a_second() {
  "$@" items.db 0 >port &
  local server=$!
  until [[ -s port ]]; do sleep 0.01; done
  wrk -t 1 -c 8 -d 1 -s load.lua "http://127.0.0.1:$(<port)" | awk '/^Requests/ { print $2 }'
  kill "$server"
  rm port
}

traced() { HEDDLE_SOCKET=state/heddle.sock requests_a_second ./server; }

throughput() {
  clang-19 -O2 -pthread server.c -lsqlite3 -o plain
  clang-19 -O2 -pthread "${flags[@]}" server.c -lsqlite3 -o server
  start_daemon
  # Learning settles first, as it has in a service that has run for a while.
  for _ in {1..10}; do traced >/dev/null; done
  # In the order plain, traced, traced, plain, so that drift cancels.
  for _ in {1..21}; do
    echo "$(requests_a_second ./plain) $(traced) $(traced) $(requests_a_second ./plain)" |
      awk '{ print ($1 + $4) / 2, ($2 + $3) / 2 }' >>rates
  done
  awk '{ print 100 * (1 - $2 / $1), $1 }' rates | sort -g | awk '{ loss[NR] = $1; rate[NR] = $2 } END {
    printf "throughput lost: median %.1f%% (quartiles %.1f%%, %.1f%%) of %.0f requests a second\n", loss[11], loss[6], loss[16], rate[11] }'
  echo "events: $(metric events_total), lost: $(metric lost_events)"
  stop_daemon
}

soak() {
  start_daemon --check served.spec
  local seed clients=()
  for seed in {1..50}; do
    { echo hold 20000 pace 20000000 && until [[ -f finished ]]; do sleep 1; done; } |
      HEDDLE_SOCKET=state/heddle.sock ./served "$seed" >/dev/null &
    clients+=($!)
  done
  while (($(metric '(lost_)?events_total') < 1000000000)); do
    sleep 10
    echo "$(metric events_total) events, $(metric lost_events) lost, $(metric live_objects) live," \
      "$(metric findings_total) findings, $(awk '/^VmRSS/ { print int($2 / 1024) }' "/proc/$daemon/status") MB"
  done
  grep VmHWM "/proc/$daemon/status"
  stop_daemon
  touch finished
  wait "${clients[@]}"
}

if (($# == 0)); then set -- delays throughput soak; fi
for part in "$@"; do
  case $part in
    delays) delays ;;
    throughput) throughput ;;
    soak) soak ;;
    *) exit 2 ;;
  esac
done
