"""Where the sources and the build under test are."""

import os
import re
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
PROGRAMS = SOURCE / "tests/programs"
BUILD = Path(os.environ.get("VGPROF_BUILD", SOURCE / "build")).resolve()
VGPROF = BUILD / "bin/vgprof"
TOOL_DIR = BUILD / "libexec/vgprof"


def _configured(name):
    header = BUILD / "config.h"
    if not header.exists():
        raise SystemExit(f"{BUILD} is not a build of vgprof: build it, or set VGPROF_BUILD")
    return Path(re.search(rf'#define {name} "(.*)"', header.read_text())[1])


VALGRIND = _configured("VALGRIND_PROGRAM")
