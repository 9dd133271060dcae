unit_tests += tests/net/endpoint_test
