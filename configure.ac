AC_PREREQ([2.70])
AC_INIT([vgprof], [0.2.0])
AC_CONFIG_SRCDIR([vgprof/record/record.h])
AC_CONFIG_AUX_DIR([.aux])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])

m4_ifndef([PKG_PROG_PKG_CONFIG],
          [m4_fatal([pkg-config is missing. On Debian: apt-get install pkg-config])])

dnl VGPROF_MISSING(WHAT, DEBIAN-PACKAGE): notes a lack, so that one run reports them all.
AC_DEFUN([VGPROF_MISSING], [
    missing_things="${missing_things:+$missing_things, }$1"
    missing_packages="$missing_packages $2"])

AC_DEFUN([VGPROF_STOP_IF_MISSING], [
    AS_IF([test -n "$missing_things"], [AC_MSG_ERROR([missing: $missing_things
On Debian: apt-get install$missing_packages])])])

dnl VGPROF_PACKAGE(MODULE, DEBIAN-PACKAGE, [IF-ABSENT]): a library of bin/vgprof, by pkg-config.
AC_DEFUN([VGPROF_PACKAGE], [
    AC_MSG_CHECKING([for $1])
    PKG_CHECK_EXISTS([$1], [
        AC_MSG_RESULT([yes])
        modules="$modules $1"
    ], [
        AC_MSG_RESULT([no])
        m4_default([$3], [VGPROF_MISSING([$1], [$2])])])])

dnl VGPROF_LIBRARY(NAME, FUNCTION, DEBIAN-PACKAGE): one that pkg-config does not know.
AC_DEFUN([VGPROF_LIBRARY], [
    AC_CHECK_LIB([$1], [$2], [other_libs="$other_libs -l$1"], [VGPROF_MISSING([lib$1], [$3])])])

# ---- The platform and the compiler ----

AC_CANONICAL_HOST
m4_include([vgprof/tool/arch/arch.m4])
VGPROF_CHOOSE_ARCHITECTURE

AC_CHECK_PROGS([any_compiler], [gcc cc clang])
AS_IF([test -z "$CC$any_compiler"], [VGPROF_MISSING([a C compiler], [gcc libc6-dev])])
AC_CHECK_PROGS([any_make], [make gmake])
AS_IF([test -z "$MAKE$any_make"], [VGPROF_MISSING([make], [make])])
PKG_PROG_PKG_CONFIG
AS_IF([test -z "$PKG_CONFIG"], [VGPROF_MISSING([pkg-config], [pkg-config])])
VGPROF_STOP_IF_MISSING

AC_PROG_CC
AC_USE_SYSTEM_EXTENSIONS
AM_CONDITIONAL([CROSS_COMPILING], [test "$cross_compiling" = yes])
AC_CHECK_DECL([__LP64__], [],
              [AC_MSG_ERROR([vgprof needs a compiler for 64-bit $ARCH, and $CC $CFLAGS is not one])])

# ---- Libraries ----

PKG_CHECK_MODULES([VALGRIND], [valgrind >= 3.19], [],
                  [VGPROF_MISSING([Valgrind 3.19 or later], [valgrind])])

VGPROF_PACKAGE([glib-2.0], [libglib2.0-dev])
VGPROF_PACKAGE([libelf], [libelf-dev])
VGPROF_PACKAGE([libdeflate], [libdeflate-dev])
VGPROF_PACKAGE([libzstd], [libzstd-dev])
VGPROF_PACKAGE([capstone], [libcapstone-dev])
VGPROF_PACKAGE([json-c], [libjson-c-dev])
VGPROF_PACKAGE([zlib], [zlib1g-dev])
VGPROF_PACKAGE([libprotobuf-c], [libprotobuf-c-dev])
AC_CHECK_PROGS([PROTOC_C], [protoc-c])
AS_IF([test -z "$PROTOC_C"], [VGPROF_MISSING([protoc-c], [protobuf-c-compiler])])
VGPROF_LIBRARY([Zydis], [ZydisDecoderDecodeFull], [libzydis-dev])
VGPROF_LIBRARY([iberty], [cplus_demangle], [libiberty-dev])

# Releases before 0.1 have no pkg-config file. Either way, the sources include <libdwarf.h>.
VGPROF_PACKAGE([libdwarf], [libdwarf-dev], [
    VGPROF_LIBRARY([dwarf], [dwarf_init_b], [libdwarf-dev])
    other_cflags="-I/usr/include/libdwarf"])
PKG_CHECK_EXISTS([libdwarf], [AC_DEFINE([HAVE_NUMBERED_LIBDWARF], [1],
                                        [Whether libdwarf is release 0.1 or later.])])

VGPROF_STOP_IF_MISSING
AC_SUBST([LIBRARIES_CFLAGS], ["$($PKG_CONFIG --cflags $modules) $other_cflags"])
AC_SUBST([LIBRARIES_LIBS], ["$($PKG_CONFIG --libs $modules) $other_libs"])

# ---- Valgrind ----

PKG_CHECK_VAR([VALGRIND_LOAD_ADDRESS], [valgrind], [valt_load_address])
PKG_CHECK_VAR([VALGRIND_PREFIX], [valgrind], [prefix])
valgrind_libdir=$($PKG_CONFIG --variable=libdir valgrind)
valgrind_version=$($PKG_CONFIG --modversion valgrind)
AC_DEFINE_UNQUOTED([VALGRIND_PROGRAM], ["$VALGRIND_PREFIX/bin/valgrind"],
                   [The launcher of the Valgrind that the collector is built on.])
