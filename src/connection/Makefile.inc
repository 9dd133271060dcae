core_sources += src/connection/connection.c
core_sources += src/connection/connection.h
core_sources += src/connection/origin.c
core_sources += src/connection/origin.h
core_sources += src/connection/pool.c
core_sources += src/connection/pool.h
