unit_tests += tests/reliability/concurrency_test
