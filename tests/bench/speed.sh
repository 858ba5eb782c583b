#!/usr/bin/env bash
# Prints the speeds of docs/benchmarks.md. Usage: speed.sh [calls drain mine classes commands limits board]...
# DATA is the folder of public traces. FLEXFRINGE and TEXADA name those programs, if you have built
# them, and FLEXFRINGE_INI the former's alergia.ini.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
root=$here/../..
PATH="$root/build/bin:$PATH"
work=$(mktemp -d)
trap 'jobs -p | xargs -r kill 2>/dev/null; wait; rm -r "$work"' EXIT
cd "$work"
export LC_ALL=C no_proxy='*'
clang-19 -O2 "$here/workload.c" -o workload

median() { sort -g | awk '{ all[NR] = $1 } END { print all[int((NR + 1) / 2)] }'; }
# Prints a command's seconds and megabytes. Its findings are no failure.
measure() {
  local began=$EPOCHREALTIME
  /usr/bin/time -qf %M -o usage "$@" >out 2>err || (($? == 1)) || { cat err >&2 && return 2; }
  awk -v began="$began" -v ended="$EPOCHREALTIME" '{ printf "%.4f %d\n", ended - began, $1 / 1024 }' usage
}
seconds() { for _ in 1 2 3 4 5; do measure "$@"; done | median; }
row() { awk -v what="$1" -v base="${3:-0}" '{ printf "%-52s %8.3f s", what, $1; if ($2) printf " %6d MB", $2; if (base) printf " %8.1fx", $1 / base; print "" }' <<<"$2"; }
# FlexFringe would read an outcome as an attribute.
abbadingo() { sed 's/\x00//g; s/<START>//; s/<END>//; y/:\r/_ /' | awk '{ $1 = $1; print 1, NF, $0 }' >body && echo "$(wc -l <body) 200" && cat body; }
flexfringe() { measure "$FLEXFRINGE" --ini "$FLEXFRINGE_INI" --confidence_bound 1e-5 --parentsizethreshold 25 "$1"; }

