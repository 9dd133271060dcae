unit_tests += tests/websocket/codec_test
