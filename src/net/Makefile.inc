core_sources += \
	src/net/dns.c \
	src/net/dns.h \
	src/net/endpoint.c \
	src/net/endpoint.h \
	src/net/host.h \
	src/net/resolver.c \
	src/net/resolver.h \
	src/net/socket.c \
	src/net/socket_connect.c \
	src/net/socket.h \
	src/net/tls/context.c \
	src/net/tls/context.h \
	src/net/tls/credentials.c \
	src/net/tls/credentials.h \
	src/net/tls/failure.c \
	src/net/tls/failure.h \
	src/net/tls/handshake.c \
	src/net/tls/peer.c \
	src/net/tls/peer.h \
	src/net/tls/sessions.c \
	src/net/tls/sessions.h \
	src/net/tls/stream.c \
	src/net/tls/stream.h \
	src/net/tls/tls.h \
	src/net/transport.h
