#!/usr/bin/env bash
# Learns zlib's protocols from zlib's own example programs, then catches a misuse in export.c.
# Usage: demo.sh FOLDER, with heddle on the PATH.
set -euo pipefail

examples=/usr/share/doc/zlib1g-dev/examples
here=$(cd "$(dirname "$0")" && pwd)
mkdir -p "$1"
cd "$1"
step() { printf '\n== %s\n' "$*"; }

step "Building zlib's examples, unchanged, with the plugin"
read -ra flags < <(heddle flags --api zlib)
for program in zpipe minigzip gznorm; do
  clang-19 -O2 -w "${flags[@]}" "$examples/$program.c" -lz -o "$program"
done
clang-19 -O2 "${flags[@]}" "$here/export.c" -lz -o export

step "Running them on real files"
# shellcheck disable=SC2016  # The inner shell expands these.
heddle run -o learned -- sh -ec '
  for file in "$@"; do
    ./zpipe <"$file" | ./zpipe -d | cmp - "$file"
    cp "$file" copy
    ./minigzip copy
    ./gznorm <copy.gz >/dev/null
    ./minigzip -d copy.gz
    cmp copy "$file"
  done' sh "$examples"/* /usr/include/z*.h /bin/sh /bin/ls /bin/tar

step "The protocol of a gzFile"
heddle export learned/gzfile.json -o gzfile.spec
cat gzfile.spec
for protocol in gzfile deflate inflate; do
  heddle export "learned/$protocol.json" -o "$protocol.svg"
  echo "Drawn in $PWD/$protocol.svg"
done

step "Holding export.c to it"
heddle run -o checked --check learned/gzfile.json -- ./export squares.csv.gz || true
line=$(grep -n '"end' "$here/export.c" | cut -d: -f1)
grep -q "\"kind\":\"violation\".*\"line\":$line," checked/findings.jsonl
step "Caught the use after close, at export.c:$line"
