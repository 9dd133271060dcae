unit_tests += tests/dial/allocation_test
tests_dial_allocation_test_LDFLAGS = -Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc
unit_tests += tests/dial/certificate_test
unit_tests += tests/dial/dns_test
unit_tests += tests/dial/policy_test
unit_tests += tests/dial/proxy_syntax_test
unit_tests += tests/dial/proxy_test
unit_tests += tests/dial/route_test
unit_tests += tests/dial/tls_test
unit_tests += tests/dial/tunnel_test
EXTRA_DIST += tests/dial/dialing.h tests/dial/scripted_proxy.h
