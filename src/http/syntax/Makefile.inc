core_sources += \
	src/http/syntax/basic.c \
	src/http/syntax/basic.h \
	src/http/syntax/challenge.c \
	src/http/syntax/date.c \
	src/http/syntax/date.h \
	src/http/syntax/field_block.c \
	src/http/syntax/field_block.h \
	src/http/syntax/media_type.c \
	src/http/syntax/parameters.c \
	src/http/syntax/parameters.h
