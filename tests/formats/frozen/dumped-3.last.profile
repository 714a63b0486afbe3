# callgrind format
version: 1
creator: vgprof 0.1.0
# vgprof run: 16929 1799082130936318254
pid: 16929
cmd: ./dumped
part: 2

desc: Trigger: Program termination
desc: Rep cost: vector
desc: I1 cache: 32768 B, 64 B, 8-way associative
desc: D1 cache: 32768 B, 64 B, 8-way associative
desc: LL cache: 8388608 B, 64 B, 16-way associative
desc: Note: This is a part of a run, from instruction 146911 to 208489. It ends with dump 2: Program termination.
# vgprof block version: 3

positions: line
event: Ir : Instructions executed
event: totB : Bytes allocated
event: totBk : Blocks allocated
event: curB : Bytes still live
event: curBk : Blocks still live
event: totFdB : Bytes freed
event: totFdBk : Blocks freed
event: peakB : Bytes live at the peak
event: peakBk : Blocks live at the peak
event: tmpBk : Temporary blocks
event: allocIr : Instructions in allocators
event: rdB : Bytes read in blocks
event: wrB : Bytes written in blocks
event: Dr : Data reads
event: Dw : Data writes
event: I1mr : First-level instruction misses
event: D1mr : First-level read misses
event: D1mw : First-level write misses
event: ILmr : Last-level instruction misses
event: DLmr : Last-level read misses
event: DLmw : Last-level write misses
event: lostB : Bytes that no pointer reaches
event: lostBk : Blocks that no pointer reaches
event: mapB : Bytes still mapped
event: mapPeakB : Bytes mapped at their peak
event: stackB : Bytes of stack at its deepest
event: CEst : Estimated cycles
events: Ir totB totBk curB curBk totFdB totFdBk peakB peakBk tmpBk allocIr rdB wrB Dr Dw I1mr D1mr D1mw ILmr DLmr DLmw lostB lostBk mapB mapPeakB stackB CEst
summary: 60326 700 1 800 2 0 0 800 2 0 319 0 0 60 37 17 0 2 17 0 2 100 1 208896 208896 752 62416

ob=(3) /usr/lib/x86_64-linux-gnu/ld-linux-x86-64.so.2
fl=(1) ???
fn=(2) _start [ld-linux-x86-64.so.2]
cfi=(2) elf/rtld.c
cfn=(3) _dl_start
calls=1 519
0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 73728 73728
cob=(2) /tmp/src/dumped
cfn=(25) _start
calls=1 0
0 60326 700 1 800 2 0 0 800 2 0 319 0 0 60 37 17 0 2 17 0 2 100 1 135168 135168 752 62416

fl=(2)
fn=(3)
497 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0
cfi=(3) sysdeps/unix/sysv/linux/dl-sysdep.c
cfn=(4) _dl_sysdep_start
calls=1 99
* 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 73728 73728

fl=(3)
fn=(4)
140 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0
cfi=(2)
cfn=(5) dl_main
calls=1 1409
* 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 73728 73728

fl=(2)
fn=(5)
1889 0
cfn=(10) handle_preload_list
calls=1 875
* 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 8192 8192
+123 0
cfi=(10) elf/dl-deps.c
cfn=(18) _dl_map_object_deps
calls=1 140
* 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 53248 53248
+75 0
cfn=(22) init_tls
calls=1 736
* 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 12288 12288

fl=(4) elf/dl-object.c
fn=(6) _dl_new_object
fi=(32) include/rtld-malloc.h
44 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0
cfi=(5) elf/dl-minimal-malloc.c
cfn=(7) __minimal_calloc
calls=1 77
* 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 8192 8192

fl=(5)
fn=(7)
fi=(32)
56 0
cfi=(5)
cfn=(8) __minimal_malloc
calls=1 34
* 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 8192 8192

fl=(5)
fn=(8)
59 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 20480 20480 0 0

fl=(2)
fn=(10)
900 0
cfn=(11) do_preload
calls=1 811
* 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 8192 8192

fl=(2)
fn=(11)
824 0
cfi=(7) elf/dl-error-skeleton.c
cfn=(12) _dl_catch_error
calls=1 223
* 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 8192 8192

