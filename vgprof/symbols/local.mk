bin_vgprof_SOURCES += \
	vgprof/symbols/arch/relocations.c \
	vgprof/symbols/arch/relocations.h \
	vgprof/symbols/bytes.c \
	vgprof/symbols/bytes.h \
	vgprof/symbols/code.c \
	vgprof/symbols/code.h \
	vgprof/symbols/callgrind_name.c \
	vgprof/symbols/callgrind_name.h \
	vgprof/symbols/demangle.c \
	vgprof/symbols/demangle.h \
	vgprof/symbols/demangle_d.c \
	vgprof/symbols/demangle_d.h \
	vgprof/symbols/demangle_iberty.c \
	vgprof/symbols/demangle_iberty.h \
	vgprof/symbols/die.c \
	vgprof/symbols/die.h \
	vgprof/symbols/image.c \
	vgprof/symbols/image.h \
	vgprof/symbols/language.c \
	vgprof/symbols/language.h \
	vgprof/symbols/line_program.c \
	vgprof/symbols/line_program.h \
	vgprof/symbols/lines.c \
	vgprof/symbols/lines.h \
	vgprof/symbols/lists.c \
	vgprof/symbols/lists.h \
	vgprof/symbols/long_name.c \
	vgprof/symbols/long_name.h \
	vgprof/symbols/object.c \
	vgprof/symbols/object.h \
	vgprof/symbols/ownership.c \
	vgprof/symbols/ownership.h \
	vgprof/symbols/package.c \
	vgprof/symbols/package.h \
	vgprof/symbols/place.h \
	vgprof/symbols/range_map.c \
	vgprof/symbols/range_map.h \
	vgprof/symbols/reader.c \
	vgprof/symbols/reader.h \
	vgprof/symbols/saved_registers.c \
	vgprof/symbols/saved_registers.h \
	vgprof/symbols/spelling.c \
	vgprof/symbols/spelling.h \
	vgprof/symbols/unit.c \
	vgprof/symbols/unit.h

check_PROGRAMS += tests/drivers/symbols
tests_drivers_symbols_SOURCES = tests/drivers/symbols.c
tests_drivers_symbols_CFLAGS = $(bin_vgprof_CFLAGS)
tests_drivers_symbols_LDADD = $(filter vgprof/symbols/% vgprof/names/%,$(bin_vgprof_OBJECTS)) $(bin_vgprof_LDADD)
tests_drivers_symbols_DEPENDENCIES = $(filter vgprof/symbols/% vgprof/names/%,$(bin_vgprof_OBJECTS))
