"""A site is the line that decides what is allocated, whatever wrappers lie below it."""

import re

import pytest
from support import build, profile, vgprof, write

TYPED = {"t_checked", "t_layers", "t_tail_call", "t_pointer", "t_header", "t_listed", "t_realloc"}
CALLERS = TYPED | {"t_aligned", "t_stored", "t_strdup", "t_copied", "t_any_object"}
CALLERS |= {"t_strndup", "t_entry"}
LOOKALIKES = {"new_node", "new_handle", "new_nodes", "joined", "appended", "from_chunk", "run_job"}
LOOKALIKES |= {"renamed"}
FREERS = {"t_checked", "t_pointer", "t_header", "t_aligned", "destroy"}
BUILDS = [
    "-O0",
    "-O2",
    "-O0 -DFORM=INLINED",
    "-O2 -DFORM=INLINED",
    "-O2 -DFORM=CLONED",
    "-O2 -fno-plt -fstack-protector-all -D_FORTIFY_SOURCE=2",
]


def sites(result, event, *options):
    """{function: its row}, of the sites that have the event."""
    rows = result.report("--by=site", *options)["rows"]
    return {row["function"]: row for row in rows if row["self"][event]}


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
@pytest.mark.parametrize("flags", BUILDS)
def test_callers_of_wrappers_are_sites_and_so_are_constructors(compiler, flags):
    result = profile(build("wrapped.c", *flags.split(), compiler=compiler))
    allocating = sites(result, "totBk")
    assert set(allocating) == CALLERS | LOOKALIKES
    assert set(sites(result, "totFdBk")) == FREERS
    assert {name: allocating[name]["type"] for name in TYPED} == dict.fromkeys(TYPED, "Node")


@pytest.mark.parametrize("debug", ["-g0", "-g1"])
def test_without_declarations_the_plain_wrappers_are_found(debug):
    found = set(sites(profile(build("wrapped.c", "-O2", debug)), "totBk"))
    assert {"t_tail_call", "t_pointer", "t_strdup", "t_header"} <= found
    assert {"new_handle", "new_nodes", "appended", "from_chunk", "run_job"} <= found


def test_the_summary_names_the_wrappers_and_an_option_keeps_them():
    source = """
        #include "probe.h"
        FRAME void *inner(size_t size) { return malloc(size); }
        FRAME void *outer(size_t size) { return inner(size + 1); }
        int main(void) { KEEP(outer(5)); KEEP(inner(7)); return 0; }
        """
    program = build(write("layers.c", source), "-O2")
    screen = vgprof("run", "-o", "out", "--", program, env={"COLUMNS": 200}).stderr
    assert re.search(r"Wrappers seen through .*: inner, outer\.", screen)
    assert "main (layers.c:4)" in screen
    kept = vgprof("run", "-o", "out", "--keep-wrappers", "--", program).stderr
    assert "inner (layers.c:2)" in kept and "Wrappers" not in kept
    assert "inner (layers.c:2)" in vgprof("report", "--by=site", "--keep-wrappers", "out").stdout


@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_a_containers_own_allocator(level):
    source = """
        #include <vector>
        #include "probe.h"
        template <typename T> struct Own {
            using value_type = T;
            FRAME T *allocate(size_t n) { return static_cast<T *>(malloc(n * sizeof(T))); }
            FRAME void deallocate(T *block, size_t) { free(block); }
        };
        int main() { std::vector<int, Own<int>> numbers(9); KEEP(numbers.data()); }
        """
    result = profile(build(write("own.cpp", source), level))
    assert sites(result, "totBk")["main"]["self"]["totB"] == 36
    assert set(sites(result, "totFdBk")) == {"main"}


def test_a_narrow_table_cuts_the_type_before_the_site():
    name = "a_type_with_a_name_that_is_longer_than_any_table_has_room_for"
    source = f"""
        #include "probe.h"
        struct {name} {{ long value; }} *volatile kept;
        FRAME void make_the_first_record(void) {{ kept = malloc(sizeof *kept); }}
        int main(void) {{ make_the_first_record(); return 0; }}
        """
    program = build(write("records.c", source), "-O2")
    screen = vgprof("run", "-o", "out", "--", program, env={"COLUMNS": 80}).stderr
    (row,) = (line for line in screen.splitlines() if "a_type" in line)
    assert "make_the_first_record (records.c:3)" in row and len(row) <= 80
