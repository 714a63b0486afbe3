"""The programs that are measured. Each function prepares one, and returns its command."""

import math
import random
import shutil
import struct
from dataclasses import dataclass
from pathlib import Path
from typing import Callable

from support import BUILD, SOURCE, run

PROGRAMS = Path(__file__).parent / "programs"
CACHE = BUILD / "bench"


@dataclass(frozen=True)
class Workload:
    name: str
    group: str
    prepare: Callable[[], list]
    is_allocation_heavy: bool


WORKLOADS = []


def workload(group="main", is_allocation_heavy=False):
    def register(prepare):
        name = prepare.__name__.replace("_", "-")
        WORKLOADS.append(Workload(name, group, prepare, is_allocation_heavy))
        return prepare

    return register


def cached(name, make, source=Path(__file__)):
    """The path of a file that `make(path)` writes, unless it is newer than its source already."""
    path = CACHE / name
    if not path.exists() or path.stat().st_mtime < source.stat().st_mtime:
        CACHE.mkdir(exist_ok=True)
        unfinished = CACHE / f"new.{name}"
        make(unfinished)
        unfinished.replace(path)
    return path


def compiled(source, *flags, name=None):
    source = PROGRAMS / source
    compiler = {".c": "gcc", ".cpp": "g++", ".d": "ldc2"}[source.suffix]

    def make(path):
        target = [f"-of={path}"] if compiler == "ldc2" else ["-o", path]
        run(compiler, "-O2", "-g", f"-I{SOURCE / 'include'}", source, *flags, *target)

    return cached(name or source.stem, make, source)


def prose(megabytes):
    def make(path):
        dice = random.Random(1)
        words = ["".join(dice.choices("etaoinshrdlu", k=dice.randint(2, 9))) for _ in range(5000)]
        weights = [1 / rank for rank in range(1, len(words) + 1)]
        text = dice.choices(words, weights, k=megabytes * 160_000)
        path.write_text("\n".join(" ".join(text[i : i + 12]) for i in range(0, len(text), 12)))

    return cached(f"prose{megabytes}.txt", make)


def compile_command(source, *flags):
    """Runs the compiler proper on `source`, which is preprocessed beforehand."""
    source = PROGRAMS / source
    preprocessed = cached(
        f"{source.stem}{''.join(flags)}.ii",
        lambda path: run("g++", "-x", "c++", "-E", *flags, source, "-o", path),
        source,
    )
    cc1plus = run("g++", "-print-prog-name=cc1plus").stdout.strip()
    return [cc1plus, "-quiet", "-O2", "-fpreprocessed", preprocessed, "-o", "/dev/null"]


@workload()
def tight_loops():
    return [compiled("loops.c"), 110]


@workload()
def tiny_calls():
    return [compiled("calls.c"), 200]


@workload()
def virtual_calls():
    return [compiled("virtual.cpp"), 60000]


@workload(is_allocation_heavy=True)
def containers():
    return [compiled("containers.cpp"), 50]


@workload(is_allocation_heavy=True)
def ray_tracer():
    return [compiled(SOURCE / "docs/examples/raytracer.cpp"), "/dev/null", 1200]


@workload()
def d_garbage():
    return [compiled("garbage.d"), 450]


@workload()
def lua():
    return ["lua5.4", PROGRAMS / "interpreted.lua", 150]


@workload()
def sqlite():
    return ["sqlite3", ":memory:", ".param set @rows 150000", f".read {PROGRAMS / 'orders.sql'}"]


@workload()
def bzip2():
    return ["bzip2", "--stdout", prose(10)]


@workload()
def cc1plus():
    return compile_command("loops.c")


@workload("start-up")
def true():
    return ["/bin/true"]


@workload("start-up")
def many_forks():
    return [compiled("forks.c"), 500]


@workload("start-up")
def test_suite():
    """Sixty short processes."""
    cases = " ".join(map(str, range(60)))
    return ["sh", "-ec", f'for case in {cases}; do "$0" $case; done', compiled("short_test.cpp")]


