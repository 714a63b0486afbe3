"""The profiles to export. Each is made once."""

import contextlib

import pytest

from support import build, profile, run, write
from support.exported import ODD_NAMES


def _once(function):
    @pytest.fixture(scope="session", name=function.__name__)
    def fixture(tmp_path_factory):
        with contextlib.chdir(tmp_path_factory.mktemp(function.__name__)):
            return function()

    return fixture


@_once
def sample():
    return profile(build("exported.cpp", "-O2"))


@_once
def changed():
    return profile(build("exported.cpp", "-O2", "-DCHANGED", output="later"))


@_once
def lookalikes():
    return profile(build("lookalikes.cpp", "-O1"))


@_once
def stripped():
    """Its allocator cannot be found, so its heap is unknown."""
    return profile(build("context.c", "-O2", "-static", "-s"))


@_once
def odd():
    """ODD_NAMES[i] is a function that leaks i + 1 blocks. The first is also an argument."""
    numbers = range(len(ODD_NAMES))
    source = '#include "probe.h"\n'
    for i in numbers:
        source += f"FRAME void f{i}(void) {{ for (int i = 0; i <= {i}; i++) LEAK(100); }}\n"
    source += "int main(void) {" + "".join(f"f{i}();" for i in numbers) + "}\n"
    program = build(write("odd.c", source), "-O1", "-g0")
    run("objcopy", *(f"--redefine-sym=f{i}={ODD_NAMES[i]}" for i in numbers), program)
    return profile(program, ODD_NAMES[0])


@_once
def bushy():
    """Each of 16 functions calls all later ones, which makes 32,768 stacks."""
    source = '#include "probe.h"\n'
    for i in reversed(range(16)):
        calls = "".join(f"CALL(t_{later}());" for later in range(i + 1, 16))
        source += f"FRAME void t_{i}(void) {{ LEAK(8); {calls} }}\n"
    return profile(build(write("bushy.c", source + "int main(void) { t_0(); }\n"), "-O1"))


@_once
def deep():
    """A chain of 1,500 functions, of which the last leaks 64 bytes."""
    source = '#include "probe.h"\nvoid t_1499(void) { LEAK(64); }\n'
    for i in reversed(range(1499)):
        source += f"void t_{i}(void) {{ t_{i + 1}(); }}\n"
    return profile(build(write("deep.c", source + "int main(void) { t_0(); }\n")))
