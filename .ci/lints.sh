# shellcheck shell=bash disable=SC2154 # scripts/common.sh sets cores.
# The steps of .ci/run that only read the source.

# tracked PATTERN...: the project's files, those not yet committed included.
tracked() {
    git ls-files --cached --others --exclude-standard -- "$@"
}

# scripts_for INTERPRETER: the files whose first line names it.
scripts_for() {
    git grep --untracked -InE "^#!.*[/ ]($1)\$" | sed -n 's/:1:#!.*//p'
}

step_format() {
    tracked '*.c' '*.h' | xargs clang-format --dry-run --Werror
}

step_layers() {
    .ci/check_layers.py
}

step_shell() {
    { tracked '*.sh'; scripts_for 'sh|bash'; } | sort -u | xargs shellcheck --external-sources
}

step_python() {
    local tools=build/python-tools files directory
    [[ -x $tools/bin/pip ]] || /usr/bin/python3 -m venv --system-site-packages "$tools"
    "$tools/bin/pip" install --quiet --disable-pip-version-check -r .ci/requirements.txt
    mapfile -t files < <({ tracked '*.py'; scripts_for python3; } | sort -u)
    "$tools/bin/ruff" check "${files[@]}"
    "$tools/bin/ruff" format --check "${files[@]}"
    # One run for each top directory, since their modules may share names.
    for directory in $(printf '%s\n' "${files[@]%%/*}" | sort -u | grep -vx tests); do
        printf '%s\n' "${files[@]}" | grep "^$directory/" | grep -v /tests/ |
            xargs -r "$tools/bin/mypy"
    done
}

# The benchmark's drivers and the bindings need headers of their own, and have their own lints.
step_tidy() {
    local flags
    configure_in build/ci-tidy
    # Otherwise the output of configuring again would be taken for flags.
    quietly make -C build/ci-tidy Makefile
    # shellcheck disable=SC2016 # make expands these.
    read -ra flags < <(make -s -C build/ci-tidy --eval 'flags: ; @echo $(AM_CPPFLAGS)' flags \
        top_srcdir=. top_builddir=build/ci-tidy)
    # The largest first, so that no core waits for one at the end.
    tracked '*.c' ':!bench' ':!bindings' | xargs ls -S |
        xargs -P "$cores" -I '{}' clang-tidy --quiet '{}' -- -std=c11 "${flags[@]}" 2>&1 |
        sed '/ generated\.$/d'
}
