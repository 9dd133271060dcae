core_sources += \
	src/http/body/file.c \
	src/http/body/form.c \
	src/http/body/gzip.c \
	src/http/body/multipart_body.c src/http/body/multipart_body.h \
	src/http/body/multipart_builder.c \
	src/http/body/multipart_reader.c \
	src/http/body/path.c src/http/body/path.h \
	src/http/body/save.c \
	src/http/body/stream.c src/http/body/stream.h
core_sources += src/http/body/save.h
