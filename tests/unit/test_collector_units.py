"""Modules of the collector, built as ordinary programs and run without Valgrind."""

import pytest
from support import BUILD, SOURCE, build, run, source_path

TREE = ["calls/tree.c", "calls/children.c", "calls/clock.c", "base/vector.c"]

# Each test program, with the modules and the further stand-ins that it is linked to.
UNITS = {
    "address_index_test.c": (["base/address_index.c"], []),
    "block_table_test.c": (["heap/block_table.c", "heap/slab.c"], []),
    "first_level_test.c": (["machine/first_level.c"], []),
    "tree_test.c": (TREE, ["tree_neighbours.c"]),
    "stack_test.c": (
        ["calls/stack.c", "calls/watch.c", "calls/watch_list.c", *TREE],
        ["tree_neighbours.c"],
    ),
}


def valgrind_package(*options):
    return run("pkg-config", *options, "valgrind").stdout.split()


@pytest.mark.parametrize("unit", UNITS)
def test_unit(unit):
    (arch,) = valgrind_package("--variable=arch")
    platform = [f"-DVGA_{arch}=1", "-DVGO_linux=1", f"-DVGP_{arch}_linux=1"]
    modules, stand_ins = UNITS[unit]
    program = build(
        unit,
        *map(source_path, ["stand_ins.c", *stand_ins]),
        *(SOURCE / "vgprof/tool" / module for module in modules),
        *("-O1", "-no-pie", "-fno-strict-aliasing", "-include", "stddef.h", "-Wall", "-Werror"),
        *("-fsanitize=address,undefined", "-fno-sanitize-recover=all"),
        *(f"-I{SOURCE / 'vgprof'}", f"-I{BUILD}", *platform),
        "-lc",  # before Valgrind's libraries, which have a memcpy of their own beside their main
        *valgrind_package("--cflags", "--libs"),
    )
    assert run(program).stderr == ""
