"""Code that is loaded, generated, rewritten and dropped while the program runs."""

from pathlib import Path

import pytest
from support import build, profile, write

pytestmark = pytest.mark.exactness


def plugin(name, units, *more):
    flags = ["-O2", "-shared", "-fPIC", f"-DPLUGIN={name}", f"-DUNITS={units}"]
    return build("plugins.c", *flags, *more, output=f"{name}.so")


def test_two_plugins_at_one_address_keep_their_names():
    red, tan = plugin("t_red", 1), plugin("t_tan", 3)
    result = profile(build("plugins.c", "-O2"), red, tan, red)
    assert result.work() == {"main;t_load;t_red": 2, "main;t_load;t_tan": 3}
    assert result.heap() == {"main;t_load;t_red": 200, "main;t_load;t_tan": 300}
    assert result.calls() == {"main>t_load": 3, "t_load>t_red": 2, "t_load>t_tan": 1}
    assert [Path(result.body.objects[name]) for name in ("t_red", "t_tan")] == [red, tan]


@pytest.mark.parametrize(
    "new_file", ['memfd_create("plugin", 0)', 'open(".", O_TMPFILE | O_RDWR, 0600)']
)
@pytest.mark.parametrize("layout", ["separate-code", "noseparate-code"])
def test_a_plugin_in_a_file_with_no_name_keeps_its_names(new_file, layout):
    source = f"""
        #define _GNU_SOURCE
        #include <dlfcn.h>
        #include <fcntl.h>
        #include <sys/mman.h>
        #include <sys/sendfile.h>
        #include <unistd.h>
        int main(int argc, char **argv)
        {{
            sendfile(dup2({new_file}, 9), open(argv[1], O_RDONLY), NULL, 1 << 20);
            (*(void (**)(void))dlsym(dlopen("/proc/self/fd/9", RTLD_NOW), "entry"))();
        }}
    """
    result = profile(build(write("nameless.c", source)), plugin("t_red", 2, f"-Wl,-z,{layout}"))
    assert result.work() == {"main;t_red": 2}


def test_generated_code_is_labelled_and_keeps_the_stack():
    result = profile(build("generated_code.c", "-O2"))
    assert result.work() == {
        "main;t_run": 12,
        "main;t_run;t_called": 10,
        "main;t_run;t_jumped_to": 20,
    }
    generated = "[generated code]"
    assert result.body.own[generated]["Ir"] == 10 * 4 + 10 * 2
    assert {arc: n for arc, n in result.body.calls.items() if generated in arc} == {
        ("t_run", generated): 20,
        (generated, "t_called"): 10,
        (generated, "t_jumped_to"): 10,
    }


def test_frames_that_are_rebuilt_in_place_keep_the_stack():
    result = profile(build("rebuilt_frames.c", "-O2"))
    assert result.work() == {"main;t_returning;t_slow;t_called": 5, "main;t_calling;t_called": 5}


@pytest.mark.parametrize("cause", ["request", "overflow"])
def test_discarded_translations_lose_no_count(cause):
    small_cache = ["--num-transtab-sectors=2", "--avg-transtab-entry-size=50", "--stats=yes"]
    result = profile(build("discarded.c", "-O2"), cause, options=small_cache)
    assert result.own()["t_work"] == result.marked_stacks("Ir")["main;t_work"] == 2 * 20_002
    if cause == "overflow":
        assert "(sectors recycled 0)" not in result.process.stderr
        assert result.own()["t_sprawl"] == 100_001
