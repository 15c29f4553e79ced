"""Zhang's feature component rejection, on connected digits."""

from collections.abc import Iterator

import numpy as np

from streamfuse.arrays import Array
from streamfuse.conditions import CLEAN, Condition, crossed
from streamfuse.methods.sensitivity import SensitivitySums
from streamfuse.results.outcomes import Outcomes
from streamfuse.results.verdicts import BEATS, COSTS_LITTLE, MATCHES, SIMILAR, Claim
from streamfuse.studies import AccuracyTable, Reading, Study, printed

NOISES = ["white", "f16", "factory1"]
SNRS_DB = [None, 20.0, 15.0, 10.0, 5.0]
# Tables I and II: clean, then each noise at each SNR.
ACCURACIES = {
    "baseline": "99.1  64.6 42.6 21.8 11.9  96.3 89.7 65.3 29.3  96.3 87.4 60.6 26.8",
    "ss": "99.1  93.6 88.2 72.1 42.6  92.6 91.0 84.5 64.5  87.5 86.6 81.7 64.3",
    "soft-decision": "97.7  96.6 92.5 81.1 55.8  97.6 96.1 90.7 72.8  97.4 95.0 88.5 67.5",
    "rejection": "98.4  96.1 93.6 83.1 60.2  98.1 96.0 90.0 73.2  97.2 95.4 90.6 72.4",
    "rejection-fullband": "98.6  95.5 91.6 79.4 54.6  97.1 94.9 88.7 70.8  97.1 94.3 87.7 70.2",
    "rejection-subband": "98.0  95.6 89.5 74.7 48.1  97.5 96.1 91.6 73.0  96.6 93.4 86.2 63.5",
}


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


def _sensitivity_drop(outcomes: Outcomes) -> Array | None:
    if not outcomes.sensitivities:
        return None
    # Each field becomes an array over the utterances, summed over the conditions.
    sums = SensitivitySums(*np.array([*outcomes.sensitivities.values()]).sum(axis=0).T)
    if not (np.any(sums.frames_less) and np.any(sums.frames_more)):
        return None
    less = outcomes.ratio(np.asarray(sums.sensitivity_less), np.asarray(sums.frames_less))
    more = outcomes.ratio(np.asarray(sums.sensitivity_more), np.asarray(sums.frames_more))
    return np.asarray(less - more)


def claims(outcomes: Outcomes, ranked: list[str]) -> Iterator[Claim]:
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
        draws = outcomes.lead(method, [rival], outcomes.noisy)
        yield Claim(text, f"{method} minus {rival}, in noise", test, draws)
    yield Claim(
        "The more of a stream is rejected, the lower its sensitivity (equation 9)",
        "The full band's sensitivity in frames where it is the less rejected stream, "
        "minus that where it is the more rejected",
        BEATS,
        _sensitivity_drop(outcomes),
    )
    yield Claim(
        "Two streams match or beat the better single one",
        "rejection minus the better single stream, in noise",
        MATCHES,
        outcomes.lead("rejection", ["rejection-fullband", "rejection-subband"], outcomes.noisy),
    )
    yield Claim(
        "Rejection costs little on clean speech",
        "rejection minus baseline, on clean speech",
        COSTS_LITTLE,
        outcomes.lead("rejection", ["baseline"], [CLEAN]),
    )


STUDY = Study(
    citation="Zhang, Feng, Ning and Ji: Noise Adaptive Stream Fusion Based on Feature Component "
    "Rejection for Robust Multi-Stream Speech Recognition",
    corpus_format="tidigits",
    training_utterances=8623,
    noises=NOISES,
    snrs_db=SNRS_DB,
    methods=[*ACCURACIES, "vts", "adaptive"],
    sample_rate=20000,
    mixtures=3,
    silence_factor=2,
    readings=[Reading("mel-tuned")],  # subtraction on the mel filters, with one tuned floor
    tables=tables,
    claims=claims,
    accuracies=printed(ACCURACIES, crossed(NOISES, SNRS_DB)),
)