calls() {
  printf '[protocol.counter.calls]\ntouch = { object = "arg0", outcome = "bool" }\n' >api.toml
  local flags threads compile=(clang-19 -O2 -pthread "$here/call_cost.c")
  read -ra flags < <(heddle flags --api api.toml)
  "${compile[@]}" -o plain
  "${compile[@]}" "${flags[@]}" -o traced
  "${compile[@]}" -pg -o profiled
  "${compile[@]}" -DLTTNG -I"$here" -llttng-ust -ldl -o pointed
  "${compile[@]}" -fxray-instrument -fxray-instruction-threshold=100000 -c -o patched.o
  clang++-19 -O2 -fxray-instrument patched.o "$here/call_cost_xray.cpp" -o patched
  export LTTNG_HOME=$work
  lttng-sessiond --no-kernel --quiet &
  local sessions=$!
  until lttng --no-sessiond list &>/dev/null; do sleep 0.1; done

  printf '%-8s %8s %8s %8s %8s %8s %8s\n' threads off heddle xray uftrace lttng ratio
  for threads in 1 2 16; do
    local arguments=("$threads" $((5000000 / threads)))
    rm -f ./*.ns
    for _ in 1 2 3 4 5; do
      # The last round's files would otherwise be written out during this one.
      sync
      ./plain "${arguments[@]}" >>plain.ns
      ./traced "${arguments[@]}" >>off.ns
      heddle run -o run --miner ktails -- ./traced "${arguments[@]}" >>heddle.ns 2>log
      grep -q '5,000,000 events' log
      ./patched "${arguments[@]}" >>xray.ns 2>/dev/null
      uftrace record --no-libcall -A touch@arg1/p -R touch@retval/u8 ./profiled "${arguments[@]}" >>uftrace.ns
      { lttng create cost -o "$work/ctf" && lttng enable-channel -u --subbuf-size 4M --num-subbuf 8 big &&
        lttng enable-event -u -c big cost:touch && lttng start; } >/dev/null
      ./pointed "${arguments[@]}" >>lttng.ns
      lttng destroy >/dev/null && rm -r ctf
    done
    for tool in plain off heddle xray uftrace lttng; do median <$tool.ns; done | xargs | awk -v threads="$threads" '{
      best = $4 < $5 ? $4 : $5; best = best < $6 ? best : $6
      printf "%-8d %8.1f %8.1f %8.1f %8.1f %8.1f %7.1fx\n", threads, $2 - $1, $3 - $1, $4 - $1, $5 - $1, $6 - $1, (best - $1) / ($3 - $1) }'
  done
  kill "$sessions" && wait "$sessions"
}

# The program waits when its ring is full, so nothing is dropped; the time is the draining thread's.
drain() {
  local flags objects url daemon before count=100000000 programs=$root/tests/e2e/programs
  read -ra flags < <(heddle flags --api "$programs/served.toml")
  clang-19 -O2 "${flags[@]}" "$here/churn.c" -o churn
  for objects in 65536 1000000; do
    rm -rf state daemon.log
    heddle daemon --state state --http 0 --check "$programs/served.spec" 2>daemon.log &
    daemon=$!
    until url=$(grep -so 'http://[0-9.:]*' daemon.log); do sleep 0.01; done
    HEDDLE_SOCKET=state/heddle.sock HEDDLE_RUN=wait ./churn 1000 1000000
    until heddle fetch --state state -o first.json 2>/dev/null; do sleep 0.1; done
    read -r before _ <"/proc/$daemon/task/$daemon/schedstat"
    HEDDLE_SOCKET=state/heddle.sock HEDDLE_RUN=wait ./churn "$objects" "$count"
    until curl -s "$url/metrics" | awk -v all="$count" '/^heddle_events_total/ && $2 > all { ok = 1 } END { exit !ok }'; do sleep 0.05; done
    awk -v before="$before" -v count="$count" -v objects="$objects" \
      '{ printf "%d live objects: %.1fM events a second on one core\n", objects, count * 1000 / ($1 - before) }' "/proc/$daemon/task/$daemon/schedstat"
    kill "$daemon" && wait "$daemon"
  done
}

mine() {
  local words traces
  for traces in 500000 5000000; do
    ./workload 20 30 25 "$traces" 20 "${SEED:-1}" >big.traces
    words=$(seconds wc -w big.traces)
    row "wc -w, $(cut -d' ' -f1 out) events" "$words"
    row "heddle mine" "$(measure heddle mine big.traces -o big.json)" "$words"
    heddle diff big.json protocol.spec | wc -l | sed 's/$/ edges differ from the protocol/'
    row "heddle check" "$(seconds heddle check big.json big.traces)" "$words"
    if [[ -v FLEXFRINGE && $traces == 500000 ]]; then
      abbadingo <big.traces >big.dat
      row FlexFringe "$(flexfringe big.dat)" "$words"
    fi
  done 2>&1 | grep -v 'the same traces'
}

classes() {
  local folder miner socket=$DATA/dsm/Socket/traces.txt
  for miner in merge rules auto; do
    row "nine classes, $miner" "$(for folder in "$DATA"/dsm/*/; do measure heddle mine "$folder/traces.txt" --miner $miner -o m.json; done | awk '{ s += $1 } END { print s }')"
  done
  if [[ -v FLEXFRINGE ]]; then
    row "nine classes, FlexFringe, without duplicates" "$(for folder in "$DATA"/dsm/*/; do
      sort -u "$folder/traces.txt" | abbadingo >class.dat && flexfringe class.dat
    done | awk '{ s += $1 } END { print s }')"
  fi
  row "Socket, six templates" "$(seconds heddle rules "$socket" -f 'G(x -> XF y)' -f 'G(x -> XG !y)' -f '!x W y' -f 'G(x -> X y)' -f 'G(x -> X !y)' -f '!x & G(X x -> y)')"
  if [[ -v TEXADA ]]; then
    sed 's/<START> //; s/<END>/--/' "$socket" | tr ' ' '\n' >socket.txt
    row "Socket, Texada, one template" "$(seconds "$TEXADA" -l -f 'G(x -> XF y)' socket.txt)"
  fi
}

