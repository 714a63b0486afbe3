bin_vgprof_SOURCES += vgprof/profile/diff.h
bin_vgprof_SOURCES += vgprof/profile/group.h
bin_vgprof_SOURCES += vgprof/profile/short_name.h
bin_vgprof_SOURCES += vgprof/profile/stacks.h
