# Each directory lists its tests: a program NAME_test for each NAME_test.c.
if HAVE_CMOCKA
TESTS += $(unit_tests)
check_PROGRAMS += $(unit_tests)
endif
unit_tests =

include tests/base/Makefile.inc
include tests/url/Makefile.inc
include tests/cookie/Makefile.inc
include tests/syntax/Makefile.inc
include tests/body/Makefile.inc
include tests/coding/Makefile.inc
include tests/http1/Makefile.inc
include tests/net/Makefile.inc
include tests/dial/Makefile.inc
include tests/engine/Makefile.inc
include tests/cache/Makefile.inc
include tests/websocket/Makefile.inc
include tests/sse/Makefile.inc
include tests/addons/Makefile.inc
include tests/reliability/Makefile.inc
