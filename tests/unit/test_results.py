import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from streamfuse.results.published import published_accuracy, published_ranks
from support import read_rows

from streamfuse import api
from streamfuse.results.formats import Table, as_csv
from streamfuse.results.outcomes import CLEAN, Estimate, Outcomes
from streamfuse.results.rows import ranking_rows
from streamfuse.results.scoring import count_errors
from streamfuse.results.verdicts import verdicts

NOISY = ("factory1", "6")


def test_counts_equal_hresults(shared):
    rows = read_rows(shared / "oracles/htk/hresults.csv")
    assert len(rows) == 400
    for row in rows:
        counts = api.score(row["reference"], row["hypothesis"])
        assert counts._asdict() == {name: int(row[name]) for name in counts._fields}


@given(*[st.lists(st.sampled_from("abc"), max_size=8)] * 2)
def test_counts_account_for_every_word(said, heard):
    counts = count_errors(said, heard)
    assert min(counts) >= 0
    assert (counts.words, counts.hits + counts.substitutions + counts.insertions) == (
        len(said),
        len(heard),
    )


def test_insertions_count_against_accuracy():
    assert api.score("One two.", "one one two three four").accuracy == -50


def outcomes(accuracies, utterances=600, speakers=3, origins=None):
    """Each method gets each of ten words right with its given probability."""
    random, counts = np.random.default_rng(0), {}
    for method, accuracy in accuracies.items():
        for condition in (CLEAN, NOISY):
            hits = random.binomial(10, accuracy / 100, utterances)
            counts[method, condition] = np.c_[hits, 10 - hits, 0 * hits, 0 * hits]
    names = [f"s{i % speakers}" for i in range(utterances)]
    return Outcomes(counts, names, dict.fromkeys(accuracies, "paper") | (origins or {}), 1)


def verdict(study, claim, results, sensitivities=None):
    [row] = [
        row
        for row in verdicts(study, results, sensitivities or {})
        if row["claim"].startswith(claim)
    ]
    return row["verdict"]


@pytest.mark.parametrize(
    ("rejection", "utterances", "beats", "similar", "matches"),
    [
        (90, 2000, "holds", "reversed", "holds"),
        (70, 2000, "reversed", "reversed", "reversed"),
        (80, 9000, "inconclusive", "holds", "holds"),
        (80, 25, "inconclusive", "inconclusive", "inconclusive"),
        (100, 5, "inconclusive", "inconclusive", "inconclusive"),
    ],
)
def test_zhangs_verdicts(rejection, utterances, beats, similar, matches):
    rivals = dict.fromkeys(["baseline", "ss", "soft-decision", "rejection-subband"], 80)
    results = outcomes(rivals | {"rejection-fullband": 50, "rejection": rejection}, utterances)
    assert verdict("zhang", "Rejection beats", results) == beats
    assert verdict("zhang", "Rejection and soft", results) == similar
    assert (
        verdict("zhang", "Two streams", results)
        == verdict("zhang", "Rejection costs", results)
        == matches
    )


@pytest.mark.parametrize(("fused", "expected"), [(95, "holds"), (50, "reversed")])
def test_joshis_verdicts(fused, expected):
    results = outcomes({"mfcc": 70, "cmn": 70, "md": 75, "cor-md-mfcc": 75, "cor-md-cmn": fused})
    assert verdict("joshi", "Missing data overtakes", results) == "holds"
    for claim in ("matches", "is best", "is bottom"):
        assert verdict("joshi", f"Fusion with CMN {claim}", results) == expected


@pytest.mark.parametrize(("when_rejected_more", "expected"), [(3, "holds"), (7, "reversed")])
def test_sensitivity_verdict(random, when_rejected_more, expected):
    sums = dict.fromkeys(["frames_more", "frames_less"], np.full(600, 10))
    sums |= {
        "sensitivity_more": random.normal(when_rejected_more, 1, 600),
        "sensitivity_less": np.full(600, 5),
    }
    assert verdict("zhang", "The more", outcomes({"rejection": 80}), {NOISY: sums}) == expected


def test_a_claim_without_its_methods_is_inconclusive():
    assert {row["verdict"] for row in verdicts("joshi", outcomes({"vts": 80}), {})} == {
        "inconclusive"
    }


def test_interval_is_binomial_and_speakers_are_resampled_when_there_are_ten():
    value, low, high = Estimate.of(outcomes({"a": 80}).accuracy("a", [CLEAN]))
    assert low < value < high
    assert high - low == pytest.approx(2 * 196 * (0.8 * 0.2 / 6000) ** 0.5, rel=0.1)
    assert [outcomes({"a": 80}, speakers=n).unit for n in (9, 10)] == ["utterances", "speakers"]


def test_ties_rank_for_each_and_references_for_none():
    results = outcomes(
        {"a": 100, "b": 100, "c": 0, "oracle": 100}, 4, origins={"oracle": "reference"}
    )
    rows = [row[2:] for row in ranking_rows("zhang", results) if row[0] == "none"]
    assert rows == [("a", 4, 100, 0, 0), ("b", 4, 100, 0, 0), ("c", 0, 0, 4, 100)]


def test_published_values():
    assert published_accuracy("zhang", "rejection", "f16", "5") == 73.2
    assert published_accuracy("joshi", "cor-md-cmn", "workshop", "12") == 81.8
    assert published_accuracy("joshi", "md", "none", "clean") is None
    assert published_ranks("md", "factory1", "18") == pytest.approx([19.64, 29.01], abs=0.005)


def test_text_stays_text_in_every_format(tmp_path):
    texts = ["=1+1", "-x", "@a", "'q", 'a,"b"', "NA", "007", "", "é"]
    (tmp_path / "utterances.csv").write_text(
        as_csv([("utterance", "snr"), *((t, "-5") for t in texts)]), "utf-8"
    )
    assert [row["utterance"] for row in read_rows(tmp_path / "utterances.csv")][:3] == [
        "'=1+1",
        "'-x",
        "'@a",
    ]
    loaded = api.load_results(tmp_path, "utterances")
    assert (loaded.utterance.tolist(), set(loaded.snr)) == (texts, {"-5"})
    table = Table("t", "T", [{"name": r"\input{x}_50%|<b>", "n": 1.25, "n published": 2.0}])
    assert (
        r"\textbackslash{}input\{x\}\_50\%\textbar{}\textless{}b\textgreater{} & 1.2 (2.0)"
        in table.latex()
    )
    assert r"\\input{x}\_50%\|\<b\>" in table.markdown()


def test_a_reference_without_words_scores_insertions():
    counts = api.score("", "one")
    assert counts.insertions == 1
    assert np.isnan(counts.accuracy)
