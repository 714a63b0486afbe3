dnl VGPROF_CHOOSE_ARCHITECTURE: sets ARCH and ARCH_32_BIT to Valgrind's names for the host and for
dnl its 32-bit relative. ARCH is also the name of a folder here, and Debian's name for the host.
AC_DEFUN([VGPROF_CHOOSE_ARCHITECTURE], [
    AS_CASE([$host],
            [x86_64-*linux-gnu | x86_64-*linux-musl], [ARCH=amd64 ARCH_32_BIT=x86],
            [aarch64-*linux-gnu | aarch64-*linux-musl], [ARCH=arm64 ARCH_32_BIT=arm],
            [AC_MSG_ERROR([vgprof runs on amd64 and arm64 Linux only, and this is $host])])
    AC_SUBST([ARCH])
    AC_SUBST([ARCH_32_BIT])
    AC_DEFINE_UNQUOTED([ARCH_NAME], ["$ARCH"], [The architecture, as Valgrind names it.])
    AC_DEFINE_UNQUOTED([COLLECTOR_NAME], ["vgprof-$ARCH-linux"], [The collector's file name.])
    AS_IF([test $ARCH = amd64], [has_fast_codegen=1], [has_fast_codegen=0])
    AM_CONDITIONAL([ARCH_AMD64], [test $ARCH = amd64])
    AM_CONDITIONAL([ARCH_ARM64], [test $ARCH = arm64])])
