"""Constructed results, and the verdicts that they must get."""

import numpy as np
import pytest
from test_results import experiment

from streamfuse.corpus.summary import Checked
from streamfuse.methods.sensitivity import SensitivitySums
from streamfuse.results.claim_tables import claim_tables
from streamfuse.results.scores import Scores, Tuned, places_of, runs_of, sensitivity_places
from streamfuse.storage.store import Entry

ZHANG = {"noises": ["hiss", "engine"], "snrs": ["clean", 10]}
JOSHI = {"study": "joshi", "noises": ["workshop"], "snrs": [18, 6]}


def tables(accuracy, size=600, unseen=True, mask=0.5, lowering=1, **settings):
    """`accuracy(method, condition, reading)` is the chance of each of ten words, in percent."""
    given, random = experiment(**settings), np.random.default_rng(0)
    test = [Entry(f"u{i}", f"s{i % 30}", ("a",) * 10) for i in range(size)]
    chances = (accuracy(at.method, at.condition, at.run.reading) for at in places_of(given))
    sums = [SensitivitySums(9, 0, 0, 0, 0, 4, 4, x, x, 1) for x in random.normal(lowering, 1, size)]
    scores = Scores(
        given,
        [Checked(8000, {}, {}, [], {}, [], test, [], [], unseen) for _ in given.seeds],
        [["a " * n for n in random.binomial(10, chance / 100, size)] for chance in chances],
        [sums for _ in sensitivity_places(given)],
        [Tuned(run, "soft-decision", {}, 0, mask) for run in runs_of(given)],
    )
    return {table.name: table.rows for table in claim_tables(scores, "")}


def rows_of(claim, rows):
    return [row for row in rows if row["claim"].startswith(claim)]


def verdict(claim, found):
    [row] = rows_of(claim, found["verdicts"])
    return row


def with_rejection(accuracy, **settings):
    def chance(method, condition, reading):
        others = {"rejection-fullband": 50}.get(method, 80)
        return accuracy(condition, reading) if method == "rejection" else others

    return tables(chance, **ZHANG | settings)


@pytest.mark.parametrize(
    ("rejection", "size", "beats", "similar", "matches"),
    [
        (90, 600, "holds", "reversed", "holds"),
        (70, 600, "reversed", "reversed", "reversed"),
        (80, 6000, "inconclusive", "holds", "holds"),
        (80, 25, "inconclusive", "inconclusive", "inconclusive"),
        (100, 5, "inconclusive", "inconclusive", "inconclusive"),
    ],
)
def test_zhangs_verdicts(rejection, size, beats, similar, matches):
    found = with_rejection(lambda *_: rejection, size=size)
    claims = ("Rejection beats", "Rejection and soft", "Two streams", "Rejection costs")
    verdicts = [verdict(claim, found)["verdict"] for claim in claims]
    assert verdicts == [beats, similar, matches, matches]


@pytest.mark.parametrize(
    ("exceptions", "depends_on", "sides"),
    [
        ({}, "", ""),
        ({"mel-gentle": 70}, "subtraction", "best-each, no-penalty); reversed (mel-gentle)."),
        ({"no-penalty": 80}, "word penalty", "inconclusive (no-penalty)."),
        ({"power": 70}, "subtraction, word penalty", "reversed (power); holds (power-gentle"),
    ],
)
def test_a_claim_depends_on_the_choices_that_change_it(exceptions, depends_on, sides):
    found = with_rejection(lambda _, reading: exceptions.get(reading, 90), readings="all")
    row = verdict("Rejection beats", found)
    assert (row["verdict"], row["depends_on"]) == ("depends" if exceptions else "holds", depends_on)
    assert sides in row["basis"]
    readings = rows_of("Rejection beats", found["readings"])
    assert list(readings[0]) == ["claim", "reading", "verdict", "effect", "ci_low", "ci_high"]
    assert {row["reading"] for row in readings if row["verdict"] != "holds"} == exceptions.keys()


