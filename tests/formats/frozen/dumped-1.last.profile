# callgrind format
version: 1
creator: vgprof 0.1.0
pid: 17920
cmd: ./dumped
part: 2

desc: Trigger: Program termination
desc: Note: This is a part of a run, from instruction 147417 to 208995. It ends with dump 2: Program termination.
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
summary: 60332 700 1 800 2 0 0 800 2 0 319

ob=(3) /usr/lib/x86_64-linux-gnu/ld-linux-x86-64.so.2
fl=(1) ???
fn=(2) _start [ld-linux-x86-64.so.2]
cob=(2) /tmp/src/dumped
cfn=(7) _start
calls=1 0
0 60332 700 1 800 2 0 0 800 2 0 319

ob=(2)
fl=(1)
fn=(7)
cob=(5) /usr/lib/x86_64-linux-gnu/libc.so.6
cfi=(5) csu/libc-start.c
cfn=(8) __libc_start_main
calls=1 234
0 60332 700 1 800 2 0 0 800 2 0 319

ob=(5)
fl=(5)
fn=(8)
360 0 0 0 0 0 0 0 0 0 0 0
cfi=(6) sysdeps/nptl/libc_start_call_main.h
cfn=(9) __libc_start_call_main
calls=1 23
* 60332 700 1 800 2 0 0 800 2 0 319

fl=(6)
fn=(9)
58 0 0 0 0 0 0 0 0 0 0 0
cob=(2)
cfi=(7) /tmp/src/dumped.c
cfn=(10) main
calls=1 22
* 60332 700 1 800 2 0 0 800 2 0 319

ob=(2)
fl=(7)
fn=(10)
24 0 0 0 0 0 0 0 0 0 0 0
cfn=(11) t_start
calls=1 8
* 0 0 0 100 1 0 0 100 1
+1 2
+1 1
cfn=(14) t_serve
calls=1 16
* 60326 700 1 700 1 0 0 700 1 0 319
+1 3

fl=(7)
fn=(11)
12 0 0 0 100 1 0 0 100 1

ob=(5)
fl=(8) malloc/malloc.c
fn=(12) malloc
1338 2 0 0 0 0 0 0 0 0 0 0
+19 5
+1924 5
+7 2
+10 2
+2 4
+3 2
+2 3
+8 2
+2 4
cfn=(13) _int_malloc
calls=1 3765
* 276
+1 5
+25 5
fi=(20) malloc/arena.c
162 2 0 0 0 0 0 0 0 0 0 0

fl=(8)
fn=(13)
1338 2
+19 4
+642 3
+1767 9
+41 2
+27 2
+7 3
+56 2
+2 3
+1 2
+2 3
+76 1
+1 3
+1 5
+4 1
+5 1
+1 10
+2 1
+1 2
+1 1
+2 2
+1 3
+2 1
+1 4
+2 4
+2 2
+1 2
+2 2
+11 4
+1 2
+30 1
+1 1
+4 2
+29 2
+8 9
+1 4
+1 1
+3 2
+44 7
+3 6
+1 1
+1 1
+1 1
+1 1
+5 2
+1 2
+9 3
+6 2
+11 2
+73 1
+1 2
+1 2
+1 2
+1 3
+5 2
+4 6
+3 8
+2 4
+1 2
+4 10
+2 4
+2 8
+4 1
+3 2
+9 2
+3 2
+2 3
+3 2
cfn=(15) unlink_chunk
calls=1 1620
* 32
+3 3
+10 1
+5 4
+1 2
+3 1
+1 1
+1 1
+3 2
+1 1
+1 2
+2 2
+3 8
+2 3
+1 1
+3 1
+66 9

ob=(2)
fl=(7)
fn=(14)
17 1
+1 60001
+1 3 700 1 700 1 0 0 700 1 0 319
cob=(5)
cfi=(8)
cfn=(12)
calls=1 3280
* 319
+1 2

ob=(5)
fl=(8)
fn=(15)
1620 1
+2 5
+3 2
+1 2
+2 4
+3 1
+1 1
+1 5
+2 2
+1 3
+3 2
+14 1
+1 1
+3 2

