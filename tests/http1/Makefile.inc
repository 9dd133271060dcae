unit_tests += tests/http1/parser_test
