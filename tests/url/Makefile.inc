conformance_sources = tests/url/conformance.c tests/url/conformance.h

unit_tests += tests/url/url_test tests/url/wpt_test
tests_url_wpt_test_SOURCES = tests/url/wpt_test.c $(conformance_sources)