fl=(7)
fn=(12)
227 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0
cfn=(13) _dl_catch_exception
calls=1 173
* 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 8192 8192

fl=(7)
fn=(13)
208 0
cfi=(2)
cfn=(14) map_doit
calls=1 643
* 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 8192 8192
cfi=(10)
cfn=(19) openaux
calls=1 60
* 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 53248 53248

fl=(2)
fn=(14)
647 0
cfi=(8) elf/dl-load.c
cfn=(15) _dl_map_object
calls=1 1969
* 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 8192 8192

fl=(8)
fn=(15)
2272 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0
cfn=(16) _dl_map_object_from_fd
calls=1 940
* 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 61440 61440

fl=(8)
fn=(16)
1063 0
cfi=(4)
cfn=(6)
calls=1 57
* 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 8192 8192
fi=(33) elf/dl-map-segments.h
186 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 53248 53248 0 0

fl=(10)
fn=(18)
232 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0
cfi=(7)
cfn=(13)
calls=1 173
* 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 53248 53248

fl=(10)
fn=(19)
64 0
cfi=(8)
cfn=(15)
calls=1 1969
* 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 53248 53248

fl=(11) elf/dl-sort-maps.c
fn=(20) _dl_sort_maps
228 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0
cfn=(21) dfs_traversal
calls=1 140
* 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 752

fl=(11)
fn=(21)
0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 752

fl=(2)
fn=(22)
789 0
cfi=(12) elf/dl-tls.c
cfn=(23) _dl_allocate_tls_storage
calls=1 447
* 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 12288 12288

fl=(12)
fn=(23)
fi=(32)
56 0
cfi=(5)
cfn=(8)
calls=1 34
* 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 12288 12288

ob=(2)
fl=(1)
fn=(25)
cob=(5) /usr/lib/x86_64-linux-gnu/libc.so.6
cfi=(14) csu/libc-start.c
cfn=(26) __libc_start_main
calls=1 234
0 60326 700 1 800 2 0 0 800 2 0 319 0 0 60 37 17 0 2 17 0 2 100 1 135168 135168 752 62416

ob=(5)
fl=(14)
fn=(26)
360 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0
cfi=(15) sysdeps/nptl/libc_start_call_main.h
cfn=(27) __libc_start_call_main
calls=1 23
* 60326 700 1 800 2 0 0 800 2 0 319 0 0 60 37 17 0 2 17 0 2 100 1 135168 135168 752 62416

fl=(15)
fn=(27)
58 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0
cob=(2)
cfi=(16) /src/dumped.c
cfn=(28) main
calls=1 22
* 60326 700 1 800 2 0 0 800 2 0 319 0 0 60 37 17 0 2 17 0 2 100 1 135168 135168 0 62416
+16 0
cfi=(21) stdlib/exit.c
cfn=(39) exit
calls=1 144
* 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 752

ob=(2)
fl=(16)
fn=(28)
24 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0
cfn=(29) t_start
calls=1 8
* 0 0 0 100 1 0 0 100 1 0 0 0 0 0 0 0 0 0 0 0 0 100 1 135168 135168
+2 0
cfn=(37) t_serve
calls=1 16
* 60326 700 1 700 1 0 0 700 1 0 319 0 0 60 37 17 0 2 17 0 2 0 0 0 0 0 62416

fl=(16)
fn=(29)
11 0
cob=(5)
cfi=(17) malloc/malloc.c
cfn=(30) malloc
calls=1 3280
* 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 135168 135168
+1 0 0 0 100 1 0 0 100 1 0 0 0 0 0 0 0 0 0 0 0 0 100 1

