unit_tests += tests/body/file_test
unit_tests += tests/body/multipart_test
unit_tests += tests/body/pipe_test
unit_tests += tests/body/save_test
unit_tests += tests/body/transfer_test

# `make check` builds this one, and leaves it for `make check-huge` to run.
if HAVE_CMOCKA
check_PROGRAMS += tests/body/huge_test
endif
.PHONY: check-huge
check-huge: tests/body/huge_test
	tests/body/huge_test
