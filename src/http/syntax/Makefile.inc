core_sources += \
	src/http/syntax/date.c \
	src/http/syntax/date.h
