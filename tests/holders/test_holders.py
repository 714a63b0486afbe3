"""`vgprof holders` shows the dominator tree, with the names of the source."""

import contextlib

import pytest
from support import build, profile, vgprof, write
from support.holders import HOLDERS, dump_numbered, held_by_path, holders
from support.programs import line_of

SHAPES = {
    ("table (global)", "Table", "Table.slots[].page", "Page"): (200 * 1000, 200),
    ("cache (global)", "Cache.entries", "std::map<int, Entry> node"): (100 * 1056, 200),
    ("cache (global)", "Cache.entries", "std::map<int, Entry> node", "Entry.page"): (100_000, 100),
    ("cache (global)", "Cache.order", "std::list<long> node"): (100 * 24, 100),
    ("cache (global)", "Cache.counts", "std::unordered_map<int, long> node"): (100 * 24, 100),
    ("cache (global)", "Cache.front"): (10 * 16, 1),
    ("cache (global)", "std::shared_ptr<Texture> storage"): (9 * 3016, 9),
    ("ring (global)", "Link"): (50 * 104, 50),
    ("(shared by several roots)", "Font"): (5000, 1),
    ("middle (global)",): (7000, 1),
    ("callback (global)",): (24 + 8000, 2),
    ("scratch (thread-local)",): (1000, 1),
    ("samples (local in inspect(Entry*))", "std::vector<double> storage"): (4000, 1),
    ("mine (local in main)", "std::vector<Slot> storage", "Slot.page"): (1000, 1),
}


@pytest.fixture(scope="module")
def shapes(tmp_path_factory):
    with contextlib.chdir(tmp_path_factory.mktemp("shapes")):
        return profile(build("shapes.cpp", "-O2"), options=HOLDERS)


def check_shapes(file):
    tree = holders(file)
    held = held_by_path(tree)
    assert {path: held.get(path) for path in SHAPES} == SHAPES
    assert [row["heldB"] for row in tree["rows"] if row["falsePointer"]] == [1000]
    assert [row["heldBk"] for row in tree["rows"] if row["shared"]] == [9, 1]
    roots = [amount for path, amount in held.items() if len(path) == 1]
    assert tuple(map(sum, zip(*roots))) == (tree["totals"]["curB"], tree["totals"]["curBk"])


def test_known_shapes(shapes):
    check_shapes(dump_numbered(shapes, 1))


@pytest.mark.only_on("amd64")  # elsewhere the frame pointer has no fixed place
def test_known_shapes_from_clang_without_optimization():
    result = profile(build("shapes.cpp", "-O0", compiler="clang"), options=HOLDERS)
    check_shapes(dump_numbered(result, 1))


def test_the_commonest_paths_to_a_type(shapes):
    tree = holders(dump_numbered(shapes, 1), "--type=Page")
    assert [(found["path"], found["blocks"]) for found in tree["paths"][:2]] == [
        (["table (global)", "Table", "Table.slots[].page", "Page"], 200),
        (
            ["cache (global)", "Cache.entries", "std::map<int, Entry> node", "Entry.page", "Page"],
            100,
        ),
    ]
    assert held_by_path(tree)[("cache (global)",)] == (100_000, 100)


def test_a_path_to_a_shared_block_starts_at_a_real_root(shapes):
    line = line_of("shapes.cpp", "new Font")
    tree = holders(dump_numbered(shapes, 1), f"--site=shapes.cpp:{line}")
    (found,) = tree["paths"]
    assert found["path"] in (["title_font (global)", "Font"], ["body_font (global)", "Font"])


def test_filters_keep_the_holders_of_what_they_keep(shapes):
    file = dump_numbered(shapes, 1)
    kept = held_by_path(holders(file, "--focus=fill_cache", "--min-size=1000", "--max-size=1000"))
    assert {path[0] for path in kept} == {"cache (global)"}
    assert kept[("cache (global)", "Cache.entries", "std::map<int, Entry> node")] == (100_000, 100)
    assert ("ring (global)",) not in held_by_path(holders(file, "--ignore=make_ring"))
    assert held_by_path(holders(file, "--hide-system")) == held_by_path(holders(file))


def test_merges(shapes):
    first, last = dump_numbered(shapes, 1), dump_numbered(shapes, None)
    for files in ([first, last], [last, first]):
        vgprof("merge", "-o", "sum", *files)
        assert holders("sum", "--at=dump")["rows"] == holders(last, "--at=dump")["rows"]
        assert holders("sum", "--at=peak")["rows"] == holders(first, "--at=peak")["rows"]
    vgprof("merge", "--combine-processes", "-o", "twice", first, first)
    assert held_by_path(holders("twice", "--at=dump"))[("ring (global)",)] == (2 * 50 * 104, 100)


