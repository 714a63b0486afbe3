"""The part of a profile that other programs read."""

import random
import re
from collections import Counter
from pathlib import Path

import pytest
from support import VALGRIND, build, profile, run, vgprof, write
from support.records import Record


def annotate(path, *options):
    done = run(VALGRIND.with_name("callgrind_annotate"), "--threshold=100", *options, path)
    assert done.stderr == ""
    return done.stdout


def highest_share(listing):
    return max(map(float, re.findall(r"\( *([\d.]+)%\)", listing)))


@pytest.mark.parametrize("seed", range(5))
def test_the_arcs_into_a_function_are_its_inclusive_cost(seed):
    rng = random.Random(seed)
    record, own, inclusive = Record(), Counter(), Counter()
    for _ in range(40):
        stack, cost = rng.choices("abcdef", k=rng.randint(1, 9)), rng.randint(1, 1000)
        record.blocks(record.stack(";".join(stack), cost), 1, 2 * cost)
        own[stack[-1]] += cost
        inclusive.update(dict.fromkeys(stack, cost))
    result = record.symbolize()

    arcs_into = Counter()
    for (_, callee), costs in result.body.arcs.items():
        arcs_into[callee] += costs["Ir"]
        assert costs["totB"] == costs["curB"] == 2 * costs["Ir"]
    assert arcs_into == inclusive
    for options, expected in ((), own), (["--inclusive=yes"], inclusive):
        listing = annotate("out", "--show=Ir", *options)
        rows = re.findall(r"^ *([\d,]+) .*\?:(\w) ", listing, re.MULTILINE)
        assert {name: int(cost.replace(",", "")) for cost, name in rows} == expected


@pytest.mark.parametrize("calls_from", ["eval.c", "inlined.h"])
def test_no_cost_passes_the_total_when_the_sources_are_in_the_current_folder(calls_from):
    calls = "INLINED void step(int n) { if (n) CALL(sort(n)); else CALL(work()); }\n"
    write("inlined.h", calls if calls_from == "inlined.h" else "")
    head = '#include "probe.h"\nvoid eval(int), sort(int), work(void);\n'
    body = "void eval(int n) { step(n); }\n"
    write("eval.c", head + '#include "inlined.h"\n' + calls * (calls_from == "eval.c") + body)
    rest = "void sort(int n) { CALL(eval(n - 1)); }\nvoid work(void) { WORK(100); }\n"
    source = write("main.c", head + rest + "int main(void) { eval(2); }\n")
    path = profile(build(source, "eval.c", "-O2")).path
    assert highest_share(annotate(path, "--inclusive=yes")) == 100


def test_the_heap_of_inlined_library_code_is_on_the_users_line():
    source = """
        #include <vector>
        #include "probe.h"
        int main() {
            std::vector<char> text(900);
            KEEP(text.data());
        }
    """
    listing = annotate(profile(build(write("user.cpp", source), "-O2")).path, "--show=totB")
    assert re.search(r"text\(900\);\n(.*=>.*\n)*? *900 .*=> \?+:\[type\] std::vector", listing)


def test_a_source_file_with_no_known_lines_draws_no_complaint():
    whole = profile(build("context.c", "-O2")).path
    vgprof("merge", "--focus=t_reader", "--hide=t_light", "-o", "filtered", whole)
    assert "t_through" in annotate("filtered")


def test_the_header_is_in_the_order_that_every_reader_takes():
    record = Record("./app --fast", pid=4242, part=3)
    record.add("TRIGGER", None, None, "Client Request: warm")
    record.stack("main", 1)
    body = record.symbolize().body
    assert Path("out").read_text().startswith("# callgrind format\nversion: 1\ncreator: vgprof")
    keys = "version creator pid cmd part desc positions event events summary totals"
    assert list(body.header) == keys.split()
    assert [body.header[key] for key in ("pid", "cmd", "part", "desc")] == [
        ["4242"],
        ["./app --fast"],
        ["3"],
        [
            "Trigger: Client Request: warm",
            "Rep cost: iteration",
            "Note: This is a part of a run. It ends with dump 3: Client Request: warm.",
        ],
    ]


SPELLINGS = {
    "two\nlines": r"two\x0alines",
    "return\r": r"return\x0d",
    "(7) seven": r"\x287) seven",
    "(8)": r"\x288)",
    " padded ": r"\x20padded\x20",
    "größe": "größe",
    "stray\udcff": r"stray\xff",
    "line\u2028separator": r"line\xe2\x80\xa8separator",
    "# vgprof block ends": "# vgprof block ends",
    "\n# vgprof block begins": r"\x0a# vgprof block begins",
}


@pytest.mark.parametrize("compresses", ["yes", "no"])
def test_any_bytes_in_a_name_stay_on_their_line(compresses):
    record = Record("./app\nevents: Evil")
    library = record.object("(1) lib\n.so")
    main = record.stack("main")
    for cost, name in enumerate(SPELLINGS, 1):
        record.call(main, record.function(name, object=library), cost)
    result = record.symbolize(f"--compress-strings={compresses}")
    for cost, spelling in enumerate(SPELLINGS.values(), 1):
        assert result.body.own[spelling] == {"Ir": cost}
    assert result.rows()["two\nlines"]["self"]["Ir"] == 1
    assert r"two\x0alines" in annotate("out")


def test_without_compression_the_same_is_said_in_full():
    program = build("inlined_twice.c", "-O2")
    address = int(re.search(r"^(\w+) T main$", run("nm", program).stdout, re.MULTILINE)[1], 16)
    status = program.stat()
    stamp = (status.st_dev, status.st_ino, status.st_size, status.st_mtime_ns)
    record = Record()
    located = record.object(str(program), file=stamp, flags="OBJECT_DWARF")
    main = record.function("main", object=located, address=address)
    record.call(record.call(record.root, main, 20), "callee", 1)
    record.stretch([1] * 20, 1, address, located, function=main)

    compressed = record.symbolize(to="compressed")
    spelled_out = record.symbolize("--compress-strings=no", "--compress-pos=no")
    for mark in r"^[a-z]+=\(\d", r"^[-+*]":
        assert re.search(mark, compressed.path.read_text(), re.MULTILINE)
        assert not re.search(mark, spelled_out.path.read_text(), re.MULTILINE)
    assert spelled_out.body.lines == compressed.body.lines
