AC_PREREQ([2.69])
AC_INIT([weft], [0.1.0])
AC_CONFIG_SRCDIR([abi/weft.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIRS([m4])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AC_PROG_CC
AM_PROG_AR
AC_SYS_LARGEFILE
LT_INIT([disable-static])

PKG_PROG_PKG_CONFIG
AS_IF([test -z "$PKG_CONFIG"],
  [AC_MSG_ERROR([pkg-config is missing. On Debian and Ubuntu, install pkg-config.])])
AC_CHECK_HEADER([sys/epoll.h], [], [AC_MSG_ERROR([weft needs Linux's epoll.])])

WEFT_REQUIRE([libnghttp2], [1.52], [libnghttp2-dev])
WEFT_REQUIRE([openssl], [3.0], [libssl-dev])
WEFT_REQUIRE([zlib], [1.2.11], [zlib1g-dev])
WEFT_REQUIRE([libbrotlidec], [1.0], [libbrotli-dev])
WEFT_REQUIRE([libzstd], [1.4], [libzstd-dev])
WEFT_REQUIRE([libpsl], [0.21], [libpsl-dev])
WEFT_REQUIRE([libidn2], [2.3], [libidn2-dev])
WEFT_REQUIRE([sqlite3], [3.37], [libsqlite3-dev])

AC_ARG_WITH([isal],
  [AS_HELP_STRING([--without-isal], [inflate gzip with zlib even where ISA-L is present])],
  [], [with_isal=check])
AS_IF([test "$with_isal" = check],
  [PKG_CHECK_EXISTS([libisal >= 2.30], [with_isal=yes], [with_isal=no])])
AS_IF([test "$with_isal" = yes], [
  WEFT_REQUIRE([libisal], [2.30], [libisal-dev])
  AC_DEFINE([HAVE_ISAL], [1], [Define to inflate gzip with ISA-L.])])
AM_CONDITIONAL([HAVE_ISAL], [test "$with_isal" = yes])

AC_SUBST([WEFT_REQUIRES])
PKG_CHECK_MODULES([DEPS], [$WEFT_REQUIRES])

PKG_CHECK_MODULES([TEST], [cmocka libbrotlienc], [have_cmocka=yes], [have_cmocka=no])
AM_CONDITIONAL([HAVE_CMOCKA], [test "$have_cmocka" = yes])

# Distributions backport this limit, so a version number does not tell.
weft_saved_libs=$LIBS
LIBS="$LIBS $DEPS_LIBS"
AC_CHECK_FUNCS([nghttp2_option_set_max_continuations])
LIBS=$weft_saved_libs

WEFT_TRY_FLAG([WEFT_CFLAGS], [-fno-semantic-interposition])
WEFT_TRY_FLAG([WEFT_CFLAGS], [-fno-plt])
WEFT_TRY_FLAG([WEFT_CFLAGS], [-fstack-protector-strong])
# On x86, GCC would clear each large struct with an instruction that is slow to start.
WEFT_TRY_FLAG([WEFT_CFLAGS], [-mstringop-strategy=libcall])
WEFT_TRY_FLAG([WEFT_LDFLAGS], [-Wl,-Bsymbolic-functions])
WEFT_TRY_FLAG([WEFT_LDFLAGS], [-Wl,-z,relro])
# An abandoned resolver thread can outlive dlclose.
WEFT_TRY_FLAG([WEFT_LDFLAGS], [-Wl,-z,nodelete])
AC_SUBST([WEFT_CFLAGS])
AC_SUBST([WEFT_LDFLAGS])

# Its objects also hold plain code, so that each test links without optimising them again.
# Functions that were merged for being alike would lose their debugging information.
AC_ARG_ENABLE([lto],
  [AS_HELP_STRING([--disable-lto], [build the library without link-time optimisation])])
# A static library would be tied to this version of the compiler.
AS_IF([test "$enable_lto" != no && test "$enable_static" != yes],
  [WEFT_TRY_FLAG([LTO_CFLAGS], [-flto=auto -ffat-lto-objects -fno-ipa-icf])])
AS_IF([test -n "$LTO_CFLAGS"], [WEFT_CFLAGS="$WEFT_CFLAGS -fno-lto"])
AC_SUBST([LTO_CFLAGS])

PKG_INSTALLDIR
AC_CONFIG_FILES([Makefile abi/weft.pc])
AC_OUTPUT
