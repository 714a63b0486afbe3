bin_vgprof_SOURCES += vgprof/profile/diff.h
bin_vgprof_SOURCES += vgprof/profile/group.h
bin_vgprof_SOURCES += vgprof/profile/short_name.h
bin_vgprof_SOURCES += vgprof/profile/stacks.h
bin_vgprof_SOURCES += vgprof/profile/profile.c vgprof/profile/profile.h
bin_vgprof_SOURCES += vgprof/profile/costs.c vgprof/profile/labels.c
bin_vgprof_SOURCES += vgprof/profile/merge.c vgprof/profile/merge.h
bin_vgprof_SOURCES += vgprof/profile/table.c vgprof/profile/table.h
