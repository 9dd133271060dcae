unit_tests += tests/sse/parser_test
