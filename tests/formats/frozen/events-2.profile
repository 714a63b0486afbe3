# callgrind format
version: 1
creator: vgprof 0.1.0
pid: 100
cmd: ./app
part: 1

desc: Rep cost: iteration
desc: Note: A note.
# vgprof block version: 2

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
event: D1mr : First-level read misses
event: oddB : oddB
event: CEst : Estimated cycles
events: Ir totB totBk curB curBk totFdB totFdBk peakB peakBk tmpBk allocIr rdB wrB D1mr oddB CEst
summary: 266 356 6 56 3 300 3 148 3 2 95 7 9 9 8 356

ob=(2) /nowhere/app
fl=(1) ???
fn=(2) main
0 100 8 1 8 1 300 3 0 0 0 5 0 0 9 8 190
cfn=(3) eval
calls=1 0
0 100 348 5 48 2 0 0 148 3 2 90 7 9 0 0 100
cfn=(5) malloc
calls=1 0
0 0
cfn=(6) free
calls=3 0
0 5 0 0 0 0 0 0 0 0 0 0 0 0 0 0 5

fl=(1)
fn=(3)
0 40 300 3 0 0 0 0 100 1 2 90 0 9 0 0 40
cfn=(4) sort
calls=1 0
0 90 0 0 0 0 0 0 0 0 0 0 0 0 0 0 90
cfn=(5)
calls=5 0
0 40 0 0 0 0 0 0 0 0 0 0 0 0 0 0 40
cob=(3) [types]
cfn=(10) [type] Node
calls=2 0
0 0 48 2 48 2 0 0 48 2 0 0 7

fl=(1)
fn=(4)
0 20 0 0 0 0 0 0 0 0 0 0 0 0 0 0 20
cfn=(3)
calls=3 0
0 0

fl=(1)
fn=(5)
0 40 0 0 0 0 0 0 0 0 0 0 0 0 0 0 40

fl=(1)
fn=(6)
0 5 0 0 0 0 0 0 0 0 0 0 0 0 0 0 5

fl=(1)
fn=(7) serve
0 60 0 0 0 0 0 0 0 0 0 0 0 0 0 0 60

fl=(1)
fn=(8) f
0 1 0 0 0 0 0 0 0 0 0 0 0 0 0 0 1

ob=(3)
fl=(1)
fn=(10)
0 0 48 2 48 2 0 0 48 2 0 0 7

totals: 266 356 6 56 3 300 3 148 3 2 95 7 9 9 8 356
# vgprof block begins
# KLUv/WQnA/0SACblcTpQiZoOMDMzMytxYlQ7M5toAmhGw1q77+tN1on8Zdt6gKmRMnj/iLs5RzwElBH7MW/UtojiUyN7751SZgBmAGAAtDlQjc3i7ux4j7vT44liR5WVeWgCqGhSpOc/WgtVCG1lQvB8K1MFVdVUaSSaFMnZp5acnkZJsooiVFRlfXYGw+NWKMmqghDdChIFiKqszrYDi1sp0kZYiFpyqhJlVmpJBkwJi9gBMUpnX2wAMF1Kp0m1la0OVDqnjog5udhw9hs01tY6TUtENC3NfoS7wN2aoAh3QkRxNvuSB0antCaowJQ09ulOTwOZcMprsgwiVHRN6jM7BOhpERRjdgquAncK7gXtR60IRBTc69kszZ5LTWlhzNjPTuEXNsG/7XhdsILi/WeM/b7HtzKXvt3p4SZMnZK6ClbWWROcuMbuumDFzv2wSKvC4RRbpQVlNI87YSVtdL5RJnC3rcGYbiWBSFDcCidTpRyRSjk0nP0odmKUsBOjhB0Hfma2o4XdWAizY1v4bsyOWYjFhdY0zzfzXuEYbwJiIp41zHON3U1zg/NXMINvDL8JAxAN0f7dnn/m/zbzG8f4OdbY/SfSHvPz/xZ+eXAJv/wSQiBgAiEHbwNYie1idQEyJLOBRzkEfD2WvNHmAtEAgwCNoaUDR2UmXxF2d7+x8G3iohYcyw3Q/DB3YNZ9qcCgcv02yILdGgBcZjwI5cHMgdHGKAwVfjayDVyMl54kRlvyKKmZ4sNbF8LSGPQa2aPEUrZAmBN+9BsLC5vPGHisysHNJZgZFzsEen6ajk/G0I3aFkPlaB6ZgHI3
# vgprof block ends
