from dataclasses import replace

import numpy as np
import pytest
from scipy.special import expit
from scipy.stats import t as student

from streamfuse.conditions import CLEAN
from streamfuse.results.intervals import Grouping, Jackknife
from streamfuse.results.outcomes import Outcomes
from streamfuse.storage.store import Entry

WORDS = 4


def outcomes(hits, speakers, seeds, unseen=True):
    """`hits` has each method's for each utterance. Each seed tests the same utterances."""
    size = len(seeds) // len(set(seeds))
    said = [Entry(f"u{i % size}", f"s{who}", ("one",) * WORDS) for i, who in enumerate(speakers)]
    counts = {(name, CLEAN): np.c_[h, WORDS - h, 0 * h, 0 * h] for name, h in hits.items()}
    return Outcomes(said, counts, list(seeds), unseen)


@pytest.mark.parametrize(
    ("by_speaker", "by_seed", "by_both"),
    [(0, 0, 0), (0.5, 0, 0), (0, 0.4, 0), (0.4, 0.15, 0.1), (0.2, 0.2, 0), (0.1, 0.1, 0.4)],
)
def test_intervals_cover_the_truth_with_three_seeds_and_six_speakers(by_speaker, by_seed, by_both):
    """Each method's log odds vary with the speaker and the seed, by these deviations."""
    random, log_odds = np.random.default_rng(1), {"a": 1.6, "b": 1.2}
    seeds, speakers = np.repeat(range(3), 6 * 40), np.tile(np.repeat(range(6), 40), 3)
    spread = np.linalg.norm([by_speaker, by_seed, by_both]) * random.normal(size=10**6)
    truth = {name: 100 * expit(centre + spread).mean() for name, centre in log_odds.items()}
    covered = []
    for _ in range(1000):
        hits = {}
        for name, centre in log_odds.items():
            cells = by_both * random.normal(size=(3, 6)) + by_speaker * random.normal(size=6)
            cells += centre + by_seed * random.normal(size=(3, 1))
            hits[name] = random.binomial(WORDS, expit(cells[seeds, speakers]))
        found = outcomes(hits, speakers, seeds)
        alone = found.estimated_accuracy("a", [CLEAN])
        lead = found.jackknife.estimate(found.accuracy("a", [CLEAN]) - found.accuracy("b", [CLEAN]))
        covered.append(
            (alone.low < truth["a"] < alone.high, lead.low < truth["a"] - truth["b"] < lead.high)
        )
    assert np.mean(covered, axis=0).min() >= 0.9


def test_one_grouping_gives_students_interval(random):
    values, jackknife = random.normal(size=6), Jackknife([Grouping(range(6)), Grouping([1] * 6)])
    estimate = jackknife.estimate(jackknife.totals(values) / jackknife.totals(np.ones(6)))
    expected = student.interval(0.95, 5, values.mean(), values.std(ddof=1) / 6**0.5)
    assert estimate == pytest.approx((values.mean(), *expected))


@pytest.mark.parametrize(
    ("speakers", "unseen", "unit"),
    [
        (6, True, "speakers"),
        (1, True, "utterances"),
        (9, False, "utterances"),
        (10, False, "speakers"),
    ],
)
def test_unseen_speakers_are_the_unit_however_few(speakers, unseen, unit):
    assert outcomes({"a": np.ones(30)}, np.arange(30) % speakers, [1] * 30, unseen).unit == unit


def test_seeds_that_agree_leave_the_interval_as_it_is_and_others_widen_it(random):
    hits, speakers = random.binomial(WORDS, 0.8, 300), np.arange(300) % 6

    def interval(*runs):
        seeds = np.repeat(range(len(runs)), 300)
        found = outcomes({"a": np.concatenate(runs)}, np.tile(speakers, len(runs)), seeds)
        return found.estimated_accuracy("a", [CLEAN])

    once, apart = interval(hits), interval(hits, hits, hits - (hits > 0))
    assert interval(hits, hits, hits) == pytest.approx(once)
    assert apart.high - apart.low > 5 * (once.high - once.low)


def test_joining_the_same_recordings_anew_does_not_narrow_the_interval(random):
    is_right = random.random(300 * WORDS) < 0.85

    def width(seeds):
        hits = [random.permutation(is_right).reshape(-1, WORDS).sum(axis=1) for _ in range(seeds)]
        found = outcomes({"a": np.ravel(hits)}, [0] * 300 * seeds, np.repeat(range(seeds), 300))
        estimate = replace(found, is_joined=True).estimated_accuracy("a", [CLEAN])
        return estimate.high - estimate.low

    assert width(3) == pytest.approx(width(1), rel=0.15)


def test_no_errors_in_a_few_words_prove_little():
    found = outcomes({"a": np.full(15, WORDS)}, [0] * 15, np.repeat(range(3), 5))
    assert found.estimated_accuracy("a", [CLEAN]) == (100, 85, 100)


def test_no_accuracy_passes_100():
    hits = np.r_[np.full(59, WORDS), 0]
    found = outcomes({"a": hits}, np.arange(60) % 3, [1] * 60)
    assert found.estimated_accuracy("a", [CLEAN]).high == 100
