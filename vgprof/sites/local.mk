bin_vgprof_SOURCES += vgprof/sites/dataflow.c vgprof/sites/dataflow.h
bin_vgprof_SOURCES += vgprof/sites/installed.c vgprof/sites/installed.h
bin_vgprof_SOURCES += vgprof/sites/signature.c vgprof/sites/signature.h
bin_vgprof_SOURCES += vgprof/sites/wrapper.c vgprof/sites/wrapper.h
