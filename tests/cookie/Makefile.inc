jar_sources = tests/cookie/jars.c tests/cookie/jars.h

unit_tests += tests/cookie/file_test tests/cookie/http_state_test tests/cookie/jar_test
tests_cookie_file_test_SOURCES = tests/cookie/file_test.c $(jar_sources)
tests_cookie_http_state_test_SOURCES = tests/cookie/http_state_test.c $(jar_sources) \
	$(conformance_sources)
tests_cookie_jar_test_SOURCES = tests/cookie/jar_test.c $(jar_sources)

unit_tests += tests/cookie/stage_test
tests_cookie_stage_test_SOURCES = tests/cookie/stage_test.c $(jar_sources)

unit_tests += tests/cookie/memory_test
tests_cookie_memory_test_SOURCES = tests/cookie/memory_test.c $(jar_sources) $(failing_allocator)
tests_cookie_memory_test_LDFLAGS = $(failing_allocator_flags)
