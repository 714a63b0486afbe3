"""`vgprof symbolize` on raw records that are built by hand."""

import os
from pathlib import Path

import pytest
from support import Callgrind, Profile, build, profile, vgprof, write
from support.records import CONSTANTS, Record


def test_segments_add_up():
    record = Record()
    record.stack("main;parse", 10)
    record.segment()
    record.stack("main;print", 5)
    record.stack("main;parse", 7)
    result = record.symbolize()
    assert result.stacks() == {"main;parse": 17, "main;print": 5}
    assert result.rows()["parse"]["calls"] == 2
    assert not Path("record").exists()


def test_a_reentered_function_counts_once_and_keeps_its_calls():
    record = Record()
    sort = record.call(record.stack("main;eval", 10), "sort", 5)
    inner = record.call(sort, "eval", 5, calls=0, kind="MEMBER")
    record.node(kind="RECURSION", parent=sort, function=inner, calls=3)
    record.node(kind="RECURSION", parent=inner, function=sort, calls=2)
    record.node(kind="RECURSION", parent=inner, function=inner, calls=0)
    record.call(inner, "work", 80)
    result = record.symbolize()
    assert result.stacks()["main;eval;sort;eval;work"] == 80
    assert {arc: (n, result.body.arcs[arc]["Ir"]) for arc, n in result.body.calls.items()} == {
        ("main", "eval"): (1, 100),
        ("eval", "sort"): (3, 90),
        ("sort", "eval"): (3, 0),
        ("eval", "work"): (1, 80),
    }


def test_a_split_off_part_is_no_call():
    record = Record()
    record.call(record.call(record.stack("main;grow", 3), "grow.part.0", 20), "copy", 100)
    result = record.symbolize()
    assert result.stacks() == {"main;grow": 23, "main;grow;copy": 100}
    assert result.rows()["grow"]["calls"] == 1


def test_heap_events_go_to_the_caller_of_the_outermost_allocator():
    record = Record(peak_time=50)
    new = record.stack("main;make;_Znwm", 4)
    record.call(new, "malloc", 30)
    free = record.stack("main;drop;free", 9)
    record.blocks(new, 3, 16, at_peak=(2, 32), peak_time=50)
    record.blocks(new, 5, 100, freed_by=free, at_peak=(5, 500), peak_time=7, temporary_blocks=4)
    result = record.symbolize()
    made = {"totB": 548, "totBk": 8, "curB": 48, "curBk": 3, "peakB": 32, "peakBk": 2}
    assert +result.body.own["make"] == made | {"tmpBk": 4, "allocIr": 34}
    assert +result.body.own["drop"] == {"totFdB": 500, "totFdBk": 5, "allocIr": 9}
    result.check_sums()


@pytest.mark.parametrize("pattern", ["grab", "grab(unsigned long)", "gr?b*"])
def test_a_wrapper_is_an_allocator(pattern):
    record = Record()
    record.add("ALLOC_FN", None, None, pattern)
    retry = record.call(record.stack("main;user;_Z4grabm", 2), "retry", 3)
    record.blocks(record.call(retry, "malloc", 40), 1, 64)
    result = record.symbolize()
    assert result.stacks("totB") == {"main;user": 64}
    assert result.stacks("allocIr") == {"main;user": 45}


def test_a_collector_that_is_not_ds_keeps_its_declared_types():
    record = Record()
    collector = record.function("GC_malloc", kind="ALLOCATOR")
    record.blocks(
        record.call(record.stack("main"), collector, 9), 2, 8, type="Cell", heap="HEAP_GC"
    )
    result = record.symbolize()
    assert result.rows("--by=type", "--heap=GC")["Cell"]["self"]["totB"] == 16


