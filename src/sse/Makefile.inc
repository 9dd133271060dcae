core_sources += src/sse/parser.c
core_sources += src/sse/parser.h
