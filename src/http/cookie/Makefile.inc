core_sources += \
	src/http/cookie/cookie.c \
	src/http/cookie/cookie.h \
	src/http/cookie/file.c \
	src/http/cookie/jar.c \
	src/http/cookie/jar.h \
	src/http/cookie/netscape.c \
	src/http/cookie/netscape.h \
	src/http/cookie/set_cookie.c \
	src/http/cookie/store.c \
	src/http/cookie/store.h
