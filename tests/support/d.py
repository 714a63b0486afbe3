"""The D compilers, and the ways to build with them.

VGPROF_LDC names another LDC than Debian's. VGPROF_DMD names a DMD, which Debian does not have, and
adds it to the builds.
"""

import os
import re
from collections import Counter

from .programs import build

LDC = os.environ.get("VGPROF_LDC", "ldc2")
DMD = os.environ.get("VGPROF_DMD")
COMPILERS = [LDC, "gdc", *([DMD] if DMD else [])]

RUNTIMES = {
    "ldc-shared": (LDC, "-link-defaultlib-shared"),
    "ldc-static": (LDC, "-link-defaultlib-shared=false", "-defaultlib=phobos2-ldc,druntime-ldc,z"),
    "gdc-shared": ("gdc", "-shared-libphobos"),
    "gdc-static": ("gdc", "-static-libphobos"),
}
if DMD:
    RUNTIMES |= {"dmd-shared": (DMD, "-defaultlib=libphobos2.so"), "dmd-static": (DMD,)}
DMD_BUILDS = ["dmd-shared -O0", "dmd-static -O2"] if DMD else []
DMD_LEVELS = {"-O0": [], "-O2": ["-O", "-inline"]}
ALL_BUILDS = [f"{runtime} {level}" for runtime in RUNTIMES for level in ("-O0", "-O2")]
# Every two of compiler, linking and optimisation meet in all their combinations.
PAIRED_BUILDS = [
    "ldc-shared -O2",
    "ldc-static -O0",
    "gdc-shared -O0",
    "gdc-static -O2",
    *DMD_BUILDS,
]


def build_d(source, how="ldc-shared -O2", *flags, **options):
    """As `build`; `how` is a key of RUNTIMES and any flags, separated by spaces."""
    runtime, *more = how.split()
    compiler, *linking = RUNTIMES[runtime]
    if compiler == DMD:
        more = [new for flag in more for new in DMD_LEVELS.get(flag, [flag])]
    return build(source, *linking, *more, *flags, compiler=compiler, **options)


def blocks_by_function(result):
    """The GC blocks whose site is in a t_ function: {"t_inner": {type: blocks}}."""
    blocks = {}
    for site in result.report("--by=site", "--heap=GC")["rows"]:
        function = re.match(r"[\w.]*\.(t_\w+)\(", site["function"])
        for share in site["types"] if function else ():
            if share["blocks"]:
                blocks.setdefault(function[1], Counter())[share["name"]] += share["blocks"]
    return blocks
