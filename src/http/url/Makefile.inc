core_sources += \
	src/http/url/address.c \
	src/http/url/address.h \
	src/http/url/builder.c \
	src/http/url/decoded.c \
	src/http/url/host.c \
	src/http/url/host.h \
	src/http/url/idn.c \
	src/http/url/idn.h \
	src/http/url/parse.c \
	src/http/url/percent.c \
	src/http/url/percent.h \
	src/http/url/url.c \
	src/http/url/url.h
