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
    "cli": {"record", "symbols", "profile", "formats", "symbolizer"},
}


def includes():
    """{module: those that it includes}. A module, such as "cli/grid", is a header and its code."""
    top = SOURCE / "vgprof"
    graph = defaultdict(set)
    for path in top.glob("*/*.[chS]"):
        module = str(path.relative_to(top).with_suffix(""))
        found = re.findall(r'#\s*include "(\w+/\w+)\.h"', path.read_text())
        graph[module] |= {name for name in found if (top / f"{name}.h").exists()} - {module}
    assert graph["cli/grid"]
    return graph


def test_a_folder_includes_only_what_lies_beneath_it():
    TopologicalSorter(FOUNDATIONS).prepare()
    for module, included in includes().items():
        folder = module.split("/")[0]
        assert {name.split("/")[0] for name in included} <= {folder} | FOUNDATIONS[folder], module


def test_no_modules_include_each_other_in_a_circle():
    graph = includes()
    assert set(TopologicalSorter(graph).static_order()) >= set(graph)
