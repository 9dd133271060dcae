core_sources += src/client/network_options.c
core_sources += src/client/network_options.h
core_sources += src/client/tls_options.c
core_sources += src/client/cookie_options.c
