cache_harness = tests/cache/harness.c tests/cache/harness.h

unit_tests += tests/cache/rules_test tests/cache/stage_test
tests_cache_rules_test_SOURCES = tests/cache/rules_test.c $(cache_harness)
tests_cache_stage_test_SOURCES = tests/cache/stage_test.c $(cache_harness)
