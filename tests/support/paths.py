"""Where the sources and the build under test are."""

import os
import re
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
PROGRAMS = SOURCE / "tests/programs"
BUILD = Path(os.environ.get("VGPROF_BUILD", SOURCE / "build")).resolve()
VGPROF = BUILD / "bin/vgprof"
TOOL_DIR = BUILD / "libexec/vgprof"


def configured(name):
    """A text that configure has defined."""
    header = BUILD / "config.h"
    if not header.exists():
        raise SystemExit(f"{BUILD} is not a build of vgprof: build it, or set VGPROF_BUILD")
    return re.search(rf'#define {name} "(.*)"', header.read_text())[1]


ARCH = configured("ARCH_NAME")
CODE_GENERATORS = ["fast", "vex"] if ARCH == "amd64" else ["vex"]
VALGRIND = Path(configured("VALGRIND_PROGRAM"))
VALGRIND_TOOL_DIR = (TOOL_DIR / f"vgpreload_core-{ARCH}-linux.so").readlink().parent

# Where the build is for another architecture: the folder of that one's libraries and programs.
EMULATED_ROOT = os.environ.get("VGPROF_TEST_ROOT", "")
LIBRARIES = f"{EMULATED_ROOT}/usr/lib/{dict(amd64='x86_64', arm64='aarch64')[ARCH]}-linux-gnu"

# The sanitizers multiply the memory that `vgprof` takes.
IS_SANITIZED = "--enable-sanitizers" in (BUILD / "config.status").read_text()
