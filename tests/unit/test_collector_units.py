"""Modules of the collector, built as ordinary programs and run without Valgrind."""

import pytest
from support import BUILD, SOURCE, build, run, source_path

# Each test program, with the modules that it is linked to.
UNITS = {
    "block_table_test.c": ["heap/block_table.c", "heap/slab.c"],
}


def valgrind_package(*options):
    return run("pkg-config", *options, "valgrind").stdout.split()


@pytest.mark.parametrize("unit", UNITS)
def test_unit(unit):
    (arch,) = valgrind_package("--variable=arch")
    platform = [f"-DVGA_{arch}=1", "-DVGO_linux=1", f"-DVGP_{arch}_linux=1"]
    program = build(
        unit,
        source_path("stand_ins.c"),
        *(SOURCE / "vgprof/tool" / module for module in UNITS[unit]),
        *("-O1", "-no-pie", "-fno-strict-aliasing", "-include", "stddef.h", "-Wall", "-Werror"),
        *("-fsanitize=address,undefined", "-fno-sanitize-recover=all"),
        *(f"-I{SOURCE / 'vgprof'}", f"-I{BUILD}", *platform),
        "-lc",  # before Valgrind's libraries, which have a memcpy of their own beside their main
        *valgrind_package("--cflags", "--libs"),
    )
    assert run(program).stderr == ""
