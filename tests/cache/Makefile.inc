cache_harness = tests/cache/harness.c tests/cache/harness.h

unit_tests += tests/cache/rules_test tests/cache/stage_test tests/cache/store_test
unit_tests += tests/cache/fault_test tests/cache/full_disk_test tests/cache/process_test
tests_cache_rules_test_SOURCES = tests/cache/rules_test.c $(cache_harness)
tests_cache_stage_test_SOURCES = tests/cache/stage_test.c $(cache_harness)
tests_cache_store_test_SOURCES = tests/cache/store_test.c $(cache_harness)
tests_cache_fault_test_SOURCES = tests/cache/fault_test.c $(cache_harness)
tests_cache_full_disk_test_SOURCES = tests/cache/full_disk_test.c $(cache_harness)
tests_cache_process_test_SOURCES = tests/cache/process_test.c $(cache_harness)

unit_tests += tests/cache/out_of_memory_test
tests_cache_out_of_memory_test_SOURCES = tests/cache/out_of_memory_test.c $(failing_allocator)
tests_cache_out_of_memory_test_LDFLAGS = $(failing_allocator_flags)

check_PROGRAMS += tests/cache/conformance_client
tests_cache_conformance_client_LDADD = libweftcore.la
