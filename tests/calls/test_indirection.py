"""Stubs, binders and thunks are not frames between a caller and its callee."""

import pytest
from support import ARCH, Callgrind, build, profile, run

pytestmark = pytest.mark.exactness

# The flags, and a section that shows that they took effect.
BINDINGS = {
    "lazy": ("-Wl,-z,lazy", ".got.plt"),
    "immediate": ("-Wl,-z,now", ".plt"),
    "no PLT": ("-fno-plt", ".got"),
    "lld": ("-fuse-ld=lld", ".got.plt"),
} | {
    "amd64": {
        "lazy .plt.sec": ("-fcf-protection -Wl,-z,ibtplt,-z,lazy", ".plt.sec"),
        "immediate .plt.sec": ("-fcf-protection -Wl,-z,ibtplt,-z,now", ".plt.sec"),
        ".plt.got": ("-DTAKE_ADDRESS", ".plt.got"),
        "lld's retpoline PLT": ("-fuse-ld=lld -Wl,-z,retpolineplt", ".plt"),
    },
    "arm64": {
        "protected branches": (
            "-mbranch-protection=standard -Wl,-z,force-bti,-z,pac-plt",
            ".note.gnu.property",
        ),
    },
}[
    ARCH
]

THUNKS = {
    "amd64": [
        ("gcc", "-mindirect-branch=thunk"),
        ("gcc", "-mindirect-branch=thunk-inline"),
        ("gcc", "-mfunction-return=thunk"),
        ("gcc", "-mfunction-return=thunk-inline"),
        ("gcc", "-mindirect-branch=thunk -mfunction-return=thunk -fno-plt"),
        ("clang", "-mretpoline"),
    ],
    "arm64": [("gcc", "-mharden-sls=all"), ("clang", "-mharden-sls=all")],
}[ARCH]


def check_library_calls(result):
    assert result.work() == {
        "main;t_caller;t_exported;t_interposable": 5,
        "main;t_caller;t_implementation": 10,
        "main;t_tail_caller;t_exported;t_interposable": 5,
    }
    assert result.calls() == {
        "main>t_caller": 5,
        "main>t_tail_caller": 5,
        "t_caller>t_exported": 5,
        "t_caller>t_implementation": 5,
        "t_tail_caller>t_exported": 5,
        "t_exported>t_interposable": 10,
    }
    assert {stack.partition(";main;")[2] for stack in result.stacks("curB")} - {""} == {
        "t_caller;t_exported;t_interposable",
        "t_tail_caller;t_exported;t_interposable",
    }
    result.check_sums()


@pytest.mark.parametrize("binding", BINDINGS)
def test_calls_into_a_library(binding):
    flags, section = BINDINGS[binding]
    flags = ["-O2", *flags.split()]
    library = build("library_call.c", *flags, "-DLIBRARY", "-shared", "-fPIC", output="library.so")
    program = build("library_call.c", library, *flags)
    assert section in run("readelf", "--sections", "--wide", program).stdout.split()
    check_library_calls(profile(program))


@pytest.mark.only_on("amd64")
def test_a_pointer_in_the_got_changes_and_faults():
    result = profile(build("changing_got.c", "-O1", "-fcf-protection=none", "-Wl,-z,lazy"))
    callers = ["t_calls", "t_jumps"]
    assert result.work() == {
        f"main;{caller};{callee}": work
        for caller in callers
        for callee, work in [("t_first", 10), ("t_second", 40)]
    }
    # Each has its own instructions, and the one of the entry.
    assert [result.rows()[caller]["self"]["Ir"] for caller in callers] == [30 * 5, 30 * 2]


@pytest.mark.only_on("amd64")
def test_a_jump_through_the_plt_from_above_the_base_of_a_stack():
    result = profile(build("leaves_above_base.c", "-O1", "-fcf-protection=none", "-Wl,-z,now"))
    # It has two instructions of its own, and the one of the entry.
    assert result.rows()["t_first"]["self"]["Ir"] == 10 * 3
    assert Callgrind(result.path).calls["t_first", "labs"] == 10


def test_an_ifunc_in_a_static_program():
    library = build("library_call.c", "-O2", "-DLIBRARY", "-c", output="library.o")
    check_library_calls(profile(build("library_call.c", "-O2", library, "-static")))


@pytest.mark.parametrize("compiler, flags", [("gcc", ""), *THUNKS])
def test_thunks(compiler, flags):
    result = profile(build("function_pointers.c", "-O2", *flags.split(), compiler=compiler))
    assert result.work() == {
        "main": 4,
        "main;t_calls": 30,
        "main;t_calls;t_left": 5,
        "main;t_calls;t_right": 10,
        "main;t_jumps;t_left": 5,
        "main;t_jumps;t_right": 10,
        "main;t_goes_to": 15,
    }
    assert result.heap() == {"main;t_calls;t_left": 500, "main;t_jumps;t_left": 500}
    assert result.calls() == {
        "main>t_calls": 10,
        "main>t_jumps": 10,
        "main>t_goes_to": 10,
        "t_calls>t_left": 5,
        "t_calls>t_right": 5,
        "t_jumps>t_left": 5,
        "t_jumps>t_right": 5,
    }
    assert not [name for name in result.rows() if "thunk" in name or "retpoline" in name]
