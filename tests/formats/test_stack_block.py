"""Reading vgprof's own files: whole, or not at all."""

import base64
import gzip
import random
import resource
import struct
from pathlib import Path

import pytest
from support import SOURCE, Profile, vgprof
from support.records import Record

SAMPLES = SOURCE / "tests/formats/frozen"
WHOLE = (SAMPLES / "stacks-1.profile").read_bytes()


def test_a_profile_of_block_version_1_opens_whole():
    """The figures are those of sample_record in tests/fuzz/seeds.py, from which it was made."""
    result = Profile(SAMPLES / "stacks-1.profile")
    assert result.stacks() == {
        "main": 100,
        "main;eval": 10,
        "main;eval;sort": 20,
        "main;eval;sort;eval": 30,
        "main;eval;sort;eval;malloc": 40,
        "main;free": 5,
        "serve": 60,
    }
    assert result.totals == {
        **{"Ir": 265, "totB": 348, "totBk": 5, "curB": 48, "curBk": 2, "totFdB": 300},
        **{"totFdBk": 3, "peakB": 148, "peakBk": 3, "tmpBk": 2, "allocIr": 45, "rdB": 7, "wrB": 9},
    }
    assert result.rows()["eval"]["calls"] == 4
    assert result.rows("--by=type")["Node"]["self"]["curB"] == 48
    assert any("worker" in name for name in result.rows("--by=thread"))
    assert result.report()["notes"] == ["A note."]
    timeline = vgprof("export", "--format=massif", result.path).stdout
    assert "time=200\nmem_heap_B=148\n" in timeline


def test_a_profile_of_block_version_1_keeps_its_lines_and_inlined_frames():
    """It is the part under t_host of a run of frozen/inlined.c, built with gcc -O2 -g."""
    result = Profile(SAMPLES / "lines-1.profile")
    assert result.work() == {"main;t_host": 1, "main;t_host;t_inner": 3}
    assert result.heap() == {"main;t_host;t_inner": 64}
    lines = {row["line"]: row["self"]["Ir"] for row in result.report("--by=line")["rows"][:2]}
    assert lines == {6: 60_001, 12: 20_001}


def test_a_flat_profile_of_block_version_1_opens_whole():
    """It is frozen/trace.log, exported."""
    rows = Profile(SAMPLES / "flat-1.profile").rows()
    assert {name: (row["calls"], row["inclusive"]["Ticks"]) for name, row in rows.items()} == {
        "app.fib(int)": (22, 1200),
        "app.scan(int)": (1, 300),
        "D main": (1, 1750),
    }


def test_a_profile_of_block_version_2_keeps_its_further_events():
    """It is the first of `records` in tests/fuzz/seeds.py."""
    result = Profile(SAMPLES / "events-2.profile")
    assert (result.stacks("D1mr"), result.stacks("oddB")) == ({"main": 9}, {"main": 8})
    assert result.stacks("CEst")["main"] == 100 + 10 * 9


def test_the_dumps_of_a_run_of_the_first_release_open_whole():
    """vgprof 0.1.0 ran frozen/dumped.c with --toggle-collect=main and --trace=calls,heap."""
    dumps = [SAMPLES / f"dumped-1.{part}.profile" for part in ("first", "last")]
    vgprof("merge", "-o", "rewritten", *dumps)
    for result in Profile(*dumps), Profile("rewritten"):
        assert result.work() == {"main;t_start": 2, "main;t_serve": 3}
        assert result.heap("totB") == {"main;t_start": 5100, "main;t_serve": 700}
        assert result.heap("curB") == {"main;t_start": 100, "main;t_serve": 700}
        assert result.heap("peakB") == {"main;t_start": 5100}
        assert result.heap("totFdB") == {"main;t_start": 5000}
        result.check_sums()
    trace = vgprof("trace", SAMPLES / "dumped-1.last.trace").stdout
    assert "allocate 700 B" in trace and "in t_serve (dumped.c:19) < main" in trace


def test_a_profile_of_block_version_3_opens_whole():
    """frozen/dumped.c ran with --toggle-collect=t_serve, --holders, --cache-sim, --access and
    --stacks."""
    path = SAMPLES / "dumped-3.last.profile"
    vgprof("merge", "-o", "rewritten", path)
    for result in Profile(path), Profile("rewritten"):
        assert result.work() == {"main;t_serve": 3}
        assert result.heap("curB") == {"main;t_start": 100, "main;t_serve": 700}
        assert result.heap("lostB")["main;t_start"] == 100
        assert {"D1mr", "rdB", "mapB", "stackB"} <= result.totals.keys()


def refusal(contents):
    def limit_time():
        resource.setrlimit(resource.RLIMIT_CPU, (5, 5))

    Path("bad.file").write_bytes(contents)
    done = vgprof("report", "bad.file", status=2, preexec_fn=limit_time)
    assert "bad.file" in done.stderr and done.stdout == ""
    return done.stderr


def test_a_profile_that_is_cut_anywhere_is_refused():
    for size in [*range(30, len(WHOLE) - 1, 29), len(WHOLE) - 2]:
        assert "cut short" in refusal(WHOLE[:size]), size


def test_a_change_in_the_block_is_noticed():
    rng = random.Random(1)
    first, last = WHOLE.index(b"block begins") + 30, WHOLE.index(b"# vgprof block ends") - 6
    for position in rng.sample(range(first, last), 30):
        changed = bytearray(WHOLE)
        changed[position] = ord("A" if changed[position] != ord("A") else "z")
        assert "damaged" in refusal(changed)


