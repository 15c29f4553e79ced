"""A verdict on each claim of the papers, from the paired bootstrap."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from streamfuse.arrays import Array
from streamfuse.results.outcomes import CLEAN, Condition, Estimate, Outcomes

MIN_UTTERANCES = 20  # a bootstrap of fewer is too sure of itself
# In points of accuracy. Zhang calls methods 1.1 apart in noise similar, and a cost of 1.4 slight.
SIMILAR_MARGIN, MATCH_MARGIN = 2.0, 1.0
Sensitivities = Mapping[Condition, Mapping[str, Array]]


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


def _over(
    outcomes: Outcomes, method: str, rivals: Sequence[str], conditions: Sequence[Condition]
) -> Array | None:
    """The method's accuracy less that of the best rival."""
    if not conditions or any(
        (m, c) not in outcomes.counts for m in (method, *rivals) for c in conditions
    ):
        return None
    best = np.max([outcomes.accuracy(rival, conditions) for rival in rivals], axis=0)
    return np.asarray(outcomes.accuracy(method, conditions) - best)


def _sensitivity_drop(outcomes: Outcomes, sensitivities: Sensitivities) -> Array | None:
    def total(name: str) -> Array:
        return np.asarray(np.sum([sums[name] for sums in sensitivities.values()], axis=0))

    if not (total("frames_less").any() and total("frames_more").any()):
        return None
    less, more = (
        outcomes.ratio(total(f"sensitivity_{x}"), total(f"frames_{x}")) for x in ("less", "more")
    )
    return np.asarray(less - more)


def _zhang(outcomes: Outcomes, sensitivities: Sensitivities) -> Iterator[Claim]:
    for text, method, rival, test in (
        ("Rejection beats subtraction", "rejection", "ss", BEATS),
        ("Soft decision (a reconstruction) beats subtraction", "soft-decision", "ss", BEATS),
        (
            "Rejection and soft decision (a reconstruction) are similar",
            "rejection",
            "soft-decision",
            SIMILAR,
        ),
    ):
        yield Claim(
            text,
            f"{method} less {rival}, in noise",
            test,
            _over(outcomes, method, [rival], outcomes.noisy),
        )
    yield Claim(
        "The more of a stream is rejected, the lower its sensitivity (equation 9)",
        "the full band's sensitivity in frames where it is the less rejected stream, "
        "less where it is the more",
        BEATS,
        _sensitivity_drop(outcomes, sensitivities),
    )
    yield Claim(
        "Two streams match or beat the better single one",
        "rejection less the better single stream, in noise",
        MATCHES,
        _over(outcomes, "rejection", ["rejection-fullband", "rejection-subband"], outcomes.noisy),
    )
    yield Claim(
        "Rejection costs little on clean speech",
        "rejection less baseline, clean",
        COSTS_LITTLE,
        _over(outcomes, "rejection", ["baseline"], [CLEAN]),
    )


def _fewer_bottom_ranks(outcomes: Outcomes, fused: str) -> Array | None:
    methods = outcomes.ranked_methods("joshi")
    if not outcomes.noisy or not {"md", fused} <= set(methods):
        return None
    bottom = np.sum([outcomes.ranks(methods, condition)[1] for condition in outcomes.noisy], axis=0)
    fewer = bottom[methods.index("md")] - bottom[methods.index(fused)]
    return outcomes.ratio(fewer, np.full(len(fewer), len(outcomes.noisy)))


def _joshi(outcomes: Outcomes, sensitivities: Sensitivities) -> Iterator[Claim]:
    at_6_db = [condition for condition in outcomes.noisy if condition[1] == "6"]
    fusions = {"MFCCs": "cor-md-mfcc", "CMN": "cor-md-cmn"}
    yield Claim(
        "Missing data overtakes MFCCs at 6 dB",
        "md less mfcc, at 6 dB",
        BEATS,
        _over(outcomes, "md", ["mfcc"], at_6_db),
    )
    for name, fused in fusions.items():
        yield Claim(
            f"Fusion with {name} matches or beats missing data",
            f"{fused} less md, in noise",
            MATCHES,
            _over(outcomes, fused, ["md"], outcomes.noisy),
        )
    yield Claim(
        "Fusion with CMN is best",
        "cor-md-cmn less the best other method of Table II, in noise",
        BEATS,
        _over(outcomes, "cor-md-cmn", ["mfcc", "cmn", "md", "cor-md-mfcc"], outcomes.noisy),
    )
    for name, fused in fusions.items():
        yield Claim(
            f"Fusion with {name} is bottom-ranked less often than missing data",
            f"md's share of bottom ranks less {fused}'s, in noise",
            BEATS,
            _fewer_bottom_ranks(outcomes, fused),
        )


CLAIMS: dict[str, Callable[[Outcomes, Sensitivities], Iterator[Claim]]] = {
    "zhang": _zhang,
    "joshi": _joshi,
}


def verdicts(
    study: str, outcomes: Outcomes, sensitivities: Sensitivities
) -> list[dict[str, object]]:
    rows: list[dict[str, object]] = []
    for claim in CLAIMS[study](outcomes, sensitivities):
        effect = None if claim.draws is None else Estimate.of(claim.draws)
        verdict, basis = "inconclusive", "this experiment lacks a method or condition that it needs"
        if effect and len(outcomes.words) < MIN_UTTERANCES:
            basis = f"fewer than {MIN_UTTERANCES} test utterances"
        elif effect:
            verdict, basis = (
                claim.test.verdict(effect),
                f"{claim.measure}; claimed {claim.test.wording}",
            )
        value, low, high = effect or (None, None, None)
        rows.append(
            {
                "claim": claim.text,
                "verdict": verdict,
                "effect": value,
                "ci_low": low,
                "ci_high": high,
                "basis": basis,
            }
        )
    return rows
