"""--holders=yes counts the blocks that no pointer reaches, as memcheck does."""

import re

import pytest
from support import Profile, build, profile, valgrind, vgprof, write
from support.holders import HOLDERS


LOST = {
    "t_lose_one": (100, 1),
    "t_lose_ring": (5 * 48, 5),
    "t_lose_past_the_end": (208, 1),
    "t_lose_to_freed_owner": (2 * 500, 2),
    "t_lose_last_in_heap": (40008, 1),
    "t_lose_on_ended_thread": (1000, 1),
    "t_lose_below_coroutine": (1100, 1),
    "t_lose_all_over_the_stack": (1300, 1),
}


def lost_by_function(result):
    """{function: (bytes, blocks)}"""
    lost = {}
    for row in result.report("--by=site", "--keep-wrappers", "--event=lostBk")["rows"]:
        before = lost.get(row["function"], (0, 0))
        if row["self"]["lostBk"]:
            lost[row["function"]] = (
                before[0] + row["self"]["lostB"],
                before[1] + row["self"]["lostBk"],
            )
    return lost


def lost_for_memcheck(*command, **options):
    """The bytes and blocks that are definitely or indirectly lost."""
    checked = valgrind("--leak-check=summary", *command, tool="memcheck", **options).stderr
    assert "HEAP SUMMARY" in checked
    found = re.findall(r"(?:definitely|indirectly) lost: (\S+) bytes in (\S+) blocks", checked)
    return tuple(sum(int(pair[i].replace(",", "")) for pair in found) for i in (0, 1))


def lost_in(result):
    return result.totals["lostB"], result.totals["lostBk"]


# Under qemu-user, Valgrind cannot end a program whose other threads still wait.
@pytest.mark.unemulated
@pytest.mark.parametrize(
    "flags",
    [["-O0"], ["-O2"], ["-O2", "-static"], ["-O2", "-ljemalloc"], ["-O2", "-lmimalloc"]],
    ids=" ".join,
)
def test_known_losses(flags):
    result = profile(build("lost.c", "-w", "-fno-builtin", *flags), options=HOLDERS)
    assert lost_by_function(result) == LOST
    result.check_sums()


@pytest.mark.parametrize("allocator", ["-lmimalloc", "-ltcmalloc_minimal"])
def test_a_link_of_the_free_list_holds_no_later_block(allocator):
    source = """
        #include <stdlib.h>
        void *volatile kept[100], *volatile last;
        int main(void) {
            for (int i = 0; i < 100; i++) {
                kept[i] = malloc(200);
                last = malloc(200);
            }
            last = NULL;
            return 0;
        }"""
    result = profile(build(write("unwritten.c", source), "-O2", allocator), options=HOLDERS)
    assert result.rows()["main"]["self"]["lostBk"] == 100


@pytest.mark.unemulated
def test_memcheck_finds_the_same_known_losses():
    program = build("lost.c", "-O2", "-w", "-fno-builtin")
    assert lost_for_memcheck(program) == tuple(map(sum, zip(*LOST.values())))


def test_the_frames_that_called_exit_still_hold():
    result = profile(build("lost.c", "-O2", "-w", "-fno-builtin"), "exit", options=HOLDERS)
    assert lost_by_function(result) == {"t_lose_all_over_the_stack": (1300, 1)}


def test_blocks_of_the_parent_hold_those_of_a_child():
    result = profile(build("lost.c", "-O2", "-w", "-fno-builtin"), "fork", options=HOLDERS)
    assert len(result.files) == 2
    assert lost_by_function(result) == {"t_lose_one": (100, 1)}


def test_a_gate_on_leaks():
    program = build("lost.c", "-O2", "-w", "-fno-builtin")
    leaking = profile(program, "exit", options=HOLDERS).path
    sound = profile("true", options=HOLDERS).path
    vgprof("diff", "--fail-above=lostB=0", sound, leaking, status=1)
    vgprof("diff", "--fail-above=lostB=0", leaking, sound)
    unchecked = vgprof("diff", "--fail-above=lostB=0", sound, profile("true").path, status=2)
    assert "--holders=yes" in unchecked.stderr


