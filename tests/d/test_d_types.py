"""Every GC allocation counts once, at the user's line, with its D type."""

import contextlib

import pytest
from support import line_of, profile, write
from support.d import ALL_BUILDS, blocks_by_function, build_d

# What the runtime allocates for a throw differs with its version.
STACK_TRACES = {"core.runtime.DefaultTraceInfo", "gcc.backtrace.LibBacktrace"}


@pytest.fixture(scope="module", params=ALL_BUILDS)
def kinds(request, tmp_path_factory):
    with contextlib.chdir(tmp_path_factory.mktemp("kinds")):
        return profile(build_d("d/kinds.d", request.param))


@pytest.fixture(scope="module")
def blocks(kinds):
    return blocks_by_function(kinds)


def test_classes_structs_and_closures(blocks):
    assert blocks["t_classes"] == {"kinds.Circle": 10, "kinds.Box!int.Box": 1}
    assert blocks["t_items"] == {
        "kinds.Point": 7,
        "kinds.Pair!(int, string).Pair": 1,
        "int": 1,
        "kinds.Point*": 1,
    }
    assert blocks["t_counter"] == {"closure of kinds.t_counter(int)": 6}
    thrown = {name: n for name, n in blocks["t_exceptions"].items() if name not in STACK_TRACES}
    assert thrown == {"kinds.Oops": 3}


def test_arrays(blocks):
    elements = ["kinds.Point", "kinds.Circle", "kinds.Shape", "kinds.Colour", "string", "double[3]"]
    elements += ["int[string]", "const(kinds.Point)*", "void delegate(int)", "ubyte", "ulong"]
    elements += ["int function(int)", "byte[]", "byte"]
    # The latest runtimes drop the qualifiers at every level of the TypeInfo that they pass.
    qualified = {"char[][]": "string[]", "kinds.Point*[]": "const(kinds.Point)*[]"}
    found = {qualified.get(name, name): count for name, count in blocks["t_arrays"].items()}
    assert found == {f"{element}[]": 1 for element in elements}
    assert blocks["t_text"] == {"char[]": 7}
    assert blocks["t_append"] == {"short[]": 4, "float[]": 1, "wchar[]": 1}
    assert blocks["t_appender"] == {"char[]": 1, "std.array.Appender!(string).Appender.Data": 1}


def test_associative_arrays(blocks):
    # Some runtimes keep a TypeInfo beside the header, and some put a literal's parts in arrays.
    parts = {name: n for name, n in blocks["t_maps"].items() if not name.endswith("[]")}
    assert parts.pop("int[string] header") in (1, 2)
    assert parts == {
        "int[string] buckets": 1,
        "int[string] entry": 4,
        "long[int] header": 1,
        "long[int] buckets": 3,
        "long[int] entry": 50,
        "kinds.Point[ulong] header": 1,
        "kinds.Point[ulong] buckets": 1,
        "kinds.Point[ulong] entry": 2,
    }
    assert blocks["t_shrinking_map"] == {
        "bool[short] header": 1,
        "bool[short] buckets": 5,
        "bool[short] entry": 50,
    }


def test_what_a_key_allocates_is_not_the_arrays(kinds, blocks):
    assert blocks["t_hashing"] == {
        f"int[kinds.Key] {part}": 1 for part in ("header", "buckets", "entry")
    }
    rows = kinds.rows("--by=type", "--heap=GC", "--focus=*toHash*")
    assert {name: row["self"]["totB"] for name, row in rows.items()} == {
        "kinds.Circle": 48,
        "(untyped)": 7,
    }


def test_bytes_of_direct_calls(kinds, blocks):
    def costs(function):
        totals = kinds.report("--heap=GC", f"--focus=kinds.{function}*")["totals"]
        return [totals[event] for event in ("totB", "totBk", "totFdB", "totFdBk")]

    assert costs("t_raw") == [1000, 4, 400, 1]
    assert costs("t_realloc") == [24 + 30 + 3000, 3, 24 + 30 + 3000, 3]
    assert blocks["t_realloc"] == {"kinds.Point": 1, "(untyped)": 1, "kinds.Colour": 1}
    assert costs("t_extend") == [16_384, 1, 16_384, 1]

    assert costs("t_grow_in_place") == [59 * 4096, 1, 0, 0]
    assert set(blocks["t_grow_in_place"]) == {"uint[]"}


def test_the_site_is_the_users_line(kinds):
    line = line_of("d/kinds.d", "// circles")
    sites = kinds.report("--by=site", "--type=kinds.Circle")["rows"]
    assert (sites[0]["function"], sites[0]["line"]) == ("kinds.t_classes()", line)
    assert (sites[0]["self"]["totBk"], sites[0]["self"]["totB"]) == (10, 480)


def test_types_are_functions_in_kcachegrind(kinds):
    assert kinds.body.own["[type] kinds.Circle"]["totBk"] == 11
    assert kinds.body.own["[type] long[int] entry"]["totB"] == 50 * 16
    kinds.check_sums()


def test_odd_type_infos():
    libraries = []
    for name in ("Apple", "Lemon"):  # of one length, so that their TypeInfos have one address
        source = write(
            "fruit.d",
            f"""
            module fruit;
            class {name} {{}}
            __gshared Object kept;
            extern (C) export void create() {{ kept = new {name}; }}
            """,
        )
        libraries.append(build_d(source, "ldc-shared -shared", output=f"{name}.so"))
    result = profile(build_d("d/odd_type_infos.d"), *libraries)

    def passed_by(function):
        sites = result.report("--by=site", "--heap=GC", f"--focus=*.{function}*")["rows"]
        (site,) = (site for site in sites if ".allocate(" in site["name"])
        return {share["name"]: share["blocks"] for share in site["types"]}

    assert passed_by("t_garbage") == {"(untyped)": 8}
    assert passed_by("t_changing") == {"int*": 1, "char*": 2}
    types = result.rows("--by=type")
    for name in ("fruit.Apple", "fruit.Lemon"):
        assert (types[name]["self"]["totBk"], types[name]["self"]["curBk"]) == (1, 0)