ob=(5)
fl=(17)
fn=(30)
1338 2 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 2
+19 5 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 5
+1924 5 0 0 0 0 0 0 0 0 0 0 0 0 0 3 0 0 0 0 0 0 0 0 0 0 0 5
+7 2 0 0 0 0 0 0 0 0 0 0 0 0 1 0 0 0 0 0 0 0 0 0 0 0 0 2
+10 2 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 2
+2 4 0 0 0 0 0 0 0 0 0 0 0 0 2 0 0 0 0 0 0 0 0 0 0 0 0 4
cfn=(31) tcache_init
calls=1 3229
* 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 135168 135168
+3 2 0 0 0 0 0 0 0 0 0 0 0 0 1 0 0 0 0 0 0 0 0 0 0 0 0 2
+2 3 0 0 0 0 0 0 0 0 0 0 0 0 1 0 0 0 0 0 0 0 0 0 0 0 0 3
+8 2 0 0 0 0 0 0 0 0 0 0 0 0 1 0 0 0 0 0 0 0 0 0 0 0 0 2
+2 4 0 0 0 0 0 0 0 0 0 0 0 0 0 1 0 0 0 0 0 0 0 0 0 0 0 4
cfn=(32) _int_malloc
calls=1 3765
* 276 0 0 0 0 0 0 0 0 0 0 0 0 47 32 16 0 2 16 0 2 0 0 0 0 0 2256
+1 5 0 0 0 0 0 0 0 0 0 0 0 0 1 0 0 0 0 0 0 0 0 0 0 0 0 5
+25 5 0 0 0 0 0 0 0 0 0 0 0 0 4 0 0 0 0 0 0 0 0 0 0 0 0 5
fi=(34) malloc/arena.c
162 2 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 2

fl=(17)
fn=(31)
3239 0
cfn=(32)
calls=1 3765
* 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 135168 135168