def test_the_sum_of_dumps_has_what_is_lost_at_the_last():
    source = """
        #include "probe.h"
        #include "vgprof.h"
        void *volatile kept;
        FRAME void t_allocate(void) { kept = malloc(64); }
        FRAME void forget(void) { for (int i = 0; i < 9; i++) free(calloc(1, 5000)); kept = 0; }
        int main(void) {
            t_allocate(); VGPROF_DUMP("held");
            forget(); VGPROF_DUMP("lost");
        }
    """
    result = profile(build(write("dumps.c", source), "-O1", "-fno-builtin"), options=HOLDERS)
    assert sorted(lost_in(Profile(file)) for file in result.files) == [(0, 0), (64, 1), (64, 1)]
    assert lost_in(result) == (64, 1)


def test_pools():
    source = """
        #include "probe.h"
        #include "vgprof.h"
        struct chunk { struct chunk *next; long unused; char room[1000]; } *chunks;
        void **volatile kept;
        FRAME void t_keep_chunk(void) {
            struct chunk *const chunk = calloc(1, sizeof *chunk);
            chunk->next = chunks;
            chunks = chunk;
        }
        #define CUT(offset, size) \\
            char *const block = chunks->room + (offset); \\
            VGPROF_POOL_ALLOC(&chunks, block, size, "Piece"); \\
            return (void **)block
        FRAME void **t_keep_piece(int offset) { CUT(offset, 64); }
        FRAME void **t_lose_piece(int offset) { CUT(offset, 32); }
        FRAME void t_keep_from_piece(void) { kept[1] = malloc(100); }
        FRAME void t_lose_from_piece(void) { t_lose_piece(128)[0] = malloc(200); }
        int main(void) {
            t_keep_chunk();
            kept = t_keep_piece(0);
            t_keep_from_piece();
            t_lose_from_piece();
            void **const dead = t_keep_piece(256);
            dead[0] = t_lose_piece(512);
            VGPROF_POOL_FREE(&chunks, dead);
            t_keep_chunk();
        }
    """
    result = profile(build(write("pool.c", source), "-O1", "-fno-builtin"), options=HOLDERS)
    assert lost_by_function(result) == {"t_lose_piece": (64, 2), "t_lose_from_piece": (200, 1)}


def test_a_heap_that_is_too_large_is_unknown_and_the_run_goes_on():
    source = '#include "probe.h"\nint main(void) { for (int i = 0; i < 20000; i++) LEAK(8); }'
    options = [*HOLDERS, "--lower-limits=14400"]
    report = profile(build(write("many.c", source)), options=options).report()
    assert report["totals"]["curBk"] == 20000 and "lostB" not in report["totals"]
    assert any("too many blocks" in note for note in report["notes"])


@pytest.mark.parametrize(
    "command",
    [
        pytest.param(["sort", "/etc/passwd"], marks=pytest.mark.unemulated),
        ["perl", "-e", "my %h; $h{$_} = [1 .. 9] for 1 .. 999"],
        pytest.param(["as", "-o", "empty.o", "/dev/null"], marks=pytest.mark.unemulated),
    ],
    ids=lambda command: command[0],
)
def test_real_programs_lose_what_memcheck_says(command):
    fixed = {"PERL_HASH_SEED": 1}
    expected = lost_for_memcheck(*command, env=fixed)
    assert expected[0] > 0
    assert lost_in(profile(*command, options=HOLDERS, env=fixed)) == expected


def test_ordinary_integers_do_not_point_into_a_large_heap():
    source = """
        #include "probe.h"
        volatile long numbers[1000];
        FRAME void t_lose(void) { LEAK(400 << 20); }
        int main(void) { for (long i = 0; i < 1000; i++) numbers[i] = i * 4000000; t_lose(); }
    """
    result = profile(build(write("numbers.c", source), "-O1"), options=HOLDERS)
    assert lost_by_function(result) == {"t_lose": (400 << 20, 1)}
