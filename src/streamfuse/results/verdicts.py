"""A verdict on each claim of the papers, from the paired bootstrap."""

from typing import NamedTuple

import numpy as np

from streamfuse.arrays import Array
from streamfuse.results.outcomes import Estimate, Outcomes

MIN_UTTERANCES = 20  # a bootstrap of fewer is too sure of itself
# In points of accuracy. Zhang calls methods 1.1 apart in noise similar, and a cost of 1.4 slight.
SIMILAR_MARGIN, MATCH_MARGIN = 2.0, 1.0


class Test(NamedTuple):
    """A claim holds if the interval lies within these bounds, and is reversed if outside."""

    low: float
    high: float
    wording: str

    def verdict(self, effect: Estimate) -> str:
        if self.low < effect.low and effect.high < self.high:
            return "holds"
        return "reversed" if effect.high < self.low or effect.low > self.high else "inconclusive"


BEATS = Test(0, np.inf, "above 0")
MATCHES = Test(-MATCH_MARGIN, np.inf, f"above -{MATCH_MARGIN:g}")
SIMILAR = Test(
    -SIMILAR_MARGIN, SIMILAR_MARGIN, f"between -{SIMILAR_MARGIN:g} and {SIMILAR_MARGIN:g}"
)
COSTS_LITTLE = Test(-SIMILAR_MARGIN, np.inf, f"above -{SIMILAR_MARGIN:g}")


class Claim(NamedTuple):
    text: str
    measure: str
    test: Test
    draws: Array | None  # None where the experiment lacks what the claim is about


class Verdict(NamedTuple):
    claim: str
    verdict: str
    effect: float | None
    ci_low: float | None
    ci_high: float | None
    basis: str


def verdict_on(claim: Claim, outcomes: Outcomes) -> Verdict:
    if claim.draws is None:
        basis = "This experiment lacks a method or condition that the claim is about."
        return Verdict(claim.text, "inconclusive", None, None, None, basis)
    effect = Estimate.of(claim.draws)
    if len({each.id for each in outcomes.utterances}) < MIN_UTTERANCES:
        basis = f"There are fewer than {MIN_UTTERANCES} test utterances."
        return Verdict(claim.text, "inconclusive", *effect, basis)
    basis = f"{claim.measure}. The claim puts it {claim.test.wording}."
    return Verdict(claim.text, claim.test.verdict(effect), *effect, basis)
