noinst_PROGRAMS += examples/get examples/shared_connections
examples_get_LDADD = libweft.la
examples_shared_connections_LDADD = libweft.la
