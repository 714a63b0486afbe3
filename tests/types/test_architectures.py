"""The machine code of each architecture gives the same types."""

import re

import pytest

from support import BUILD, build, run, source_path

SOURCE = "portable.cpp"
ALLOCATORS = "malloc|calloc|posix_memalign|_Znwm|_Znam"


def stated_blocks():
    """[(size, type)] in the order of the source."""
    return re.findall(r"\S +// (\d+) ?(.*)", source_path(SOURCE).read_text())


def allocator_calls(library):
    """[(allocator, entry, site, length)] in the order of the source, by LLVM's disassembler."""
    listing = run("llvm-objdump", "-dl", library).stdout
    calls = []
    for text in listing.splitlines():
        if match := re.match(r"([0-9a-f]+) <", text):
            entry = match[1]
        elif match := re.match(rf"; .*{SOURCE}:(\d+)", text):
            line = int(match[1])
        elif match := re.match(
            rf" +(\w+):([0-9a-f ]+)\t(?:bl|callq)\t.*<({ALLOCATORS})@plt>", text
        ):
            calls.append((line, match[3], entry, match[1], len(match[2].replace(" ", "")) // 2))
    return [call[1:] for call in sorted(calls)]


@pytest.mark.unemulated
@pytest.mark.parametrize("level", ["-O0", "-O2"])
@pytest.mark.parametrize(
    "target",
    [
        "x86_64-linux-gnu",
        "aarch64-linux-gnu",
        "aarch64-linux-gnu -march=armv8.5-a -mbranch-protection=standard -Wl,-z,force-bti",
    ],
)
def test_types_from_machine_code(target, level):
    flags = f"--target={target} {level} -fPIC -shared -nostdlib -fuse-ld=lld -Wl,-Bsymbolic"
    library = build(SOURCE, *flags.split(), "-fstandalone-debug", compiler="clang")
    blocks = stated_blocks()
    questions = "".join(
        f"{allocator} {size} {entry} {site} {length}\n"
        for (size, _), (allocator, entry, site, length) in zip(
            blocks, allocator_calls(library), strict=True
        )
    )
    answers = run(BUILD / "tests/drivers/types", library, input=questions).stdout.splitlines()
    assert answers == [name for _, name in blocks] and len(blocks) > 15
