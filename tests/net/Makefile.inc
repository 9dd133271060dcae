unit_tests += tests/net/endpoint_test
unit_tests += tests/net/sessions_test
unit_tests += tests/net/transport_test
unit_tests += tests/net/direct_wait_test
