"""Builds the programs to profile."""

import textwrap
from pathlib import Path

from .commands import run
from .paths import PROGRAMS, SOURCE, VALGRIND

COMPILERS = {
    ".c": {None: "gcc"},
    ".S": {None: "gcc"},
    ".cpp": {None: "g++", "gcc": "g++", "clang": "clang++"},
    ".d": {None: "ldc2"},
    ".rs": {None: "rustc"},
}


def source_path(name):
    """Finds a source in the programs/ of an area of the tests, or in the one that all share."""
    folders = [PROGRAMS, *PROGRAMS.parent.glob("*/programs")]
    (path,) = {f / name for f in folders if f.parent.name != "bench" and (f / name).exists()}
    return path


def write(name, text):
    """Writes `text`, dedented, to the file `name`, and returns its absolute path."""
    path = Path(name).absolute()
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(textwrap.dedent(text).lstrip("\n"), errors="surrogateescape")
    return path


def build(source, *flags, compiler=None, output=None):
    """Compiles `source` with `-g` and `flags`, and returns the absolute path of the result.

    `source` is a name for `source_path`, or absolute, as from `write`. Its suffix chooses the
    default compiler; "gcc" and "clang" stand for their C++ drivers too. `flags` come after the
    source, so they may name more sources and libraries. tests/programs and include/ are searched
    for headers and modules.
    """
    source = source_path(source)
    compiler = COMPILERS[source.suffix].get(compiler, compiler)
    output = Path(output or source.stem).absolute()
    headers = [PROGRAMS, SOURCE / "include", VALGRIND.parents[1] / "include"]
    includes = [] if source.suffix == ".rs" else [f"-I{directory}" for directory in headers]
    target = [f"-of={output}"] if Path(compiler).name in ("ldc2", "dmd") else ["-o", output]
    run(compiler, "-g", *includes, source, *flags, *target)
    return output


def line_of(source, text):
    """The number of the one line of `source` that holds `text`."""
    lines = (source_path(source)).read_text().splitlines()
    (number,) = (number for number, line in enumerate(lines, 1) if text in line)
    return number
