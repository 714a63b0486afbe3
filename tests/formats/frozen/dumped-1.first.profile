# callgrind format
version: 1
creator: vgprof 0.1.0
pid: 17920
cmd: ./dumped
part: 1

desc: Trigger: Client Request
desc: Note: This is a part of a run, from instruction 0 to 147417. It ends with dump 1: Client Request.
# vgprof block version: 1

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
events: Ir totB totBk curB curBk totFdB totFdBk peakB peakBk tmpBk allocIr
summary: 43316 5100 2 100 1 5000 1 5100 2 0 2029

ob=(3) /usr/lib/x86_64-linux-gnu/ld-linux-x86-64.so.2
fl=(1) ???
fn=(2) _start [ld-linux-x86-64.so.2]
cob=(2) /tmp/src/dumped
cfn=(175) _start
calls=1 0
0 43316 5100 2 100 1 5000 1 5100 2 0 2029

fl=(6) elf/dl-tunables.c
fn=(10) __tunable_get_val
408 132 0 0 0 0 0 0 0 0 0 0
+9 14
+10 10
+1 10
+6 60
+2 12

fl=(20) sysdeps/x86_64/multiarch/strcmp-sse2.S
fn=(33) strcmp
131 4 0 0 0 0 0 0 0 0 0 0
+1 4
+2 4
+1 4
+21 4
+1 4
+1 4
+1 4
+1 4
+1 4
+1 4
+1 4
+17 4
+1 4
+1 4
+1 4
+1 4
+1 4
+1 4
+1918 4
+6 4
+1 4
+8 4
+1 4

fl=(49) elf/dl-lookup.c
fn=(102) _dl_lookup_symbol_x
756 26 0 0 0 0 0 0 0 0 0 0
+2 4
+1 4
+3 2
+4 8
+2 24
+1 4
+2 4
+4 4
+1 34
cfn=(103) do_lookup_x
calls=2 343
* 726
+5 10
+19 2
+4 4
+1 14
+7 2
+28 8
+14 6
+3 4
+17 2
+2 18
fi=(123) sysdeps/generic/dl-new-hash.h
69 2 0 0 0 0 0 0 0 0 0 0
+1 4
+4 7
+3 14
+3 5
+1 10
+18 5
+2 5
+1 10
+2 5
+1 5

fl=(49)
fn=(103)
348 28
+1 2
+5 2
+1 2
+4 12
+3 12
+4 24
+4 12
+4 12
+6 18
+4 6
+1 6
+3 30
+1 18
+3 6
+1 12
+2 6
+1 4
+1 12
+3 24
+3 42
+3 4
+1 6
+1 4
+2 4
+3 30
+2 6
+1 50
cfn=(104) check_match
calls=2 60
* 216
+1 4
+3 6
+3 12
+14 18
+23 4
+7 16
+16 4
+1 2
+1 4
+17 12
+4 16
fi=(124) sysdeps/generic/ldsodefs.h
141 4 0 0 0 0 0 0 0 0 0 0
+1 6
fi=(125) sysdeps/generic/dl-protected.h
29 8 0 0 0 0 0 0 0 0 0 0

fl=(49)
fn=(104)
71 26
+3 14
+5 2
+8 10
+3 16
cfi=(20)
cfn=(33)
calls=2 131
* 48
+4 2
+1 4
+2 4
+19 4
+1 16
+1 10
cfi=(20)
cfn=(33)
calls=2 131
* 48
+45 12

fl=(96) sysdeps/x86_64/dl-trampoline.h
fn=(160) _dl_runtime_resolve_xsave
76 2 0 0 0 0 0 0 0 0 0 0
+3 2
+2 2
+10 2
+6 2
+1 2
+1 2
+1 2
+1 2
+1 2
+1 2
+4 2
+1 2
+3 2
+1 2
+2 2
+1 2
+1 2
+1 2
+1 2
+1 2
+2 2
+7 2
+1 2
+1 2
cfi=(97) elf/dl-runtime.c
cfn=(161) _dl_fixup
calls=2 41
* 1174
+1 2
+5 2
+1 2
+1 2
+2 2
+1 2
+1 2
+1 2
+1 2
+1 2
+1 2
+2 2
+2 2
+4 2
+2 2

fl=(97)
fn=(161)
46 14 0 0 0 0 0 0 0 0 0 0
+2 10
+1 6
+5 2
+1 8
+1 14
+2 4
+5 4
+4 4
+4 6
+4 6
+1 8
+1 6
+7 2
+1 6
+10 22
cfi=(49)
cfn=(102)
calls=2 751
* 982
+4 10
+10 20
+15 8
+9 6
+26 6
+3 4
+1 12
fi=(114) sysdeps/x86_64/dl-machine.h
220 2 0 0 0 0 0 0 0 0 0 0
fi=(126) sysdeps/x86_64/dl-runtime.h
28 2 0 0 0 0 0 0 0 0 0 0

