bin_vgprof_SOURCES += \
	vgprof/symbols/demangle.h \
	vgprof/symbols/object.h \
	vgprof/symbols/ownership.h
