"""Functions, inlined frames and lines, wherever and however the debug information is kept."""

import random
import re
import shutil
from pathlib import Path

import pytest

from support import BUILD, build, profile, run, source_path, write

OUTER = "shop::t_outer(int);int shop::t_inner<int>(int)"
WITH_DWARF = {
    f"main;(anonymous namespace)::t_local(int);{OUTER}": 100,
    f"main;t_other(int);{OUTER}": 100,
}
WITH_SYMBOLS = {"main": 100, "main;t_other(int)": 100}


def chain(*flags, compiler="gcc", output=None):
    other = source_path("inlined_chain_other.cpp")
    return build("inlined_chain.cpp", other, "-O2", *flags, compiler=compiler, output=output)


def leaks(result):
    """The stacks from main on that leaked."""
    stacks = result.stacks("curB").items()
    return {stack[stack.index(";main") + 1 :]: n for stack, n in stacks if n == 100}


def marked_lines():
    """{(file, line)} of the calls on the way to the leaks."""
    return {
        (str(path), number)
        for path in source_path("inlined_chain.cpp").parent.glob("inlined_chain*")
        for number, line in enumerate(path.read_text().splitlines(), 1)
        if "// in t_" in line or "// in main" in line
    }


def notes(result):
    return [note for note in result.report()["notes"] if "lines are missing" in note]


def check_complete(program):
    result = profile(program)
    assert leaks(result) == WITH_DWARF
    rows = result.report("--by=line")["rows"]
    lines = {(row["file"], row["line"]) for row in rows if row["inclusive"]["curB"] in (100, 200)}
    assert lines >= marked_lines()
    assert notes(result) == []


@pytest.mark.parametrize(
    "compiler, flags",
    [
        ("gcc", "-gdwarf-3"),
        ("gcc", "-gdwarf-4"),
        ("gcc", "-gdwarf-5 -gdwarf64"),
        ("gcc", "-gz=zlib"),
        ("gcc", "-gz=zlib-gnu"),
        ("gcc", "-Wl,--compress-debug-sections=zstd"),
        ("gcc", "-gsplit-dwarf"),
        ("gcc", "-gsplit-dwarf -gdwarf-4"),
        ("gcc", "-fdebug-types-section"),
        ("gcc", "-flto"),
        ("gcc", "-static"),
        ("gcc", "-fno-pie -no-pie -ffunction-sections -Wl,--gc-sections"),
        ("clang", "-gdwarf-4"),
        ("clang", "-gdwarf-5"),
        ("clang", "-gsplit-dwarf"),
        ("clang", "-fuse-ld=lld -ffunction-sections -Wl,--gc-sections"),
        ("clang", "-fuse-ld=lld -flto"),
        ("clang", "-fuse-ld=lld -flto=thin"),
    ],
)
def test_formats(compiler, flags):
    check_complete(chain(*flags.split(), compiler=compiler))


def separate_debug_file(program):
    debug = Path(f"{program}.debug")
    run("objcopy", "--only-keep-debug", program, debug)
    run("objcopy", "--strip-all", f"--add-gnu-debuglink={debug}", program)
    return debug


def test_debuglink():
    program = chain()
    separate_debug_file(program)
    check_complete(program)


def test_debug_file_of_another_build_is_not_used():
    program = chain()
    shutil.copy(separate_debug_file(chain("-O0", output="other")), separate_debug_file(program))
    result = profile(program)
    assert [row for row in result.report()["rows"] if row["object"] == str(program)]
    assert not [name for name in result.rows() if "t_" in name and "shop" in name]


def test_build_id_finds_the_c_library():
    rows = profile(chain()).rows()
    assert rows["_int_malloc"]["file"] == "malloc/malloc.c"
    # libdwarf's own reading of the line table puts this function in libc-start.c.
    lines = profile(chain()).report("--by=line")["rows"]
    assert any(row["file"].endswith("libc_start_call_main.h") for row in lines if row.get("file"))


def shared_by_dwz():
    program = chain("-gdwarf-4")
    shutil.copy(program, "twin")
    run("dwz", "-m", "common.debug", "-r", program, "twin")
    return program


def test_dwz():
    check_complete(shared_by_dwz())


def test_missing_dwz_file_leaves_symbols_and_says_why():
    program = shared_by_dwz()
    Path("common.debug").unlink()
    result = profile(program)
    assert leaks(result).keys() >= {"main;t_other(int)"}
    [note] = notes(result)
    assert "common.debug" in note


@pytest.mark.parametrize("compiler, version", [("gcc", 4), ("clang", 5)])
def test_dwarf_package(compiler, version):
    program = chain("-gsplit-dwarf", f"-gdwarf-{version}", compiler=compiler)
    pieces = list(Path().glob("*.dwo"))
    run("llvm-dwp", *pieces, "-o", f"{program}.dwp")
    for piece in pieces:
        piece.unlink()
    check_complete(program)


def test_missing_dwo_files_leave_symbols_and_say_why():
    program = chain("-gsplit-dwarf")
    for piece in Path().glob("*.dwo"):
        piece.unlink()
    result = profile(program)
    assert leaks(result) == WITH_SYMBOLS
    [note] = notes(result)
    assert ".dwo" in note and note in result.process.stderr