commands() {
  local size file
  for size in "small 8 12 30 200 20" "wide 40 200 10 500000 20" "long 20 30 25 1 10000000"; do
    read -ra size <<<"$size"
    ./workload "${size[@]:1}" "${SEED:-2}" >t.traces
    awk 'BEGIN { print "object,event" } { for (i = 1; i <= NF; ++i) print NR "," $i }' t.traces >t.csv
    awk -F, 'NR > 1 { print "{\"object\": " $1 ", \"event\": \"" $2 "\"}" }' t.csv >t.jsonl
    awk -F, 'NR > 1 { print "12:00:00 INFO conn=" $1, $2 }' t.csv >t.log
    awk '{ gsub(/ /, "\n"); print $0 "--" }' t.traces >t.txt
    abbadingo <t.traces >t.dat
    gzip -1kf t.traces
    row "${size[0]}: wc -w" "$(measure wc -w t.traces)"
    for file in t.traces t.traces.gz t.txt t.dat t.csv t.jsonl; do row "  check $file" "$(measure heddle check protocol.spec $file)"; done
    row "  check t.log" "$(measure heddle check protocol.spec t.log --regex 'conn=(?<object>\d+) (?<event>\w+)')"
    sed '1~7d' protocol.spec >wrong.spec
    row "  check, with faults everywhere" "$(measure heddle check wrong.spec t.traces)"
    for file in ktails merge rules dsm-im auto; do row "  mine --miner $file" "$(measure heddle mine t.traces --miner $file -o m.json)"; done
    row "  rules" "$(measure heddle rules t.traces)"
    row "  rules -f" "$(measure heddle rules t.traces -f 'G(x -> X !y)')"
    row "  eval" "$(measure heddle eval m.json protocol.spec)"
    row "  diff" "$(measure heddle diff m.json protocol.spec)"
    for file in spec h html; do row "  export .$file" "$(measure heddle export m.json -o o.$file)"; done
  done
  row "--version" "$(seconds heddle --version)"
  row "flags" "$(seconds heddle flags --api zlib)"
}

limits() {
  local cause command
  echo 's -> s on a' >any.spec
  while IFS='|' read -r cause command; do
    row "$cause" "$(measure bash -c "ulimit -v 1000000; $command; ((\$? == 2)) || exit 2" </dev/null)"
    grep -qF "$cause" err || cat err
  done < <(grep -v '^#' "$root/tests/e2e/past_limits.txt")
}

board() {
  cp -r "$root"/examples/loom/* .
  make -s traced.elf PICKS=300
  qemu-system-arm -M mps2-an386 -display none -monitor none -serial file:line -semihosting -icount shift=10 \
    -singlestep -d exec,nochain -D steps -kernel traced.elf
  heddle run -o few --miner ktails --firmware traced.elf --serial line 2>&1 | grep -oP '\d[\d,]*(?= events)' | tr -d , >events
  # A poll that repeats opens and closes the gate too, but is no event.
  awk -v events="$(<events)" -v bytes="$(wc -c <line)" '/^Trace/ { if ($NF != last) ++calls[$NF]; last = $NF; ++steps[$NF] } END {
    open = steps["heddle_open_v1"] / calls["heddle_open_v1"]
    printf "%.1f instructions an event, %.0f a repeated poll; %.2f bytes an event\n",
      open + (steps["heddle_close_short_v1"] + steps["heddle_close_long"] + steps["heddle_turn"] + steps["heddle_put"]) / events,
      open + steps["heddle_close_v1"] / calls["heddle_close_v1"], bytes / events }' steps
  arm-none-eabi-size trace.o
  make -s traced.elf
  heddle run -o learned --firmware traced.elf -- ./emulate.sh traced.elf
  heddle eval learned/loom.json intended.spec
  heddle export learned/loom.json -o monitor.h
  make -s enforced.elf host PICKS="${PICKS:-1000000}" SEED=2
  heddle run -o checked --miner merge --check learned/loom.json -- ./host
  ./emulate.sh enforced.elf && echo "the monitor raised nothing"
}

if (($# == 0)); then set -- calls drain mine classes commands limits board; fi
for part in "$@"; do
  case $part in
    calls) calls ;;
    drain) drain ;;
    mine) mine ;;
    classes) classes ;;
    commands) commands ;;
    limits) limits ;;
    board) board ;;
    *) exit 2 ;;
  esac
done
