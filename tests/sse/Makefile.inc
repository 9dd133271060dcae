unit_tests += tests/sse/parser_test
unit_tests += tests/sse/event_source_test