AC_DEFINE_UNQUOTED([VALGRIND_VERSION], ["$valgrind_version"],
                   [The version of the Valgrind that the collector is built on.])

AC_ARG_VAR([VALGRIND_TOOL_DIR], [the directory of Valgrind's own tools])
AC_MSG_CHECKING([for Valgrind's tool directory])
for dir in "$VALGRIND_PREFIX/libexec" "$valgrind_libdir" "$VALGRIND_PREFIX/lib"; do
    if test -f "$dir/valgrind/vgpreload_core-$ARCH-linux.so"; then
        : "${VALGRIND_TOOL_DIR:=$dir/valgrind}"
    fi
done
AC_MSG_RESULT([${VALGRIND_TOOL_DIR:-none}])
AS_IF([test ! -f "$VALGRIND_TOOL_DIR/vgpreload_core-$ARCH-linux.so"],
      [AC_MSG_ERROR([cannot find Valgrind's vgpreload_core-$ARCH-linux.so: set VALGRIND_TOOL_DIR])])

valgrind_core=$valgrind_libdir/valgrind/libcoregrind-$ARCH-linux.a
AS_IF([test ! -f "$valgrind_core"],
      [AC_MSG_ERROR([this Valgrind lacks the library that tools are built on, $valgrind_core
On Debian: apt-get install valgrind])])

# The linker accepts --wrap for a symbol that does not exist, so a change in Valgrind would go
# unnoticed until the collector misbehaved.
AC_CHECK_TOOL([NM], [nm], [nm])
$NM --extern-only "$valgrind_core" "$valgrind_libdir/valgrind/libvex-$ARCH-linux.a" \
    >conftest.symbols 2>&AS_MESSAGE_LOG_FD

# list_unwrappable FOLDER: the names in its COLLECTOR_WRAPS that no file of Valgrind's defines, or
# that no other file calls.
list_unwrappable() {
    for symbol in $(sed -n 's/^\t\(@<:@A-Za-z0-9_@:>@*\).*/\1/p' "$srcdir/vgprof/tool/$1/local.mk"); do
        { grep -q " T $symbol\$" conftest.symbols && grep -q " U $symbol\$" conftest.symbols; } ||
            printf ' %s' "$symbol"
    done
}
AC_MSG_CHECKING([for the private functions of Valgrind that the collector wraps])
lacking=$(list_unwrappable core)
AC_MSG_RESULT([$(test -z "$lacking" && echo yes || echo no)])
AS_IF([test -n "$lacking"],
      [AC_MSG_ERROR([Valgrind $valgrind_version lacks$lacking, which the collector needs])])
lacking=$(list_unwrappable codegen)
AS_IF([test $has_fast_codegen = 1 && test -n "$lacking"], [
    has_fast_codegen=0
    AC_MSG_WARN([Valgrind $valgrind_version lacks$lacking, so only the slower --codegen=vex is built])])
rm -f conftest.symbols
AC_DEFINE_UNQUOTED([HAVE_FAST_CODEGEN], [$has_fast_codegen], [Whether --codegen=fast is built.])
AM_CONDITIONAL([FAST_CODEGEN], [test $has_fast_codegen = 1])

# Later releases have only the operations that replace these.
saved_CPPFLAGS=$CPPFLAGS
CPPFLAGS="$CPPFLAGS $VALGRIND_CFLAGS"
AC_CHECK_DECLS([Iop_Clz64, Iop_Ctz64, Iop_Ctz32], [], [], [@%:@include <libvex_ir.h>])
CPPFLAGS=$saved_CPPFLAGS

# ---- Options ----

AC_ARG_VAR([COLLECTOR_CFLAGS], [stands for CFLAGS in the collector, which has no libc @<:@-g -O2@:>@])
: "${COLLECTOR_CFLAGS=-g -O2}"

# The heap's hooks are small functions in several files, which should be inlined into each other.
AC_MSG_CHECKING([whether $CC has gcc's link-time optimisation])
saved_CFLAGS=$CFLAGS
COLLECTOR_LTO="-flto -flto-partition=one"
CFLAGS="$COLLECTOR_LTO -Werror"
AC_LINK_IFELSE([AC_LANG_PROGRAM], [AC_MSG_RESULT([yes])], [AC_MSG_RESULT([no]); COLLECTOR_LTO=])
CFLAGS=$saved_CFLAGS
AC_SUBST([COLLECTOR_LTO])

AC_ARG_ENABLE([valgrind-link], [AS_HELP_STRING([--enable-valgrind-link],
    [link the tool into Valgrind's directory on install; by default, only if the prefix is /usr,
     /usr/local or Valgrind's own])])
AC_SUBST([VALGRIND_LINK], [${enable_valgrind_link:-auto}])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [make warnings errors])])
AC_SUBST([WARNINGS], ["-Wall -Wextra"])
AS_IF([test "$enable_werror" = yes], [WARNINGS="$WARNINGS -Werror"])

AC_ARG_ENABLE([sanitizers], [AS_HELP_STRING([--enable-sanitizers],
    [build all but the collector with AddressSanitizer and UndefinedBehaviorSanitizer])])
AS_IF([test "$enable_sanitizers" = yes],
      [CFLAGS="$CFLAGS -fsanitize=address,undefined -fno-sanitize-recover=all"])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