fl=(17)
fn=(32)
1338 2 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 2
+19 4 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 4
+642 3 0 0 0 0 0 0 0 0 0 0 0 0 1 0 0 0 0 0 0 0 0 0 0 0 0 3
+1767 9 0 0 0 0 0 0 0 0 0 0 0 0 0 6 0 0 0 0 0 0 0 0 0 0 0 9
+41 2 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 2
+27 2 0 0 0 0 0 0 0 0 0 0 0 0 1 0 0 0 0 0 0 0 0 0 0 0 0 2
+7 3 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 3
+56 2 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 2
+2 3 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 3
+1 2 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 2
+2 3 0 0 0 0 0 0 0 0 0 0 0 0 1 0 0 0 0 0 0 0 0 0 0 0 0 3
+76 1 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 1
+1 3 0 0 0 0 0 0 0 0 0 0 0 0 0 1 0 0 0 0 0 0 0 0 0 0 0 3
+1 5 0 0 0 0 0 0 0 0 0 0 0 0 3 0 0 0 0 0 0 0 0 0 0 0 0 5
+4 1 0 0 0 0 0 0 0 0 0 0 0 0 0 1 0 0 0 0 0 0 0 0 0 0 0 1
+5 1 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 1
+1 10 0 0 0 0 0 0 0 0 0 0 0 0 3 1 0 0 0 0 0 0 0 0 0 0 0 10
+2 1 0 0 0 0 0 0 0 0 0 0 0 0 1 0 0 0 0 0 0 0 0 0 0 0 0 1
+1 2 0 0 0 0 0 0 0 0 0 0 0 0 1 0 0 0 0 0 0 0 0 0 0 0 0 2
+1 1 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 1
+2 2 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 2
+1 3 0 0 0 0 0 0 0 0 0 0 0 0 1 0 1 0 0 1 0 0 0 0 0 0 0 113
+2 1 0 0 0 0 0 0 0 0 0 0 0 0 1 0 0 0 0 0 0 0 0 0 0 0 0 1
+1 4 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 4
+2 4 0 0 0 0 0 0 0 0 0 0 0 0 1 0 0 0 0 0 0 0 0 0 0 0 0 4
+2 2 0 0 0 0 0 0 0 0 0 0 0 0 1 0 1 0 0 1 0 0 0 0 0 0 0 112
+1 2 0 0 0 0 0 0 0 0 0 0 0 0 1 0 0 0 0 0 0 0 0 0 0 0 0 2
+2 2 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 2
+11 4 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 4
+1 2 0 0 0 0 0 0 0 0 0 0 0 0 1 0 1 0 0 1 0 0 0 0 0 0 0 112
+30 1 0 0 0 0 0 0 0 0 0 0 0 0 0 1 0 0 0 0 0 0 0 0 0 0 0 1
+1 1 0 0 0 0 0 0 0 0 0 0 0 0 0 1 0 0 0 0 0 0 0 0 0 0 0 1
+4 2 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 2
+29 2 0 0 0 0 0 0 0 0 0 0 0 0 0 0 1 0 0 1 0 0 0 0 0 0 0 112
+8 9 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 9
+1 4 0 0 0 0 0 0 0 0 0 0 0 0 0 0 1 0 0 1 0 0 0 0 0 0 0 114
+1 1 0 0 0 0 0 0 0 0 0 0 0 0 1 0 0 0 0 0 0 0 0 0 0 0 0 1
+3 2 0 0 0 0 0 0 0 0 0 0 0 0 0 0 1 0 0 1 0 0 0 0 0 0 0 112
+44 7 0 0 0 0 0 0 0 0 0 0 0 0 0 1 0 0 0 0 0 0 0 0 0 0 0 7
+3 6 0 0 0 0 0 0 0 0 0 0 0 0 0 1 1 0 0 1 0 0 0 0 0 0 0 116
+1 1 0 0 0 0 0 0 0 0 0 0 0 0 0 1 0 0 0 0 0 0 0 0 0 0 0 1
+1 1 0 0 0 0 0 0 0 0 0 0 0 0 0 1 0 0 0 0 0 0 0 0 0 0 0 1
+1 1 0 0 0 0 0 0 0 0 0 0 0 0 0 1 0 0 0 0 0 0 0 0 0 0 0 1
+1 1 0 0 0 0 0 0 0 0 0 0 0 0 0 1 0 0 0 0 0 0 0 0 0 0 0 1
+5 2 0 0 0 0 0 0 0 0 0 0 0 0 1 1 0 0 0 0 0 0 0 0 0 0 0 2
+1 2 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 2
+9 3 0 0 0 0 0 0 0 0 0 0 0 0 0 0 1 0 0 1 0 0 0 0 0 0 0 113
+6 2 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 2
+11 2 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 2
+73 1 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 1
+1 2 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 2
+1 2 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 2
+1 2 0 0 0 0 0 0 0 0 0 0 0 0 1 0 0 0 0 0 0 0 0 0 0 0 0 2
+1 3 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 3
+5 2 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 2
+4 6 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 6
+3 8 0 0 0 0 0 0 0 0 0 0 0 0 2 0 0 0 0 0 0 0 0 0 0 0 0 8
+2 4 0 0 0 0 0 0 0 0 0 0 0 0 0 0 1 0 0 1 0 0 0 0 0 0 0 114
+1 2 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 2
+4 10 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 10
+2 4 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 4
+2 8 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 8
+4 1 0 0 0 0 0 0 0 0 0 0 0 0 1 0 0 0 0 0 0 0 0 0 0 0 0 1
+3 2 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 2
+9 2 0 0 0 0 0 0 0 0 0 0 0 0 1 0 1 0 0 1 0 0 0 0 0 0 0 112
+3 2 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 2
+2 3 0 0 0 0 0 0 0 0 0 0 0 0 0 1 1 0 0 1 0 0 0 0 0 0 0 113
+3 2 0 0 0 0 0 0 0 0 0 0 0 0 0 1 0 0 0 0 0 0 0 0 0 0 0 2
cfn=(38) unlink_chunk
calls=1 1620
* 32 0 0 0 0 0 0 0 0 0 0 0 0 13 4 3 0 0 3 0 0 0 0 0 0 0 362
+3 3 0 0 0 0 0 0 0 0 0 0 0 0 1 0 0 0 0 0 0 0 0 0 0 0 0 3
+10 1 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 1
+5 4 0 0 0 0 0 0 0 0 0 0 0 0 1 0 0 0 0 0 0 0 0 0 0 0 0 4
+1 2 0 0 0 0 0 0 0 0 0 0 0 0 1 0 0 0 0 0 0 0 0 0 0 0 0 2
+3 1 0 0 0 0 0 0 0 0 0 0 0 0 0 1 1 0 1 1 0 1 0 0 0 0 0 221
+1 1 0 0 0 0 0 0 0 0 0 0 0 0 0 1 0 0 0 0 0 0 0 0 0 0 0 1
+1 1 0 0 0 0 0 0 0 0 0 0 0 0 0 1 0 0 0 0 0 0 0 0 0 0 0 1
+3 2 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 2
+1 1 0 0 0 0 0 0 0 0 0 0 0 0 0 1 0 0 0 0 0 0 0 0 0 0 0 1
+1 2 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 2
+2 2 0 0 0 0 0 0 0 0 0 0 0 0 0 1 0 0 1 0 0 1 0 0 0 0 0 112
+3 8 0 0 0 0 0 0 0 0 0 0 0 0 0 1 1 0 0 1 0 0 0 0 0 0 0 118
+2 3 0 0 0 0 0 0 0 0 0 0 0 0 0 1 0 0 0 0 0 0 0 0 0 0 0 3
+1 1 0 0 0 0 0 0 0 0 0 0 0 0 0 1 0 0 0 0 0 0 0 0 0 0 0 1
+3 1 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 1
+60 0
cfn=(33) sysmalloc
calls=1 2541
* 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 135168 135168
+6 9 0 0 0 0 0 0 0 0 0 0 0 0 7 0 0 0 0 0 0 0 0 0 0 0 0 9

