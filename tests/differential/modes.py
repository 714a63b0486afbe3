"""The ways in which vgprof runs a program. A new one is a row of MODES."""

from dataclasses import dataclass

PRECISE = ("--px-default=allregs-at-mem-access",)
MOST_PRECISE = ("--px-default=allregs-at-each-insn",)  # which --access=yes implies
SELF_CHECKING = ("--smc-check=all",)


@dataclass(frozen=True)
class Mode:
    options: tuple = ()  # vgprof's
    core_options: tuple = ()  # Valgrind's, which --tool=none is given too
    counts_as: str = ""  # a mode that must count the same instructions


MODES = {
    "default": Mode(),
    "vex": Mode(("--codegen=vex",)),
    "fast": Mode(("--codegen=fast",), counts_as="vex"),
    "iterations": Mode(("--rep-cost=iteration",)),
    "precise": Mode(core_options=PRECISE),
    "smc": Mode(core_options=SELF_CHECKING),
    "access": Mode(("--access=yes",), MOST_PRECISE),
    "simulations": Mode(("--cache-sim=yes", "--branch-sim=yes"), MOST_PRECISE),
    "trace": Mode(("--trace=calls,heap",)),
    "toggle": Mode(("--toggle-collect=case_*1", "--toggle-collect=case_*_callee_*2")),
    "dumps": Mode(("--dump-every=20000000",)),
}