totals: 60332 700 1 800 2 0 0 800 2 0 319
# vgprof block begins
# KLUv/WRrGt02ACpr7BVEsLA2B/zUX2Q4KaxUeLdOItLPTCgQvKoRuLG8sZEkZ7S0PflvsvdNYf/r4ieQXVYDIkkUqznmo798W1tbW1svbZIkJRlGAVwBTAFhrVTTmc8I5helKaJlDAALXQeMoGxMTVzLez1nPyNYomXsNILm7CzxLmt5i5gUsy7aWKyNBkZwl7UcDpUmudXTCIZnagTJPDtXMhy1Gs7OHa6KQLQUT2ya4oixuWdoghHcWtzqaxwqzXBVR9UI7pJcRdQIqjPxfG2dqi+TDGNmZp0A1VPnF5lRotIU0fU1Ztor09LzzGdYNGqx3OZ6hhaCcFCGWqjOMqm6UC+00Lx3qVv4wHSLzVpHSxcpZs0DI/Vm/VWdoqUALeRZt0MuF1rU6ezMKFQy2OzcnHXrI+usu0zMM1cu2q4tujKtNHtgMjHPOOvWJPOyjpVg5Ied7s66Xclgeh05655ppekyzXKrKphex2vdysbUhKlksJ1uzrqTeYtjapqiS83bBSwF2+m+1p/Mex1zLbtUNC33uOqtokIAtNCfbOUeRYxNEvuYoqozTdQbqzHypM7EE2+dqtgk8cnFbDzz2XUPUB2uKPiiAMz3t7v/3X9nGgE9YNI9ge7vf3e/uw/k3I7Vffd+71xMLNP/p1gpun+Vhu83fM/9AK379+9/HGZ8qgKRG2KCmAlGSFZMpCkrHR+k8zo+x3tsPdxdyKWpF0aQiQV0GDjx1lygJEBDPtSEGyUbMFzKa6HwbkpTelhOgwUMx7HZuT1+i9PxI65kg8KBgMvwG47Fd8BqpJ5UqHIi4NPhluG+dJ3neS3vU30k0gl1IplI//8kEun7Ps7zuq7ruOs/bGc9CExVcBwqE6QqSJ7iK+t0xKSYmlnPiGghiZaayBRp4ZhruQIFMFVBC0GvoAw10gxXlOj1GirNUKtrmLrW2hEU0azFEIXD2oqWZkhTXahhrURXAyM4W1Exm2NrBNVZimaiMC2HShM1gjKdxrb40nmrJVHWAV54IMFy
# JobbuOM3YoCf23uvdbfWrdt3t6kuXoT0pMPhTwRc8OGUdGustSqsLVHA+oQfR8SP+2DgO0xhVAWa/Hz5enz8jXXgN36Jl7Fey1M9a7VSqay1m7UplD2ZTCXS6Pu8zvO6jrt2+3d777Ztf+/9e+/1e93v9f//H9Lr1nmGTzqN4VR+UaoUtppXFlljMsvGXDTymKaIdY7F1iF0xSOEsEqNkXi1y5oHzGWdbjVrPEsF6BzLJC5S1xn+mZmmiIvU1YzhEUK4hUcI4VIGDBQuSBglTKhJiKAgq6k5rhhKOTWjqTnic2eSB6Mrxi2MUbVVxKY4lJpEOCUxBlCiZWyjo87qijEG4mGR+FN1ukmsmhurVJ1NEhWLMLpqjFu7rOUrQ9eiEcvQ0kRXU6bprOLt4Y2WuNRtDy3F86KlePagpXhivCJLFcUudkkLJBeF5KLYkZqn4k5yUaxbLopHut3G+u198+3797s9537/Of8u6e9v373f0b/73//3e33bwqRx/+2fe47k90df5/32//6+cdtv2//f0d/nnvu/ZpxMDrfxfsNr/GvA8P9fW02jv//3QfhXMo08a9+SrL/3bfba7b2z/vZp3sNa6wGCZWAfoE4jBw1MDUqdtb51/nZkt+88a10OB8EWpo21nbu7+7/1Hh4gGAAqQGCAgB8bwPr0AOBprVQp1MnE3e3dWusPHDRooCABAgYJEBxwcQaAfgIUIDBAwE8Anx4APH8XbFyLtVKlUKbSqUQafV7n9v09DPZz+xK21ckfxVq5/7NOKM9+Z+21ryr9d/5vJ7hbS6KThYJ78RirO0w8Kw8khn33rohpTAwTGjXfHTL/aFpuES1PnbfrFDVRqkm0AthhE4CLqLEkxZQhCJGZERGSgqTpYAKRYjXUxRJg8OEiZRAiygiUgEZG4kQCCSSYopKUG2AlV4pZAHO4umDIfbmCp/njp0A07A3tLNHHE+5hkYE5EpCjlphgr82xA0Yzwld/rTavRk9knEEhC5fWQgO8qKJj3PZHyHda
# 8IWhm2P1t5a53jvEq25Ktm5FvgPuW8as7K8jgw/cCZB/oSikVdxi/xulmyPOmi0MMXDmB+nN+OQAV+iyaLh85Nf7nRr8sNm36YoFKKKmmFnGYvAzJ13Js09JJCOdLveolqxYj0hUGlDMdMWDmMzSupMuTbzu8y6pXEtmzIpZnztN0GCm3B5MiHOZ49wuuAKKvab5h2IdWJAXjXoNU6YiccD6N442ZXV7t92F6cMUKRnauzP7UmLxvthpCcl+3sUH/jSzB4XiTqZ0XpUENDWMKaFwe9vMhHo6KPPSX4FVqabCQgdwFaZ89RA=
# vgprof block ends
