"""What a round of a case left behind, and which of that vgprof must reproduce."""

import struct

from .instructions import PAGE, REGISTERS

ROUNDS = 6
FLAG_BITS = {"CF": 0, "PF": 2, "AF": 4, "ZF": 6, "SF": 7, "DF": 10, "OF": 11}
DATA_SIZE = 8 * PAGE
FLOAT_SIGNS = 1 << 63 | 1 << 31

# The structs of programs/harness.h.
HEADER = struct.Struct("5Q")
MACHINE_FIELDS = [*REGISTERS, "flags", "mxcsr", *(f"st{n}" for n in range(4))]
MACHINE_FIELDS += [f"ymm{n}[{lane}]" for n in range(16) for lane in range(4)]
SIGNAL_FIELDS = ["number", "address", "rip", "flags", *REGISTERS]


def split_output(output):
    """{(case, round): its bytes}, as far as the output is complete."""
    outcomes, start = {}, 0
    while start + HEADER.size <= len(output):
        case, round_, signals, changes, _ = HEADER.unpack_from(output, start)
        words = len(MACHINE_FIELDS) + signals * len(SIGNAL_FIELDS) + changes * 2
        end = start + HEADER.size + 8 * words
        if end <= len(output):
            outcomes[case, round_] = output[start:end]
        start = end
    return outcomes


def _named(names, words, prefix=""):
    fields = dict(zip(names, words))
    flags = fields.pop("flags")
    fields |= {name: flags >> bit & 1 for name, bit in FLAG_BITS.items()}
    return {prefix + name: value for name, value in fields.items()}


class Outcome:
    """`final` has the fields at the end of the round, and `signals` those that each handler saw.
    Memory has a field only where it has changed."""

    def __init__(self, raw):
        _, _, signals, _, is_abandoned = HEADER.unpack_from(raw)
        words = iter(memoryview(raw)[HEADER.size :].cast("Q"))
        self.final = {"abandoned": is_abandoned, "signals": signals}
        self.final |= _named(MACHINE_FIELDS, words)
        self.signals = [_named(SIGNAL_FIELDS, words, f"signal {n}: ") for n in range(signals)]
        for offset, value in zip(words, words):
            place = f"data + {offset}" if offset < DATA_SIZE else f"stack + {offset - DATA_SIZE}"
            self.final[f"[{place}]"] = value
        self.fields = {name: value for s in self.signals for name, value in s.items()} | self.final

    def path(self):
        """Which signals came, and at which instructions."""
        return [
            [signal[f"signal {n}: {name}"] for name in ("number", "rip")]
            for n, signal in enumerate(self.signals)
        ]


def binding_fields(native, witnesses, names):
    """Those of `names` in which the witnesses, runs of --tool=none, agree with the processor.

    After a handler has resumed with a stale register, a witness is right only by luck. So if that
    has done harm, the fields end with the first signal that the witness got wrong.
    """
    agreed = [n for n in names if all(w.fields.get(n) == native.fields.get(n) for w in witnesses)]
    # At a fault, Valgrind may hold parts of two settings of the flags, so they count together.
    for number in range(len(native.signals)):
        flags = {f"signal {number}: {flag}" for flag in FLAG_BITS}
        if any(w.fields.get(flag) != native.fields[flag] for w in witnesses for flag in flags):
            agreed = [name for name in agreed if name not in flags]
    if not native.signals and not any(witness.signals for witness in witnesses):
        return agreed
    if all(w.final == native.final and w.path() == native.path() for w in witnesses):
        return agreed
    trusted = set()
    for number, signal in enumerate(native.signals):
        if any(w.path()[: number + 1] != native.path()[: number + 1] for w in witnesses):
            break
        trusted |= set(signal)
        if any(witness.signals[number] != signal for witness in witnesses):
            break
    return [name for name in agreed if name in trusted]


def _vectors_of_other_sign(native, outcome):
    return {
        name
        for name, value in native.final.items()
        if name.startswith("ymm")
        and (changed := value ^ outcome.final[name])
        and not changed & ~FLOAT_SIGNS
    }


def differences(native, witnesses, tested, is_strict=False):
    """{field: (the processor's value, vgprof's)}, from the bytes of one round in each run.

    If `is_strict`, a value that is neither the processor's nor a witness's counts as well.
    """
    if tested == native or tested in witnesses:
        return {}
    right, found = Outcome(native), Outcome(tested)
    names = [n for n in right.fields | found.fields if right.fields.get(n) != found.fields.get(n)]
    seen = [Outcome(witness) for witness in witnesses]
    new = [n for n in names if all(w.fields.get(n) != found.fields.get(n) for w in seen)]
    # Flags that a witness got right from a wrong register are luck, if vgprof's differs from that.
    wrong_in_both = [n for n in new if any(w.fields.get(n) != right.fields.get(n) for w in seen)]
    if set(wrong_in_both) - set(FLAG_BITS):
        names = [name for name in names if name not in FLAG_BITS]
    # VEX's back end turns the sign of a NaN or zero in a negated FMA, so two of them are right by
    # luck. vgprof may run one as the processor does, and hand the other's block to VEX.
    if any(_vectors_of_other_sign(right, witness) for witness in seen):
        excused = _vectors_of_other_sign(right, found)
        names = [name for name in names if name not in excused]
    names = binding_fields(right, seen, names) or (new if is_strict else [])
    return {name: (right.fields.get(name), found.fields.get(name)) for name in names}
