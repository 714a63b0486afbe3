collector_sources += vgprof/tool/instrument/accesses.c vgprof/tool/instrument/accesses.h
collector_sources += vgprof/tool/instrument/counters.c vgprof/tool/instrument/counters.h
collector_sources += vgprof/tool/instrument/instrument.c vgprof/tool/instrument/instrument.h
collector_sources += vgprof/tool/instrument/ir.c vgprof/tool/instrument/ir.h
collector_sources += vgprof/tool/instrument/precision.c vgprof/tool/instrument/precision.h
collector_sources += vgprof/tool/instrument/provenance.c vgprof/tool/instrument/provenance.h
collector_sources += vgprof/tool/instrument/simulation.c vgprof/tool/instrument/simulation.h
collector_sources += vgprof/tool/instrument/transfers.c vgprof/tool/instrument/transfers.h