@workload("start-up")
def big_dwarf():
    """A short run of a program with 200 MB of DWARF: copies of one unit, of which few run."""

    def make(path):
        unit = CACHE / "unit.o"
        run("g++", "-O2", "-g", "-DCOPIES=8", "-c", PROGRAMS / "unit.cpp", "-o", unit)
        sections = [line.split() for line in run("size", "-A", unit).stdout.splitlines()[2:]]
        merged = (".debug_str", ".debug_line_str")
        size = sum(int(s[1]) for s in sections if s and ".debug" in s[0] and s[0] not in merged)
        copies = [CACHE / f"unit{n}.o" for n in range(200_000_000 // size + 1)]
        for copy in copies:
            run("objcopy", f"--redefine-sym=unit={copy.stem}", unit, copy)
        running = [copies[0].stem, copies[len(copies) // 2].stem, copies[-1].stem]
        main = "".join(f"long {name}(int);" for name in running)
        main += f"int main(void) {{ return !({' + '.join(f'{name}(100)' for name in running)}); }}"
        run("gcc", "-g", *copies, "-x", "c", "-", "-lstdc++", "-o", path, input=main)
        for file in [unit, *copies]:
            file.unlink()

    return [cached("big-dwarf", make, PROGRAMS / "unit.cpp")]


@workload("scale")
def cc1plus_stl():
    return compile_command("unit.cpp", "-DCOPIES=2")


@workload("scale")
def cc1plus_stl_x10():
    return compile_command("unit.cpp", "-DCOPIES=30")


@workload("scale")
def d_survivors():
    return [compiled("survivors.d")]


@workload("scale")
def many_stacks():
    return [compiled("stacks.c")]


@workload("scale")
def many_regions():
    return [compiled("regions.c"), 100_000]


@workload("scale")
def many_dumps():
    return [compiled("dumps.c"), 2000]


@workload("scale")
def many_reloads():
    library = compiled("reloads.c", "-DLIBRARY", "-shared", "-fPIC", name="reloads.so")
    return [compiled("reloads.c"), library, 2000]


@workload("kinds")
def floating_point():
    return [compiled("orbits.c", "-lm"), 30_000]


@workload("kinds")
def vectorized():
    return [compiled("pixels.c", "-O3", "-mavx2"), 8000]


@workload("unusual")
def fiber_switches():
    return [compiled("fibers.c", "-l:libboost_context.so.1.74.0"), 10_000_000]


@workload("unusual")
def retpolines():
    return [compiled("virtual.cpp", "-mindirect-branch=thunk", name="retpolines"), 30_000]


@workload("unusual")
def long_jumps():
    return [compiled("long_jumps.c"), 10_000_000]


@workload("unusual")
def many_threads():
    return [compiled("threads.c", "-pthread"), 50_000]


@workload("unusual")
def goroutines():
    source = PROGRAMS / "goroutines.go"

    def make(path):
        run("/usr/lib/go-1.19/bin/go", "build", "-o", path, source, env={"GOCACHE": CACHE / "go"})

    return [cached(source.stem, make, source), 50_000]


@workload("installed")
def xz_threads():
    return ["xz", "--threads=2", "--block-size=512K", "--stdout", prose(3)]


@workload("installed")
def dustmite():
    """A real D program: it parses a part of Phobos."""
    algorithms = next(Path("/usr/lib/ldc").glob("*/include/d/std/algorithm"))
    sources = cached("phobos", lambda path: shutil.copytree(algorithms, path), algorithms)
    return ["dustmite", "--dump", sources]


@workload("installed")
def perl():
    script = r"$n{$1}++ while /(\w+)/g; END { print for sort { $n{$a} <=> $n{$b} } keys %n }"
    return ["perl", "-ne", script, prose(4)]


@workload("installed")
def jq():
    records = "[range(50000) | {id: ., tag: (. % 97 | tostring)}]"
    return ["jq", "--null-input", f"{records} | group_by(.tag) | tojson | fromjson"]


@workload("installed")
def zstd():
    return ["zstd", "-15", "--single-thread", "--stdout", prose(3)]


@workload("installed")
def mawk():
    script = '{ for (i = 2; i <= NF; i++) n[$(i - 1) " " $i]++ } END { for (p in n) print p, n[p] }'
    return ["mawk", script, prose(10)]


@workload("installed")
def tcl():
    script = """
        set file [open [lindex $argv 0]]
        foreach word [split [read $file]] { dict incr counts [string reverse $word] }
        puts [lsort -stride 2 -index 1 -integer $counts]
    """
    return ["tclsh", cached("words.tcl", lambda path: path.write_text(script)), prose(4)]


@workload("installed")
def bc():
    return ["bc", "-l", cached("pi.bc", lambda path: path.write_text("scale=1200; 4*a(1)\nquit\n"))]


@workload("held-out")
def gnugo():
    return ["/usr/games/gnugo", "--benchmark", 3, "--seed", 1, "--level", 8]


@workload("held-out")
def lame():
    def make(path):
        dice = random.Random(1)
        times = range(40 * 44_100)
        wave = [8000 * math.sin(t * (1 + t // 9000 % 7) / 40) + dice.gauss(0, 900) for t in times]
        path.write_bytes(struct.pack(f"<{len(wave)}h", *map(round, wave)))

    return ["lame", "--quiet", "-r", "-m", "m", cached("tones.pcm", make), "-"]


@workload("held-out")
def ruby():
    script = "puts ARGF.flat_map(&:split).group_by { _1.chars.sort }.map { _2.uniq.size }.max"
    return ["ruby", "-e", script, prose(2)]


@workload("held-out")
def xmllint():
    def make(path):
        lines = prose(10).read_text().replace(" ", "</w><w>").splitlines()
        path.write_text(f"<text>{''.join(f'<p><w>{line}</w></p>' for line in lines)}</text>")

    return [
        "xmllint",
        "--xpath",
        "count(//p[w = w[1]/following-sibling::w])",
        cached("prose.xml", make),
    ]