def test_program_replaced_during_the_run_keeps_its_own_names():
    write("impostor.c", "int t_impostor(void) { return 1; }\nint main(void) { return 0; }")
    source = """
        #include <stdio.h>
        #include "probe.h"
        FRAME void t_real(void) { WORK(2); }
        int main(int argc, char **argv) { rename("impostor", argv[0]); CALL(t_real()); }
    """
    build(Path("impostor.c").absolute())
    result = profile(build(write("real.c", source)))
    assert result.work() == {"main;t_real": 2}
    assert "impostor" not in result.path.read_text()
    [note] = notes(result)
    assert "changed" in note


def test_function_without_symbol_is_named_by_its_start():
    source = (
        '#include "probe.h"\nFRAME void t_busy(void) { WORK(9); }\nint main(void) { t_busy(); }'
    )
    program = build(write("bare.c", source))
    [address] = re.findall(r"0*(\w+) T t_busy", run("nm", program).stdout)
    run("strip", program)
    result = profile(program)
    assert result.rows()[f"bare+0x{address}"]["self"]["Ir"] // 20_000 == 9
    assert re.search(r"bare.*symbol.*\d%", result.process.stderr, re.DOTALL)


@pytest.mark.parametrize("debug", ["-g", "-g0"])
def test_two_static_functions_of_one_name_stay_two(debug):
    text = '#include "probe.h"\nstatic FRAME void t_same(void) { WORK(%d); }\n'
    first = write("first.c", text % 1 + "void other(void); int main(void) { t_same(); other(); }")
    second = write("second.c", text % 3 + "void other(void) { t_same(); }")
    rows = profile(build(first, second, debug)).report()["rows"]
    units = [row["self"]["Ir"] // 20_000 for row in rows if row["name"].startswith("t_same")]
    assert sorted(units) == [1, 3]


def test_any_bytes_in_symbols_and_paths():
    source = '#include "probe.h"\nFRAME void t_odd(void) { WORK(3); }\nint main(void) { t_odd(); }'
    program = build(write("(7) a;b\n\udcff/odd.c", source), output="odd; \nprogram")
    run("objcopy", "--redefine-sym", "t_odd=(7) t_odd;\n\u00e9\udcff", program)
    result = profile(program, "an\nargument")
    result.check_sums()
    [row] = [row for row in result.report()["rows"] if row["name"].startswith("(7) t_odd")]
    assert row["self"]["Ir"] // 20_000 == 3
    assert run("callgrind_annotate", "--auto=no", result.path).stderr == ""


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_every_address_agrees_with_llvm(compiler):
    program = build(
        "typed.cpp", source_path("typed_elsewhere.cpp"), "-std=c++17", "-O1", compiler=compiler
    )
    listing = run("objdump", "--disassemble", "--section=.text", program).stdout
    addresses = "".join(f"0x{a}\n" for a in re.findall(r"^ +(\w+):\t.*\t", listing, re.MULTILINE))
    ours = run(BUILD / "tests/drivers/symbols", "locate", program, input=addresses).stdout
    theirs = run("llvm-symbolizer", "--functions=none", "-e", program, input=addresses).stdout
    pairs = list(zip(ours.splitlines(), theirs.split("\n\n")))
    assert len(pairs) > 3000
    for our, their in pairs:
        fields = our.split("\t")
        places = [f"{Path(file).name}:{line}" for file, line in zip(fields[1::3], fields[2::3])]
        expected = [Path(place).name.rsplit(":", 1)[0] for place in their.splitlines()]
        if places != [":0"]:
            assert places == expected


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_damaged_dwarf_changes_no_count(compiler):
    program = build("typed.c", "-O2", compiler=compiler)
    intact = program.read_bytes()
    totals = profile(program).totals
    headers = run("readelf", "-SW", program).stdout
    sections = re.findall(r"\.debug_\w+ +PROGBITS +\w+ (\w+) (\w+)", headers)
    assert len(sections) >= 4
    chance = random.Random(compiler)
    for start, size in sections:
        damaged = bytearray(intact)
        for _ in range(1 + int(size, 16) // 200):
            damaged[int(start, 16) + chance.randrange(int(size, 16))] = chance.randrange(256)
        program.write_bytes(damaged)
        assert profile(program).totals == totals


@pytest.mark.parametrize("compiler, flags", [("ldc2", "-O0"), ("gdc", "-O0"), ("gdc", "-O2")])
def test_d_lambdas_and_nested_functions_have_their_lines(compiler, flags):
    source = """
        module shop;
        __gshared int[] kept;
        pragma(inline, false) void restock(int n) {
            void nested() { kept = new int[n]; }
            auto first = () { kept = new int[n + 1]; };
            auto second = () { kept = new int[n + 2]; };
            nested(); first(); second();
        }
        void main(string[] words) { restock(cast(int) words.length); }
    """
    rows = profile(build(write("shop.d", source), flags, compiler=compiler)).report()["rows"]
    inner = {
        row["line"]: row["name"] for row in rows if row["name"].startswith("shop.restock(int).")
    }
    assert sorted(inner) == [4, 5, 6]
    assert "nested" in inner[4] and "lambda" in inner[5] and "lambda" in inner[6]


def test_a_cxx_lambda_is_one_function_whether_inlined_or_not():
    source = """
        #include "probe.h"
        int main() {
            auto busy = []() __attribute__((always_inline)) { WORK(1); };
            busy();
            void (decltype(busy)::*volatile method)() const = &decltype(busy)::operator();
            (busy.*method)();
        }
    """
    rows = profile(build(write("lambda.cpp", source), "-O2")).report()["rows"]
    [row] = [row for row in rows if "lambda" in row["name"] and "operator()" in row["name"]]
    assert (row["line"], row["self"]["Ir"] // 20_000) == (3, 2)