ob=(2)
fl=(1)
fn=(175)
cob=(5) /usr/lib/x86_64-linux-gnu/libc.so.6
cfi=(104) csu/libc-start.c
cfn=(176) __libc_start_main
calls=1 234
0 43316 5100 2 100 1 5000 1 5100 2 0 2029

ob=(5)
fl=(104)
fn=(176)
360 0 0 0 0 0 0 0 0 0 0 0
cfi=(106) sysdeps/nptl/libc_start_call_main.h
cfn=(184) __libc_start_call_main
calls=1 23
* 43316 5100 2 100 1 5000 1 5100 2 0 2029

fl=(106)
fn=(184)
58 0 0 0 0 0 0 0 0 0 0 0
cob=(2)
cfi=(109) /tmp/src/dumped.c
cfn=(188) main
calls=1 22
* 43316 5100 2 100 1 5000 1 5100 2 0 2029

ob=(2)
fl=(109)
fn=(188)
23 1 0 0 0 0 0 0 0 0 0 0
+1 1
cfn=(189) t_start
calls=1 8
* 43305 5100 2 100 1 5000 1 5100 2 0 2029
+1 9

fl=(109)
fn=(189)
0 8
9 1
+1 40001
+1 4 5000 1 0 0 0 0 5000 1 0 1723
cob=(3)
cfi=(96)
cfn=(160)
calls=1 76
* 649
cob=(5)
cfi=(110) malloc/malloc.c
cfn=(190) malloc
calls=1 3280
* 1723
+1 3 100 1 100 1 0 0 100 1 0 175
cob=(5)
cfi=(110)
cfn=(190)
calls=1 3280
* 175
+1 3 0 0 0 0 5000 1 0 0 0 131
cob=(3)
cfi=(96)
cfn=(160)
calls=1 76
* 605
cob=(5)
cfi=(110)
cfn=(200) free
calls=1 3345
* 131
+1 2

ob=(5)
fl=(110)
fn=(190)
1338 4 0 0 0 0 0 0 0 0 0 0
+19 10
+1878 4
+46 10
+7 4
+1 0
cfi=(111) malloc/arena.c
cfn=(191) ptmalloc_init
calls=1 313
* 1102
+9 4
+2 8
cfn=(193) tcache_init
calls=1 3229
* 461
+3 4
+2 3
+8 4
+2 8
cfn=(194) _int_malloc
calls=2 3765
* 247
+1 10
+25 10
fi=(111)
162 4 0 0 0 0 0 0 0 0 0 0
+153 1

fl=(111)
fn=(191)
313 6
+5 1
+25 2
+4 3
+5 5
cob=(3)
cfi=(6)
cfn=(10)
calls=1 404
* 20
+1 5
cob=(3)
cfi=(6)
cfn=(10)
calls=1 404
* 19
+1 5
cob=(3)
cfi=(6)
cfn=(10)
calls=1 404
* 20
+1 5
cob=(3)
cfi=(6)
cfn=(10)
calls=1 404
* 20
+1 5
cob=(3)
cfi=(6)
cfn=(10)
calls=1 404
* 19
+1 5
cob=(3)
cfi=(6)
cfn=(10)
calls=1 404
* 20
+1 5
cob=(3)
cfi=(6)
cfn=(10)
calls=1 404
* 20
+2 5
cob=(3)
cfi=(6)
cfn=(10)
calls=1 404
* 20
+1 5
cob=(3)
cfi=(6)
cfn=(10)
calls=1 404
* 20
+1 5
cob=(3)
cfi=(6)
cfn=(10)
calls=1 404
* 20
+3 5
cob=(3)
cfi=(6)
cfn=(10)
calls=1 404
* 20
+1 5
cob=(3)
cfi=(6)
cfn=(10)
calls=1 404
* 20
+1 2
+63 7
fi=(110)
1960 385
+3 381
+8 1
+1 1
+2 1
+1182 7
cfi=(112) sysdeps/unix/sysv/linux/getrandom.c
cfn=(192) getrandom
calls=1 27
* 7

fl=(112)
fn=(192)
29 6 0 0 0 0 0 0 0 0 0 0
+1 1

fl=(110)
fn=(193)
3229 3
+9 8
+1 4
cfn=(194)
calls=1 3765
* 346
+1 2
+8 4
+9 2
+1 88
+3 4

