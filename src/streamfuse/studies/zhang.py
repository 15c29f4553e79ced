"""Zhang's feature component rejection, on connected digits."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from streamfuse.arrays import Array
from streamfuse.conditions import CLEAN, Condition, by_series, crossed
from streamfuse.methods.method import Method
from streamfuse.methods.sensitivity import SensitivitySums
from streamfuse.results.claims import (
    BEATS,
    COSTS_LITTLE,
    MATCHES,
    SIMILAR,
    Claim,
    Contrast,
    Part,
    accuracy_lead,
)
from streamfuse.results.outcomes import Outcomes
from streamfuse.studies import SUBTRACTION, AccuracyTable, Reading, Study, printed

NOISES = ["white", "f16", "factory1"]
SNRS_DB = [None, 20.0, 15.0, 10.0, 5.0]
# Tables I and II: clean, then each noise at each SNR.
PRINTED = {
    "baseline": "99.1  64.6 42.6 21.8 11.9  96.3 89.7 65.3 29.3  96.3 87.4 60.6 26.8",
    "ss": "99.1  93.6 88.2 72.1 42.6  92.6 91.0 84.5 64.5  87.5 86.6 81.7 64.3",
    "soft-decision": "97.7  96.6 92.5 81.1 55.8  97.6 96.1 90.7 72.8  97.4 95.0 88.5 67.5",
    "rejection": "98.4  96.1 93.6 83.1 60.2  98.1 96.0 90.0 73.2  97.2 95.4 90.6 72.4",
    "rejection-fullband": "98.6  95.5 91.6 79.4 54.6  97.1 94.9 88.7 70.8  97.1 94.3 87.7 70.2",
    "rejection-subband": "98.0  95.6 89.5 74.7 48.1  97.5 96.1 91.6 73.0  96.6 93.4 86.2 63.5",
}
ACCURACIES = printed(PRINTED, crossed(NOISES, SNRS_DB))
ALL_ONES = 0.99  # a soft mask's mean


def _subtracting(*kinds: str) -> Callable[[Method], Method]:
    front_ends = tuple(f"subtracted-{kind}" for kind in kinds)
    return lambda method: (
        replace(method, subtracted_by=front_ends) if method.subtraction else method
    )


SUBTRACTIONS = {
    "power": "Textbook subtraction on the power spectrum, with a floor of 0.01",
    "power-gentle": "Subtraction on the power spectrum, with a floor of 0.1",
    "mel": "Subtraction on the mel filter outputs, with a floor of 0.1",
    "mel-gentle": "Subtraction on the mel filter outputs, with a floor of 0.3",
}
READINGS = [
    *(Reading(name, SUBTRACTION, text, _subtracting(name)) for name, text in SUBTRACTIONS.items()),
    Reading(
        "best-each",
        SUBTRACTION,
        "Each method takes the best of the four subtractions on the development set",
        _subtracting(*SUBTRACTIONS),
    ),
    Reading(
        "no-penalty",
        "word penalty",
        "No word penalty, as in HTK by default. The other readings tune it",
        lambda method: replace(_subtracting("power")(method), penalty=0.0),
    ),
]


def tables(conditions: list[Condition]) -> Iterator[AccuracyTable]:
    yield AccuracyTable(
        "zhang-table-1",
        "Zhang's Table I: word accuracy (%) of the methods",
        ["baseline", "ss", "soft-decision", "rejection"],
        conditions,
    )
    yield AccuracyTable(
        "zhang-table-2",
        "Zhang's Table II: word accuracy (%) of one and two streams",
        ["rejection-fullband", "rejection-subband", "rejection"],
        conditions,
    )


def _lead(label: str, method: str, rivals: list[str], conditions: list[Condition]) -> list[Part]:
    """A part, if there are conditions for it."""
    if not conditions:
        return []
    return [Part(label, [accuracy_lead(ACCURACIES, method, x, conditions) for x in rivals])]


def _in_each_noise(method: str, rivals: list[str], noisy: list[Condition]) -> list[Part]:
    series = by_series(noisy).items()
    return [part for noise, each in series for part in _lead(f"in {noise}", method, rivals, each)]


def _if_mask_is_all_ones(outcomes: Outcomes) -> str:
    if outcomes.mean_masks.get("soft-decision", 0) < ALL_ONES:
        return ""
    return "Under some reading and seed the tuned soft mask is all ones, so soft decision is ss."


def _per_rejection(label: str, ratio: Callable[[SensitivitySums], tuple[float, float]]) -> Part:
    """`ratio` gives one utterance's numerator and denominator in one condition."""

    def draws(outcomes: Outcomes) -> Array:
        totals = np.zeros((len(outcomes.utterances), 2))
        for utterances in outcomes.sensitivities.values():
            totals += [*map(ratio, utterances)]
        return outcomes.ratio(*totals.T)

    return Part(label, [Contrast(draws)])


