"""Data flows one way through the sources: what a file includes never leads back to it."""

import re
from collections import defaultdict
from graphlib import TopologicalSorter

from support import SOURCE

# What each folder may include, beside its own headers.
FOUNDATIONS = {
    "record": set(),
    "tool": {"record"},
    "names": set(),
    "symbols": {"record", "names"},
    "types": {"names", "symbols"},
    "sites": {"symbols", "types"},
    "profile": {"record", "names"},
    "formats": {"record", "symbols", "profile"},
    "symbolizer": {"record", "symbols", "types", "sites", "profile", "formats"},
    "cli": {"record", "symbols", "profile", "formats", "symbolizer", "types"},
}


# Each room of the collector may include only those before it.
ROOMS = "base core arch code calls heap machine control instrument codegen".split()

TOP = SOURCE / "vgprof"


def includes():
    """{module: those that it includes}. A module, such as "cli/grid", is a header and its code."""
    graph = defaultdict(set)
    for path in TOP.rglob("*.*"):
        if path.suffix in (".c", ".h", ".S", ".def"):
            module = str(path.relative_to(TOP).with_suffix(""))
            found = re.findall(r'#\s*include "([^"]+)"', path.read_text())
            # An include by the bare name, or through "..", would escape the rules.
            assert not [name for name in found if (path.parent / name).exists()], path
            ours = {name.rpartition(".")[0] for name in found if (TOP / name).exists()}
            graph[module] |= ours - {module}
    assert graph["cli/grid"] and graph["tool/heap/d/d_gc"]
    return graph


def test_a_folder_includes_only_what_lies_beneath_it():
    TopologicalSorter(FOUNDATIONS).prepare()
    for module, included in includes().items():
        folder = module.split("/")[0]
        assert {name.split("/")[0] for name in included} <= {folder} | FOUNDATIONS[folder], module


def test_a_room_of_the_collector_includes_only_those_before_it():
    for module, included in includes().items():
        if module.startswith("tool/") and module != "tool/main":
            allowed = ROOMS[: ROOMS.index(module.split("/")[1]) + 1]
            rooms = {name.split("/")[1] for name in included if name.startswith("tool/")}
            assert rooms <= set(allowed), module


def test_the_collector_s_general_modules_know_no_runtime():
    for runtime in ("tool/heap/d/", "tool/heap/boehm/"):
        for module, included in includes().items():
            if any(name.startswith(runtime) for name in included):
                assert module.startswith(runtime) or module == "tool/main", module


def test_only_the_folders_for_it_name_an_architecture():
    """include/ is left out: a program copies one of its files, which must stand alone."""
    names = re.compile(r"(?i:amd64|x86|arm64|aarch64)|\bguest_[A-Z]")
    suffixes = (".c", ".h", ".S", ".def", ".mk", ".sh", ".m4")
    sources = [path for path in TOP.rglob("*") if path.suffix in suffixes]
    naming = {
        path.relative_to(SOURCE)
        for path in [*sources, SOURCE / "configure.ac", SOURCE / "Makefile.am"]
        if names.search(path.read_text())
    }
    assert naming
    assert not [path for path in naming if not {"arch", "codegen"} & set(path.parts)]


def test_only_what_starts_or_steers_processes_exits():
    """What reads a profile returns its errors."""
    exits = re.compile(r"\b(cli_fail|cli_check|exit|_exit|_Exit)\(")
    outside = [path for path in TOP.rglob("*.c") if TOP / "tool" not in path.parents]
    exiting = {path.stem for path in outside if exits.search(path.read_text())}
    assert "cli" in exiting
    assert exiting <= set("main cli run launch shim as_callgrind control symbolize worker".split())


def test_no_modules_include_each_other_in_a_circle():
    graph = includes()
    assert set(TopologicalSorter(graph).static_order()) >= set(graph)
