"""What a string instruction with a `rep` prefix counts, and that bulk runs change nothing."""

import pytest
from support import build, profile, run, write

pytestmark = [pytest.mark.translation, pytest.mark.only_on("amd64")]

# name: (the instruction, its element's size, the count in %rcx, the elements that it goes through)
CASES = {
    "nothing": ("rep stosb", 1, 0, 0),
    "short_fill": ("rep stosb", 1, 31, 31),
    "long_fill": ("rep stosb", 1, 100_000, 100_000),
    "wide_fill": ("rep stosq", 8, 5_001, 5_001),
    "overlapping_copy": ("rep movsb", 1, 20_000, 20_000),
    "wide_copy": ("rep movsw", 2, 9_999, 9_999),
    "search": ("repne scasb", 1, -1, 150_001),
}
SET_UP = 4  # instructions before it, and the return after it


def program():
    functions = "".join(
        f"t_{name}: lea bytes(%rip), %rsi; lea bytes+3(%rip), %rdi; mov ${count}, %rcx;"
        f" {instruction}; ret; .type t_{name}, @function; .size t_{name}, . - t_{name};"
        for name, (instruction, _, count, _) in CASES.items()
    )
    clobbers = '"rcx", "rsi", "rdi", "memory"'
    calls = "".join(
        f'__asm__("call t_{name}" : : "a"({255 if name == "search" else number}) : {clobbers});'
        for number, name in enumerate(CASES)
    )
    source = f"""
        #include <stdio.h>
        unsigned char bytes[150004] = {{7, 8, 9, [150003] = 255}};
        __asm__("{functions}");
        int main(void) {{ {calls} fwrite(bytes, 1, sizeof bytes, stdout); }}
        """
    return build(write("repeated.c", source), "-O1", "-mno-red-zone")


@pytest.mark.parametrize("codegen", ["fast", "vex"])
@pytest.mark.parametrize("cost", ["vector", "iteration"])
def test_the_count_and_the_result(codegen, cost):
    repeated = program()
    result = profile(repeated, options=[f"--codegen={codegen}", f"--rep-cost={cost}"], binary=True)
    assert result.process.stdout == run(repeated, binary=True).stdout
    own = result.own()
    for name, (_, size, count, elements) in CASES.items():
        runs_out = count == elements
        expected = 1 + elements * size // 32 if cost == "vector" else elements + runs_out
        assert own[f"t_{name}"] == SET_UP + expected, name
