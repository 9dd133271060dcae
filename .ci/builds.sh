# shellcheck shell=bash disable=SC2154 # .ci/run sets scratch.
# The steps of .ci/run that build weft and run it.

# The Makefile adds -Wall -Wextra.
strictly() {
    WEFT_BUILD=ci CFLAGS='-O2 -g -Werror' "$@"
}
strict_prefix=build/ci/prefix

step_test() {
    WEFT_REQUIRE_BINDINGS=1 strictly scripts/test | tee "$scratch/test-output"
    tail -n 1 "$scratch/test-output" >"$scratch/tests"
}

# A program outside the checkout must find the installed library, from C and from C++.
step_install() {
    strictly build_in build/ci
    local outside=$scratch/outside flags
    mkdir "$outside"
    cp examples/get.c "$outside"
    read -ra flags < <(with_prefix "$strict_prefix" pkg-config --cflags --libs weft)
    (cd "$outside" && cc -std=c11 -pedantic -Wall -Wextra -Werror get.c "${flags[@]}" -o get)
    echo '#include <weft.h>' | c++ -x c++ -Wall -Wextra -Werror -fsyntax-only - "${flags[@]}"

    with_prefix "$strict_prefix" "$outside/get" ftp://site.test/ 2>"$outside/refusal" || true
    grep '^get: ' "$outside/refusal"
    nm -D --defined-only "$strict_prefix/lib/libweft.so" >"$outside/symbols"
    if grep -Ev ' (weft_[a-z0-9_]+@@?)?WEFT_[0-9.]+$' "$outside/symbols"; then
        echo "Only versioned weft_ symbols may be exported."
        return 1
    fi
}

# Each C block of the manual must compile, given the common headers.
step_manual() {
    local blocks=$scratch/blocks
    mkdir "$blocks"
    tracked '*.md' | xargs -r awk -v blocks="$blocks" '
        /^```/ { file = "" }
        file { print > file }
        /^```c$/ { file = blocks "/" NR ".c"; printf "#line %d \"%s\"\n", FNR + 1, FILENAME > file }'
    find "$blocks" -name '*.c' -print0 | xargs -0 -r cc -std=gnu11 -fsyntax-only -Wall -Wextra -Werror \
        -Wno-unused-function -Wno-unused-parameter -Iabi -include weft.h -include stdio.h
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
        --without-isal CFLAGS='-O1 -g1 -fsanitize=address,undefined -fno-sanitize-recover=all'
}

# ThreadSanitizer cannot start under the address randomisation of recent kernels.
step_tsan() {
    local unrandomised=(setarch -R)
    setarch -R true 2>/dev/null || unrandomised=()
    # By default it also sleeps for a second as each process exits.
    WEFT_BUILD=ci-tsan TSAN_OPTIONS=atexit_sleep_ms=0 "${unrandomised[@]}" \
        scripts/test unit interop CFLAGS='-O1 -g1 -fsanitize=thread'
}

step_fuzz() {
    fuzz/run 3
}
