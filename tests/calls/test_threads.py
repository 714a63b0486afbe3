"""Each thread has a tree, an identity and a name of its own."""

import pytest
from support import IS_SANITIZED, build, profile, profile_with_memory


@pytest.fixture
def threads():
    return build("threads.c", "-O2")


@pytest.mark.exactness
def test_many_at_once(threads):
    result = profile(threads, "together")
    assert result.work() == {"t_together;t_meet;t_job": 100}
    assert result.calls() == {"t_together>t_meet": 100, "t_meet>t_job": 100}
    allocated = [row["self"]["totB"] for row in result.report("--by=thread")["rows"]]
    assert (len(allocated), allocated.count(200)) == (51, 50)
    result.check_sums()


@pytest.mark.exactness
def test_one_after_another_keep_their_names(threads):
    rows = profile(threads, "named").rows("--by=thread")
    assert len(rows) == 4
    for jobs in (1, 2, 3):
        (row,) = (row for name, row in rows.items() if f"worker-{jobs}" in name)
        assert row["self"]["totB"] == 100 * jobs


@pytest.mark.exactness
def test_a_block_freed_by_another_thread(threads):
    result = profile(threads, "consume", 3)
    assert result.heap("totB") == {"main;t_produce": 210}
    assert result.heap("totFdB") == {"t_consume": 210}
    assert result.heap("curB") == {}


@pytest.mark.unemulated  # qemu-user is slow to start so many
def test_a_thread_that_has_ended_takes_little_memory(threads):
    # Valgrind yields after each clone, so under any tool a thread costs a whole time slice on a
    # busy machine. The benchmark's many-threads has the large number.
    count, budgets = 4000, ["--line-memory=0"]
    _, least = profile_with_memory(threads, "consume", 1, options=budgets)
    result, memory = profile_with_memory(threads, "consume", count, options=budgets)
    assert result.heap("totFdBk") == {"t_consume": count}
    assert result.heap("totB") == {"main;t_produce": 70 * count}
    assert memory - least < 5000 * count or IS_SANITIZED
