"""What a closure holds is listed under the variable that it captured."""

import pytest
from support import build, profile
from support.d import DMD_BUILDS, build_d
from support.holders import HOLDERS, holders


def captured(program):
    """{variable: the bytes that it holds}"""
    rows = holders("--at=end", profile(program, options=HOLDERS).path)["rows"]
    suffix = " (captured)"
    return {r["name"].removesuffix(suffix): r["heldB"] for r in rows if r["name"].endswith(suffix)}


@pytest.mark.parametrize("compiler, level", [("gcc", "-O0"), ("gcc", "-O2"), ("clang", "-O2")])
def test_lambdas(compiler, level):
    found = captured(build("captures.cpp", level, compiler=compiler))
    assert found == {"numbers": 20_000, "text": 9001, "request.body": 7000}


@pytest.mark.parametrize("how", ["ldc-shared -O0", "ldc-shared -O2", *DMD_BUILDS[:1]])
def test_d_closures(how):
    found = captured(build_d("captures.d", how))
    assert found == {"first": 1000, "second": 2000, "outer": 3000, "deep": 4000}


def test_gdc_does_not_describe_a_closure_that_another_links_to():
    found = captured(build_d("captures.d", "gdc-shared -O2"))
    assert found == {"first": 1000, "second": 2000, "deep": 4000}
