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
from streamfuse.results.claims import as_in_the_paper
from streamfuse.results.formats import Table, as_csv
from streamfuse.results.outcomes import Outcomes
from streamfuse.results.rows import accuracy_rows, ranking_rows, run_rows, utterance_rows
from streamfuse.results.scores import Scores, places_of
from streamfuse.results.scoring import Counts, count_errors
from streamfuse.results.tables import Tables
from streamfuse.storage.store import Entry
from streamfuse.studies import STUDIES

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
    return Outcomes(said, counts, [1] * utterances, has_unseen_speakers=False)


def experiment(definitions=None, **settings):
    given = {"study": "zhang", "corpus": {"format": "synthetic"}} | settings
    content = {"experiments": {"x": given}, "methods": definitions}
    return resolve(validate(gather([], content, use_local=False)), "x")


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
        [Checked(8000, {}, {}, [], {}, [], test, [], [], True) for test in tests],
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
