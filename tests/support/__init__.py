"""What the tests share: build a program, profile it, read the profile.

    def test_two_callers():
        result = profile(build("context.c", "-O2"))
        assert result.work() == {
            "main;t_reader;t_through;t_light": 1,
            "main;t_writer;t_through;t_heavy": 9,
        }

The helpers work in the current directory, which is the test's own. A fixture that outlives a test
uses `with contextlib.chdir(tmp_path_factory.mktemp("name"))`; all paths returned are absolute.
VGPROF_BUILD names the build tree under test; the default is build/ at the top of the sources.
"""

from .callgrind import Callgrind
from .commands import run, valgrind, vgprof
from .paths import ARCH, BUILD, CODE_GENERATORS, IS_SANITIZED, SOURCE, TOOL_DIR, VALGRIND, VGPROF
from .profiles import Profile, profile, profile_with_memory, without_recursion
from .programs import build, line_of, source_path, write

__all__ = [
    "ARCH",
    "BUILD",
    "CODE_GENERATORS",
    "IS_SANITIZED",
    "SOURCE",
    "TOOL_DIR",
    "VALGRIND",
    "VGPROF",
    "Callgrind",
    "Profile",
    "build",
    "line_of",
    "profile",
    "profile_with_memory",
    "run",
    "source_path",
    "valgrind",
    "vgprof",
    "without_recursion",
    "write",
]
