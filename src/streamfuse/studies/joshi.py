"""Joshi's fusion of a missing-data recogniser with a cepstral one, on GRID."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from streamfuse.arrays import Array
from streamfuse.conditions import CLEAN, Condition, crossed
from streamfuse.methods.method import Coupling, Method
from streamfuse.results.claims import (
    BEATS,
    MATCHES,
    Claim,
    Contrast,
    Part,
    accuracy_lead,
    published_lead,
)
from streamfuse.results.outcomes import Outcomes
from streamfuse.studies import AccuracyTable, RankingTable, Reading, Study, printed

NOISE = "factory1"
SNRS_DB = [None, 18.0, 12.0, 6.0]
# Tables I and II, at each SNR.
PRINTED = {
    "rate32": "94.64 - - -",
    "mfcc": "95.15 83.33 73.9 64.7",
    "cmn": "81.49 66.0 61.6 60.3",
    "md": "- 76.5 73.3 67.4",
    "cor-rate32-mfcc": "94.04 - - -",
    "cor-rate32-cmn": "95.22 - - -",
    "cor-md-mfcc": "- 84.5 76.7 67.5",
    "cor-md-cmn": "- 88.6 81.8 73.5",
}
ACCURACIES = printed(PRINTED, crossed([NOISE], SNRS_DB))
IN_NOISE = ["mfcc", "cmn", "md", "cor-md-mfcc", "cor-md-cmn"]
# Tables III to V: utterances top and bottom ranked at each SNR.
RANKED_UTTERANCES = 555
RANKS = {
    18: {"md": (109, 161), "cor-md-mfcc": (230, 30), "cor-md-cmn": (390, 16)},
    12: {"md": (142, 139), "cor-md-mfcc": (193, 60), "cor-md-cmn": (383, 29)},
    6: {"md": (189, 181), "cor-md-mfcc": (161, 138), "cor-md-cmn": (368, 54)},
}
RANKING_TABLES = {"18": (3, "III"), "12": (4, "IV"), "6": (5, "V")}
TOP, BOTTOM = range(2)
RANK_PERCENTS = {
    (method, Condition(NOISE, snr_db)): (
        100 * top / RANKED_UTTERANCES,
        100 * bottom / RANKED_UTTERANCES,
    )
    for snr_db, row in RANKS.items()
    for method, (top, bottom) in row.items()
}
WITH_ENERGY = {"mfcc": "mfcc-e", "cmn": "cmn-e"}
USUAL_THRESHOLD_DB = 7.0


def _with_energy(method: Method) -> Method:
    streams = (replace(s, model=WITH_ENERGY.get(s.model, s.model)) for s in method.streams)
    return replace(method, streams=tuple(streams), lead=WITH_ENERGY.get(method.lead, method.lead))


def _coupled_by(coupling: Coupling) -> Callable[[Method], Method]:
    """Both need a leading stream and a second one. A table cannot stand in for a mask."""

    def applied_to(method: Method) -> Method:
        second = [stream for stream in method.streams if not method.is_led_by(stream)]
        is_plain = all(stream.likelihood == "gaussian" for stream in second)
        fits = 0 < len(second) < len(method.streams) and (is_plain or coupling != Coupling.CODEBOOK)
        return replace(_with_energy(method), coupling=coupling if fits else method.coupling)

    return applied_to


def _with_fixed_mask(method: Method) -> Method:
    fixed = dict.fromkeys(method.numbers.keys() & {"threshold"}, USUAL_THRESHOLD_DB)
    return replace(_with_energy(method), numbers=method.numbers | fixed)


READINGS = [
    Reading(
        "energy",
        "energy",
        "HTK's log energy, one search on the sum of both streams' scores, and a tuned mask",
        _with_energy,
    ),
    Reading("c0", "energy", "c0 in place of the log energy"),
    Reading(
        "rescoring",
        "coupling",
        "The second stream is scored along the best paths of the lead's 10 best sentences",
        _coupled_by(Coupling.RESCORING),
    ),
    Reading(
        "codebook",
        "coupling",
        "The second stream's density is a table of 256 codewords for each state",
        _coupled_by(Coupling.CODEBOOK),
    ),
    Reading("fixed-mask", "mask", "The mask's threshold is the usual 7 dB", _with_fixed_mask),
]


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


def _rank_lead(
    ranked: list[str], end: int, method: str, rival: str, conditions: list[Condition]
) -> Contrast:
    """How much more often the method is at that end of the ranking, in percent of utterances."""

    def draws(outcomes: Outcomes) -> Array:
        times = np.sum([outcomes.ranks(ranked, each)[end] for each in conditions], axis=0)
        more = times[ranked.index(method)] - times[ranked.index(rival)]
        return outcomes.ratio(more, np.full(len(more), len(conditions)))

    figures = {cell: percents[end] for cell, percents in RANK_PERCENTS.items()}
    return Contrast(draws, published_lead(figures, method, rival, conditions), rival)


def claims(conditions: list[Condition], ranked: list[str]) -> Iterator[Claim]:
    noisy = [each for each in conditions if each.snr_db is not None]
    by_snr = {each.snr: [other for other in noisy if other.snr == each.snr] for each in noisy}
    lead, fusions = (
        partial(accuracy_lead, ACCURACIES),
        {"MFCCs": "cor-md-mfcc", "CMN": "cor-md-cmn"},
    )
    others = [method for method in IN_NOISE if method != "cor-md-cmn"]

    def at_every_snr(contrast: Callable[..., Contrast], method: str, *rivals: str) -> list[Part]:
        return [
            Part(f"at {snr} dB", [contrast(method, rival, each) for rival in rivals])
            for snr, each in by_snr.items()
        ]

    crossing = [("18", "mfcc", "md"), ("6", "md", "mfcc")] if {"18", "6"} <= by_snr.keys() else []
    yield Claim(
        "missing-data-overtakes",
        "MFCCs beat missing data at 18 dB, and missing data overtakes them at 6 dB",
        "the lead of the method that should win",
        BEATS,
        ["mfcc", "md"],
        [Part(f"{a} minus {b} at {snr} dB", [lead(a, b, by_snr[snr])]) for snr, a, b in crossing],
    )
    for name, fused in fusions.items():
        yield Claim(
            f"{fused}-matches",
            f"Fusion with {name} matches or beats missing data at every SNR",
            f"{fused} minus md",
            MATCHES,
            [fused, "md"],
            at_every_snr(lead, fused, "md"),
        )
    yield Claim(
        "cor-md-cmn-is-best",
        "Fusion with CMN is best at every SNR",
        "cor-md-cmn minus the rival in Table II that it leads least clearly",
        BEATS,
        IN_NOISE,
        at_every_snr(lead, "cor-md-cmn", *others),
    )
    for name, fused in fusions.items():
        yield Claim(
            f"{fused}-bottom-ranks",
            f"Fusion with {name} is bottom-ranked less often than missing data at every SNR",
            f"md's share of bottom ranks minus {fused}'s",
            BEATS,
            IN_NOISE,
            at_every_snr(partial(_rank_lead, ranked, BOTTOM), "md", fused),
        )
    yield Claim(
        "cor-md-cmn-top-ranks",
        "Fusion with CMN is top-ranked most often at every SNR",
        "cor-md-cmn's share of top ranks minus that of the rival that it leads least clearly",
        BEATS,
        IN_NOISE,
        at_every_snr(partial(_rank_lead, ranked, TOP), "cor-md-cmn", *others),
    )


STUDY = Study(
    citation="Joshi and Guan: Combination of Recognizers and Fusion of Features Approach to "
    "Missing Data ASR Under Non-Stationary Noise Conditions",
    corpus_format="grid",
    training_utterances=17000,
    noises=[NOISE],
    snrs_db=SNRS_DB,
    methods=[*PRINTED, "md-soft", "cor-weighted", "vts", "adaptive"],
    sample_rate=16000,
    mixtures=32,
    silence_factor=1,
    readings=READINGS,
    tables=tables,
    claims=claims,
    accuracies=ACCURACIES,
    ranks=RANK_PERCENTS,
    ranked_methods=IN_NOISE,
)