def test_a_type_has_the_allocators_instructions_only_if_they_are_all_its_own():
    record = Record()
    record.blocks(record.stack("main;one;malloc", 10), 2, 8, type="Point")
    mixed = record.stack("main;both;malloc", 500)
    record.blocks(mixed, 1, 8, type="Point")
    record.blocks(mixed, 1, 32, type="Box")
    result = record.symbolize()
    rows = result.rows("--by=type")
    assert {name: (row["self"]["totB"], row["self"]["allocIr"]) for name, row in rows.items()} == {
        "Point": (24, 10),
        "Box": (32, 0),
        "(untyped)": (0, 500),
    }
    assert result.body.own["[type] Point"]["totB"] == 24
    assert result.body.calls["one", "[type] Point"] == 2
    assert result.body.arcs["both", "[type] Box"]["curB"] == 32


def test_two_static_functions_of_one_name_stay_two():
    record = Record()
    main = record.stack("main")
    record.call(main, record.function("helper", address=0x2000), 1)
    record.call(main, record.function("helper", address=0x3000), 2)
    own = record.symbolize().body.own
    assert (own["helper [app+0x2000]"]["Ir"], own["helper [app+0x3000]"]["Ir"]) == (1, 2)


def test_the_loaders_copy_of_a_function_gives_way_to_libcs():
    record = Record()
    main = record.stack("main")
    for cost, path in enumerate(["/lib/ld-linux-x86-64.so.2", "/lib/libc.so.6"], 1):
        record.call(main, record.function("strlen", object=record.object(path)), cost)
    assert record.symbolize().stacks() == {
        "main;strlen [ld-linux-x86-64.so.2]": 1,
        "main;strlen": 2,
    }


def test_the_summary_says_how_much_missing_symbols_hide():
    record = Record()
    stripped = record.function("", object=record.object("/lib/libz.so.1"), address=0x4A0)
    record.call(record.stack("main", 75), stripped, 25)
    result = record.symbolize()
    assert result.stacks()["main;libz.so.1+0x4a0"] == 25
    assert "/lib/libz.so.1 lacks symbols: 25.0%" in result.process.stdout


def test_with_no_allocator_the_heap_is_unknown_not_empty():
    record = Record(flags=0)
    record.stack("main", 1)
    result = record.symbolize()
    assert "No allocator was found" in result.process.stdout
    assert result.body.events == ["Ir"]
    assert result.totals.get("totB") is None


def test_unseen_collections_leave_only_allocations_known():
    record = Record(flags=CONSTANTS["SAW_GC"] | CONSTANTS["GC_DEATHS_UNKNOWN"])
    record.blocks(record.stack("main;gc_malloc", 1), 2, 16, heap="HEAP_GC")
    totals = record.symbolize().totals
    assert (totals["totB"], totals.get("curB"), totals.get("peakB")) == (32, None, None)


def test_an_object_that_is_gone_keeps_its_symbols_and_gets_a_note():
    record = Record()
    gone = record.function("work", object=record.object("gone.so", flags="OBJECT_DWARF"))
    record.call(record.root, gone, 9)
    result = record.symbolize()
    assert "gone.so" in result.process.stdout
    assert result.body.lines == {("work", "???", 0): {"Ir": 9}}


@pytest.mark.parametrize("counted, is_noted", [(4, False), (11, True), (-1, True)])
def test_lines_always_add_up_to_the_tree(counted, is_noted):
    record = Record()
    work = record.function("work")
    record.call(record.root, work, 10)
    record.stretch([1], counted, function=work)
    result = record.symbolize()
    assert result.body.totals == {"Ir": 10}
    assert ("do not agree" in result.process.stdout) == is_noted


def test_inlined_code_is_a_frame_only_where_its_share_is_exact():
    source = """
        #include "probe.h"
        INLINED void t_inner(int more) { if (more) WORK(3); }
        FRAME void t_host(int more) { WORK(1); t_inner(more); }
        FRAME void t_other(void) { CALL(t_host(0)); }
        int main(int count, char **) { t_host(1); if (count > 1) t_other(); }
    """
    program = build(write("inlined.c", source), "-O2")
    once = {"main;t_host": 1, "main;t_host;t_inner": 3}
    other = {"main;t_other;t_host": 1}
    assert profile(program, "twice").work() == once | other
    shared = ["--line-memory=0"]
    assert profile(program, options=shared).work() == once
    assert profile(program, "twice", options=shared).work() == {"main;t_host": 4} | other


