ACLOCAL_AMFLAGS = -I m4

# Each directory's Makefile.inc adds to these.
core_sources =
bin_PROGRAMS =
noinst_PROGRAMS =
check_PROGRAMS =
check_LTLIBRARIES =
dist_man_MANS =
TESTS =
CLEANFILES =

AM_CPPFLAGS = -D_GNU_SOURCE -I$(top_srcdir)/abi -I$(top_srcdir)/src -I$(top_srcdir)/tests \
	-include $(top_builddir)/config.h $(DEPS_CFLAGS) $(TEST_CFLAGS)
AM_CFLAGS = -std=c11 -pthread -fvisibility=hidden -Wall -Wextra -Wshadow -Wstrict-prototypes \
	-Wmissing-prototypes -Wno-missing-field-initializers $(WEFT_CFLAGS)

# Tests link this library, to reach the functions that libweft hides.
noinst_LTLIBRARIES = libweftcore.la
libweftcore_la_SOURCES = $(core_sources)
libweftcore_la_CFLAGS = $(AM_CFLAGS) $(LTO_CFLAGS)
libweftcore_la_LIBADD = $(DEPS_LIBS)

lib_LTLIBRARIES = libweft.la
libweft_la_SOURCES =
libweft_la_LIBADD = libweftcore.la
libweft_la_LDFLAGS = -version-info 0:0:0 -no-undefined $(WEFT_LDFLAGS) $(LTO_CFLAGS) \
	-Wl,--version-script=$(top_srcdir)/abi/weft.map
EXTRA_libweft_la_DEPENDENCIES = abi/weft.map

pkgconfig_DATA = abi/weft.pc

# What a program links unless it names its own libraries: the choice of a test.
LDADD = libweftsupport.la libweftcore.la $(TEST_LIBS)

# The tarball holds every tracked file. Its MANIFEST stands in for git when it is packed again.
dist-hook:
	if test -e $(srcdir)/.git; then git -C $(srcdir) ls-files; else cat $(srcdir)/MANIFEST; fi \
		>$(distdir)/MANIFEST
	chmod -R u+w $(distdir)
	$(AM_V_at)top=$$(cd $(distdir) && pwd) && cd $(srcdir) && \
		xargs -d '\n' cp -pf --parents -t "$$top" <"$$top/MANIFEST"

include abi/Makefile.inc
include src/base/Makefile.inc
include src/loop/Makefile.inc
include src/call/Makefile.inc
include src/http/Makefile.inc
include src/http/url/Makefile.inc
include src/http/cookie/Makefile.inc
include src/http/syntax/Makefile.inc
include src/http/body/Makefile.inc
include src/http/coding/Makefile.inc
include src/net/Makefile.inc
include src/http1/Makefile.inc
include src/http1/parser/Makefile.inc
include src/http2/Makefile.inc
include src/connection/Makefile.inc
include src/connection/dial/Makefile.inc
include src/cache/Makefile.inc
include src/chain/Makefile.inc
include src/client/Makefile.inc
include src/websocket/Makefile.inc
include src/sse/Makefile.inc
include src/addons/Makefile.inc
include src/cli/Makefile.inc
include tests/Makefile.inc
include tests/support/Makefile.inc
include fuzz/Makefile.inc
include examples/Makefile.inc
include docs/Makefile.inc
