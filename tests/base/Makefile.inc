unit_tests += tests/base/base_test
unit_tests += tests/base/crowd_test
unit_tests += tests/base/mutex_test
unit_tests += tests/base/utf8_test
