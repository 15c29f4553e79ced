"""The ways to couple Joshi's streams, against brute force and plain NumPy."""

import numpy as np
import pytest
from test_engine import every_path

from streamfuse.hmm.codebook import CODEWORDS, fit_codebook
from streamfuse.hmm.graph import compile_grammar
from streamfuse.hmm.model import Lexicon
from streamfuse.hmm.rescoring import best_sentences, rescored
from streamfuse.hmm.scorer import TABLE
from streamfuse.hmm.search import Search

LEXICON, FRAMES = Lexicon({"a": 1, "b": 2, "c": 1, "d": 1}), 5


@pytest.mark.parametrize("grammar", [None, [list("abcd"), list("abcd")]])
@pytest.mark.parametrize(("seed", "spread"), [*enumerate([2, 2, 60, 200, 5000])])
def test_rescoring_matches_brute_force(grammar, seed, spread):
    random, transitions = np.random.default_rng(seed), LEXICON.initial_transitions()
    lead, second = random.normal(0, spread, (2, FRAMES, LEXICON.state_count))
    transitions *= random.uniform(0.5, 1, transitions.shape)  # or sentences would tie
    search = Search(compile_grammar(LEXICON, grammar), transitions, np.inf, 1.5)
    best_of_each = {}
    for score, states, words in sorted(every_path(search.graph, search.weights, lead)):
        best_of_each[words] = score, states
    ten = sorted(best_of_each, key=best_of_each.get, reverse=True)[:10]
    assert len(best_of_each) > 10
    assert best_sentences(search, lead) == [list(words) for words in ten]

    totals = {
        words: best_of_each[words][0] + second[range(FRAMES), best_of_each[words][1]].sum()
        for words in ten
    }
    path = rescored(search, LEXICON, [TABLE.on(lead)], [TABLE.on(second)], FRAMES)
    assert tuple(path.words) == max(totals, key=totals.get)
    assert path.score == pytest.approx(max(totals.values()), rel=1e-5, abs=1e-4)


def test_rescoring_finds_no_words_in_too_few_frames():
    search = Search(compile_grammar(LEXICON, [["b"]]), LEXICON.initial_transitions(), np.inf)
    scorers = [TABLE.on(np.zeros((1, LEXICON.state_count)))]
    assert rescored(search, LEXICON, scorers, scorers, 1).score == -np.inf


def test_a_codebook_counts_each_states_nearest_codewords(random):
    states = random.integers(3, size=6000)
    frames = (random.normal(size=(6000, 4)) + 2 * states[:, None]) * [1, 10, 100, 1000]
    aligned = zip(np.split(frames, 6), np.split(states, 6), strict=True)
    book = fit_codebook(frames, aligned, 3, random)
    points = (frames - frames.mean(axis=0)) / frames.std(axis=0)
    nearest = np.linalg.norm(points[:, None] - book.centres, axis=2).argmin(axis=1)
    shares = [np.bincount(nearest[states == s], minlength=CODEWORDS) for s in range(3)]
    shares = np.maximum([each / each.sum() for each in shares], 1e-4)
    np.testing.assert_allclose(book.scores(frames), np.log(shares.T)[nearest], atol=1e-5)
    centroids = [points[nearest == k].mean(axis=0) for k in range(CODEWORDS)]
    assert np.median(np.linalg.norm(centroids - book.centres, axis=1)) < 0.01
