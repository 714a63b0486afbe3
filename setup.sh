#!/usr/bin/env bash
set -euo pipefail

usage() {
    cat <<EOF
Usage: $0 [PROGRAM [ARGUMENT...]]   install vgprof, and profile PROGRAM or an example
       $0 --test [PYTEST-OPTION...] build vgprof and run its tests
       $0 --build                   only build it, ready for the tests
       $0 --deb                     build a Debian package
       $0 --packages GROUP...       only install packages: build, test, lint, bench, deb, fresh,
                                    arm64 (to cross-build and emulate)
       $0 --list GROUP...           only name them

Missing packages are installed with apt-get, as root or through sudo. vgprof goes under \$PREFIX:
by default /usr/local, or ~/.local for a user who has no sudo.
EOF
}

build_packages=(
    autoconf
    automake
    g++
    gcc
    libc6-dbg
    libc6-dev
    libcapstone-dev
    libdeflate-dev
    libdwarf-dev
    libelf-dev
    libglib2.0-dev
    libiberty-dev
    libjson-c-dev
    libprotobuf-c-dev
    libzstd-dev
    libzydis-dev
    make
    pkg-config
    protobuf-c-compiler
    valgrind
    zlib1g-dev
)
test_packages=(
    bash-completion
    bzip2
    chromium
    chromium-driver
    clang
    dbus
    dpkg-dev
    dub
    dwz
    firefox-esr
    gdb
    gdc
    git
    golang-1.19-go
    kcachegrind
    ldc
    libabsl-dev
    libboost-context1.74.0
    libboost-dev
    libc++-dev
    libc++abi-dev
    libclang-rt-dev
    libdevel-nytprof-perl
    libgc-dev
    libgoogle-perftools-dev
    libjemalloc-dev
    libmimalloc-dev
    libopenmpi-dev
    libtcmalloc-minimal4
    lld
    llvm
    lua5.4
    man-db
    openmpi-bin
    parallel
    perl
    python3-pytest
    python3-pytest-xdist
    python3-selenium
    qt6-base-dev
    qtbase5-dev
    redis-tools
    rustc
    sqlite3
    strace
    time
    xauth
    xdotool
    xvfb
    zstd
)
# An npm from elsewhere serves as well, and would conflict with Debian's.
command -v npm >/dev/null || test_packages+=(npm)
lint_packages=(black clang-format clang-tidy flake8 git shellcheck)
bench_packages=(bc bzip2 dustmite gnugo golang-1.19-go heaptrack jq lame ldc libboost-context1.74.0
    libxml2-utils lua5.4 mawk python3 ruby sqlite3 tcl xz-utils zstd)
deb_packages=(dpkg-dev)
fresh_packages=(debootstrap git)
arm64_packages=(g++-aarch64-linux-gnu gdc-aarch64-linux-gnu qemu-user)

top=$(dirname "$(realpath "$0")")
build=$top/build

step() {
    printf '\n== %s\n' "$*"
}

as_root() {
    if [ "$(id -u)" -eq 0 ]; then
        "$@"
    elif command -v sudo >/dev/null; then
        sudo "$@"
    else
        echo "$0: this needs root, and there is no sudo: $*" >&2
        return 1
    fi
}

# list_packages GROUP...
list_packages() {
    local group packages=()
    for group; do
        case $group in
        build) packages+=("${build_packages[@]}") ;;
        test) packages+=("${test_packages[@]}") ;;
        lint) packages+=("${lint_packages[@]}") ;;
        bench) packages+=("${bench_packages[@]}") ;;
        deb) packages+=("${deb_packages[@]}") ;;
        fresh) packages+=("${fresh_packages[@]}") ;;
        arm64) packages+=("${arm64_packages[@]}") ;;
        *) usage >&2 && exit 2 ;;
        esac
    done
    printf '%s\n' "${packages[@]}"
}