def test_a_sum_with_a_run_that_did_not_look(shapes):
    tree = holders(profile("true").path, dump_numbered(shapes, 1))
    assert held_by_path(tree)[("ring (global)",)] == (50 * 104, 50)
    assert any("--holders=yes" in note for note in tree["notes"])


def test_text(shapes):
    text = vgprof("holders", "--type=Page", dump_numbered(shapes, 1)).stdout
    assert "Live at dump 1, after " in text
    assert "cache (global) → Cache.entries → std::map<int, Entry> node → Entry.page → Page" in text


def test_bad_usage(shapes):
    assert "--holders=yes" in vgprof("holders", profile("true").path, status=2).stderr
    assert "no site" in vgprof("holders", "--site=nowhere.c:1", *shapes.files, status=2).stderr
    assert "peak" in vgprof("holders", "--at=peek", *shapes.files, status=2).stderr


LIST = """
    #include "probe.h"
    struct node { struct node *next, *previous; };
    struct list { struct node *first, *last; } queue;
    int main(int argc, char **argv) {
        for (long left = atol(argv[1]); left; left--) {
            struct node *const node = malloc(sizeof *node);
            *node = (struct node){queue.first, NULL};
            if (asked(argv, "doubly"))
                *(queue.first ? &queue.first->previous : &queue.last) = node;
            queue.first = node;
            free(malloc(100));
        }
        while (asked(argv, "free") && queue.first) {
            struct node *const node = queue.first;
            queue.first = node->next;
            free(node);
        }
    }
"""


@pytest.mark.parametrize("links", ["singly", "doubly"])
def test_a_long_list_is_one_row(links):
    program = build(write("list.c", LIST), "-O1", "-fno-builtin")
    rows = holders(profile(program, "500000", links, options=HOLDERS).path)["rows"]
    assert [row["heldBk"] for row in rows] == [500_000] * 3
    assert (rows[0]["name"], rows[2]["name"]) == ("queue (global)", "node")


@pytest.mark.parametrize("length", [1000, 300_000])
def test_what_is_freed_by_the_end_is_seen_near_the_peak(length):
    program = build(write("list.c", LIST), "-O1", "-fno-builtin")
    tree = holders(profile(program, str(length), "free", options=HOLDERS).path)
    assert tree["moment"] == "peak"
    assert 0.9 * tree["totals"]["peakB"] < tree["rows"][0]["heldB"] <= 16 * length
    assert tree["rows"][0]["name"] == "queue (global)"


def test_the_peak_outlasts_segments_of_the_call_tree():
    source = """
        #include "probe.h"
        struct image { char pixels[100000]; } *volatile image;
        FRAME void load(void) { struct image *const made = malloc(sizeof *made); image = made; }
        #define SPLIT(n, next) FRAME void a##n(void) { CALL(a##next()); CALL(a##next()); }
        FRAME void a0(void) { free(malloc(8)); }
        SPLIT(1, 0) SPLIT(2, 1) SPLIT(3, 2) SPLIT(4, 3) SPLIT(5, 4) SPLIT(6, 5) SPLIT(7, 6)
        SPLIT(8, 7) SPLIT(9, 8) SPLIT(10, 9) SPLIT(11, 10) SPLIT(12, 11) SPLIT(13, 12)
        int main(void) { load(); a0(); free(image); a13(); }
    """
    program = build(write("image.c", source), "-O1", "-fno-builtin")
    rows = holders(profile(program, options=[*HOLDERS, "--tree-memory=1"]).path)["rows"]
    assert [(row["name"], row["heldB"]) for row in rows[:2]] == [
        ("image (global)", 100_000),
        ("image", 100_000),
    ]
    assert rows[1]["site"].startswith("load ")


def test_a_heap_that_several_roots_share_has_paths_unasked():
    source = """
        #include <stdlib.h>
        void *first, *second;
        int main(void) { first = second = malloc(5000); return 0; }"""
    result = profile(build(write("shared.c", source), "-O0"), options=HOLDERS)
    tree, paths = vgprof("holders", result.path).stdout.split("The commonest paths from a root:")
    assert "(shared by several roots)" in tree
    assert "first (global)" in paths or "second (global)" in paths


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_variables_in_registers_have_their_names(compiler):
    result = profile(build("in_registers.c", "-O2", compiler=compiler), options=HOLDERS)
    rows = holders(dump_numbered(result, 1))["rows"]
    assert {row["name"]: row["heldB"] for row in rows if row["depth"] == 0} == {
        "first (local in main)": 1000,
        "second (local in main)": 2000,
        "scratch (local in t_inner)": 3000,
    }
