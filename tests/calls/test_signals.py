"""A signal handler is a root of its own, and leaves the interrupted stack as it was."""

import pytest
from support import build, profile

pytestmark = pytest.mark.exactness


@pytest.mark.parametrize("stack", ["same", "below", "above"])
@pytest.mark.parametrize("leaving", ["return", "jump"])
def test_nested_handlers(stack, leaving):
    result = profile(build("signals.c", "-O2"), stack, leaving)
    assert result.work() == {
        "main;t_raiser": 30,
        "t_handler;t_in_handler": 20,
        "t_inner_handler": 10,
    }
    resumed = {"t_handler;t_in_handler": 2000} if leaving == "return" else {}
    assert result.heap() == {"t_inner_handler": 1000, "main;t_raiser;t_after": 3000} | resumed
    assert result.calls() == {
        "main>t_raiser": 10,
        "t_raiser>t_after": 10,
        "t_handler>t_in_handler": 10,
    }
    assert result.rows()["t_handler"]["calls"] == 10
    result.check_sums()


def test_signals_at_any_moment():
    result = profile(build("timer.c", "-O2"))
    rounds, ticks = map(int, result.process.stdout.split())
    assert result.calls() == {"main>t_round": rounds, "t_handler>t_tick": ticks}
    assert result.heap("totBk") == result.heap("totFdBk") == {"main;t_round": rounds}


def test_a_repaired_fault_runs_and_counts_each_instruction_once():
    result = profile(build("repaired_fault.c", "-O2"))
    stacks = result.marked_stacks("Ir")
    assert stacks["main;t_store"] == stacks["main;t_call"] == 10 * 5
    assert result.own()["t_store"] == result.own()["t_call"] == 10 * 5
    assert result.calls() == {"main>t_store": 10, "main>t_call": 10, "t_call>t_callee": 10}
    assert result.heap() == {"main;t_call;t_callee": 1000}
    assert result.rows()["t_repair"]["calls"] == 20
    result.check_sums()


def test_handlers_that_skip_throw_and_switch():
    result = profile(build("steering_handlers.cpp", "-O2", "-fnon-call-exceptions"))
    assert result.work() == {
        "main": 50,
        "main;t_illegal": 10,
        "main;t_catcher": 20,
        "t_preempt": 30,
        "t_task": 40,
    }
    assert result.calls() == {"main>t_illegal": 10, "main>t_catcher": 10, "t_catcher>t_crash": 10}
    result.check_sums()
