core_sources += \
	src/http1/parser/chunked.c src/http1/parser/chunked.h \
	src/http1/parser/head.c src/http1/parser/head.h
