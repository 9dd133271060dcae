unit_tests += tests/addons/allocation_test
unit_tests += tests/addons/backoff_test
unit_tests += tests/addons/doh_test
unit_tests += tests/addons/har_test
unit_tests += tests/addons/logging_test
unit_tests += tests/addons/mock_test
unit_tests += tests/addons/text_test
tests_addons_allocation_test_LDFLAGS = -Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc
EXTRA_DIST += tests/addons/name_server.h tests/addons/script.h
EXTRA_DIST += scripts/validate-har
