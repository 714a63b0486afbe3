bin_vgprof_SOURCES += vgprof/symbolizer/naming.c vgprof/symbolizer/naming.h
bin_vgprof_SOURCES += vgprof/symbolizer/heap.c vgprof/symbolizer/heap.h
bin_vgprof_SOURCES += vgprof/symbolizer/lines.c vgprof/symbolizer/lines.h
bin_vgprof_SOURCES += vgprof/symbolizer/objects.c vgprof/symbolizer/objects.h
bin_vgprof_SOURCES += vgprof/symbolizer/raw.c vgprof/symbolizer/raw.h
bin_vgprof_SOURCES += vgprof/symbolizer/symbolizer.c vgprof/symbolizer/symbolizer.h
bin_vgprof_SOURCES += vgprof/symbolizer/tree.c vgprof/symbolizer/tree.h
bin_vgprof_SOURCES += vgprof/symbolizer/typing.c vgprof/symbolizer/typing.h