def test_a_file_for_each_thread():
    record = Record(peak_bytes=24)
    record.blocks(record.stack("main;malloc", 5), 1, 8, at_peak=(1, 8))
    record.root = record.node(kind="ROOT", site=record.thread("worker"))
    record.blocks(record.stack("serve;malloc", 7), 1, 16, at_peak=(1, 16))
    record.symbolize("--separate-threads=yes")
    assert sorted(os.listdir()) == ["out-01", "out-02"]
    second = Callgrind("out-02")
    assert (second.header["thread"], second.stated("totals")["Ir"]) == (["2"], 7)
    totals = Profile("out-01", "out-02").totals
    assert (totals["Ir"], totals["curB"], totals["peakB"]) == (12, 24, 24)


def test_too_many_threads_stay_in_one_file():
    record = Record()
    for _ in range(1000):
        record.call(record.node(kind="ROOT", site=record.thread()), "work", 1)
    result = record.symbolize("--separate-threads=yes")
    assert "more than 1000 threads" in result.process.stdout
    assert result.totals["Ir"] == 1000


def test_past_the_limit_on_contexts_only_the_stacks_are_cut():
    record = Record()
    level = [record.stack("main")]
    for depth in range(10):
        level = [record.call(node, f"{side}{depth}", 1) for node in level for side in "ab"]
    for node in level:
        record.blocks(record.call(node, "malloc"), 1, 8)
    result = record.symbolize("--max-contexts=50")
    assert "passed the limit of 50 contexts" in result.process.stdout
    assert len(result.stacks()) < 100
    assert result.stacks()["[lost frames];b8;a9"] == 256
    last = result.rows()["a9"]
    assert (last["calls"], last["self"]["Ir"], last["self"]["totB"]) == (512, 512, 4096)
    result.check_sums()


def with_main(change):
    record = Record()
    change(record, record.stack("main", 1))
    return bytes(record)


WHOLE = with_main(lambda record, main: None)


@pytest.mark.parametrize(
    "contents, cause",
    [
        (b"", "empty"),
        (b"some other file, long enough", "not a raw record"),
        (WHOLE[:8] + b"\xff" + WHOLE[9:], "another version"),
        (WHOLE[:-8], "cut short"),
        (WHOLE[:-20], "cut short"),
        (with_main(lambda record, main: record.call(main + 1, "cycle")), "node 3"),
        (with_main(lambda record, main: record.call(main, 99)), "node 3"),
        (with_main(lambda record, main: record.call(main, "huge", -1)), "node 3"),
        (with_main(lambda record, main: record.node(kind="ROOT", site=2)), "node 3"),
        (with_main(lambda record, main: record.blocks(record.root, 1, 1)), "heap"),
        (with_main(lambda record, main: record.blocks(main, 1, 1, origin=7)), "heap"),
        (with_main(lambda record, main: record.function("f", object=9)), "code"),
        (with_main(lambda record, main: record.add("NOTE")), "byte"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_record_is_kept_and_so_is_the_earlier_profile(contents, cause):
    Path("bad.raw").write_bytes(contents)
    write("out", "earlier")
    said = vgprof("symbolize", "-o", "out", "bad.raw", status=2).stderr
    assert "bad.raw" in said and cause in said
    assert sorted(os.listdir()) == ["bad.raw", "out"]
    assert Path("out").read_text() == "earlier"


def test_one_bad_record_does_not_stop_the_others():
    record = Record()
    record.add("OUTPUT", None, None, "named by the record")
    record.stack("main", 3)
    Path("good.raw").write_bytes(bytes(record))
    vgprof("symbolize", "missing.raw", "good.raw", status=2)
    assert Profile("named by the record").totals["Ir"] == 3


@pytest.mark.parametrize("output", ["/dev/full", "no/such/folder", "record"])
def test_the_record_survives_an_output_that_cannot_be_written(output):
    Path("record").write_bytes(WHOLE)
    assert output in vgprof("symbolize", "-o", output, "record", status=2).stderr
    assert Path("record").read_bytes() == WHOLE
