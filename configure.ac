AC_INIT([vgprof], [0.1.0])
AC_CONFIG_AUX_DIR([.aux])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([foreign subdir-objects -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AC_PROG_CC
AM_PROG_AS
AC_USE_SYSTEM_EXTENSIONS
AC_PROG_LN_S
PKG_PROG_PKG_CONFIG

PKG_CHECK_MODULES([VALGRIND], [valgrind >= 3.19])
PKG_CHECK_VAR([VALGRIND_LOAD_ADDRESS], [valgrind], [valt_load_address])
PKG_CHECK_VAR([VALGRIND_PREFIX], [valgrind], [prefix])
AC_SUBST([VALGRIND_TOOL_DIR], [$VALGRIND_PREFIX/libexec/valgrind])
AC_DEFINE_UNQUOTED([VALGRIND_PROGRAM], ["$VALGRIND_PREFIX/bin/valgrind"],
                   [The launcher of the Valgrind that the collector is built on.])

PKG_CHECK_MODULES([LIBRARIES], [glib-2.0 libelf libzstd json-c])
LIBRARIES_LIBS="$LIBRARIES_LIBS -ldwarf -liberty"

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
