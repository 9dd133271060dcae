# WEFT_REQUIRE(MODULE, MINIMUM, DEBIAN-PACKAGE)
# Adds a pkg-config module to WEFT_REQUIRES, or stops and names the package that has it.
AC_DEFUN([WEFT_REQUIRE], [
AC_MSG_CHECKING([for $1 >= $2])
PKG_CHECK_EXISTS([$1 >= $2], [AC_MSG_RESULT([yes])], [
  AC_MSG_RESULT([no])
  AC_MSG_ERROR([$1 $2 or later is missing. On Debian and Ubuntu, install $3.])])
WEFT_REQUIRES="$WEFT_REQUIRES $1"])

# WEFT_TRY_FLAG(VARIABLE, FLAG)
# Appends FLAG to VARIABLE if a program compiles and links with it.
AC_DEFUN([WEFT_TRY_FLAG], [
AC_MSG_CHECKING([whether $CC accepts $2])
weft_saved_cflags=$CFLAGS
CFLAGS="$CFLAGS -Werror $2"
AC_LINK_IFELSE([AC_LANG_SOURCE([int main(void) { return 0; }])],
  [AC_MSG_RESULT([yes]); $1="$$1 $2"], [AC_MSG_RESULT([no])])
CFLAGS=$weft_saved_cflags])
