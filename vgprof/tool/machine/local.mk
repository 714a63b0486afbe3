collector_sources += vgprof/tool/machine/cache.c vgprof/tool/machine/cache.h
collector_sources += vgprof/tool/machine/first_level.c vgprof/tool/machine/first_level.h
collector_sources += vgprof/tool/machine/geometry.h
collector_sources += vgprof/tool/machine/jump.c vgprof/tool/machine/jump.h
collector_sources += vgprof/tool/machine/predictor.c vgprof/tool/machine/predictor.h
