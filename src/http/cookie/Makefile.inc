core_sources += \
	src/http/cookie/jar.h
