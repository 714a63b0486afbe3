pkglibexec_PROGRAMS = libexec/vgprof/vgprof-@ARCH@-linux

collector_sources = vgprof/tool/main.c
include vgprof/tool/base/local.mk
include vgprof/tool/core/local.mk
include vgprof/tool/arch/local.mk
include vgprof/tool/code/local.mk
include vgprof/tool/calls/local.mk
include vgprof/tool/heap/local.mk
include vgprof/tool/machine/local.mk
include vgprof/tool/control/local.mk
include vgprof/tool/instrument/local.mk
include vgprof/tool/codegen/local.mk
libexec_vgprof_vgprof_@ARCH@_linux_SOURCES = $(collector_sources)

libexec_vgprof_vgprof_@ARCH@_linux_CPPFLAGS = $(AM_CPPFLAGS) $(VALGRIND_CFLAGS:-I%=-isystem %) \
	-U_FORTIFY_SOURCE -DVGA_$(ARCH)=1 -DVGO_linux=1 -DVGP_$(ARCH)_linux=1 \
	-DVGPV_$(ARCH)_linux_vanilla=1
# Without stddef.h, Valgrind defines an offsetof that clang does not take for a constant.
libexec_vgprof_vgprof_@ARCH@_linux_CFLAGS = -std=gnu11 -include stddef.h $(WARNINGS) \
	-fno-stack-protector -fno-builtin -fno-strict-aliasing -fno-pie
libexec_vgprof_vgprof_@ARCH@_linux_LDFLAGS = -static -nodefaultlibs -nostartfiles -u _start \
	-Wl,--build-id=none -Wl,-Ttext-segment=$(VALGRIND_LOAD_ADDRESS) \
	$(foreach symbol,$(COLLECTOR_WRAPS),-Wl,--wrap=$(symbol))
libexec_vgprof_vgprof_@ARCH@_linux_LDADD = $(VALGRIND_LIBS) $(arch_libs)
