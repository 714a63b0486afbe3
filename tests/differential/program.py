"""Links cases with the harness."""

from pathlib import Path

from support import build, run, source_path

from .cases import THEMES, draw_cases, function
from .instructions import mask

# Addresses that fit 31 bits, that fit 32, and that fit neither. All are the same in every run.
LOAD_ADDRESSES = [0x400000, 0x180000000, 0x90000000]
PLT_STYLES = ["-Wl,-z,lazy", "-Wl,-z,now,-z,ibtplt"]

PROLOGUE = """\
.intel_syntax noprefix
#include "harness.h"
.set PROT_NONE, 0; .set PROT_READ, 1; .set PROT_WRITE, 2
.set PR_TSC_ENABLE, 1; .set PR_TSC_SIGSEGV, 2
.globl generated_text, cases, cases_end, spots, spots_end
.section .note.GNU-stack, "", @progbits
.section .rodata.spots, "a"
.balign 4
spots:
.text
generated_text: ud2
"""


def load_address(seed):
    return LOAD_ADDRESSES[seed % len(LOAD_ADDRESSES)]


def cases_of(seed):
    return draw_cases(seed, load_address(seed))


def assembly(case, number):
    body = [line for snippet in case.snippets for line in snippet.lines]
    lines = function("case_~", ["begin_case", *body, "end_case"])
    lines += [line for snippet in case.snippets for line in snippet.functions]
    text = "".join(line + "\n" if line.endswith(":") else f"    {line}\n" for line in lines)
    return text.replace("~", str(number))


def _row(case, number):
    theme = THEMES[case.theme]
    traits = f"{theme.has_faults:d} * CASE_HAS_FAULTS + {theme.has_timer:d} * CASE_HAS_TIMER"
    registers = f"{mask(case.pointers)}, {mask(case.indexes)}"
    return f".long case_{number} - generated_text, {case.input_seed}, {traits}, {registers}\n"


class Linker:
    """Builds programs in the current directory."""

    def __init__(self):
        flags = ["-O2", "-fPIE", "-mgeneral-regs-only", "-fno-builtin", "-fno-stack-protector"]
        self.parts = [
            build("harness.c", "-c", *flags, output="harness.o"),
            build("machine.S", "-c", output="machine.o"),
            build("library.S", "-shared", output="library.so"),
        ]

    def link(self, cases, seed, name="cases"):
        source = Path(f"{name}_{seed}.S").absolute()
        source.write_text(
            PROLOGUE
            + "".join(assembly(case, number) for number, case in enumerate(cases))
            + '.section .rodata.spots, "a"\nspots_end:\ncases:\n'
            + "".join(_row(case, number) for number, case in enumerate(cases))
            + "cases_end:\n"
        )
        address = load_address(seed)
        # With a load address, the linker makes a fixed executable of position-independent code.
        flags = ["-no-pie" if address < 1 << 31 else "-pie", f"-Wl,-Ttext-segment={address:#x}"]
        flags += [PLT_STYLES[seed % len(PLT_STYLES)], f"-I{source_path('harness.h').parent}"]
        # vgprof counts in another way where there is DWARF.
        flags += ["-g"] * (seed % 4 < 2)
        run("gcc", source, *self.parts, *flags, "-o", source.with_suffix(""))
        return source.with_suffix("")