def test_without_the_first_reading_only_a_choice_that_is_seen_to_matter_is_named():
    found = with_rejection(
        lambda _, reading: 70 if reading == "mel" else 90,
        readings=["mel", "mel-gentle", "no-penalty"],
    )
    assert verdict("Rejection beats", found)["depends_on"] == "subtraction"


def test_a_reading_that_changes_nothing_is_not_counted():
    found = with_rejection(lambda *_: 90, readings=["power", "no-penalty"], grammar="word")
    basis = verdict("Rejection beats", found)["basis"]
    assert "one reading" in basis
    assert "no-penalty is the same as power" in basis


def test_a_verdict_says_how_little_it_rests_on():
    narrow = verdict("Rejection beats", with_rejection(lambda *_: 90, unseen=False))
    assert "one reading, one seed, not speaker-independent" in narrow["basis"]
    broad = with_rejection(lambda *_: 90, readings="all", seed=[1, 2])
    assert verdict("Rejection beats", broad)["basis"].startswith("Limits: synthetic speech.")


def test_two_streams_must_match_in_each_noise():
    found = with_rejection(lambda condition, _: 70 if condition.noise == "engine" else 99)
    assert verdict("Rejection beats", found)["verdict"] == "holds"
    assert verdict("Two streams", found)["verdict"] == "reversed"
    parts = rows_of("Two streams", found["effects"])
    assert [(row["part"], row["verdict"], round(row["published"], 2)) for row in parts] == [
        ("in hiss", "holds", 3.7),
        ("in engine", "reversed", -1.6),
    ]


def test_a_lead_in_one_noise_and_a_lag_in_another_are_not_similarity():
    found = with_rejection(lambda condition, _: 75 if condition.noise == "engine" else 85)
    assert verdict("Rejection and soft", found)["verdict"] == "reversed"


def test_rejection_is_not_blamed_for_what_subtraction_costs():
    found = tables(lambda method, *_: {"baseline": 99, "rejection": 91}.get(method, 90), **ZHANG)
    own, subtractions = rows_of("Rejection costs", found["effects"])
    assert verdict("Rejection costs", found)["verdict"] == "holds"
    assert [own["effect"], subtractions["effect"]] == pytest.approx([1, -9], abs=1.2)


def test_a_soft_mask_of_ones_tests_nothing():
    found = with_rejection(lambda *_: 80, size=6000, mask=0.9999)
    for claim, expected in {
        "Soft decision": "inconclusive",
        "Rejection and soft": "not tested",
    }.items():
        assert verdict(claim, found)["verdict"] == expected
        assert "all ones" in verdict(claim, found)["basis"]


@pytest.mark.parametrize(("lowering", "expected"), [(1, "holds"), (-1, "reversed")])
def test_equation_9(lowering, expected):
    found = with_rejection(lambda *_: 80, lowering=lowering)
    assert verdict("Equation 9", found)["verdict"] == expected


@pytest.mark.parametrize(
    ("mfcc_at_18", "fused_at_6", "expected"), [(85, 95, "holds"), (65, 65, "reversed")]
)
def test_joshis_claims_must_hold_at_every_snr(mfcc_at_18, fused_at_6, expected):
    special = {("mfcc", 18): mfcc_at_18, ("cor-md-cmn", 18): 99, ("cor-md-cmn", 6): fused_at_6}
    found = tables(
        lambda method, at, _: special.get((method, at.snr_db), 75 if method == "md" else 70),
        **JOSHI,
    )
    assert verdict("MFCCs beat", found)["verdict"] == expected
    for claim in ("matches", "is best", "is bottom", "is top"):
        assert verdict(f"Fusion with CMN {claim}", found)["verdict"] == expected


@pytest.mark.parametrize("lacking", [{"methods": ["vts"]}, {"snrs": ["clean"]}])
def test_a_claim_without_its_methods_or_conditions_is_not_tested(lacking):
    found = tables(lambda *_: 80, size=30, **JOSHI | lacking)
    assert {row["verdict"] for row in found["verdicts"] + found["readings"]} == {"not tested"}
    assert "effects" not in found
