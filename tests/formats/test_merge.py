"""`vgprof merge`."""

import itertools
import random
from collections import Counter
from pathlib import Path

import pytest
from support import Profile, vgprof, write
from support.records import Record
from support.samples import as_json


def merge(*files, to="sum"):
    vgprof("merge", "-o", to, *files)
    return Profile(to)


def dump(name, live, peak, **process):
    """A profile in which the function `name` allocated `live` and `peak` bytes."""
    record = Record(peak_bytes=peak, **process)
    malloc = record.stack(f"main;{name};malloc", 10)
    record.blocks(malloc, 1, live, at_peak=(1, peak))
    record.symbolize(to=name)
    return name


def test_any_order_and_grouping_gives_the_exact_sum():
    rng = random.Random(1)
    instructions, allocated = Counter(), Counter()
    for pid, name in enumerate("xyz"):
        record = Record(pid=pid)
        for _ in range(30):
            stack, cost = ";".join(rng.choices("abcd", k=rng.randint(1, 4))), rng.randint(1, 99)
            record.blocks(record.stack(stack, cost), 2, cost, type=rng.choice("TU"))
            instructions[stack] += cost
            allocated[stack] += 2 * cost
        record.symbolize(to=name)
    for first, second, third in itertools.permutations("xyz"):
        merge(second, third, to="pair")
        total = merge(first, "pair")
        assert (total.stacks(), total.stacks("curB")) == (instructions, allocated)
    total.check_sums()


def test_peaks_of_processes_add_up_and_can_be_split_again():
    total = merge(dump("first", 1, 100, pid=1), dump("second", 2, 200, pid=2))
    assert total.stacks("peakB") == {"main;first": 100, "main;second": 200}
    assert total.stacks("peakB", "--process=2") == {"main;second": 200}


def test_runs_with_the_same_pid_are_still_two():
    total = merge(dump("first", 1, 100, identity=5), dump("second", 2, 200, identity=6))
    assert (total.totals["curB"], total.totals["peakB"]) == (3, 300)


@pytest.mark.parametrize("order", list(itertools.permutations(range(3))))
def test_dumps_of_a_process_keep_the_latest_live_bytes_and_the_highest_peak(order):
    dumps = [dump("early", 1, 50, part=1), dump("high", 2, 90, part=2), dump("late", 4, 70, part=3)]
    merge(dumps[order[0]], dumps[order[1]], to="pair")
    total = merge(dumps[order[2]], "pair")
    assert total.totals["totB"] == 7
    assert +total.stacks("curB") == {"main;late": 4}
    assert +total.stacks("peakB") == {"main;high": 90}


def test_timelines_of_dumps_join_in_order_and_once():
    for part in range(1, 6):
        record = Record(part=part, end_time=10 * part, peak_time=5, peak_bytes=99)
        record.add("TIMELINE", "RecordSample", (10 * part - 5, part))
        record.blocks(record.stack("main;malloc", 1), 1, part)
        record.symbolize(to=f"dump{part}")
    (process,) = as_json("heap", *(f"dump{part}" for part in (5, 2, 4, 1, 2, 3)))["processes"]
    assert [(s["time"], s["bytes"]) for s in process["timeline"]] == [
        (10 * part - 5, part) for part in range(1, 6)
    ]


def test_a_function_with_many_callees_has_each_once():
    callees = {f"main;f{n}": n for n in range(1, 300)}
    for pid in 1, 2:
        record = Record(pid=pid)
        for stack in [*callees, *reversed(callees)]:
            record.stack(stack, callees[stack])
        record.symbolize(to=f"run{pid}")
    total = merge("--combine-processes", "run1", "run2")
    assert total.stacks() == {stack: 4 * cost for stack, cost in callees.items()}


def test_combined_processes_keep_their_costs():
    files = [dump(f"run{pid}", pid, 10, pid=pid) for pid in (1, 2, 3)]
    files = [dump("later", 4, 5, pid=9, part=2), *files, dump("latest", 8, 7, pid=9, part=3)]
    total = merge("--combine-processes", *files)
    assert len(total.rows("--by=process")) == 1
    assert (total.totals["Ir"], total.totals["curB"], total.totals["peakB"]) == (50, 14, 37)


def test_what_one_profile_did_not_measure_is_unknown_in_the_sum():
    total = merge(dump("seen", 1, 1, pid=1), dump("plain", 1, 1, pid=2, flags="ACCESS"))
    assert (total.totals["totB"], total.totals.get("rdB")) == (2, None)


def test_the_sum_may_replace_one_of_its_parts():
    assert merge(dump("a", 1, 1, pid=1), dump("b", 2, 2, pid=2), to="a").totals["totB"] == 3


def plain(name, events="Ir", cost=5):
    write(name, f"events: {events}\nfn=main\n1 {cost}\ncfn=f\ncalls=2 0\n1 3\nfn=f\n0 3\n")
    return name


def test_plain_callgrind_files_add_up_too():
    rows = merge(plain("one"), plain("two")).rows()
    assert (rows["main"]["inclusive"]["Ir"], rows["f"]["calls"]) == (16, 4)


@pytest.mark.parametrize(
    "make_second, cause",
    [
        (lambda: dump("second", 1, 1), "stacks"),
        (lambda: plain("second", events="Dr"), "events differ"),
        (lambda: plain("second", cost=2**64 - 4), "64 bits"),
        (lambda: "second", "No such file"),
    ],
)
def test_a_failed_merge_leaves_the_earlier_sum(make_second, cause):
    write("sum", "earlier")
    said = vgprof("merge", "-o", "sum", plain("first"), make_second(), status=2).stderr
    assert "second" in said and cause in said
    assert Path("sum").read_text() == "earlier"