@pytest.mark.parametrize(
    "contents, cause",
    [
        (b"", "empty"),
        (b"name,value\n", "not a profile"),
        (WHOLE.replace(b"block version: 1", b"block version: 999"), "newer vgprof"),
        (WHOLE + WHOLE, "vgprof merge"),
        (WHOLE.replace(b"\n", b"\r"), "CR alone"),
        (WHOLE.replace(b"# vgprof block b", b"\x1b[0m# vgprof block b"), "colour codes"),
        (gzip.compress(WHOLE[:-100]), "cut short"),
        (WHOLE.decode().encode("utf-16"), "UTF-16"),
        (bytes(Record()), "vgprof symbolize"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_other_files_are_named_for_what_they_are(contents, cause):
    assert cause in refusal(contents)


@pytest.mark.parametrize("path, cause", [(".", "no profile in"), ("/dev/zero", "not a file")])
def test_what_is_no_file_is_not_read(path, cause):
    assert cause in vgprof("report", path, status=2).stderr


@pytest.mark.parametrize(
    "contents",
    [
        WHOLE.replace(b"\n", b"\r\n"),
        WHOLE.replace(b"\n", b"  \n\n"),
        b"\xef\xbb\xbf" + WHOLE.rstrip(),
        WHOLE + b"# kept from the release of May\n",
    ],
    ids=["CRLF", "blank lines", "byte order mark", "a comment"],
)
def test_harmless_edits_change_nothing_and_a_pipe_will_do(contents):
    folded = vgprof("export", "--format=folded", "/dev/stdin", input=contents, binary=True).stdout
    assert b"main;eval;sort;eval;malloc 40\n" in folded


def test_without_its_comments_a_profile_is_a_plain_callgrind_file():
    lines = WHOLE.splitlines(keepends=True)
    Path("plain").write_bytes(b"".join(line for line in lines if not line.startswith(b"#")))
    rows = Profile("plain").rows()
    assert [rows[name]["inclusive"]["Ir"] for name in ("main", "eval", "sort")] == [205, 100, 90]


def numbers(*values):
    encoded = bytearray()
    for value in values:
        while value >= 128:
            encoded.append(value % 128 + 128)
            value //= 128
        encoded.append(value)
    return bytes(encoded)


def profile_with_block(tables, zeros=0, has_instructions=True):
    """A file whose block holds `tables` and then so many MiB of zeros, in a handmade zstd frame."""

    def header(size, kind, is_last):
        return struct.pack("<I", size << 3 | kind << 1 | is_last)[:3]

    data = numbers(0, 1, 2, *b"Ir", 0, 2, has_instructions, 0) + tables
    frame = b"\x28\xb5\x2f\xfd\x00\x38" + header(len(data), 0, False) + data
    frame += (header(1 << 17, 1, False) + b"\0") * 8 * zeros + header(0, 0, True)
    block = b"# vgprof block begins\n# " + base64.b64encode(frame) + b"\n# vgprof block ends\n"
    return b"# callgrind format\n# vgprof block version: 1\n" + block


# Ten tables: no files, types, evidence, notes, objects or locations; a function; a process; a
# thread; no timeline. Then come the contexts, column by column.
BEFORE_CONTEXTS = numbers(*[0] * 6, 1, 1, ord("f"), *[0] * 5, 1, *[0] * 11, 1, 1, 2, 0, 0, 0)


def two_contexts(parent=1, function=1, instructions=0):
    columns = (0, 2 * parent), (0, function), (1, 0), (0, 1), (0, 1), (0, instructions)
    return BEFORE_CONTEXTS + numbers(2, *sum(columns, ()), 0, 0, 0, 0)


def test_a_block_made_from_the_manual_opens():
    Path("handmade").write_bytes(profile_with_block(two_contexts()))
    assert Profile("handmade").rows()["f"]["calls"] == 1


@pytest.mark.parametrize(
    "contents, cause",
    [
        (profile_with_block(two_contexts(parent=2)), "do not form a tree"),
        (profile_with_block(two_contexts(function=2)), "does not hold"),
        (profile_with_block(two_contexts(instructions=5)), "do not add up"),
        (profile_with_block(two_contexts(), has_instructions=False), "list of events"),
        (profile_with_block(numbers(2**40)), "sizes that it cannot hold"),
        (profile_with_block(numbers(1, 2**31), zeros=2048), "sizes that it cannot hold"),
        (profile_with_block(BEFORE_CONTEXTS + numbers(10**8), zeros=600), "sizes that it cannot"),
        (profile_with_block(b"\xff" * 11), "more than 64 bits"),
        (profile_with_block(numbers(5)), "incomplete"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_absurd_block_is_refused_at_once(contents, cause):
    assert cause in refusal(contents)


def test_a_profile_that_packs_better_than_the_limit_allows_still_opens():
    record = Record()
    record.stack("main", 7)
    record.add("THREAD", "RecordThread", {"number": 2}, "x" * (70 << 20))
    record.node(kind="ROOT", site=2)
    assert record.symbolize().totals["Ir"] == 7


def test_a_very_deep_stack():
    record = Record()
    node = record.root
    for depth in range(50_000):
        node = record.call(node, "ab"[depth % 2], 1)
    assert record.symbolize().rows()["b"]["inclusive"]["Ir"] == 49_999
