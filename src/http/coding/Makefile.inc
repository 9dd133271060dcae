core_sources += \
	src/http/coding/brotli.c \
	src/http/coding/coding.h \
	src/http/coding/decoder.c src/http/coding/decoder.h \
	src/http/coding/zlib.c \
	src/http/coding/zstd.c
if HAVE_ISAL
core_sources += src/http/coding/isal.c
endif
