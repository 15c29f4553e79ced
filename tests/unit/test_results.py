from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import read_rows

from streamfuse import api
from streamfuse.conditions import CLEAN, Condition
from streamfuse.config.loading import gather, validate
from streamfuse.config.resolving import resolve
from streamfuse.corpus.summary import Checked
from streamfuse.methods.sensitivity import SensitivitySums
from streamfuse.results.formats import Table, as_csv
from streamfuse.results.outcomes import Estimate, Outcomes
from streamfuse.results.rows import accuracy_rows, ranking_rows, run_rows, utterance_rows
from streamfuse.results.scores import Scores, places_of
from streamfuse.results.scoring import Counts, count_errors
from streamfuse.results.tables import Tables
from streamfuse.results.verdicts import verdict_on
from streamfuse.storage.store import Entry
from streamfuse.studies import STUDIES, as_in_the_paper

NOISY = Condition("factory1", 6)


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


def outcomes(accuracies, utterances=600, speakers=3):
    """Each method gets each of ten words right with its given probability."""
    random, counts = np.random.default_rng(0), {}
    for method, accuracy in accuracies.items():
        for condition in (CLEAN, NOISY):
            hits = random.binomial(10, accuracy / 100, utterances)
            counts[method, condition] = np.c_[hits, 10 - hits, 0 * hits, 0 * hits]
    said = [Entry(f"u{i}", f"s{i % speakers}", ("one",) * 10) for i in range(utterances)]
    return Outcomes(said, counts, 1)


def experiment(definitions=None, **settings):
    given = {"study": "zhang", "corpus": {"format": "synthetic"}} | settings
    content = {"experiments": {"x": given}, "methods": definitions}
    return resolve(validate(gather([], content, use_local=False)), "x")


def verdicts(name, results):
    study, methods = STUDIES[name], dict.fromkeys(method for method, _ in results.counts)
    return [verdict_on(claim, results) for claim in study.claims(results, study.ranked([*methods]))]


def verdict(study, claim, results):
    [row] = [row for row in verdicts(study, results) if row.claim.startswith(claim)]
    return row.verdict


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
    alike = SensitivitySums(20, 0, 0, 0, 0, 10, 10, sensitivity_more=0, sensitivity_less=5)
    sums = [alike._replace(sensitivity_more=x) for x in random.normal(when_rejected_more, 1, 600)]
    results = replace(outcomes({"rejection": 80}), sensitivities={NOISY: sums})
    assert verdict("zhang", "The more", results) == expected


def test_a_claim_without_its_methods_is_inconclusive():
    assert {row.verdict for row in verdicts("joshi", outcomes({"vts": 80}))} == {"inconclusive"}


def test_interval_is_binomial_and_speakers_are_resampled_when_there_are_ten():
    value, low, high = Estimate.of(outcomes({"a": 80}).accuracy("a", [CLEAN]))
    assert low < value < high
    assert high - low == pytest.approx(2 * 196 * (0.8 * 0.2 / 6000) ** 0.5, rel=0.1)
    assert [outcomes({"a": 80}, speakers=n).unit for n in (9, 10)] == ["utterances", "speakers"]


def test_ties_rank_for_each_and_references_for_none():
    accuracies = {"a": 100, "b": 100, "c": 0, "md-oracle": 100}
    definitions = {name: {"streams": [{"model": "mfcc"}]} for name in "abc"}
    ranked = Tables(experiment(definitions, methods=[*accuracies])).ranked
    rows = [row[2:] for row in ranking_rows(outcomes(accuracies, 4), ranked) if row[0] == "none"]
    assert rows == [("a", 4, 100, 0, 0), ("b", 4, 100, 0, 0), ("c", 0, 0, 4, 100)]


def records(rows):
    header, *body = rows
    return [dict(zip(header, row, strict=True)) for row in body]


def test_results_pooled_over_seeds_sum_the_counts_of_each():
    """The seeds test different utterances, and make different errors in each cell."""
    settings = experiment(seed=[5, 2], methods=["mfcc", "cmn"], noises=["hiss"], snrs=["clean", 0])
    said = {5: {"u": "a b", "v": "c"}, 2: {"v": "c", "w": "a a b", "x": "b c"}}
    tests = [[Entry(i, "s", tuple(t.split())) for i, t in each.items()] for each in said.values()]
    heard = {
        (5, "mfcc", "clean"): ["a b", "c"],
        (2, "mfcc", "clean"): ["c", "a a b", "b c"],
        (5, "mfcc", "0"): ["a", "b"],
        (2, "mfcc", "0"): ["c c", "a a b", ""],
        (5, "cmn", "clean"): ["a b c", "c"],
        (2, "cmn", "clean"): ["a", "a a b", "b c"],
        (5, "cmn", "0"): ["", ""],
        (2, "cmn", "0"): ["c", "a b", "b c"],
    }
    scores = Scores(
        settings,
        [Checked(8000, {}, {}, [], {}, [], test, [], []) for test in tests],
        [heard[at.run.seed, at.method, at.condition.snr] for at in places_of(settings)],
        sensitivities=[],
        tuned=[],
    )

    def sums(rows, *keys):
        found = {}
        for row in records(rows):
            counts = [row[name] for name in Counts._fields]
            key = tuple(row[key] for key in keys)
            found[key] = np.add(found.get(key, 0), counts).tolist()
        return found

    pooled = {
        ("mfcc", "clean"): [9, 0, 0, 0],
        ("mfcc", "0"): [5, 1, 3, 1],
        ("cmn", "clean"): [8, 1, 0, 1],
        ("cmn", "0"): [5, 0, 4, 0],
    }
    for rows in (accuracy_rows, run_rows, utterance_rows):
        assert sums(rows(scores), "method", "snr") == pooled
    assert sums(run_rows(scores), "seed", "method", "snr")[5, "mfcc", "0"] == [1, 1, 1, 0]
    assert [(row["words"], row["accuracy"]) for row in records(accuracy_rows(scores))] == [
        (9, pytest.approx(100 * net_hits / 9)) for net_hits in (9, 4, 7, 5)
    ]


def test_the_same_utterances_under_more_seeds_do_not_narrow_the_interval():
    once = outcomes({"a": 80})
    thrice = Outcomes.pooled([once] * 3)
    np.testing.assert_allclose(thrice.accuracy("a", [NOISY]), once.accuracy("a", [NOISY]))


def test_published_values():
    zhang, joshi = STUDIES["zhang"], STUDIES["joshi"]
    assert zhang.accuracies[as_in_the_paper("rejection", Condition("f16", 5))] == 73.2
    assert joshi.accuracies[as_in_the_paper("cor-md-cmn", Condition("workshop", 12))] == 81.8
    assert as_in_the_paper("md", CLEAN) not in joshi.accuracies
    ranks = joshi.ranks[as_in_the_paper("md", Condition("factory1", 18))]
    assert ranks == pytest.approx([19.64, 29.01], abs=0.005)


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
