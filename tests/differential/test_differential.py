"""Random machine code computes under vgprof what it computes natively, wherever it does under
--tool=none. `run` tries any number of seeds."""

import pytest

from differential.cases import THEMES
from differential.comparison import Comparison
from differential.modes import MODES
from differential.program import Linker, cases_of

pytestmark = pytest.mark.only_on("amd64")


@pytest.mark.translation
@pytest.mark.parametrize("seed", [0, 1, 2])
def test_every_mode_agrees_with_the_processor(seed):
    cases = cases_of(seed)
    comparison = Comparison(seed, cases, Linker().link(cases, seed))
    found = [one for mode in MODES for one in comparison.disagreements(mode)]
    if found:
        pytest.fail("\n".join(map(comparison.describe, found[:3])), pytrace=False)
    # Otherwise a fault of the generator could leave nothing to compare.
    agreement = comparison.agreement()
    assert sum(agreement.values()) > len(THEMES) / 2