fl=(110)
fn=(194)
1338 6
+19 12
+2409 27
+41 6
+27 6
+2 6
+3 1
+2 8
+56 4
+2 3
+1 4
+2 6
+57 10
+1 3
+18 3
+1 9
+1 13
+4 3
+6 12
+150 6
+39 6
+2 3
+3 3
+68 3
+1 6
+1 6
+1 6
+1 9
+5 6
+4 24
+3 20
+97 3
+1 6
+2 6
+3 10
+2 2
+1 2
+1 2
+1 16
+2 4
+3 2
+1 2
+6 3
+15 4
cfn=(195) sysmalloc
calls=1 2541
* 232
+1 2
+1 18
cfn=(199) alloc_perturb
calls=3 1997
* 12
+4 27

fl=(110)
fn=(195)
2022 9
+12 3
+508 9
+20 4
+1 1
+10 2
+1 2
+26 1
+1 3
+1 1
+2 2
+7 5
+6 3
+3 3
+61 2
+9 4
+13 3
+8 5
+8 2
+2 5
cfi=(113) malloc/morecore.c
cfn=(196) __glibc_morecore
calls=1 24
* 53
+1 3
+1 1
+35 2
+1 2
+1 3
+6 2
+3 4
+40 3
+22 3
+1 7
+2 2
+1 5
cfi=(113)
cfn=(196)
calls=1 24
* 25
+12 4
+42 1
+1 4
+1 5
+11 2
+33 2
+1 1
+5 2
+3 2
+2 1
+1 1
+1 1
+1 8
+1 2
+2 1
+6 11

fl=(113)
fn=(196)
25 2 0 0 0 0 0 0 0 0 0 0
+1 4
+3 2
cfi=(13) misc/sbrk.c
cfn=(197) sbrk
calls=2 36
* 62
+1 4
+4 4

fl=(13)
fn=(197)
37 8 0 0 0 0 0 0 0 0 0 0
+3 4
+3 4
+15 4
+1 4
cfi=(8) sysdeps/unix/sysv/linux/brk.c
cfn=(198) brk
calls=1 35
* 8
+3 4
+1 1
+3 4
+8 3
cfi=(8)
cfn=(198)
calls=1 35
* 8
+4 10

fl=(8)
fn=(198)
37 4 0 0 0 0 0 0 0 0 0 0
+1 4
+6 2
+1 2
fi=(127) sysdeps/unix/sysv/linux/brk_call.h
24 4 0 0 0 0 0 0 0 0 0 0

fl=(110)
fn=(199)
1999 9
+2 3

fl=(110)
fn=(200)
3346 3
+4 2
+8 2
+2 1
+2 3
+17 3
+6 2
cfn=(201) _int_free
calls=1 4416
* 107
+3 1
+1 4
fi=(111)
162 3

fl=(110)
fn=(201)
2006 3
+2411 11
+10 3
+6 5
+1 2
+4 5
+7 2
+1 7
+43 2
+76 2
+6 3
+3 1
+4 3
+3 4
+2 3
+3 3
+3 2
+1 2
+1 2
+6 2
+9 2
+5 2
+4 1
+8 1
+1 4
+1 2
+2 1
+2 2
+2 2
+3 1
+1 1
+2 3
+1 2
+30 2
+20 3
+10 11

