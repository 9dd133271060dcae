if HAVE_CMOCKA
check_LTLIBRARIES += libweftsupport.la
endif
libweftsupport_la_SOURCES = tests/support/test.h tests/support/test.c
