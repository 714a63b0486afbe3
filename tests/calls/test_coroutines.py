"""Each coroutine stack is a root of its own, and never pays for another."""

import pytest
from support import build, profile, profile_with_memory

pytestmark = pytest.mark.exactness

SWITCHES = {
    "swapcontext": ["-DSWITCH_UCONTEXT"],
    "Boost.Context": ["-DSWITCH_BOOST", "-l:libboost_context.so.1.74.0"],
    "by hand": ["-DSWITCH_BY_HAND"],
}


@pytest.fixture(params=SWITCHES)
def fibers(request):
    return build("fibers.c", "-O2", *SWITCHES[request.param])


@pytest.mark.parametrize("stacks", ["in-data", "in-main"])
def test_two_take_turns(fibers, stacks):
    result = profile(fibers, stacks)
    assert result.work() == {
        "main;t_schedule": 22,
        "t_light;t_light_step": 10,
        "t_heavy;t_heavy_step": 30,
    }
    assert result.heap() == {"t_light;t_light_step": 1000, "t_heavy;t_heavy_step": 3000}
    assert result.calls() == {
        "main>t_schedule": 1,
        "t_light>t_light_step": 11,
        "t_heavy>t_heavy_step": 11,
    }
    assert result.rows()["t_light"]["calls"] == 1
    result.check_sums()


def test_resumed_on_another_thread(fibers):
    result = profile(fibers, "migrate")
    assert result.work() == {
        "main;t_schedule": 22,
        "t_schedule": 10,
        "t_light;t_light_step": 15,
        "t_heavy;t_heavy_step": 45,
    }
    assert result.calls()["t_light>t_light_step"] == 16
    threads = sorted(row["self"]["totB"] for row in result.report("--by=thread")["rows"])
    assert threads[0] == 5 * (100 + 300)


@pytest.mark.parametrize("switch", SWITCHES)
def test_below_its_threads_stack_in_one_mapping(switch):
    result = profile(build("stacks_in_heap.c", "-O2", *SWITCHES[switch]))
    assert result.work() == {"t_thread": 6, "t_fiber": 15}


@pytest.mark.parametrize("arguments", [[], ["unmap"]])
@pytest.mark.parametrize("switch", SWITCHES)
def test_a_longjmp_over_a_frame_that_holds_many_stacks(switch, arguments):
    result = profile(build("stacks_in_frame.c", "-O2", *SWITCHES[switch]), *arguments)
    assert result.work() == {"main;t_outer": 2, "main": 1}


@pytest.mark.only_on("amd64")
def test_a_longjmp_far_above_where_its_stack_began():
    result = profile(build("raised_stack.c", "-O2", *SWITCHES["by hand"]))
    assert result.work() == {"t_entry;t_body": 2, "main": 1}


def test_100000_on_reused_stacks(fibers):
    _, little = profile_with_memory(fibers)
    result, much = profile_with_memory(fibers, "many")
    assert result.heap() == {"t_task;t_brief": 300_000}
    assert result.calls() == {"main>t_spawn": 1, "t_task>t_brief": 100_000}
    assert much < little + 50_000_000


@pytest.mark.parametrize("compiler, level", [("gcc", "-O0"), ("gcc", "-O2"), ("clang", "-O2")])
def test_a_stackless_one_runs_under_its_resumer(compiler, level):
    result = profile(build("stackless.cpp", "-std=c++20", level, compiler=compiler))
    assert result.work() == {"main;t_once;t_step": 2, "main;t_thrice": 2, "main;t_thrice;t_step": 3}
    assert result.heap() == {"main;t_once;t_step": 200, "main;t_thrice;t_step": 300}


@pytest.mark.parametrize("switch", SWITCHES)
def test_two_that_share_one_stack(switch):
    result = profile(build("shared_stack.c", "-O2", *SWITCHES[switch]))
    assert result.work() == {"t_light": 10, "t_heavy": 30}
    assert result.heap() == {"t_light;t_pause": 10, "t_heavy;t_pause": 10}
    assert result.rows()["t_light"]["calls"] == 1


@pytest.mark.parametrize("switch", SWITCHES)
def test_switches_that_are_nearly_as_before(switch):
    result = profile(build("habits.c", "-O2", *SWITCHES[switch]), 1)
    printed = (line.split() for line in result.process.stdout.splitlines())
    assert result.heap() == {stack: int(resumptions) for stack, resumptions in printed}


@pytest.mark.parametrize("compiler, level", [("gcc", "-O0"), ("gcc", "-O2"), ("clang", "-O2")])
def test_a_big_frame_is_not_another_stack(compiler, level):
    result = profile(build("moved_stack_pointer.c", level, compiler=compiler))
    bodies = ["main;t_body", "t_thread;t_body", "t_handler;t_body", "t_fiber;t_body", "t_body"]
    assert result.heap() == {f"{body};t_big_frames;t_leaf": 5 for body in bodies}
    assert result.work() == (
        {"main": 3} | {body: 2 for body in bodies} | {f"{body};t_big_frames": 1 for body in bodies}
    )
