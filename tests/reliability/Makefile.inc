
unit_tests += tests/reliability/concurrency_test
unit_tests += tests/reliability/memory_test

unit_tests += tests/reliability/allocation_test
tests_reliability_allocation_test_SOURCES = \
	tests/reliability/allocation_test.c $(failing_allocator) $(websocket_peer)
tests_reliability_allocation_test_LDFLAGS = $(failing_allocator_flags)

unit_tests += tests/reliability/exhaustion_test
tests_reliability_exhaustion_test_LDFLAGS = \
	-Wl,--wrap=socket,--wrap=epoll_create1,--wrap=eventfd,--wrap=epoll_ctl,--wrap=pthread_create

unit_tests += tests/reliability/guest_test
EXTRA_tests_reliability_guest_test_DEPENDENCIES = libweft.la

# `make check` builds the soak, and `make soak` runs it.
if HAVE_CMOCKA
check_PROGRAMS += tests/reliability/soak
endif
SOAK_CALLS = 5000000
soak: tests/reliability/soak$(EXEEXT)
	tests/reliability/soak $(SOAK_CALLS)

coverage:
	$(srcdir)/tests/reliability/coverage

.PHONY: soak coverage
