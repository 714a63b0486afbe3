"""What Valgrind and vgprof say when a run goes wrong."""

import re
import signal
from pathlib import Path

import pytest
from support import Profile, build, line_of, profile, valgrind, vgprof, write

BUILDS = {
    "gcc": ("gcc", []),
    "DWARF 4": ("gcc", ["-gdwarf-4"]),
    "split": ("gcc", ["-gsplit-dwarf"]),
    "clang": ("clang", ["-gdwarf-5"]),
    "clang split": ("clang", ["-gdwarf-5", "-gsplit-dwarf"]),
}


def frame(function, text):
    return rf"{function} \(\S*backtraces.c:{line_of('backtraces.c', text)}\)"


@pytest.mark.parametrize("variant", BUILDS)
def test_the_backtrace_of_a_crash_has_lines(variant):
    compiler, flags = BUILDS[variant]
    other = write("other.c", "int other_unit(void) { return 1; }")
    program = build("backtraces.c", other, *flags, compiler=compiler)
    said = profile(program, "crash", status=-signal.SIGSEGV).process.stderr
    assert re.search(
        frame("t_inner", "*nowhere = 1") + r"\n.*" + frame("main", "t_inner(argv)"), said
    )


def test_the_program_can_ask_for_a_backtrace_or_a_place():
    program = build("backtraces.c")
    said = valgrind(program, "request").stderr
    assert re.search(frame("t_inner", "PRINTF_BACKTRACE"), said)
    opening_brace = line_of("backtraces.c", "void t_inner") + 1
    assert valgrind(program, "place").stdout == f"backtraces.c:{opening_brace}\n"


def test_an_ordinary_run_has_valgrind_read_no_symbols():
    program = build("backtraces.c")
    traced = ["strace", "--output=calls", "--trace=memfd_create"]
    for way, is_read in ("nothing", False), ("place", True):
        valgrind(program, way, launcher=traced)
        assert ("memfd_create" in Path("calls").read_text()) == is_read


def notes(*files):
    return " ".join(Profile(*files).report()["notes"])


@pytest.mark.only_on("amd64")
def test_an_instruction_that_valgrind_lacks_is_named_as_the_cause():
    vpxorq_zmm0 = ".byte 0x62, 0xf1, 0xfd, 0x48, 0xef, 0xc0"
    program = build(write("wide.c", f'int main(void) {{ __asm__("{vpxorq_zmm0}"); }}'))
    said = vgprof("run", "-q", "-o", "out", program, status=-signal.SIGILL).stderr
    assert "main (wide.c:1)" in said
    for text in said, notes("out"):
        assert "cut short" in text and "AVX-512" in text and "-march=native" in text


@pytest.mark.parametrize(
    "statement, name",
    [
        ("__builtin_trap()", "SIGILL"),
        ("raise(SIGILL)", "SIGILL"),
        ("*(volatile int *)8 = 0", "SIGSEGV"),
        ("abort()", "SIGABRT"),
        ("signal(SIGUSR1, (void *)getpid), raise(SIGUSR1), raise(SIGTERM)", "SIGTERM"),
        ("kill(getpid(), SIGKILL)", "SIGKILL"),
    ],
)
def test_a_fatal_signal_marks_the_profile(statement, name):
    headers = "".join(f"#include <{header}.h>\n" for header in ("signal", "stdlib", "unistd"))
    program = build(write("dies.c", f"{headers}int main(void) {{ {statement}; }}"))
    said = vgprof("run", "-o", "out", program, status=-getattr(signal, name)).stderr
    for text in " ".join(said.split()), notes("out"):
        assert re.search(f"cut short.*{name}", text) and "AVX" not in text


def test_a_signal_that_is_handled_cuts_nothing_short():
    vgprof("run", "-o", "out", "sh", "-c", "trap : USR1; kill -USR1 $$")
    assert "cut short" not in notes("out")


@pytest.mark.parametrize("flags, cause", [(["-s"], "is stripped"), ([], "inlined")])
def test_a_pattern_that_matches_nothing_names_the_likely_cause(flags, cause):
    program = build("backtraces.c", *flags)
    said = vgprof("run", "-q", "-o", "out", "--toggle-collect=absent", program).stderr
    assert "--toggle-collect=absent matched no function" in said and cause in said
