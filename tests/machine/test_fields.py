"""With --access=yes, the accesses and misses are known by type, site and field."""

import contextlib
import csv
import io
import json

import pytest

from support import Profile, build, line_of, profile, run, vgprof, write
from support.d import DMD_BUILDS, build_d
from support.manual import check_page

pytestmark = pytest.mark.translation

SOURCE = "known_fields.c"
OPTIONS = ["--access=yes", "--cache-sim=yes"]
EVENTS = ("Dr", "Dw", "D1mr", "D1mw", "DLmr", "DLmw")
COUNT = 20000


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    with contextlib.chdir(tmp_path_factory.mktemp("known_fields")):
        return build(SOURCE, "-O1")


@pytest.fixture(scope="module")
def result(program):
    with contextlib.chdir(program.parent):
        return profile(program, options=OPTIONS)


def fields_of(result, type_name, *options):
    rows = result.report("--by=field", *options)["rows"]
    return [row for row in rows if row["type"] == type_name]


def uses(result, type_name, *options):
    """{member: (reads, writes)}"""
    rows = fields_of(result, type_name, *options)
    return {row["field"]: (row["reads"], row["writes"]) for row in rows if row["field"]}


def reads(result, type_name):
    """{member: reads}, of those that have any"""
    return {name: count for name, (count, _) in uses(result, type_name).items() if count}


def test_a_layout_has_its_padding_and_its_unread_fields(result):
    rows = fields_of(result, "body[]")
    assert [(row["offset"], row["size"], row["field"], row["neverRead"]) for row in rows] == [
        (0, 1, "is_alive", True),
        (1, 7, None, False),
        (8, 8, "position.x", False),
        (16, 8, "position.y", False),
        (24, 8, "velocity.x", False),
        (32, 8, "velocity.y", True),
        (40, 12, "history", True),
        (52, 4, None, False),
        (56, 8, "unused", True),
    ]


