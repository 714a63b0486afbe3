"""Generated code takes its names from the program's perf map."""

import pytest
from support import build, profile

pytestmark = pytest.mark.translation


@pytest.mark.parametrize("options", [[], ["--codegen=vex"]])
def test_code_has_the_name_that_it_had_when_it_ran(options):
    result = profile(build("perf_map.c", "-O0", "-fno-stack-protector"), options=options)
    rows = result.rows()
    expected = {"JS:*first shop.js:1": 2, "[generated code]": 3 + 4, "second half": 5, "again": 6}
    assert {name: rows[name]["calls"] for name in expected} == expected
    assert len({rows[name]["self"]["Ir"] / calls for name, calls in expected.items()}) == 1
    assert {stack.split(";")[-2] for stack in result.stacks() if stack.endswith(";leaf")} == set(
        expected
    )
