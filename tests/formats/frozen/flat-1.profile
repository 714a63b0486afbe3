# callgrind format
version: 1
creator: vgprof 0.1.0
pid: 0
cmd: [no name]
part: 1

desc: Note: The timer has 3579545 ticks a second.
desc: Note: This is from a trace.log, which has no stacks and no times per caller: self is a function's own time, and inclusive its tree time.
desc: Note: The cost of each call is an estimate: the callee's inclusive cost, divided among its callers by their calls.
# vgprof block version: 1

positions: line
event: Ticks : Timer ticks
events: Ticks
summary: 1750

ob=(1) [no object]
fl=(1) ???
fn=(2) app.fib(int)
0 1200
cfn=(2)
calls=18 0
0 0

fl=(1)
fn=(3) app.scan(int)
0 200
cfn=(2)
calls=1 0
0 300

fl=(1)
fn=(4) D main
0 350
cfn=(2)
calls=3 0
0 900
cfn=(3)
calls=1 0
0 300

totals: 1750
# vgprof block begins
# KLUv/WQfArUNAEYbVzRgaZMO1GRjmNJDEAQVFxjNEmkbstsmTGg0SXvKwTo9dmDjNpq+mpOpCm8MtXmMUbBb22SnRgBIAEcAGikOq4HQsB3/AzwrRq3xJ7WsS+e2+bFi1Bj/nwbdejyrYTf+1GizBp1jydoWC8Bq2IyfabSjphI0+cHtFsXmJyEQJUyEClrZiQM/bSeNp90bLxMrXtSf3mbDNA5YTVQ/wxG+LRAlDP8r0iKyCKGKTh7Pgird+D/xOP70MIVSnc5mqZZ1EuthCjX+PzwMAUlxyukgqnOsZVQoGb5sHmtO+JKZk05b55IUEaCDaGOxk2UFRkryJq8zSRMgzYNNOVlGFkQaMIgoSGZOpzoTA8z/p/PTtjMGEBYYCg0XT0lCMUk9qSTg/5mUklJMYjAXUoWGiysmqb9llXzgeKwxBIIYRIJ+i6BiKRAIYg/qh2js5N5Uy3Lk2luKd4HJB15ESZa8ASIAwcMhOAcAPZxGYy4+egO2OuG0lfdXxhb3rHO1bRTOdbZZqLN/Bi9wNjC82QhMsTec5kinWi4KAa0SG6oxqBB3NmCVwxxkJ24uKzw+92JVvlUNKbQxoxd4S1I=
# vgprof block ends
