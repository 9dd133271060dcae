unit_tests += tests/syntax/challenge_test tests/syntax/date_test tests/syntax/media_type_test
