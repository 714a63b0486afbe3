"""Runs one program in every way, and reports where vgprof is wrong and --tool=none is not."""

import re
import shlex
import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from support import Callgrind, run, valgrind

from .cases import THEMES
from .modes import MODES, MOST_PRECISE, SELF_CHECKING
from .outcome import ROUNDS, differences, split_output
from .program import assembly

MOST_DEATHS = 8
MOST_FIELDS_SHOWN = 8

# Which registers are stale at a fault depends on where blocks end, and a stale one may hide a fault
# of VEX's front end. A result that --tool=none gets right with one of these choices and wrong with
# another is luck, and binds nobody.
BLOCK_CHOICES = [(), ("--vex-guest-chase=no", "--vex-iropt-unroll-thresh=0"), MOST_PRECISE]


@dataclass
class Run:
    outcomes: dict  # {(case, round): bytes}
    deaths: dict  # {case: what was said}; the program is started again at the next case


@dataclass
class Disagreement:
    mode: str
    case: int  # or the number of cases, for a death after the last
    text: str


def _shown(value):
    return "nothing" if value is None else hex(value)


class Comparison:
    def __init__(self, seed, cases, program, is_strict=False):
        self.seed, self.cases, self.program = seed, cases, program
        self.is_strict = is_strict
        self.native = self._run(run)
        assert not self.native.deaths, self.native.deaths
        self._witnesses, self._tested = {}, {}

    def _run(self, launch, *options):
        result, first = Run({}, {}), 0
        patches = "silent" if SELF_CHECKING[0] in options else "announce"
        while first <= len(self.cases) and len(result.deaths) < MOST_DEATHS:
            # A pipe could take a part of a write when a signal comes.
            with tempfile.TemporaryFile(dir=".") as output:
                done = launch(*options, self.program, first, patches, stdout=output, status=None)
                output.seek(0)
                outcomes = split_output(output.read())
            result.outcomes |= outcomes
            if done.returncode == 0:
                break
            first += len(outcomes) // ROUNDS
            result.deaths[first] = f"status {done.returncode}\n{done.stderr[:2500]}"
            first += 1
        return result

    def witnesses(self, core_options):
        def launch(*arguments, **options):
            return valgrind("-q", *arguments, tool="none", **options)

        runs = [tuple(dict.fromkeys(core_options + choice)) for choice in BLOCK_CHOICES]
        for options in set(runs) - self._witnesses.keys():
            self._witnesses[options] = self._run(launch, *options)
        return [self._witnesses[options] for options in runs]

    def tested(self, name):
        """(vgprof's Run, the instructions that it counted in each function)"""
        if name not in self._tested:
            mode = MODES[name]
            with tempfile.TemporaryDirectory(dir=".") as folder:
                output = f"--vgprof-out-file={folder}/%p.profile"
                result = self._run(valgrind, "-q", output, *mode.core_options, *mode.options)
                counts = Counter()
                for path in Path(folder).glob("[0-9]*.profile"):
                    counts.update({f: own["Ir"] for f, own in Callgrind(path).own.items()})
            self._tested[name] = result, counts
        return self._tested[name]

    def agreement(self, core_options=()):
        """{theme: the share of its rounds in which --tool=none is right in every field}"""
        rounds, right = Counter(), Counter()
        for key, outcome in self.native.outcomes.items():
            theme = self.cases[key[0]].theme
            rounds[theme] += 1
            right[theme] += all(
                w.outcomes.get(key) == outcome for w in self.witnesses(core_options)
            )
        return {theme: right[theme] / rounds[theme] for theme in rounds}

    def disagreements(self, name):
        """At most one for each case."""
        witnesses = self.witnesses(MODES[name].core_options)
        tested, _ = self.tested(name)
        found = {
            case: f"vgprof ended with {said}"
            for case, said in tested.deaths.items()
            if not any(case in witness.deaths for witness in witnesses)
        }
        for key, outcome in tested.outcomes.items():
            seen = [witness.outcomes.get(key) for witness in witnesses]
            if key[0] not in found and all(seen):
                if fields := differences(self.native.outcomes[key], seen, outcome, self.is_strict):
                    found[key[0]] = f"round {key[1]}, {len(fields)} fields\n" + "".join(
                        f"  {field} is {_shown(wrong)}, and natively {_shown(right)}\n"
                        for field, (right, wrong) in list(fields.items())[:MOST_FIELDS_SHOWN]
                    )
        found = self._miscounts(name) | found
        return [Disagreement(name, case, text) for case, text in sorted(found.items())]

    def _miscounts(self, name):
        other = MODES[name].counts_as
        if not other:
            return {}
        (tested, counts), (reference, expected) = self.tested(name), self.tested(other)
        if tested.deaths or reference.deaths:
            return {}
        assert expected["case_0"]
        found = {}
        for function in counts | expected:
            numbered = re.match(r"case_(\d+)", function)
            if numbered and counts[function] != expected[function]:
                case = int(numbered[1])
                keys = [(case, round_) for round_ in range(ROUNDS)]
                ran_alike = all(tested.outcomes[key] == reference.outcomes[key] for key in keys)
                if ran_alike and not THEMES[self.cases[case].theme].has_timer:
                    found[case] = (
                        f"{function} has {counts[function]} instructions,"
                        f" and {expected[function]} in the mode {other}\n"
                    )
        return found

    def describe(self, disagreement):
        mode, number = MODES[disagreement.mode], disagreement.case
        options = shlex.join(mode.core_options + mode.options)
        title = f"seed {self.seed}, mode {disagreement.mode} ({options}), "
        if number == len(self.cases):
            return f"{title}after the last case: {disagreement.text}"
        case = self.cases[number]
        return f"{title}case {number} ({case.theme}): {disagreement.text}\n{assembly(case, number)}"