def claims(conditions: list[Condition], ranked: list[str]) -> Iterator[Claim]:
    noisy = [each for each in conditions if each.snr_db is not None]
    clean = [each for each in conditions if each == CLEAN]
    yield Claim(
        "rejection-beats-subtraction",
        "Rejection beats subtraction",
        "rejection minus ss",
        BEATS,
        ["rejection", "ss"],
        _lead("in noise", "rejection", ["ss"], noisy),
    )
    yield Claim(
        "soft-decision-beats-subtraction",
        "Soft decision (a reconstruction) beats subtraction",
        "soft-decision minus ss",
        BEATS,
        ["soft-decision", "ss"],
        _lead("in noise", "soft-decision", ["ss"], noisy),
        remark=_if_mask_is_all_ones,
    )
    yield Claim(
        "rejection-like-soft-decision",
        "Rejection and soft decision (a reconstruction) are similar in each noise",
        "rejection minus soft-decision",
        SIMILAR,
        ["rejection", "soft-decision"],
        _in_each_noise("rejection", ["soft-decision"], noisy),
        obstacle=_if_mask_is_all_ones,
    )
    yield Claim(
        "equation-9",
        "Equation 9: on average, a rejection lowers its stream's sensitivity in the same frame",
        "the stream's sensitivity with a rejected component put back, minus that without it",
        BEATS,
        ["rejection"],
        [
            _per_rejection(
                "in the full band", lambda x: (x.fullband_lowering, x.fullband_rejections)
            ),
            _per_rejection("in the sub-band", lambda x: (x.subband_lowering, x.subband_rejections)),
            _per_rejection(
                "% of rejections that raise it",
                lambda x: (x.exceptions, x.fullband_rejections + x.subband_rejections),
            )._replace(is_judged=False),
        ],
        lambda outcomes: "" if outcomes.sensitivities else "rejection is not the paper's method.",
    )
    single = ["rejection-fullband", "rejection-subband"]
    yield Claim(
        "two-streams",
        "Two streams match or beat the better single one in each noise",
        "rejection minus the single stream that it leads least clearly",
        MATCHES,
        ["rejection", *single],
        _in_each_noise("rejection", single, noisy),
    )
    subtraction = _lead("subtraction's cost: ss minus baseline", "ss", ["baseline"], clean)
    yield Claim(
        "clean-speech",
        "Rejection costs little on clean speech",
        "rejection minus ss on clean speech",
        COSTS_LITTLE,
        ["rejection", "ss"],
        _lead("rejection's own cost", "rejection", ["ss"], clean)
        + [part._replace(is_judged=False) for part in subtraction if "baseline" in ranked],
    )


STUDY = Study(
    citation="Zhang, Feng, Ning and Ji: Noise Adaptive Stream Fusion Based on Feature Component "
    "Rejection for Robust Multi-Stream Speech Recognition",
    corpus_format="tidigits",
    training_utterances=8623,
    noises=NOISES,
    snrs_db=SNRS_DB,
    methods=[*PRINTED, "vts", "adaptive"],
    sample_rate=20000,
    mixtures=3,
    silence_factor=2,
    readings=READINGS,
    tables=tables,
    claims=claims,
    accuracies=ACCURACIES,
    also_reads=lambda method: method.subtraction,
)
