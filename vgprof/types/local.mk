include vgprof/types/arch/local.mk

bin_vgprof_SOURCES += \
	vgprof/types/allocator.c \
	vgprof/types/allocator.h \
	vgprof/types/callers.c \
	vgprof/types/callers.h \
	vgprof/types/catalog.c \
	vgprof/types/catalog.h \
	vgprof/types/closures.c \
	vgprof/types/closures.h \
	vgprof/types/clues.c \
	vgprof/types/clues.h \
	vgprof/types/constructors.c \
	vgprof/types/constructors.h \
	vgprof/types/d_names.c \
	vgprof/types/d_names.h \
	vgprof/types/d_spelling.c \
	vgprof/types/d_spelling.h \
	vgprof/types/directory.c \
	vgprof/types/directory.h \
	vgprof/types/executions.c \
	vgprof/types/executions.h \
	vgprof/types/field.c \
	vgprof/types/field.h \
	vgprof/types/flow.c \
	vgprof/types/flow.h \
	vgprof/types/frames.c \
	vgprof/types/frames.h \
	vgprof/types/held.c \
	vgprof/types/held.h \
	vgprof/types/inlined_wrapper.c \
	vgprof/types/inlined_wrapper.h \
	vgprof/types/layout.c \
	vgprof/types/layout.h \
	vgprof/types/library.c \
	vgprof/types/library.h \
	vgprof/types/lifetime.c \
	vgprof/types/lifetime.h \
	vgprof/types/locals.c \
	vgprof/types/locals.h \
	vgprof/types/machine.c \
	vgprof/types/machine.h \
	vgprof/types/members.c \
	vgprof/types/members.h \
	vgprof/types/names.c \
	vgprof/types/names.h \
	vgprof/types/new_expression.c \
	vgprof/types/new_expression.h \
	vgprof/types/passage.h \
	vgprof/types/pursuit.c \
	vgprof/types/pursuit.h \
	vgprof/types/routes.c \
	vgprof/types/routes.h \
	vgprof/types/rust.c \
	vgprof/types/rust.h \
	vgprof/types/sightings.c \
	vgprof/types/sightings.h \
	vgprof/types/sizes.h \
	vgprof/types/sizing.c \
	vgprof/types/sizing.h \
	vgprof/types/stack.h \
	vgprof/types/steps.c \
	vgprof/types/steps.h \
	vgprof/types/third_party.c \
	vgprof/types/third_party.h \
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

TYPES_OBJECTS = $(filter vgprof/names/% vgprof/symbols/% vgprof/types/%,$(bin_vgprof_OBJECTS))
check_PROGRAMS += tests/drivers/types
tests_drivers_types_SOURCES = tests/drivers/types.c
tests_drivers_types_CFLAGS = $(bin_vgprof_CFLAGS)
tests_drivers_types_LDADD = $(TYPES_OBJECTS) $(bin_vgprof_LDADD)
tests_drivers_types_DEPENDENCIES = $(TYPES_OBJECTS)
