bin_vgprof_SOURCES += \
	vgprof/types/arch/amd64.c \
	vgprof/types/arch/amd64.h \
	vgprof/types/arch/arch.h \
	vgprof/types/arch/arm64.c \
	vgprof/types/arch/arm64.h \
	vgprof/types/arch/list.c
