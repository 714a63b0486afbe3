bin_vgprof_SOURCES += vgprof/formats/output.c vgprof/formats/output.h
include vgprof/formats/export.mk
bin_vgprof_SOURCES += vgprof/formats/open.c vgprof/formats/open.h
bin_vgprof_SOURCES += vgprof/formats/block.c vgprof/formats/block.h
bin_vgprof_SOURCES += vgprof/formats/block_codec.h vgprof/formats/block_read.c vgprof/formats/block_write.c
bin_vgprof_SOURCES += vgprof/formats/block_layout.c vgprof/formats/block_layout.h
bin_vgprof_SOURCES += vgprof/formats/callgrind_body.c vgprof/formats/callgrind_body.h
bin_vgprof_SOURCES += vgprof/formats/callgrind_write.c vgprof/formats/callgrind_write.h
bin_vgprof_SOURCES += vgprof/formats/text.c vgprof/formats/text.h
bin_vgprof_SOURCES += vgprof/formats/callgrind_read.c vgprof/formats/callgrind_read.h
bin_vgprof_SOURCES += vgprof/formats/callgrind_reader.h vgprof/formats/callgrind_header.c
bin_vgprof_SOURCES += vgprof/formats/callgrind_names.c vgprof/formats/callgrind_costs.c
bin_vgprof_SOURCES += vgprof/formats/trace_log.c vgprof/formats/trace_log.h
bin_vgprof_SOURCES += vgprof/formats/trace_file.h vgprof/formats/trace_read.c vgprof/formats/trace_write.c
bin_vgprof_SOURCES += vgprof/formats/trace_replay.c vgprof/formats/trace_replay.h
bin_vgprof_SOURCES += vgprof/formats/source_text.c vgprof/formats/source_text.h
bin_vgprof_SOURCES += vgprof/formats/members.c vgprof/formats/members.h
bin_vgprof_SOURCES += vgprof/formats/own_files.c vgprof/formats/own_files.h
