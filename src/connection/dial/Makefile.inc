core_sources += \
	src/connection/dial/challenge.c \
	src/connection/dial/challenge.h \
	src/connection/dial/connect_reply.c \
	src/connection/dial/connect_reply.h \
	src/connection/dial/dial.c \
	src/connection/dial/dial.h \
	src/connection/dial/dialer.c \
	src/connection/dial/layers.c \
	src/connection/dial/network.c \
	src/connection/dial/network.h \
	src/connection/dial/proxy.c \
	src/connection/dial/proxy.h \
	src/connection/dial/race.c \
	src/connection/dial/resolve.c \
	src/connection/dial/rules.c \
	src/connection/dial/settings.h \
	src/connection/dial/socks.c \
	src/connection/dial/socks.h \
	src/connection/dial/state.h \
	src/connection/dial/tunnel.c
