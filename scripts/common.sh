# shellcheck shell=bash
# What the project's scripts share. Source it from the root of the checkout.

library_packages=(
    build-essential autoconf automake libtool pkg-config ca-certificates
    libnghttp2-dev libssl-dev zlib1g-dev libbrotli-dev libzstd-dev libpsl-dev libidn2-dev
    libsqlite3-dev libisal-dev
)
test_packages=(
    libcmocka-dev openssl nginx-light nghttp2-server tinyproxy-bin microsocks socat jq
    python3 python3-h2 python3-brotli python3-zstandard python3-cryptography
)

cores=$(nproc)
PATH=$PATH:/usr/sbin # Debian keeps servers there, off an ordinary user's PATH.

die() {
    echo "$*" >&2
    exit 1
}

# usage ARGUMENT: prints the script's opening comment and exits, with success only for --help.
usage() {
    sed -n '2,/^set/s/^# \{0,1\}//p' "scripts/${0##*/}"
    [[ $1 == --help ]] && exit 0 || exit 2
}

as_root() {
    if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

installed_packages() {
    dpkg-query -W -f '${db:Status-Status} ${Package}\n' | sed -n 's/^installed //p' | sort -u
}

apt_get() {
    as_root env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300 "$@"
}

# Debian starts a server as it installs it, unless this policy file forbids that.
install_without_starting() (
    policy=/usr/sbin/policy-rc.d
    if [[ ! -e $policy ]]; then
        trap 'as_root rm -f "$policy"' EXIT
        printf '#!/bin/sh\nexit 101\n' | as_root install -m 755 /dev/stdin "$policy"
    fi
    apt_get install -y --no-install-recommends "$@" >/dev/null
)

# Keeps the servers among the packages on standard input from starting at the next boot.
disable_servers() {
    [[ -d /run/systemd/system ]] || return 0
    local unit
    for unit in $(xargs -r dpkg-query -L | sed -n 's|.*/systemd/system/\([^/@]*\.service\)$|\1|p'); do
        as_root systemctl --quiet disable --now "$unit"
    done
}

# need_packages NAME...: installs those that are missing, and names them.
need_packages() {
    if ! command -v dpkg-query >/dev/null; then
        echo "Not Debian or Ubuntu, so nothing is installed. Their names for what is needed: $*"
        return
    fi
    local before missing
    before=$(installed_packages)
    mapfile -t missing < <(printf '%s\n' "$@" | sort -u | comm -23 - <(echo "$before"))
    ((${#missing[@]} > 0)) || return 0
    echo "Installing: ${missing[*]}"
    apt_get update || echo "Some package lists could not be updated; trying with the rest."
    install_without_starting "${missing[@]}"
    disable_servers < <(installed_packages | comm -13 <(echo "$before") -)
}

need_library_packages() {
    need_packages "${library_packages[@]}" "$@"
}

need_test_packages() {
    local list binding_packages=()
    for list in bindings/*/packages; do
        [[ ! -f $list ]] || mapfile -t -O "${#binding_packages[@]}" binding_packages < <(grep '^[a-z]' "$list")
    done
    need_library_packages "${test_packages[@]}" "${binding_packages[@]}"
}

# quietly COMMAND...: shows the command's output only if it fails.
quietly() {
    local output status=0
    output=$("$@" 2>&1) || status=$?
    ((status == 0)) || echo "$output" >&2
    return "$status"
}

generate_configure() {
    [[ -f configure && -f Makefile.in && -z $(find configure.ac Makefile.am abi docs examples fuzz \
        src tests -regex '.*\.\(ac\|am\|inc\)' -newer Makefile.in) ]] || quietly autoreconf -i
}

# configure_in DIRECTORY ARGUMENT...: starts afresh if the arguments are not those of last time.
configure_in() {
    local directory=$1 root settings
    shift
    settings="$PWD ${CC-} ${CFLAGS-} $* $(pkg-config --modversion cmocka 2>/dev/null || true)"
    generate_configure
    [[ ! -f $directory/settings || $(<"$directory/settings") != "$settings" ]] || return 0
    rm -rf "$directory"
    mkdir -p "$directory"
    root=$(realpath --relative-to="$directory" .)
    (cd "$directory" && quietly "$root/configure" --prefix="$PWD/prefix" "$@")
    echo "$settings" >"$directory/settings"
}

# make_in DIRECTORY [TARGET...]: runs make, without its line for each file.
make_in() {
    make -s --no-print-directory -j "$cores" LIBTOOLFLAGS=--silent -C "$@" |
        sed -uE '/^(  CC|copying selected object files)/d'
}

# build_in DIRECTORY ARGUMENT...: configures, builds, and installs into DIRECTORY/prefix.
build_in() {
    echo "Building in $1"
    configure_in "$@"
    make_in "$1"
    quietly make_in "$1" install
}

# strictly COMMAND...: runs it with the settings of CI's main build. The Makefile adds -Wall -Wextra.
strictly() {
    WEFT_BUILD=ci CFLAGS='-O2 -g -Werror' "$@"
}
# shellcheck disable=SC2034 # For the scripts that source this one.
strict_prefix=build/ci/prefix

# make_tarball DIRECTORY: runs `make dist` in that configured build, and prints the tarball's path.
make_tarball() {
    rm -f "$1"/weft-*.tar.gz
    quietly make_in "$1" dist && realpath "$1"/weft-*.tar.gz
}

# with_prefix PREFIX COMMAND...: runs the command where it finds the libweft installed there.
with_prefix() {
    local prefix
    prefix=$(realpath "$1")
    shift
    WEFT_DIR=$prefix \
        PKG_CONFIG_PATH=$prefix/lib/pkgconfig${PKG_CONFIG_PATH:+:$PKG_CONFIG_PATH} \
        LD_LIBRARY_PATH=$prefix/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH} "$@"
}