# install_packages GROUP...
install_packages() {
    local names package packages missing=()
    names=$(list_packages "$@")
    read -rd '' -a packages <<<"$names" || true
    if ! command -v apt-get >/dev/null; then
        echo "There is no apt-get here. The packages needed, by Debian's names: ${packages[*]}"
        return
    fi
    for package in "${packages[@]}"; do
        dpkg-query --show --showformat='${db:Status-Status}\n' "$package" 2>/dev/null |
            grep -qx installed || missing+=("$package")
    done
    [ ${#missing[@]} -gt 0 ] || return 0
    step "Installing ${missing[*]}"
    local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
    as_root "${apt[@]}" update
    as_root "${apt[@]}" install --no-install-recommends "${missing[@]}" </dev/null >/dev/null
}

# The tests open an export in speedscope, which Debian does not have.
install_speedscope() {
    local folder=${XDG_CACHE_HOME:-$HOME/.cache}/vgprof
    [ ! -d "$folder/node_modules/speedscope" ] || return 0
    step "Installing speedscope in $folder"
    npm install --prefix "$folder" --ignore-scripts --no-audit --no-fund --loglevel=error \
        speedscope@1.25.0
}

# build_vgprof TARGET [CONFIGURE-OPTION...]
build_vgprof() {
    step "Building in $build"
    [ -x "$top/configure" ] || autoreconf --install "$top" 2>&1 | sed '/: installing /d'
    mkdir -p "$build"
    (cd "$build" && ../configure --quiet ${CI:+--enable-werror} "${@:2}")
    make -s -C "$build" -j "$(nproc)" V=1 "$1"
}

build_for_tests() {
    install_packages build test
    install_speedscope
    build_vgprof check-programs
}

run_tests() {
    build_for_tests
    step "Testing"
    cd "$top/tests"
    VGPROF_BUILD=$build exec /usr/bin/python3 -B -m pytest --numprocesses=auto --quiet "$@"
}

build_deb() {
    install_packages build deb
    build_vgprof deb --prefix=/usr
    step "Install it with: apt-get install $(echo "$build"/vgprof_*.deb)"
}

install_and_show() {
    local prefix=/usr/local
    [ "$(id -u)" -eq 0 ] || command -v sudo >/dev/null || prefix=$HOME/.local
    prefix=$(realpath -ms "${PREFIX:-$prefix}")

    install_packages build
    build_vgprof all --prefix="$prefix"
    step "Installing under $prefix"
    if [ "$prefix" != /usr/local ] && mkdir -p "$prefix" 2>/dev/null && [ -w "$prefix" ]; then
        make -s -C "$build" install >/dev/null
    else
        as_root make -s -C "$build" install >/dev/null
    fi

    if [ $# -eq 0 ]; then
        g++ -O2 -g "$top/docs/examples/raytracer.cpp" -o "$build/raytracer"
        set -- "$build/raytracer" "$build/raytracer.ppm"
    fi
    local vgprof=$prefix/bin/vgprof profile=vgprof.out.$$ status=0
    step "Profiling $*"
    "$vgprof" run -o "$profile" -- "$@" || status=$?
    [ -f "$profile" ] || exit $((status ? status : 1))

    local variable=
    case $prefix in
    /usr | /usr/local) ;;
    *) variable="VALGRIND_LIB=$(printf %q "$prefix/libexec/vgprof") " ;;
    esac
    [ "$(command -v vgprof)" != "$vgprof" ] || vgprof=vgprof
    step "vgprof is installed"
    cat <<EOF
Profile a program (built with -g, for source lines):
    ${variable}valgrind --tool=vgprof ./app
Read a profile, such as the one just made:
    $vgprof report $profile
    kcachegrind $profile
EOF
    exit $status
}

case ${1:-} in
-h | --help) usage ;;
--test) run_tests "${@:2}" ;;
--build) build_for_tests ;;
--deb) build_deb ;;
--list) list_packages "${@:2}" ;;
--packages)
    install_packages "${@:2}"
    [[ " $* " != *" test "* ]] || install_speedscope
    ;;
--) install_and_show "${@:2}" ;;
-*) usage >&2 && exit 2 ;;
*) install_and_show "$@" ;;
esac