fl=(17)
fn=(33)
2721 0
cfi=(18) malloc/morecore.c
cfn=(34) __glibc_morecore
calls=1 24
* 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 135168 135168

fl=(18)
fn=(34)
29 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 135168 135168 0 0

ob=(2)
fl=(16)
fn=(37)
17 1 0 0 0 0 0 0 0 0 0 0 0 0 0 0 1 0 0 1 0 0 0 0 0 0 0 111
+1 60001 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 60001
+1 3 700 1 700 1 0 0 700 1 0 319 0 0 1 1 0 0 0 0 0 0 0 0 0 0 0 3
cob=(5)
cfi=(17)
cfn=(30)
calls=1 3280
* 319 0 0 0 0 0 0 0 0 0 0 0 0 58 36 16 0 2 16 0 2 0 0 0 0 0 2299
+1 2 0 0 0 0 0 0 0 0 0 0 0 0 1 0 0 0 0 0 0 0 0 0 0 0 0 2

ob=(5)
fl=(17)
fn=(38)
1620 1 0 0 0 0 0 0 0 0 0 0 0 0 0 0 1 0 0 1 0 0 0 0 0 0 0 111
+2 5 0 0 0 0 0 0 0 0 0 0 0 0 2 0 0 0 0 0 0 0 0 0 0 0 0 5
+3 2 0 0 0 0 0 0 0 0 0 0 0 0 2 0 0 0 0 0 0 0 0 0 0 0 0 2
+1 2 0 0 0 0 0 0 0 0 0 0 0 0 1 0 1 0 0 1 0 0 0 0 0 0 0 112
+2 4 0 0 0 0 0 0 0 0 0 0 0 0 2 0 0 0 0 0 0 0 0 0 0 0 0 4
+3 1 0 0 0 0 0 0 0 0 0 0 0 0 0 1 0 0 0 0 0 0 0 0 0 0 0 1
+1 1 0 0 0 0 0 0 0 0 0 0 0 0 0 1 0 0 0 0 0 0 0 0 0 0 0 1
+1 5 0 0 0 0 0 0 0 0 0 0 0 0 1 0 0 0 0 0 0 0 0 0 0 0 0 5
+2 2 0 0 0 0 0 0 0 0 0 0 0 0 1 0 0 0 0 0 0 0 0 0 0 0 0 2
+1 3 0 0 0 0 0 0 0 0 0 0 0 0 2 0 1 0 0 1 0 0 0 0 0 0 0 113
+3 2 0 0 0 0 0 0 0 0 0 0 0 0 1 0 0 0 0 0 0 0 0 0 0 0 0 2
+14 1 0 0 0 0 0 0 0 0 0 0 0 0 0 1 0 0 0 0 0 0 0 0 0 0 0 1
+1 1 0 0 0 0 0 0 0 0 0 0 0 0 0 1 0 0 0 0 0 0 0 0 0 0 0 1
+3 2 0 0 0 0 0 0 0 0 0 0 0 0 1 0 0 0 0 0 0 0 0 0 0 0 0 2

