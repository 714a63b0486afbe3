"""Makes a case smaller while vgprof still gets it wrong."""

from dataclasses import replace

from .comparison import Comparison


def _smaller(case):
    """The case without each half, each quarter and so on, down to each snippet."""
    snippets, size = case.snippets, len(case.snippets)
    while size > 1:
        size = (size + 1) // 2
        for start in range(0, len(snippets), size):
            yield replace(case, snippets=snippets[:start] + snippets[start + size :])


def reduce(linker, comparison, disagreement):
    """Describes the smallest failing case found. One program holds all candidates of a step."""
    while disagreement.case < len(comparison.cases):
        candidates = list(_smaller(comparison.cases[disagreement.case]))
        if not candidates:
            break
        program = linker.link(candidates, comparison.seed, "candidates")
        step = Comparison(comparison.seed, candidates, program, comparison.is_strict)
        found = [d for d in step.disagreements(disagreement.mode) if d.case < len(candidates)]
        if not found:
            break
        comparison, disagreement = step, found[0]
    return comparison.describe(disagreement)
