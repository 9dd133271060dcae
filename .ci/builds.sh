# shellcheck shell=bash disable=SC2154 # .ci/run and scripts/common.sh set these.
# The steps of .ci/run that build weft and run it.

step_test() {
    WEFT_REQUIRE_BINDINGS=1 strictly scripts/test | tee "$scratch/test-output"
    tail -n 1 "$scratch/test-output" >"$scratch/tests"
}

# A program outside the checkout must find the installed library.
step_install() {
    strictly build_in build/ci
    local outside=$scratch/outside flags
    mkdir "$outside"
    cp examples/get.c "$outside"
    read -ra flags < <(with_prefix "$strict_prefix" pkg-config --cflags --libs weft)
    (cd "$outside" && cc -std=c11 -pedantic -Wall -Wextra -Werror get.c "${flags[@]}" -o get)

    with_prefix "$strict_prefix" "$outside/get" ftp://site.test/ 2>"$outside/refusal" || true
    grep '^get: ' "$outside/refusal"
}

step_abi() {
    scripts/abi check
}

step_dist() {
    local tarball
    strictly configure_in build/ci
    tarball=$(make_tarball build/ci)
    tar -tf "$tarball" | cut -d / -f 2- >"$scratch/packed"
    if git ls-files | grep -vxFf "$scratch/packed"; then
        die "The tarball lacks these files."
    fi
}

step_manual() {
    local pages
    strictly build_in build/ci
    mapfile -t pages < <(tracked '*.md' '*.3')
    with_prefix "$strict_prefix" tests/packaging/manual "${pages[@]}"
}

step_demo() {
    strictly scripts/demo
}

step_bindings_lint() {
    strictly build_in build/ci
    local lint status=0
    for lint in bindings/*/lint; do
        [[ -f $lint && -x $lint ]] || continue
        echo "-- $lint"
        with_prefix "$strict_prefix" "$PWD/$lint" || status=1
    done
    return "$status"
}

# This build also covers zlib's inflater, which ISA-L replaces in the others.
step_asan() {
    WEFT_BUILD=ci-asan UBSAN_OPTIONS=print_stacktrace=1 scripts/test unit command interop \
        --without-isal --disable-lto \
        CFLAGS='-O1 -g1 -fsanitize=address,undefined -fno-sanitize-recover=all'
}

# ThreadSanitizer cannot start under the address randomisation of recent kernels.
step_tsan() {
    local unrandomised=(setarch -R)
    setarch -R true 2>/dev/null || unrandomised=()
    # By default it also sleeps for a second as each process exits.
    WEFT_BUILD=ci-tsan TSAN_OPTIONS=atexit_sleep_ms=0 "${unrandomised[@]}" \
        scripts/test unit interop --disable-lto CFLAGS='-O1 -g1 -fsanitize=thread'
}

step_fuzz() {
    fuzz/run 3
}
