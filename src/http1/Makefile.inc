core_sources += src/http1/codec.c
core_sources += src/http1/codec.h
core_sources += src/http1/writer.c
core_sources += src/http1/writer.h
