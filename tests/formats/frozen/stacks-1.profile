# callgrind format
version: 1
creator: vgprof 0.1.0
pid: 100
cmd: ./app
part: 1

desc: Note: A note.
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
event: rdB : Bytes read in blocks
event: wrB : Bytes written in blocks
events: Ir totB totBk curB curBk totFdB totFdBk peakB peakBk tmpBk allocIr rdB wrB
summary: 265 348 5 48 2 300 3 148 3 2 45 7 9

ob=(2) /nowhere/app
fl=(1) ???
fn=(2) main
0 100 0 0 0 0 300 3 0 0 0 5
cfn=(3) eval
calls=1 0
0 100 348 5 48 2 0 0 148 3 2 40 7 9
cfn=(6) free
calls=3 0
0 5

fl=(1)
fn=(3)
0 40 300 3 0 0 0 0 100 1 2 40 0 9
cfn=(4) sort
calls=1 0
0 90 348 5 48 2 0 0 148 3 2 40 7 9
cfn=(5) malloc
calls=5 0
0 40
cob=(3) [types]
cfn=(9) [type] Node
calls=2 0
0 0 48 2 48 2 0 0 48 2 0 0 7

fl=(1)
fn=(4)
0 20
cfn=(3)
calls=3 0
0 0

fl=(1)
fn=(5)
0 40

fl=(1)
fn=(6)
0 5

fl=(1)
fn=(7) serve
0 60

ob=(3)
fl=(1)
fn=(9)
0 0 48 2 48 2 0 0 48 2 0 0 7

totals: 265 348 5 48 2 300 3 148 3 2 45 7 9
# vgprof block begins
# KLUv/WTbAeUNAIacVzWAN0kHMzADAJDEBVYzufSxqLW25SSbNDI/v1wSp+V6FbQbDmgoeIIB/3F4RMePbS0hexOZUk0ASwBHADdD1OhKAGgvQYSR8T0gait5mH+dQJIjSVCsGG0lz/IdPVBqjKhFGJn/p9E9UJKcU2mkaAJahHH5+TRKHnWgTjVBKD6SjdUUQWAjMoADDoLmT9dJjz6F64MK1j1pjNBSGtpSFv8T5Dyn22hvFz+rhRNkYCMa3w0cinULqYguYESNikTmuyFi/EdOKUcnohOdoxNIKtAipxRzmZle+H8JrzD4g1deWezVaCGFceafj/BKQvBv+1GUezywP/O/r5PViqmuxIowcWG1JDfRNUEushgvinIPXZ2gwOnB8AeNcAp+z8HvOSzYduNgT/tBvNjOCtsQe0k7KyCe0DTMtu/FgmCOhuMlw9aSN7N4oXAIM8eBxuL5Xpj/+/6fPmO2csmbsbAMJiBAAoMYVg8tUHq5PFmAHf5B+JmdDhEs19Mkgrg/S2vNMcg1dx2YgkrigxcUH/MYvPhsMLxZEpgiN5wf6bZcRECT2NAYDOLegNVhAtl5c5l43F5s+dYNKbRhogGFSSU=
# vgprof block ends
