#!/usr/bin/env bash
# Installs what is missing on Debian 12, and builds Heddle into build/.
#
#   ./build.sh          the product: build/bin/heddle
#   ./build.sh demo     then learn zlib's protocols and catch a misuse
#   ./build.sh test     then build and run the tests
#   ./build.sh deb      then pack build/heddle_VERSION_ARCH.deb
#   ./build.sh lint     check format, clang-tidy and shellcheck
#   ./build.sh bench    build the benchmarks of docs/benchmarks.md
set -euo pipefail
cd "$(dirname "$0")"

packages=(
  g++ cmake ninja-build clang-19 llvm-19-dev libclang-19-dev graphviz fonts-liberation
  libclang-cpp19-dev libclang-rt-19-dev clang-22 llvm-22-dev libclang-22-dev
  libabsl-dev libcli11-dev libfmt-dev libtbb-dev libtomlplusplus-dev nlohmann-json3-dev zlib1g-dev
  libtorch-dev libopenblas0-openmp libz3-dev
  pkgconf libcsv-dev libelf-dev libgraphviz-dev libnats-dev libre2-dev libsimdjson-dev
  libcpp-httplib-dev libsqlite3-dev prometheus-cpp-dev
  libgtest-dev libgmock-dev llvm-19-tools python3
)
test_packages=(
  ccache chromium curl make man-db spin sqlite3 wrk libarchive-dev liblzma-dev libpng-dev
  nats-server openssl gcc-arm-none-eabi picolibc-arm-none-eabi qemu-system-arm
)
deb_packages=(dpkg-dev file)
lint_packages=(git clang-format-19 clang-tidy-22 shellcheck)
bench_packages=(googletest liblttng-ust-dev lttng-tools time uftrace)

apt_install() {
  local as_root=()
  if ((EUID != 0)); then as_root=(sudo); fi
  "${as_root[@]}" apt-get update -q
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qy --no-install-recommends "$@"
}

install_missing() {
  local package missing=()
  for package in "$@"; do
    if [[ $(dpkg-query -Wf '${db:Status-Status}' "$package" 2>/dev/null) != installed ]]; then
      missing+=("$package")
    fi
  done
  if ((${#missing[@]})); then apt_install "${missing[@]}"; fi
}

# Slim images leave out /usr/share/doc, where libraries keep their example programs.
install_examples() {
  local package
  for package in "$@"; do
    if ! compgen -G "/usr/share/doc/$package/examples/*.c" >/dev/null; then
      apt_install --reinstall -o "Dpkg::Options::=--path-include=/usr/share/doc/$package/*" "$package"
    fi
  done
}

configure() {
  install_missing "${packages[@]}"
  if [[ ! -f build/build.ninja ]]; then
    cmake -S . -B build -G Ninja -DCMAKE_C_COMPILER=clang-19 -DCMAKE_CXX_COMPILER=clang++-19
  fi
}

build() {
  configure
  cmake --build build --target "$@"
}

lint() {
  install_missing "${lint_packages[@]}"
  configure
  git ls-files -z '*.cpp' '*.h' '*.c' | xargs -0 clang-format-19 --dry-run --Werror
  git ls-files -z '*.sh' .ci/run | xargs -0 shellcheck
  git ls-files -z '*.cpp' | xargs -0 -n 1 -P "$(nproc)" \
    clang-tidy-22 -p build --quiet --extra-arg=-isystem"$PWD/runtime/include" 2>&1 |
    sed '/^[0-9]* warnings\{0,1\} generated\.$/d'
}

case "${1:-}" in
  "")
    build heddle
    ;;
  demo)
    build heddle
    install_examples zlib1g-dev
    PATH="$PWD/build/bin:$PATH" examples/zlib/demo.sh build/demo
    ;;
  test)
    install_missing "${test_packages[@]}" "${deb_packages[@]}"
    build all
    install_examples zlib1g-dev libarchive-dev liblzma-dev libpng-dev
    ctest --test-dir build --parallel "$(nproc)" --output-on-failure
    ;;
  deb)
    install_missing "${deb_packages[@]}"
    build heddle
    cpack --config build/CPackConfig.cmake -B build
    ;;
  lint)
    lint
    ;;
  bench)
    install_missing "${test_packages[@]}" "${bench_packages[@]}"
    build benchmarks
    ;;
  *)
    sed -n '4,9s/^# *//p' "$0" >&2
    exit 2
    ;;
esac