fl=(21)
fn=(39)
146 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0
cfn=(40) __run_exit_handlers
calls=1 38
* 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 752

fl=(21)
fn=(40)
116 0
cob=(3)
cfi=(23) elf/dl-fini.c
cfn=(42) _dl_fini
calls=1 25
* 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 752

ob=(3)
fl=(23)
fn=(42)
94 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0
cfi=(11)
cfn=(20)
calls=1 302
* 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 752

totals: 60326 700 1 800 2 0 0 800 2 0 319 0 0 60 37 17 0 2 17 0 2 100 1 208896 208896 752 62416
# vgprof block begins
# KLUv/WRKUH1uABrNvClLUCbVdCCdiPD7kKYTcPqfTk8T6P+f6O7XlYe7uIZxEJEix957N+5/k9sl5klUCkmOqeemSopD2PTANmRgmeHYtlmbsG4iZG+5U0oBbgKhApICGOaS9BrBKtIwrB7Nt2ZMvSMwhIW5HPOtGbu8IzCEzbDH8l4Z/Gb1xXvhMLd4L1xW0ZUviWO8Fy7tZ0BQWUWx5b2+SoYu3msksw2tDLsuea/V4IXFa12fHZHAsI4zl2eVXFaJFEUrwpK8W8EczkSYAUE0CAoNhp14L48Mwyq6wiqCIyjaeK/sWRKOSFf4wWKhXXkvV/jBaLMRDGFKeAnDaOA4g+HSfngJJ/FeX5gvLBba1JHuV8YQqBrb0FvyWp/NVQQzhoCVMQQPzN5c5tWsAecZ29Lar4Uz2Mq1JfNqxq0YKfNqxl1vLqu2VF3QJuVWrq2cIVm1F5RVPH22LGsFLv7ZsqxizFBZxdmu2nhkQxmTYdfuGZNG07FN8qq9rWvzCJJlixxbuSblnaGMyZAzMlrZUBGNjIxeaq5oRDS7P9JrGRm9VKOdKxoVzW4gopXN4KVyQwWI6OWr9tpcEYhodgMVoRpbjEGxBbZCq2RDV8YXjIDnikBFs9uDrrHN4KXSqrkSqagQfXfjr9oMuMZftbdVcyVKXaLvdg9Mo80ZvFRshi6Vrdu/ajOYPoKtr9o7M/TdrduLXB5fcgRbObfII8OwmrodW1C1Ld16yVK0G7BkQ6WYuX7HMo8Mj1qqzUY2JKu27PpdVu0F02XVli2blMOaIVm1Jdf92NobAbd91t5Yi8zU/Z+1NwLOP2tvTDX0RZDJ3LlsMLKhO/O4dv9G28q1ZZVAI5VbJTBshSGYMWvozrzZ7XgkQdUm88hwiCUbymTmuh1A+Wdz9cgwrC1s89LQaiiTeXZ3y382zzxLsy08kmD2ZjfjsYjmFr0R7x99ySD50bKKp5EEc2k9mswl77U0ycvVo+FHV+SXyhgMqQ2/sSbJLJWeaMVO9CilLErF
# jjT86MtnKu2Hl1jhR1EdUXerZEDBufgzmrwfqi5qYhyGKSj4DJsi84ZHwxFxJByKTQsGdNwFt+Jk+JUbO7rX6X7+d/O7uWQMnzZ83Dj97OZ/99+1oHi6bnYx3WnO03saLTEt/7+KEaH7ZyFwegW+Zv6NzPz580/e0rnxP3SeiA+S+v/3G7Yb3D2IqYQnCkEZNGCaY/LM0YMEkBxARvzk4WmCR4jTS5NE/h9GxwQpS6rkGBHTw8lVKKAKnAcmHe4GV2XGiJ05WITE9PFsGOGDB4zOASl0pUPMIDhVdIIAgGLCeVhlYaQJzgyHAnVlRkdHR0dHZ6amBicHp+amJpVKpWpqamZmZl6OsFis1Wq1ioFhsVgs1mr14qJyb5lQKJ89s2czmbzr3P3d3Yru2pOQ+PWJ1WUv6dGvkqG9JZIS7BvBixRWJZhnabaAJi8SvwwIcgVBoX0hbDYiuWizEQxdR2AIu3gGK8UMW81um5eO6NGd5WtLmjraW+kIVlEm4xqjtCrSGxsijSClPbQUW5QsXVK0YuvapEz+vCgJepH45R2BoYySsB6RIdJP67MlgGEFMziClNIdJa0Y2aq5fj8sJTKvZvxjSnmvOtpbYS9JL5xHKyJZ7CqrSJP0cn1hvjD7zUJvBGloj/cqZ2O1oeeS8V64JEeLBCPBIzB88V6yS8ZydV2bMYhkL4wGYrK08V62BDCsIxijoWFYvXFmxHvJPDKkNJtnYgkLcznieC9wBGNhKYI0gzSbK/2qvUmZVprX470ySLOwIzD8MnbxXrJ7tOO9ZPcIwzwMiirvZS/p2UuKMBjvBVt5r8+W4uyDeTcxMO7/MS4vpv6ue/YHsNPddf+MqxR48v9LAPj/fx2b5oDb4usOC7fF12H5un/ax6d1es7tvXNor6K7uzVOtW6YRbp4Qx6RDZHZx8Rj9jGvzCtcbWbhalxt9pCFw7Jl2bJsbWxZZi3LduV9wONERBDu3SlEymjia3gN5pAuTGE8DGDML2pCtQ5LCx61DkvLGy+0
# 1OHHSZE7/kcSzHUExWtzS6wXibwXyNwowkchS4hhxQYs3kIVb6GI18nnnO3e7f7u3QyOxUoNx5LCgoKgJRsYOU5sOCi6Pbp7hG4MdtoG9oIY4XgOAfiVFjhYSXxuZALZuQJHCJw2TjU2/kf/bF5weLiVj0IBt/IyPbGigmPBofA7Oic6QJwOJBUcoFLBm1VaJ8U6wmr19DjPzo6OTne3dBvJaZybG5sampkZ1komBqZbVJ5KoVAnbs7N33v+nPP/f27b9u5z+s85f845fbrP6R+GlV4bi82OxhmNUkRZOPZRGJdLxmgd7a0rWwKIm2RsZ1PspZ+VeTbJm2F1qwzSIKCcvWTG9tKSzLk2Zj+ahGclxSllHhnSMKw0Cc/CGI1SRGVolCKqgvKkiRMmHhMgGpMBfCwmQ4+EI5LDdiRDj4rZfjN0nFEqQ+kLbVYpJT9KaUKXPHrX4hmllGemjPnoCV8yfxSHmbLwpRmkWTrOLqUyGaTZKRtnSR6VjWA4zlqs0rWYZpPsHm2ye4Qn9Y7AEIlSFl7CqDyCVJXBEaQ2yateVnXZNIJVnDUjWEWab80wH4hHupRBJTB7lWbwm1UaftTGItVLZkxxmKml4UdvcJhpBkfwFFZ8rVK9meLY54LLKtJ8SUzDj7rQZnW0JWnCpf1kyiqK84tRkbwxWlNWkYYB7d2dt083efu7d7e7c57iUCh3DoXiOM5RHIdyDoVCoTgUx3EozlHecT5RJ3cT13Fz83clBQBV4DF4FX/BXfAWfAWvpYDCCSaU4D04D76D6+A5OA5+g9vgV7wGp8FncCtLNKVsJIGMBDAphjTBR0UIQQoIH3jAwQYYRIligZCQA0INIACFCSzIyc7OAEv6x5vbJte1lCL/mtuC1W3q1I9Pu7pb1b7x4OTQ1MDEuLygUlzn390t88jwiGO11OGH/7+7+xQSEmKdTrNWq32t9rXa1t0oPbgs3d1CtQ1LbYTaCUut3wv3j9uC28IXMaXmtm0sGhYSn58OXFA0KRgpJinv
# /lPK50il0o4pX96fkku/qPLdy/lf+pw+hXR393Z3d3fv3P+/29vb3Xtr03d3e8/29u/2du9+99+ec5//nPvm2+l/bqeZ+vnbu7t/9z5R/+4//9/n9O39PeWoU2f67f/9feO237b/n6jf/rnn5s/nnvttgyMP//k3NKftfY78/P9/o236qf232d3t39/dj9theNJABHSjOrX17D79H1v3YsebkGxxxNG9dbt0t89une7pLt5HulXf2joH5E1INjj4cH///2+3wqtwKnwKl8KjcCj8CXeiCWeifYl2JTwJR8KPcCO8CMfiRPgQLoQH4UD4D+7DksPwhAkQAT8A+CRBcqTVs6NjJAenm7W6samhmUnJnGJgWCdTx83tvdsTQOAAIgQOgPLEJsgJE5gBBTQBYgJ7uQgY4DTzgIzNEiU/AgQAwJBQjwNCOz47SZAcafXw7OgYycG5YZkYqKFhNbB6iWmBYZkY6BbgVi8uLaoUam4KvPeTPnk/kw3Gxf8lgXGoASVjiBgzMyIiIpIkSTrxBAxBqZTRzgESgEDoUBBiCiljECGGiIhEIhIjIpFIICONOuNVAGpkGe4FEs1t0Hp95WmoBtXtIFt33ZrIX214kogM9Qh1w4KShwjdy4xKOZxyEkFrD+ywkIYMuXYA9k3x0IwQKdZEdoB61SQTfFF8akT6X2Ze4Yg9xOuo9AXAdqDrG8l0oPdNA79bG8ViFzmUaHM+tMNiYansFruVxjfHG4GGKqaTbACNfEB8fJ9IyDRep9yanSicMe87650ZWATREHjfKx4EbvPBVW4FDX4cPnU6ghl4QiERuGV7wRjiNDSK36JFknoiUigAOaOrAPTcSZmLS7Hg9vcOEbtuby0egZJ8/7PNwGjCBlksHIzHkrXFewMdNEsdUslBpw+DcVfIrKCrDEE+WRlItgpfgN27XJAYN4S7y0hy4tTXUd9U+MK6KsoN7OSb6KPUC38Oh4atDZwrgg2w1afR4Fd0iGqwlSbNVeYqCLaQyluGe/FuuWHc
# 0my5Dm/WLTeq3CGq2RAphkhkl3CyvPEnVh803VpeJkEwa5XvD62Modtd/0Qh1w4FVafqOovSuC6piJoVURDb26R+hfPDmvFayi1icROyNVgYcxQ8hOTQkR0u+gqu0saJ/BJWduF7xRSt/UW+XbylbyD1G113YQQWa641gOLSnWDtIs0XkUsoTOLMSJHaiU0ao/CyEs0CSKIOaC23H/mlc8+5z5KpgTdPsgWg/Qc1vSwCo06vvgmKCfU+LRLXIRyd8MnFGSpSNjEV7o5OVSmgv/yEQEhbeZiVTxLRUnS3sODI7YJgHSVg/u3WFzSwL60QoDdXcweY8JjG/cQXRlmLnaobuc8HibrJncjZ3Vje3FFhRydRhIpeU4S7k5eyA5664GCuzFT+zF7jO1vf9f1etFRCOkQeL25TwlNKY9cBva2DgFSToLgi6O/eXAT/qKXpxJ96yuVpA4Iq2suLdOeyQBDBPE0jQ7JXiRo+rTUhwwPChFLiK8x4A+GqcoemcQOFn85rTulVs5hTz8xCUzKpZ4bP8KPa1srRd8o9R+pomnpCTVNKE6KwLNUQ8Hr2ANv6qBFiY5CmpRs6WiBYmN87jw7YeFVyW2odrNcQSPCbd1E6pGNufqj6kKe8c/rt
# vgprof block ends
