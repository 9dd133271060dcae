core_sources += src/http2/codec.c
core_sources += src/http2/codec.h
core_sources += src/http2/inbound.c
core_sources += src/http2/outbound.c
core_sources += src/http2/recycler.c
core_sources += src/http2/recycler.h
core_sources += src/http2/session.h
