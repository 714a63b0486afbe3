bin_vgprof_SOURCES += vgprof/types/d_names.c vgprof/types/d_names.h
bin_vgprof_SOURCES += vgprof/types/inlined_header.c vgprof/types/inlined_header.h
bin_vgprof_SOURCES += \
	vgprof/types/callers.c \
	vgprof/types/callers.h \
	vgprof/types/catalog.c \
	vgprof/types/catalog.h \
	vgprof/types/clues.c \
	vgprof/types/clues.h \
	vgprof/types/flow.c \
	vgprof/types/flow.h \
	vgprof/types/layout.c \
	vgprof/types/layout.h \
	vgprof/types/library.c \
	vgprof/types/library.h \
	vgprof/types/names.c \
	vgprof/types/names.h \
	vgprof/types/sizes.h \
	vgprof/types/stack.h \
	vgprof/types/types.c \
	vgprof/types/types.h \
	vgprof/types/variables.c \
	vgprof/types/variables.h \
	vgprof/types/verdict.c \
	vgprof/types/verdict.h \
	vgprof/types/vtables.c \
	vgprof/types/vtables.h \
	vgprof/types/walk.c \
	vgprof/types/walk.h
