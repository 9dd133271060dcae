unit_tests += tests/coding/decoder_test