totals: 43316 5100 2 100 1 5000 1 5100 2 0 2029
# vgprof block begins
# KLUv/WQDSTXwAHrBRV5UEECtuDkwXM5hQDzXdozc6JLzsqZTa+jg0xjLzLuNNEVli8J4RE20tbtXWLRocsW7NvcKXk4bs7fGQimINlorRCX+iug/7IEnfiN1t7+xu5uQJCnJhwW9BecFLqMQbro9PNT74H1wTHBScFC4pngRTTyHmxrP4qfI6fkIPAP8t1QaExinMG62KEJCiYsSFTdc9NxQYaMElRJisDZOxODxDfG5tOjUU5cKRPU+hUbKDE+FQqE4LLVWr3rVq6b37kB5LuipT6A6HfwZjoX3dvwensnrAuQe8E495JxJ00ylUqlSqWRDKZVKpUxzHMuSJMcx52ypWKFSAxUqVKhYoQQI0UCD0BUhIZluzHkcx1TKHMdxHMmRJMecRVgVkchmIwovjUajBbm7OyjDFCp2SlKSDDLEEIP7CzDAAMML/i7FX6+XI/lsZgXJCpKQkJDQzArSzGPcX6+X++vl7jLfcc/zvCFHQ77vu33fF2QUFMTDw8MT9H1EviFDhrh/3/fdbrfbt1qtWKvPZ388PJ/v7Oz4+X3fd3Nz87lcrpaLhobGReNyuVyf9tXKVyfrXLm711pPKBQK1aFOp5PJSq1erdXdvRuDetSRyEotuzQRSKll4QjG8FleG4JlxqdJZDQLSfEkyqDR7GIkbKSIrNSyI0hiSJIghXl2I4liSDdSzDGamGenvs1WlVJqk+UMXlt00npsNlmI98W7PM1YDm0yXcNhqcNsk9k0aIsdYTKWw9kVT0xiIptNlvEZK22ymluept4kHomwjpngaJOFIs5iLZbDGZKoS9PGJouFeZ8zHN7yJcUZmwyTou2CYyyHOFeGz/LisxxbVzaWIQmCJD7BmerKVlcWYnO8hbN76pk57lnrysyxCpGoZysbCzXtZZORIjjanMFr9wlubS9NzLO8TXKLSHiDFkS6M5qYw61lrmyf4NaxSxPz7KYvaxvNSpEm5lUUWREkIzB22u4Z5GpxZF3Z1qdYi22RFGc3fVkxshS1mPEM
# SRKkUdzk7bTJMCnm0hzBc8dyqHNlNbK8Fgnv22hDEJ+2bc7yNkmbKzuCZIujmM+NicoaKcawmbTvDJtJ+342KZ8gtpcm5i2SYiwpnyCOXZqYYzmDN+fK9sWnGMZorgwJ79toc9mQFGuuKDK8wWyOeMdyBu8OeAIxRzyamsc0x3PrJPOeW99InxGPPUfZYg1ecoP33Bpr8P5cmTle8ty6Z8TjUZJ5SXNrfY/OrU/bPbc+bTfJvPoebaxHPOp7ZI7XJHEme+7MvBWVZb5lxidZivrERviKqG0SeJ6g3VjbE9dqN5q13Q2eV8+AQhCfJpErw7YLXm3i8Mq0xveCMKzLfIVc2REkJjiOMHDr2hEkG9y6xhOC+AxyZRlfErwlaY8gIbFZDrmyq8XRHKtsrH9cGVlunHGRjp3leWLS1Jd1ZVsMb6DOO3VlRDcaDlVXZt7Cc+sZESmeW6821kdGPJ62LWZT25kr06cY0m461nNl2gTvkc0c75WFYJljosj0eOJYiEkiMYPkLXaxUQwbleOIx6Eru2XO4Bj7cWX74iq0cnVlZHmKRiQ2t90iKVqddyyHs7xNsuik6dnV4ggTRVYEax0jcT63ntnuCYo738bZESQWyCYra6SIbRe8sRzeXJnG522DuBa7mTe2MVEshzMkSZB4rqzopOVcmTbBMbbPUn9XpnGmgeRtt64slsMZ0o0U88xIJ+kZkkjeZtrEoU7SQK7MpkGbNW8ba5kry+AokuIYy+GsljHrysK8z1ktY5QNJN5bPI9+KDmPOEqdFGEhiE+XkvDkqL8+S1K8OZ3cMmewRJ3qoltmGizpBM/SHLEBWEVKzHF31OmPIiVFIDY96l4EYhOGbRu2QRg2EjONkiIQmx11GmJ81lJFJeoeYnzWYJSEJ+xye9Rpq0jJebsddcdGYoblLG7NUnLebqVOi26ZlbCKlOxyd9Q9xBu8Zc4gTOOdpGSlZJe7Uv8Q79vFSBimyVLc93ZuTTqZOZ18DA0Xn2KIhPet5cogPn9oIlI0
# ZcpaDu2MCY52LM+aSIrW5tC6tkiKM2WNFHeZtcxoKs+MT7sv3q0TDGnqc2vPK3nmaFPeqVQyx0ur2ZrjjdmgefU98lClkjlefY9O77RdfY88r1QqlTVSRJIEydqV7W5whEGyZQiDZHNJG5O0NW9FpYyMtTFbHMVseYx2mMJE4Flim0Nbs7Gu1Uqdt8WkOJ54/9giKVp9y+Z50/aKG9za6rxtDi2OzqaSCY7a5gyGlmaLZfhhIxFffNoc2lYG9YmNwHNbXQtjYqz10XlbkkjUGrQ5tC5rP3O8NNF2TxDrFM5izeJc2o5sCOLTYtsFbQ7tzAa3rrYNmpbEZnmybdA8YZBuIInNsqRNHMpoje8FPRKbZRVa2ZoxwXGspQ1uXetqdizPmqWxdkVis7R2lVQTT2xkSWyWMKa13Q2OFo8gaXNogqPNoVVtsQytCY4mIlFbC0OW4jbxRZI5y/PE1nY3eG0O7aoMUaWtxSxjgqNN2uIWwxtoc2hp8Aa3XulQDMvR5tCy8BUxg+IWSdES3Wg4tDm0LozPmsrb5K28duvQ5tDGkLio3NZecQTJpNCGJGgiYRwT63Nrz7ZB87SkmLNYS22sRzx6pSSzvDDmeGlVkyK4yfLKIOGQFDtWiIs0ONotZvOHzaG1sZsE91mao2hzaF3atkEzh1Zljvfc2kvaJzbL07Q3kshu02qNb3maNocWJ2kcb6FFwvvG2lrMFl/Q1HgESVtuG4agzaG1STLviEdvvNZa1pEq6dwktkYktmG2GwmTNod2xtz4NK3O29pWWCo6abp6GTQqwxltacoaKVpsu+CdCc/yyBZdbLs2402KrIw3KVqcQxK0pbCRuC9o8QZD8xaj8RVDUrRkOY7ltRsTfS17M69FkgTJ5tDaFJ00LoNGdmMi29oiKVptgqO1ObTfFknRWmudNLHWpTeJxxvRCVqsT9C8sTm0LJtDq9K029Y2zPu0tiaH9rRPcGvr+R4f0ByB411euIQoea+2aGRqqn8m1CckA0Iq4P17XlWV
# VCkv4gVnmT7lYgWB6jFxr1LJDc8URZMPQvCBEywPmDoW9xyHxeMu8CguLgN4/7E+Jn7aqD9n0KiRqibuOZSHeiU37k9SN/VTF0h1acFL/T8FTlxQNngiWEy2xuQ+n3rZDNHxvBonwgOLdfNd8XRehiaFmacR8sKjx6vvGvC8D3cB6v/fg/g+Uil3T6Ia6WoDEigjmE7wOQ86UwDpjOGBCWyw6VKf5dkMUU31BV/FQMm+UBnx4XGeh2qq9R81gpUrXQifjkvHWf8mkwlV65Gh1FeH4lX163tv+pSreikwvAgrXhATkqiEYvUDRP5hXh7eCrocvuZA1lNvcClUeKD6qhuv06KuXF6t7l94GSyuU71n+hIrZWJ5MQGA8qj3zIgxVc/kPSqJ2qU4Ie/6lYcCwc94edancnDwPU/k61c3vlV7PpkYR0bwRtZo4VCzgaAgdEQgssONE18RJs8Sy+O9//r//x9UhwdRpGReGEnCZokR249KAxd3hIvzUuMwws1RrVDhTnmBUMIhhw9URZl8pqi11gwThYkrASM0851UP1qwfrT8SC2Z8rODTxL/SYZ8kHhh8SfcCJqveV2BI0WN9/AiomcIHjt2gtB5F3h0dCCoaLgSIFQPdGychHAmvAavBUwHIAxA0cDlBeFpPOl2UKGUeJQRR1x43MThYfwXd+NZ8GNwW2oWXgpeZ7yS8Bo4FC4B7g2US0HCs2oZvsW15eVYfHGodEDJwPvBho6vdQhYku/Ap1G/8OigUXndDW7wSALbQM4OPjUfd4MiMCCdGjwbJhw+XA2vByTug5IPBym4CfyH7wErHczAei2zlReWFk5FxsuVxokO2GlL6tFoQaeHlE4Wlw68PeqQUwSciBpvJYIblGrjdGHiAQmrBa8P1HdpPAZeC7/i6+ZQBa4XkSBAPz5DfnyG4PgXlxD3gCsI0I/PD45/8Q64ggD9+LgbPz7uBpBTD4+3UWE7zoaOTs4Lx7/c+Bo2Na7GD5oZ10nmO51Op1OLxVp5GqqYFIyj
# gTqZSl5X/Qzunb4Q2uNkBhfo/z8LTh6FJUd4YGDu/zD6g/7/s2AqNXH/X5pBCQ/u3+T0SyooyeG1QSmlnheUUvoq0ROllaI4+u8N4QFB0+pw0MmAPoqj/90d3Rz0/4F26P/fyND/V5Xo/3/XReflhOo8SjspOiQoV2mXREfE/z+tWtHxMGXGtWKd6FdRvQDRnf83cf8fPVFU9//1Bs6O1r/qhOLo//9zKuDgoO9cUL/CsaDUvbgU7oQ/AQKAhkAppRQIpTmuFYvSkpQVKGVhCVepDqUxlPqrnHKVPhDdUZ1Qnef/UUo9/4+Cuh0f0CKUAqH+Pjs0rY/S0/9Xiuq+0h4c+mqlKHX6X+m/R6l3QSmlToWOzc0MDT1xlXr+lVbBNUqpDDMc4IUoUFZgwUkKAuhQ7v8hDP2RmRAdQoTn/U3Uv2b1/p8q9VBqcyNDXaXu/01cpb4ASldFNZCGgCkwxOCClCXUBAHQAYBAk3xAiwRRD34o0A6F2dAbGeqKoaoSNTl9j9L/FO08Siut9P9pNYNSSoARYKlYipS+VCy0hvFFYKHvHiQPkw3qMO3gDeoOBbZJLOYlqpob0PEFCC9mwIHFt+zAuWCRmZw+fXfq7rRWuvqAL7FCgQvVxaoJF8HND9+ypKYDNby4PYJcBu5laMe7cCxAVLDhEfIuYRHSJAcSIq4jui38DE4DPWHcALFaA4hPjYweOVvYPADnLWDThokGB6bz40YpLUCPCX4HhYIkJ0bpTQu3OoQQD8IOefLBzwt20+TVJCcAKtQquBrMUMmoWpjauH0KdnZ4cnJyeHJycnZydnJ2cnZyPMjZWbKzo/MqYScnJ0eHADk7UkR4EXR8+BolmDLALYADw2eQ1J2gBj+C26F7wvVwLm/Fy5Go+T08DSBcEjgqIjooRHAuNU9qZF7E66dURQ1Oaoolqyw6HGAuAZfDo2LHw+OlPQ4QpgRxPTgsvgf3Ae/iX1RoUgJPTZGXV9GB4Th4cwzR8RL0rAAAnCIwWXwwFUeCM8GR
# 9xH0ZHA/+ADhhPgo3ognt2ZI3YGO5GjDOFqpIQE0XBmJkqwgWZnJZN6R0e22T5fLpf08HWXFx3EspcxxHEtyzLkIVkXMoZTabDYiWsPhpZRGcyEop4JU7BQEzCBDDCYYYHjhX4qUA0h5vVyYGSAKlAK0QAAWVniiQgpOUGhyAhMTligpgYQRBiAAEQIQAgCSgIBk6IiRIh8ICQnNYl6v1+vlMjKZ73he7OVBUBBPEJHvGzJESE4QoB8fnA9Iz8fzOWxnx3U8B+eFw7r5vv9sWq4amh80NDOuT+aLWbVYrJUqxlMwXVfqvK5W7p3WWutXr7VWjqu11q+P8VlLFZE327VnWbMgiU9wZdq2xVo0CsERxloUviLqIlvjmxV82hAXXWy7LrzBrVs7m9a8IYm1GXvLjM9UiG9Mm8FbZqtDUqTZpC1mkSZq0cjmsMemQVsKF824Mj5t0hUwu8CModgyrGUsA2Z8WlvLmGWCI0wqxCHGpA1JsQaja6Ft5bBWoWhxFmt2Y6KKR5C0STS7z1L/0Fjc4lmKp2nxvpljeT+9MsHRkiI42jDvU+aWOYPX0ydoZETi1XiWtQ1m0+aQlUFSrNkVxmfNblK0J4zPWqWdt31iM6bopHFFJ01Xe2liJrKWpZP0yW5StDBbJMUNM5YhCW4zxtslUgTHio1Abc2xCpGorY0p0WyRFPFpakyW+dpx2xNvLRLh88MjeNZgtkiKtiNrW0TC9giT1qYySJ54k6K1LWtTpAiOntU4i7Vwa5oiSEagtVZ1tThamK1PsQYjJPSBkJDQB0hCQT4ZvKctkqLJBEfyNnrkTdTkD/NGgjhfa3PO1n7mDemEjUCNZLFRLjU+rc2htbH2x8lM2tfaVCvnmm8HYRAtQbSEQbQE0UK7F1CPiCschxgvaBAt1CkNKXXqIQ2ipRQT8+XZ+AlQaoqCM52+Ogz33Hv1/+f+n+Oqc9z/l7rvOJjnOO6de849jkNVFIvjOJSp1vrC18fhTt/D+Lu76d//vXa1dl/iOK4+
# 9//ulasVxdXq/6b/2n3H1ec45zr3/3qqHMrzOFeN5508z+O8FMedYrxq4qrnpXC8auKqqaJq6buu6zp37z4HXBbu3fOS5xVVvwsx3P296plcKJr3PJPn1VpV/yYPpfq+em96Faqy6leWqXr181KPYtVan4VS3VQvpVOk1uqliHipmpT3eZ7Ol0qlUjX1/189NbVW09faobquQ3X1VaUbFColgspz6ISoN5DR0unw3+XQZfn/v6PW8f91BBUErx+Vi6qF1/+vQ9QGeO2h6vD/9QZuB1+xcDlIASfHKcUtwXl5TornvPzX55bI4p/DgpPA1/9/rgkOAk9wTDzXBAeBCXBX/HNCcEDU/+e0cDr8/z8O3gYveD7C+C+aeB9COVr9KREZ+r3/ALU+Slfeoh/lYFInlFP3Sr/6e6X0VRSGmjpKvY56lKPV/58+pU9NzlV/SumnOEop7TyOVupf/f85IboqaGcE7brQWkd9o65BKaX1CEp/jCpE5UJ/C/paUEq5PTg4KOWy4Kyg9FtAKfU9nAOuh5vhengZnofn4Xjc4WJ4GB6G3+F2eOEs8Dp8CYeA0+ErIKq5CjDslAKTE3J0jNAuBErpTIjmUK6HpydHh1IZ6qIniqKdRykFohxXq5fFNlNTI4LzcYWKkOpYgmpZWyaTKcfkQZDa5ZJxuWRcpVIBYjU1IvwPvgAqQr6LEMC4////+///+7+7//v/+7u//7s77arojKh11Dcql2/j2WDj1fg1/sur8Wu8Gs+BT+PR+DOeA2/Gl/Fk/BivgRfjw3gwPgP/xWPgvfgLvAW+i6/Ac/FbvBY/gQl8Fo/FX/FWvAS+iqeCCvpTfAReivfyUTwUlD4T/8Q78Ux8E8/EL/EQoK/EP+CTeCT+iDfii3gifoh3wAvxDfgg/ocH4hnwP7wP3+W5/JbvgYfX4np4HnR4Hb/DAl6Hz+Fx+Bs+y2PZgQ6cDq/DV+Aq8Bw4DvwG3ofbwGsw5DTwGbgMPAYOA3+BFH+Bu8Bb4HXwgYff4XY4
# C7wOp8NX4CrwOTwFjgI/gcvhcTgcboKhI0a8BE4C72HI3/ARuAg8BA4C/8DQESPuAe+AuzF0xIi34Wz4lwTQ4Gu4Gp6Go+FnOAfcjCEXw8NwMIY8A/6FY8ALv4AL4Q1wC3gXXoGhI0aKcOE3eBbfgmiohp0CrsUO7oRn8SakOBNSkrChhgTQcMWRQDryI64bAYAk/oP7IMW7DDkX34LEexg6YqSIlCpDoo1oqIbDSwOp2KEpCEDADEMyDMUgBQYpL0g5gBMpLqDQhEkUAzCJAmWoAC0QgAUnKDRhssKTIRVScIJCEyYmzGQxD4KI/Az5EfIT5AfoxwdIDw9sR+dr5Xyt19fC+Vo3X8vma9V8rR9fi+ZrzXwt19eS+VqslSomBcO9U+q+h+vheXgebodzwM0ow8XwL7wMF8PL8A34GE6Gk+Eb8DFcAy6GhwGGz+EZ8C8w4F74BdwC3oVXwLnYwingWngKfAKehWPhV7gVLgGvwqnwKdyLR8ClcC8ehUPhTxxZ4k54E6fT6XRyJk6nJRwCroQ/wFHgSTgSR3gX5+JGwGBehBPhQzjAhfAGOBAeBI5/8SAcCGeATtCLiI7/4IN3cS6+xXtwHlyL7+ALcB08B8fBb/AsjkUBNtSQABquJCEdGd22Pq2YJTnmoiqin8DmccBgRDXscHgcLkd4ujTwBBz/QsWeTlMQMAPMTQCDDcBLIEMMMLzwOoCTQMoLx7+8Xjj+xQV/AwUdnRwDwGqTnROiRCmBhBFeLihQTjAfQQGanMDEBBJaIMATJiyQMMKLyIvICk+euFQIQAhAsxScoKCjk1ObBJ1wgofARXCCy4aJCQ6CJUpKIGEEIBgM9vIPvIjg+BfXC8e/uISAZrKYBzj+5eUKwvEvOP7lRSSCvahCohDEIMYUQsgQGZoZmmkLB/IJIAqFUZRlMeUDEoBAqGAcJEGjkDGGECKBjIiQiIhIUpCSQqEDeDX16MpN2MPEw5CT63bo2Zn86QwNlpwsb28JBQMRNBWFc9fVZdHq
# sAWHGuNyloXibyvLrg+nT78HCFWaC1KUGD2CG/iPO1i7atVCbMNsgiFrVwYpwbpTFrZOWwwOoDD1EwMbCHrPolVm2o+xAO5EUdDfInpG85XI/KYuwKAIARmeE75F+ZUWoeRowYgTZnfdTswo7sfrjnIOe+DoKSU1nddDiEoDSn+4WoxkhAaLZbBjntfhWPurx6ylCIRyRN+IJF5OtaZeBizSqXIwiWnDk9cAImiNWQqvIH1KNEAgLisDIwXiRjTPDLnkw/KGb98zB9c/J8InUXYDEqqhPQVDn4mWxSQruK90t20k41Hr1CVBHIYnKZEwxQZFsJX5rMeyhXVYtyUUaA8d6n7X4vV8ZAwwu4/E+Uh5HfHI1TzEVNALf6jLb8PI4axfanmSA2FPYvNIXRxiDGcuez59iwXNdwbwauCiHhT8tLrPGJPgKC1AOa4Athd5TGvOGlU2IVBmScqKqTP8eJWO+5jrq1JGSZy9ome1KU8FOtsr0z8gpSppYa0NFtB/LsGweoFYbDeO2oFYpsXeg7OibTmYBG0SkcCNq1pTAf82qEe0gQtzXNJT/Nb8JgeiFmpQ2vG0XJVO1gt7KOdElXje3Gg3kpoB9nk9PdMXdeExpM7nxUzghdwsKvxe/1gp6t8YpMNMxaDs2cNgCg7FXhs1zrRISXOqYqTkH+yJ0SIqEn0l28MJzS5qxENFsfih4jgeNE5DGfP458y8Pxti8y9XhOA1cW3TQcl68qRF55hSZ9LfL6ADDS2ikr5cnXnE8cxyz8+MO4qhlK4+QfLS4ZjJQXk2DTNw6+NJkuMFYApXsc7h/90SwQhv0yDgtyR2RDmAtMXgiwC1EUdu5Pgjqizm0agMSjA4k21Ej+rNqMtn7Dzc7iIx/OghrDs2kPErGABNEEfhj41EBbAe/pIQ2/WJ8XsWhUDm+I+sfiF33vE1sR4PIZi3kBXma2awcJn8iHGJTUuyANI1z67G/9UwKTeJCELpIBMyE3OcP4dTEJEXwroSldNNhAOROmkhJE6d
# JmgXwjtPJZOGwsWwQgbA67OBl4W9+gSVyVT9zFy/NQc+HlDM3Nu5ST3ROo5WB+qDBK1g0ERMWkeCMSbQg/RsGS+GKQmYvLMdTzRWyFuDzNOBoLKe3vFROUbIcCVnhkaVyJr27hV3lTQeaZxHJJ7jGEazO1Fdg3LiXvG3UlycX00x2qi6ZkX5pm5Cg7Kk8sgtXWWZUqIDegV5oUk4eTZjqeMlni1kxGiKSEAVJ64Ow/QEYOMUoVo6ZbNwrGQGkPow7DXsczLwMsXrtp+TIvex2oR6VuF5Gr5fM5XoIcOlLPIj0fLUstn6n6coE5jPbiGkG4CwCivGDxQh4tybGRDrHYoddMirou6sj1DJzefTNtgRAS9xtRPnGyivDKWrCoBf2sAi5QO228aSHZsiLwVo0hISyLtZOCXb44dZYKFRTg4fyYv8c2bFwDWmxrU74wJG6U9zGd5PgUavJDcDy7d0qb6uwUS5ahxsadafw5WsgKbP5YBkOGZkseoQ1vA3W2nWzjBJrGAdpLdoIc8HdrHOaa/U6KV3PYr8wo1t9a39pVBCNEYG5vAfkcG+MeeT+h2NiPqZyWrE7fg/PwNtU75/dQD/Bi83L+W+aYRClHsiZ1lOd4dZdEc85ncmBq/X5VdpCispBCQv5RR+n8wWpM+yZ1QvUrKhzFXnoLDgeE8+JQUKxB9Vp5a/20jYbdWoYFBt1/JPpd2hzPVb51NwCEFwJ2X2pgIzOGNAsPevFSZdoj8gtAOWI644JPJcJeXSeFVens/rXacCu5A3igbqpVUZ2OegN5dVeXqNqIiu3qjZx2DCBIvnqBn9lsKwzJ5BPnv5WsULWVPOsqyoNy8OTsIQ/ISWYKEACladWLcIC297FKzAELtlC12h6YKYkO4csKg3jZ724svx11polCX4IKi84mNNYlEGwtd5E7G/u9tOs7bUwvNEBXdRUN4GfVZORzkiPc7QVZaKBjwn4rHkHPo1k8A4ZUuADQHCr7v0JkRhf4sFDy9gluCYojWFmdY4B2u0
# 8CqPkEv0fWZjVdspodMlWup4a/w=
# vgprof block ends
