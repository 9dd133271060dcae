# These black-box cases need Python, so scripts/test runs them and `make check` does not.
EXTRA_DIST += tests/cli/run tests/cli/cases tests/interop
