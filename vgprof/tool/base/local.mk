collector_sources += vgprof/tool/base/cache_options.c vgprof/tool/base/cache_options.h
collector_sources += vgprof/tool/base/callgrind_options.c vgprof/tool/base/callgrind_options.h
collector_sources += vgprof/tool/base/feature.c vgprof/tool/base/feature.h
collector_sources += vgprof/tool/base/limit.c vgprof/tool/base/limit.h
collector_sources += vgprof/tool/base/options.c vgprof/tool/base/options.h
collector_sources += vgprof/tool/base/recorder.c vgprof/tool/base/recorder.h
collector_sources += vgprof/tool/base/text.c vgprof/tool/base/text.h
collector_sources += vgprof/tool/base/vector.c vgprof/tool/base/vector.h
