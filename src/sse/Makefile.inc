core_sources += src/sse/event_source.c
core_sources += src/sse/parser.c
core_sources += src/sse/parser.h
core_sources += src/sse/reconnect.c
core_sources += src/sse/reconnect.h
