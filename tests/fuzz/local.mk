# tests/fuzz/run builds these in a tree of their own, with clang. Each has all of vgprof but main.
FUZZED_OBJECTS = $(filter-out %-main.$(OBJEXT),$(bin_vgprof_OBJECTS))
CLEANFILES += fuzz-*
$(FUZZED_OBJECTS): | $(BUILT_SOURCES)
fuzz-%: $(srcdir)/tests/fuzz/%.c $(srcdir)/tests/fuzz/exercise.c $(FUZZED_OBJECTS)
	$(AM_V_CCLD)$(CC) $(DEFS) $(DEFAULT_INCLUDES) $(AM_CPPFLAGS) $(bin_vgprof_CFLAGS) $(CFLAGS) \
	    -fsanitize=fuzzer $^ $(bin_vgprof_LDADD) -o $@
