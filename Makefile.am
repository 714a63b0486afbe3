# The build tree has the layout of an installed one, bin/ and libexec/vgprof/, so it runs in place.

WARNINGS = -Wall -Wextra
AM_CPPFLAGS = -I$(top_srcdir)/vgprof -I$(top_srcdir)/include

BUILT_SOURCES =
CLEANFILES =
EXTRA_DIST =

bin_PROGRAMS = bin/vgprof
bin_vgprof_SOURCES = vgprof/record/record.h
bin_vgprof_CFLAGS = -std=gnu11 $(WARNINGS) $(LIBRARIES_CFLAGS)
bin_vgprof_LDADD = $(LIBRARIES_LIBS)

include vgprof/tool/local.mk
include vgprof/symbols/local.mk
include vgprof/types/local.mk
include vgprof/profile/local.mk
include vgprof/symbolizer/local.mk
include vgprof/formats/local.mk
include vgprof/cli/local.mk

# For .ci/lint: how the sources of an Automake target, such as bin_vgprof, are compiled.
compiler-flags-%:
	@echo $(DEFS) $(DEFAULT_INCLUDES) $(or $($*_CPPFLAGS),$(AM_CPPFLAGS)) $(CPPFLAGS) $($*_CFLAGS)
