"""Joshi's fusion of a missing-data recogniser with a cepstral one, on GRID."""

from collections.abc import Iterator

import numpy as np

from streamfuse.arrays import Array
from streamfuse.conditions import CLEAN, Condition, crossed
from streamfuse.results.outcomes import Outcomes
from streamfuse.results.verdicts import BEATS, MATCHES, Claim
from streamfuse.studies import AccuracyTable, RankingTable, Reading, Study, printed

NOISE = "factory1"
SNRS_DB = [None, 18.0, 12.0, 6.0]
# Tables I and II, at each SNR.
ACCURACIES = {
    "rate32": "94.64 - - -",
    "mfcc": "95.15 83.33 73.9 64.7",
    "cmn": "81.49 66.0 61.6 60.3",
    "md": "- 76.5 73.3 67.4",
    "cor-rate32-mfcc": "94.04 - - -",
    "cor-rate32-cmn": "95.22 - - -",
    "cor-md-mfcc": "- 84.5 76.7 67.5",
    "cor-md-cmn": "- 88.6 81.8 73.5",
}
IN_NOISE = ["mfcc", "cmn", "md", "cor-md-mfcc", "cor-md-cmn"]
# Tables III to V: utterances top and bottom ranked at each SNR.
RANKED_UTTERANCES = 555
RANKS = {
    18: {"md": (109, 161), "cor-md-mfcc": (230, 30), "cor-md-cmn": (390, 16)},
    12: {"md": (142, 139), "cor-md-mfcc": (193, 60), "cor-md-cmn": (383, 29)},
    6: {"md": (189, 181), "cor-md-mfcc": (161, 138), "cor-md-cmn": (368, 54)},
}
RANKING_TABLES = {"18": (3, "III"), "12": (4, "IV"), "6": (5, "V")}


def tables(conditions: list[Condition]) -> Iterator[AccuracyTable | RankingTable]:
    noisy = [each for each in conditions if each.snr_db is not None]
    yield AccuracyTable(
        "joshi-table-1",
        "Joshi's Table I: word accuracy (%) on clean speech",
        ["mfcc", "cmn", "rate32", "cor-rate32-mfcc", "cor-rate32-cmn"],
        [each for each in conditions if each == CLEAN],
    )
    yield AccuracyTable(
        "joshi-table-2", "Joshi's Table II: word accuracy (%) in noise", IN_NOISE, noisy
    )
    for snr in dict.fromkeys(each.snr for each in noisy):
        name, title = f"rankings-at-{snr}", f"Utterances top and bottom ranked at {snr} dB"
        if snr in RANKING_TABLES:
            number, roman = RANKING_TABLES[snr]
            name, title = f"joshi-table-{number}", f"Joshi's Table {roman}: u{title[1:]}"
        yield RankingTable(name, title, [each for each in noisy if each.snr == snr])


def _fewer_bottom_ranks(outcomes: Outcomes, ranked: list[str], fused: str) -> Array | None:
    if not outcomes.noisy or not {"md", fused} <= set(ranked):
        return None
    bottom = np.sum([outcomes.ranks(ranked, condition)[1] for condition in outcomes.noisy], axis=0)
    fewer = bottom[ranked.index("md")] - bottom[ranked.index(fused)]
    return outcomes.ratio(fewer, np.full(len(fewer), len(outcomes.noisy)))


def claims(outcomes: Outcomes, ranked: list[str]) -> Iterator[Claim]:
    at_6_db = [condition for condition in outcomes.noisy if condition.snr_db == 6]
    fusions = {"MFCCs": "cor-md-mfcc", "CMN": "cor-md-cmn"}
    yield Claim(
        "Missing data overtakes MFCCs at 6 dB",
        "md minus mfcc, at 6 dB",
        BEATS,
        outcomes.lead("md", ["mfcc"], at_6_db),
    )
    for name, fused in fusions.items():
        yield Claim(
            f"Fusion with {name} matches or beats missing data",
            f"{fused} minus md, in noise",
            MATCHES,
            outcomes.lead(fused, ["md"], outcomes.noisy),
        )
    yield Claim(
        "Fusion with CMN is best",
        "cor-md-cmn minus the best other method of Table II, in noise",
        BEATS,
        outcomes.lead("cor-md-cmn", ["mfcc", "cmn", "md", "cor-md-mfcc"], outcomes.noisy),
    )
    for name, fused in fusions.items():
        yield Claim(
            f"Fusion with {name} is bottom-ranked less often than missing data",
            f"md's share of bottom ranks minus {fused}'s, in noise",
            BEATS,
            _fewer_bottom_ranks(outcomes, ranked, fused),
        )


STUDY = Study(
    citation="Joshi and Guan: Combination of Recognizers and Fusion of Features Approach to "
    "Missing Data ASR Under Non-Stationary Noise Conditions",
    corpus_format="grid",
    training_utterances=17000,
    noises=[NOISE],
    snrs_db=SNRS_DB,
    methods=[*ACCURACIES, "md-soft", "cor-weighted", "vts", "adaptive"],
    sample_rate=16000,
    mixtures=32,
    silence_factor=1,
    readings=[Reading("c0")],  # the cepstra's energy term is c0
    tables=tables,
    claims=claims,
    accuracies=printed(ACCURACIES, crossed([NOISE], SNRS_DB)),
    ranks={
        (method, Condition(NOISE, snr_db)): (
            100 * top / RANKED_UTTERANCES,
            100 * bottom / RANKED_UTTERANCES,
        )
        for snr_db, row in RANKS.items()
        for method, (top, bottom) in row.items()
    },
    ranked_methods=IN_NOISE,
)
