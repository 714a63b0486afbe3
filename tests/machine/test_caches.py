"""--cache-sim=yes gives the misses that a program was built to have."""

import contextlib

import pytest

from support import ARCH, CODE_GENERATORS, Profile, build, line_of, profile, valgrind, write

SOURCE = "known_misses.c"
READS = ("Dr", "D1mr", "DLmr")
WRITES = ("Dw", "D1mw", "DLmw")


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    with contextlib.chdir(tmp_path_factory.mktemp("known_misses")):
        return build(SOURCE, "-O1", "-static")


def simulate(*command, options=()):
    return profile(*command, options=["--cache-sim=yes", *options])


def costs_at(result, text, events, function=None):
    line = line_of(SOURCE, text)
    (costs,) = (
        costs
        for (name, file, number), costs in result.body.lines.items()
        if number == line and file.endswith(SOURCE) and function in (None, name)
    )
    return tuple(costs[event] for event in events)


@pytest.mark.parametrize(
    "options, lines, stride, first_level, last_level",
    [
        pytest.param([], 512, 64, 512, 512, id="just fits"),
        pytest.param([], 576, 64, 3 * 576, 576, id="a line too many in each set"),
        pytest.param([], 8, 4096, 8, 8, id="fills one set"),
        pytest.param([], 9, 4096, 27, 9, id="overfills one set"),
        pytest.param([], 16, 1 << 19, 48, 16, id="fills a last-level set"),
        pytest.param([], 17, 1 << 19, 51, 51, id="overfills a last-level set"),
        pytest.param(["--D1=49152,12,64"], 12, 4096, 12, 12, id="twelve ways"),
        pytest.param(["--D1=49152,12,64"], 13, 4096, 39, 13, id="past twelve ways"),
        pytest.param(["--D1=4096,1,64"], 2, 4096, 6, 2, id="direct-mapped"),
        pytest.param(["--D1=1024,16,64"], 16, 4096, 16, 16, id="one set"),
        pytest.param(["--D1=32768,8,16"], 400, 16, 400, 100, id="short lines"),
        pytest.param(["--D1=32768,2,256"], 400, 64, 100, 100, id="long lines"),
        pytest.param(["--LL=65536,2,64"], 9, 32768, 27, 27, id="a small last level"),
    ],
)
def test_three_rounds_of_reads(program, options, lines, stride, first_level, last_level):
    result = simulate(program, "read", lines, stride, 3, options=options)
    assert costs_at(result, "the read", READS) == (3 * lines, first_level, last_level)


def test_a_write_brings_its_line_in(program):
    assert costs_at(simulate(program, "write"), "the write", WRITES) == (5000, 2500, 2500)


def test_an_access_to_two_lines_is_one_miss(program):
    assert costs_at(simulate(program, "straddle"), "the straddle", READS) == (3000, 3000, 3000)


def test_the_least_recently_used_line_goes(program):
    result = simulate(program, "keep")
    assert costs_at(result, "the one kept", READS) == (500, 1, 1)
    assert costs_at(result, "the others", READS) == (500, 500, 500)


@pytest.mark.parametrize("codegen", CODE_GENERATORS)
def test_each_stack_has_its_own_misses(program, codegen):
    result = simulate(program, "stacks", options=[f"--codegen={codegen}"])
    # Where the return address is in memory, a loop that fills the cache makes the return miss.
    misses = result.marked_stacks("D1mr")
    assert misses["main;t_fits;t_read"] == 100
    assert misses["main;t_spills;t_read"] - 10_000 in (0, 1)
    last_level = result.marked_stacks("DLmr")
    assert (last_level["main;t_fits;t_read"], last_level["main;t_spills;t_read"]) == (100, 1000)
    result.check_sums()


def test_each_region_has_its_own_misses(program):
    result = simulate(program, "regions")
    assert costs_at(result, "in a region", WRITES, "t_short") == (1000, 1000, 1000)
    assert costs_at(result, "in a region", WRITES, "t_long") == (2000, 2000, 2000)


def test_callgrinds_switch_makes_the_caches_cold(program):
    assert costs_at(simulate(program, "restart"), "the read", READS) == (150, 150, 150)


def test_the_caches_go_on_while_counting_is_off(program):
    assert costs_at(simulate(program, "pause"), "the read", READS) == (150, 50, 50)


def test_each_dump_has_its_own_misses(program):
    last, first = map(Profile, simulate(program, "dumps").files)
    assert costs_at(first, "the read", READS) == (700, 700, 700)
    assert costs_at(last, "the read", READS) == (300, 300, 300)


@pytest.mark.parametrize("lines, first_level", [(256, 256), (1024, 10 * 1024)])
def test_code_misses_once_or_in_every_round(lines, first_level):
    source = f"""
        __asm__(".text; .balign 64; .type t_code, STT_FUNC; t_code: "
                ".rept {lines} - 1; nop; .balign 64; .endr; ret; .size t_code, . - t_code;"
                ".balign 64");
        void t_code(void);
        int main(void) {{ for (int round = 0; round < 10; round++) t_code(); }}
        """
    result = simulate(build(write("code.c", source), "-O1", "-static"))
    assert result.own("I1mr")["t_code"] == first_level
    assert result.own("ILmr")["t_code"] == lines


@pytest.mark.only_on("amd64")
@pytest.mark.parametrize("codegen", CODE_GENERATORS)
def test_a_copy_onto_itself_is_one_write(codegen):
    source = """
        __asm__(".type t_copy, @function; t_copy: mov %rdi, %rsi; movsb; ret");
        void t_copy(char *byte);
        int main(void) { char byte = 0; for (int round = 0; round < 10; round++) t_copy(&byte); }
        """
    result = simulate(build(write("copy.c", source), "-O1"), options=[f"--codegen={codegen}"])
    assert (result.own("Dw")["t_copy"], result.own("Dr")["t_copy"]) == (10, 10)  # the returns read


def test_an_access_that_faults_is_counted_when_it_succeeds():
    result = simulate(build("repaired_fault.c", "-O2"))
    # Ten calls, each with three increments in place, a store and a return; on arm64, two stores
    # and a load.
    writes = 40 if ARCH == "amd64" else 20
    assert (result.own("Dw")["t_store"], result.own("Dr")["t_store"]) == (writes, 10)
    assert result.marked_stacks("Dw")["main;t_store"] == writes
    assert not result.report()["notes"]


@pytest.mark.parametrize(
    "option, rule",
    [
        ("--D1=32768", "<bytes>,<ways>,<bytes in a line>"),
        ("--D1=32K,8,64", "<bytes>,<ways>,<bytes in a line>"),
        ("--I1=32768,0,64", "<bytes>,<ways>,<bytes in a line>"),
        ("--I1=-32768,8,64", "<bytes>,<ways>,<bytes in a line>"),
        ("--LL=18446744073709584384,8,64", "<bytes>,<ways>,<bytes in a line>"),
        ("--LL=4294967296,16,64", "at most 1073741824 bytes"),
        ("--D1=32768,8,48", "a power of two, and at least 16"),
        ("--D1=32768,8,8", "a power of two, and at least 16"),
        ("--D1=49152,8,64", "The number of sets"),
        ("--D1=64,2,64", "The number of sets"),
    ],
)
def test_an_impossible_cache_is_refused_with_the_rule(option, rule):
    assert rule in valgrind("--cache-sim=yes", option, "true", status=1).stderr
