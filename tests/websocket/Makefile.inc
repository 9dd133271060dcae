unit_tests += tests/websocket/codec_test
unit_tests += tests/websocket/handshake_test
unit_tests += tests/websocket/shortcut_test
unit_tests += tests/websocket/socket_test

websocket_peer = tests/websocket/peer.c tests/websocket/peer.h
tests_websocket_handshake_test_SOURCES = tests/websocket/handshake_test.c $(websocket_peer)
tests_websocket_shortcut_test_SOURCES = tests/websocket/shortcut_test.c $(websocket_peer)
tests_websocket_socket_test_SOURCES = tests/websocket/socket_test.c $(websocket_peer)

check_PROGRAMS += tests/websocket/autobahn_client
tests_websocket_autobahn_client_LDADD = libweft.la