def test_each_field_of_an_array_has_its_accesses_and_misses(result):
    """The array is far larger than the first level, fits the last, and has a line for each body."""
    rows = {row["field"]: row for row in fields_of(result, "body[]") if row["reads"]}
    assert {name: (row["reads"], row["self"]["D1mr"]) for name, row in rows.items()} == {
        "position.x": (COUNT // 4, COUNT // 4),
        "position.y": (3 * COUNT, 3 * COUNT),
        "velocity.x": (3 * COUNT // 4, 3 * COUNT // 4),
    }
    assert rows["position.y"]["self"]["DLmr"] == COUNT
    assert uses(result, "body[]")["history"] == (0, 3 * COUNT)


def test_types_and_sites_have_their_misses(result):
    assert result.rows("--by=type")["body[]"]["self"]["D1mr"] == 4 * COUNT
    site = f"use_bodies ({SOURCE}:{line_of(SOURCE, 'the bodies')})"
    assert result.rows("--by=site")[site]["self"]["D1mr"] == 4 * COUNT


@pytest.mark.parametrize("key", ["type", "site", "field", "access"])
def test_the_rows_add_up_to_the_totals(result, key):
    rows = result.report(f"--by={key}")["rows"]
    for event in EVENTS:
        assert sum(row["self"][event] for row in rows) == result.totals[event], event


def test_shared_bytes_and_the_kernels_reads(result):
    found = uses(result, "link")
    assert found["next"] == (100, 100)
    assert found["small | other"] == (100, 0)
    assert found["number | fraction"][1] == 100
    assert found["name"] == (1, 0)


def test_an_array_of_no_fixed_length(result):
    assert uses(result, "packet") == {"length": (0, 1), "kind": (0, 0), "bytes": (0, 5000)}


def test_a_field_that_cannot_be_told_is_not_guessed(result):
    rows = fields_of(result, "odd[]")
    first, second, unknown = rows
    in_first = sum(i * i * 7919 % 20014 < 10007 for i in range(COUNT))
    assert first["reads"] <= in_first and second["reads"] <= COUNT - in_first
    assert unknown["kind"] == "unknown" and sum(row["reads"] for row in rows) == COUNT
    assert [row["writes"] for row in rows] == [0, 100, 0]
    assert not any(row["neverRead"] for row in rows)


@pytest.mark.parametrize(
    "name, values, count",
    [
        (100, 1500, 1),
        (64, 200_000, 1),
        (1000, 4, 1024),
        (301, 300, 997),
        # The memset of arm64 leaves most of its writes to such an array in no known field.
        pytest.param(12, 10_000, 50, marks=pytest.mark.only_on("amd64")),
    ],
)
def test_large_structs_and_arrays_of_them(name, values, count):
    sizes = (f"-DNAME={name}", f"-DVALUES={values}", f"-DCOUNT={count}")
    program = build("large_structs.c", "-O1", *sizes)
    result = profile(program, options=OPTIONS)
    rows = fields_of(result, "record[]" if count > 1 else "record")
    expected = [int(figure) for figure in run(program).stdout.split()]
    assert [row["reads"] for row in rows if row["field"]] == expected
    assert all(row["writes"] for row in rows if row["field"])
    assert not any(row["reads"] or row["writes"] for row in rows if row["kind"] == "unknown")
    everything = result.report("--by=field")["rows"]
    for event in EVENTS:
        assert sum(row["self"][event] for row in everything) == result.totals[event], event


def test_members_that_dwarf_2_places_by_an_expression():
    old = profile(build(SOURCE, "-O1", "-gdwarf-2", "-gstrict-dwarf"), options=OPTIONS)
    assert uses(old, "corners (global)") == {"x": (0, 0), "y": (0, 100)}


def test_fields_behind_the_header_of_a_wrapper():
    source = """
        #include <stdlib.h>
        struct pair { long left, right; };
        __attribute__((noipa)) void *take(long size) {
            long *block = malloc(size + sizeof size);
            *block = size;
            return block + 1;
        }
        int main(void) {
            struct pair *one = take(sizeof *one);
            struct pair *many = take(500 * sizeof *many);
            for (int i = 0; i < 500; i++) many[i].left = one->right;
            return 0;
        }"""
    result = profile(build(write("header.c", source), "-O0"), options=OPTIONS)
    assert uses(result, "pair") == {"left": (0, 0), "right": (500, 0)}
    assert uses(result, "pair[]") == {"left": (0, 500), "right": (0, 0)}


def test_globals_have_their_symbols_and_the_stack_is_one_row(result):
    rows = result.rows("--by=type")
    assert rows["counter (global)"]["self"]["Dr"] == 100
    assert rows["other_lines (global)"]["self"]["Dw"] == 2 * 1024
    assert uses(result, "corners (global)") == {"x": (0, 0), "y": (0, 100)}
    on_stack = result.rows("--by=type", "--focus=x_of")
    assert on_stack.keys() <= {"body[]", "(stack)"} and rows["(stack)"]["self"]["Dw"]


def test_a_type_leads_to_the_code_that_uses_it(result):
    rows = result.report("--by=access", "--type=body[]")["rows"]
    assert {(row["function"], row["field"]) for row in rows} == {
        ("sum_positions", "position.y"),
        ("x_of", "position.x"),
        ("x_of", "velocity.x"),
        ("hop", "history"),
    }
    assert (rows[0]["line"], rows[0]["reads"]) == (line_of(SOURCE, "the sweep"), 3 * COUNT)


def test_a_filter_keeps_the_accesses_of_its_stacks(result):
    assert uses(result, "body[]", "--focus=hop")["position.y"] == (0, 0)
    sites = result.rows("--by=site", "--focus=sum_positions")
    site = f"use_bodies ({SOURCE}:{line_of(SOURCE, 'the bodies')})"
    assert sites[site]["self"]["D1mr"] == 3 * COUNT
    rows = result.report("--by=access", "--type=body[]", "--hide=x_of")["rows"]
    assert {row["function"] for row in rows} == {"sum_positions", "hop"}


def test_a_type_has_its_misses_by_function_line_and_stack(result):
    chosen = "--type=body[]"
    by_function = result.rows(chosen)
    misses = {name: row["self"]["D1mr"] for name, row in by_function.items() if row["self"]["D1mr"]}
    assert misses == {"sum_positions": 3 * COUNT, "x_of": COUNT}
    assert by_function["main"]["inclusive"]["D1mr"] == 4 * COUNT
    assert by_function["main"]["inclusive"]["Ir"] == result.rows()["main"]["inclusive"]["Ir"]
    top = result.report("--by=line", "--event=D1mr", chosen)["rows"][0]
    assert (top["line"], top["self"]["D1mr"]) == (line_of(SOURCE, "the sweep"), 3 * COUNT)

    vgprof("export", "--format=callgrind", "-o", "bodies.out", chosen, result.path)
    assert Profile("bodies.out").totals["D1mr"] == 4 * COUNT
    others = result.report("--ignore-type=body[]")["totals"]
    assert others["D1mr"] == result.totals["D1mr"] - 4 * COUNT


def test_profiles_add_up(result, program):
    both = Profile(*result.files, *profile(program, options=OPTIONS).files)
    assert uses(both, "body[]")["position.y"] == (6 * COUNT, 0)


@pytest.mark.parametrize(
    "options",
    [["--codegen=vex"], ["--dump-every=50000"], ["--tree-memory=1"], ["--dump-instr=yes"]],
)
def test_the_same_fields_however_the_run_is_made(result, program, options):
    other = profile(program, options=[*OPTIONS, *options])
    for type_name in ("body[]", "link", "corners (global)"):
        assert uses(other, type_name) == uses(result, type_name)


@pytest.mark.parametrize("key", ["type", "site", "field", "access"])
def test_a_diff_matches_types_and_globals(result, key):
    arguments = (f"--by={key}", "--event=D1mw", "--format=json", result.path, result.path)
    assert json.loads(vgprof("diff", *arguments).stdout)["rows"] == []


@pytest.mark.parametrize("key", ["field", "access"])
def test_a_diff_follows_a_field_that_has_moved(key):
    source = """
        #include <stdlib.h>
        struct pair { long FIRST, SECOND; };
        int main(void) {
            volatile struct pair *volatile pair = calloc(1, sizeof *pair);
            for (int i = 0; i < 100; i++) (void)pair->steady;
            for (int i = 0; i < TIMES; i++) (void)pair->busy;
            return 0;
        }"""
    path = write("moved.c", source)
    builds = ("-DFIRST=steady -DSECOND=busy -DTIMES=10", "-DFIRST=busy -DSECOND=steady -DTIMES=70")
    files = [profile(build(path, *flags.split()), options=OPTIONS).path for flags in builds]
    arguments = (f"--by={key}", "--event=Dr", "--type=pair", "--format=json", *files)
    rows = json.loads(vgprof("diff", *arguments).stdout)["rows"]
    name = "pair.busy" + (" in main (moved.c:6)" if key == "access" else "")
    assert [(row["name"], row["old"], row["new"]) for row in rows] == [(name, 10, 70)]


def test_text_and_csv(result):
    text = vgprof("report", "--by=field", "--top=1", result.path).stdout
    assert "of D1mr; 64 bytes, 11 of padding, 29 never read" in text
    table = vgprof("report", "--by=field", "--format=csv", result.path).stdout
    rows = {row["name"]: row for row in csv.DictReader(io.StringIO(table))}
    assert rows["body[].position.y"]["self.D1mr"] == str(3 * COUNT)


@pytest.mark.parametrize("option", OPTIONS)
def test_one_option_is_not_enough(result, option):
    lacking = profile("true", options=[option])
    message = vgprof("report", "--by=field", lacking.path, status=2).stderr
    assert "--access=yes --cache-sim=yes" in message
    assert (
        "--access=yes" in vgprof("diff", "--by=field", lacking.path, result.path, status=2).stderr
    )
    assert "unknown" in vgprof("report", "--by=field", result.path, lacking.path, status=2).stderr


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_classes_and_containers(compiler):
    program = build("known_fields.cpp", "-O1", compiler=compiler)
    result = profile(program, options=OPTIONS)
    assert reads(result, "std::vector<Cell> storage") == {"value": 3000}
    assert reads(result, "std::list<Cell> node")["_M_storage.value"] == 50
    assert reads(result, "std::map<int, Cell> node")["_M_storage.second.value"] == 40
    assert reads(result, "std::shared_ptr<Cell> storage") == {"value": 1}
    assert reads(result, "Counted[]") == {"third": 500}
    assert list(uses(result, "Shape")) == ["(vtable)", "id", "label", "area"]
    assert reads(result, "Shape") == {"area": 2}


@pytest.mark.parametrize("how", ["ldc-shared -O0", "gdc-shared -O0", *DMD_BUILDS])
def test_d_arrays_and_classes(how):
    result = profile(build_d("known_fields.d", how), options=OPTIONS)
    assert reads(result, "known_fields.Cell[]") == {"value": 3000}
    assert reads(result, "known_fields.Pair[]") == {"right": 10}
    assert reads(result, "known_fields.Shape") == {"area": 1}


@pytest.mark.parametrize("how", ["ldc-shared -O0", *DMD_BUILDS])
def test_the_prefix_of_a_d_array_shifts_no_field(how):
    result = profile(build_d("array_sizes.d", how), options=OPTIONS)
    rows = result.report("--by=field", "--focus=*peek*")["rows"]
    found = sorted((row["reads"], row["field"]) for row in rows if row["reads"] and row["field"])
    counts = (100, 338, 339, 340, 341, 342, 343, 500, 5000)
    assert found == sorted([(3000, "second"), *((count, "third") for count in counts)])


@pytest.mark.only_on("amd64")
def test_the_manual():
    check_page("fields.md")
