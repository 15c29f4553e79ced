from itertools import product

import numpy as np
import pytest
from hmmlearn.hmm import GMMHMM
from scipy.special import logsumexp
from scipy.stats import norm
from support import random_mixtures

from streamfuse.hmm import missing_data, model
from streamfuse.hmm.batch import batch_of
from streamfuse.hmm.forward_backward import forward_backward
from streamfuse.hmm.fusion import score_all
from streamfuse.hmm.gaussian import gaussian_scorer
from streamfuse.hmm.graph import (
    NO_WORD,
    backwards,
    compile_grammar,
    compile_slots,
    compile_transcript,
    from_arcs,
)
from streamfuse.hmm.model import Lexicon
from streamfuse.hmm.scorer import TABLE, fuse
from streamfuse.hmm.search import Search
from streamfuse.hmm.segmentation import speech_or_silence
from streamfuse.hmm.statistics import sums_over
from streamfuse.hmm.training import Trainer
from streamfuse.hmm.update import schedule, split, update_mixtures
from streamfuse.storage.store import Contents, Entry, Store, write_store

STATES, MIXTURES, SIZE, FRAMES = 4, 3, 5, 300


class Ergodic:
    """One model for us and for hmmlearn, which may start and end in any state."""

    def __init__(self, random):
        self.mixtures = random_mixtures(random, [MIXTURES] * STATES, SIZE)
        rows = random.dirichlet(np.full(STATES, 3), STATES + 1)
        self.theirs = theirs = GMMHMM(
            STATES, MIXTURES, n_iter=1, init_params="", params="wmt", random_state=0
        )
        theirs.transmat_, theirs.startprob_ = rows[:-1], rows[-1]
        theirs.weights_ = self.mixtures.weights.reshape(STATES, -1)
        theirs.means_, theirs.covars_ = (a.reshape(STATES, -1, SIZE) for a in self.mixtures[2:4])
        self.x = theirs.sample(FRAMES)[0].astype("f").astype(float)
        self.transitions = np.vstack([rows, np.ones(STATES)])
        arcs = [(j, i, i * STATES + j, NO_WORD) for i in range(STATES + 1) for j in range(STATES)]
        self.graph = from_arcs(
            range(STATES), arcs + [(STATES + 1, i, rows.size, NO_WORD) for i in range(STATES)]
        )
        self.scorer = gaussian_scorer(self.mixtures).on(self.x)
        self.counts = np.zeros_like(self.transitions)
        self.total, self.visits = forward_backward(
            batch_of([self.graph], [(0, FRAMES)]), self.transitions, [self.scorer], self.counts
        )


@pytest.fixture
def ergodic(random):
    return Ergodic(random)


def test_forward_score_and_posteriors_match_hmmlearn(ergodic):
    total, posteriors = ergodic.theirs.score_samples(ergodic.x)
    ours = np.zeros_like(posteriors)
    ours[ergodic.visits.frames, ergodic.visits.states] = ergodic.visits.posteriors
    assert ergodic.total == pytest.approx(total, abs=1e-4)
    np.testing.assert_allclose(ours, posteriors, atol=1e-4)


def test_viterbi_matches_hmmlearn(ergodic):
    score, states = ergodic.theirs.decode(ergodic.x)
    path = Search(ergodic.graph, ergodic.transitions, np.inf)([ergodic.scorer], FRAMES)
    assert path.score == pytest.approx(score, abs=1e-4)
    assert path.states.tolist() == states.tolist()


def test_one_update_matches_hmmlearn_and_numpy(ergodic):
    sums, old, x = sums_over(ergodic.visits, ergodic.scorer), ergodic.mixtures, ergodic.x
    new, _ = update_mixtures(old, sums)
    joint = (old.weights * norm.pdf(x[:, None], old.means, old.variances**0.5).prod(2)).reshape(
        FRAMES, STATES, -1
    )
    shares = (
        ergodic.theirs.predict_proba(x)[..., None] * joint / joint.sum(2, keepdims=True)
    ).reshape(FRAMES, -1)
    variances = [np.cov(x.T, aweights=share, ddof=0).diagonal() for share in shares.T]
    np.testing.assert_allclose(new.variances, variances, atol=1e-4)
    ergodic.theirs.fit(x)
    np.testing.assert_allclose(new.weights, ergodic.theirs.weights_.ravel(), atol=1e-4)
    np.testing.assert_allclose(new.means, ergodic.theirs.means_.reshape(-1, SIZE), atol=1e-4)
    counts = ergodic.counts[:STATES]
    np.testing.assert_allclose(
        counts / counts.sum(1, keepdims=True), ergodic.theirs.transmat_, atol=1e-4
    )


def every_path(graph, weights, scores, node=None, t=0):
    """(score, states, words) of each way on from a node that has consumed t frames."""
    node = len(graph.states) if node is None else node
    if node == len(graph.frames_to_end) - 1 and t == len(scores):
        yield 0, (), ()
    for arc in np.flatnonzero(graph.sources == node):
        target = np.searchsorted(graph.first_arc, arc, "right") - 1
        state = tuple(graph.states[target : target + 1])
        if t + len(state) <= len(scores):
            gain, word = (
                weights[arc] + sum(scores[t, s] for s in state),
                {graph.words[arc]} - {NO_WORD},
            )
            for score, states, words in every_path(graph, weights, scores, target, t + len(state)):
                yield gain + score, (*state, *states), (*word, *words)


@pytest.mark.parametrize(("slots", "seed"), list(product([None, [["a", "b"], ["b"]]], range(4))))
def test_search_and_forward_agree_with_brute_force(slots, seed):
    random, lexicon = np.random.default_rng(seed), Lexicon({"a": 1, "b": 2})
    graph, transitions = compile_grammar(lexicon, slots), lexicon.initial_transitions()
    scorer = gaussian_scorer(random_mixtures(random, [2] * 6, 2)).on(random.normal(size=(5, 2)))
    search = Search(graph, transitions, np.inf, penalty=seed)
    paths = list(every_path(graph, search.weights, score_all(fuse([scorer]), 5, 6)))
    found, best = search([scorer], 5), max(paths)
    assert (found.score, tuple(found.states), tuple(found.words)) == (
        pytest.approx(best[0]),
        *best[1:],
    )
    total, _ = forward_backward(
        batch_of([graph], [(0, 5)]), transitions, [scorer], np.zeros_like(transitions)
    )
    assert total == pytest.approx(
        logsumexp([score + seed * len(words) for score, _, words in paths])
    )


def test_a_transcript_is_a_grammar_of_one_word_a_slot():
    lexicon, words = Lexicon({"a": 2, "b": 3, "c": 2}), ["c", "b", "a", "c"]
    slots = compile_slots(lexicon, [[word] for word in words])
    np.testing.assert_equal(compile_transcript(lexicon, words)[:-1], slots[:-1])


def test_a_transcript_without_words_is_silence():
    lexicon = Lexicon({"a": 2})
    search = Search(compile_transcript(lexicon, []), lexicon.initial_transitions(), np.inf)
    path = search([TABLE.on(20 * np.eye(5)[[3, 4] * 6])], 12)
    assert (len(path.states), len(path.words)) == (12, 0)
    assert path.states.max() < model.SILENCE_STATES


def test_a_batch_is_the_sum_of_its_utterances_that_have_a_path(random):
    lexicon = Lexicon({"a": 2, "b": 3})
    scorer = gaussian_scorer(random_mixtures(random, [2] * 8, 3)).on(random.normal(size=(70, 3)))
    graphs = [compile_transcript(lexicon, words) for words in ("ab", "bb", "bab")]
    spans, transitions = [(0, 20), (20, 4), (31, 39)], lexicon.initial_transitions()

    def gathered(graphs, spans, scorer):
        counts = np.zeros_like(transitions)
        total, visits = forward_backward(batch_of(graphs, spans), transitions, [scorer], counts)
        return np.r_[total, counts.ravel(), sums_over(visits, scorer).ravel()]

    first = gathered(graphs[:1], spans[:1], scorer)
    last = gathered(graphs[2:], [(0, 39)], scorer.on(scorer.rows.T[31:70]))
    np.testing.assert_allclose(gathered(graphs, spans, scorer), first + last, atol=1e-9)


def test_forced_alignment_finds_silence_and_pause():
    lexicon, truth = Lexicon({"a": 2, "b": 2}), [0, 2, 3, 3, 4, model.PAUSE_STATE, 5, 6, 3, 4]
    search = Search(compile_transcript(lexicon, ["a", "b", "a"]), lexicon.initial_transitions(), 50)
    assert search([TABLE.on(20 * np.eye(7)[truth])], len(truth)).states.tolist() == truth


def test_a_narrow_beam_still_ends_and_too_few_frames_give_no_words():
    lexicon = Lexicon({"a": 4})
    search = Search(compile_grammar(lexicon, None), lexicon.initial_transitions(), 1)
    silence = TABLE.on(100 * np.eye(7)[[0] * 9])
    assert search([silence], 9).words.tolist() == [0]
    assert search([silence], 3).words.tolist() == []


@pytest.mark.parametrize("slots", [None, [["a", "b"], ["b"], ["a", "b"]]])
def test_a_graph_read_backwards_has_the_same_best_path(slots, random):
    lexicon, table = Lexicon({"a": 2, "b": 3}), 5 * random.normal(size=(40, 8))
    graph, transitions = compile_grammar(lexicon, slots), lexicon.initial_transitions()
    forth = Search(graph, transitions, np.inf, 2)([TABLE.on(table)], 40)
    back = Search(backwards(graph), transitions, np.inf, 2)([TABLE.on(table[::-1])], 40)
    assert back.score == pytest.approx(forth.score)
    assert back.states.tolist() == forth.states[::-1].tolist()


def test_looking_ahead_keeps_a_path_that_starts_badly():
    """The first frames favour "a" by far more than the beam, but only "b" explains the rest."""
    lexicon = Lexicon({"a": 2, "b": 2})
    levels = np.repeat([[9.0], [9], [9], [1], [3], [2], [5]], 16, axis=1)
    mixtures = model.Mixtures(np.arange(8), np.ones(7), levels, np.full((7, 16), 0.05), 0, 0)
    x = np.repeat([[1.0]] * 4 + [[5.0]] * 9, 16, axis=1)
    frames = missing_data.masked_frames(x, np.ones((13, 8)), is_soft=False)
    masked = missing_data.missing_data_scorer(mixtures, is_soft=False).on(frames)
    same_scores = TABLE.on(score_all(fuse([masked]), 13, 7))
    graph, transitions = compile_grammar(lexicon, [["a", "b"]]), lexicon.initial_transitions()
    narrow, exact = (Search(graph, transitions, beam) for beam in (50, np.inf))
    assert narrow([same_scores], 13).words.tolist() == [0]
    assert narrow([masked], 13).words.tolist() == [1]
    assert narrow([masked], 13).score == pytest.approx(exact([same_scores], 13).score)


def test_looking_ahead_honours_a_state_that_is_allowed_for_one_frame(random):
    lexicon, path = Lexicon({"a": 1, "b": 1}), [0, 3, 1, 0, 0]
    frames = missing_data.masked_frames(np.ones((5, 16)), np.ones((5, 8)), is_soft=False)
    mixtures = random_mixtures(random, [1] * 5, 16)
    masked = missing_data.missing_data_scorer(mixtures, is_soft=False).on(frames)
    table = np.where(np.eye(5)[path], 0, -np.inf)
    table[:, 4] = -3000
    search = Search(compile_grammar(lexicon, None), lexicon.initial_transitions(), 150)
    assert search([masked, TABLE.on(table)], 5).states.tolist() == path


def test_schedules_have_sixteen_passes():
    assert schedule(3) == [1] * 6 + [2] * 3 + [3] * 7
    assert schedule(32) == [1] * 6 + [2, 2, 4, 4, 8, 8, 16, 16, 32, 32]
    assert all(len(schedule(n)) == 16 and schedule(n)[-1] == n for n in range(1, 129))


def test_states_split_only_as_far_as_their_frames_allow(random):
    grown = split(random_mixtures(random, [1, 1, 1]), np.array([1000, 30, 0]), np.full(3, 5))
    assert np.diff(grown.first).tolist() == [5, 2, 1]
    np.testing.assert_allclose(np.bincount(grown.owners, grown.weights), 1)


def test_a_starved_state_keeps_one_finite_gaussian(random):
    old = random_mixtures(random, [1, 3], 1)
    new, _ = update_mixtures(old, np.array([[50.0, 50, 250], [0, 0, 0], [1e-9, 0, 0], [0, 0, 0]]))
    assert new.weights.tolist() == [1, 1]
    np.testing.assert_allclose(new.variances, 4)


def test_first_segmentation_leaves_long_silences_to_silence(random):
    samples = random.normal(size=80 * 101) * np.repeat(
        [1e-3, 1, 1e-3], [80 * 60 + 40, 80 * 20, 80 * 20 + 40]
    )
    path = speech_or_silence(samples, 80, 100)
    assert path[60:80].tolist() == [model.SILENCE_STATES] * 20
    assert max(*path[:60], *path[80:]) < model.SILENCE_STATES


class WatchedTrainer(Trainer):
    """Keeps the model that each pass starts from."""

    models = ()

    def _reestimate(self, hmm, expect):
        self.models += (hmm,)
        return super()._reestimate(hmm, expect)


def log_likelihood(hmm, texts, frames):
    """Per frame, over all paths through the transcripts."""
    graphs, lengths = [compile_transcript(hmm.lexicon, text) for text in texts], [*map(len, frames)]
    batch = batch_of(graphs, list(zip(np.cumsum(lengths) - lengths, lengths, strict=True)))
    scorer = gaussian_scorer(hmm.streams["x"]).on(np.concatenate(frames))
    total, _ = forward_backward(batch, hmm.transitions, [scorer], np.zeros_like(hmm.transitions))
    return total / sum(lengths)


def test_training_recovers_known_means_on_any_number_of_threads(random, tmp_path, monkeypatch):
    monkeypatch.setattr("streamfuse.storage.store.SHARD_BYTES", 20_000)
    lexicon, means = Lexicon({"a": 2, "b": 2}), 4 * random.normal(size=(7, 3))
    means[:3] = means[0]
    texts = [random.choice(["a", "b"], 2).tolist() for _ in range(300)]
    chains = [[0, *lexicon.states[a], *lexicon.states[b], 2] for a, b in texts]
    paths = [np.repeat(chain, random.integers(3, 8, 6)) for chain in chains]
    frames = [random.normal(means[path]).astype("f") for path in paths]
    entries = [Entry(str(number), "s", tuple(words)) for number, words in enumerate(texts)]
    write_store(tmp_path / "f.h5", Contents(entries, 8000), [frames])
    even = [
        np.take(chain, np.arange(len(path)) * 6 // len(path))
        for chain, path in zip(chains, paths, strict=True)
    ]
    trainers = [
        WatchedTrainer(Store(tmp_path / "f.h5"), {"x": slice(None)}, lexicon, 1, 1, n)
        for n in (1, 3)
    ]
    trained = [trainer.baum_welch([np.minimum(p, 3) for p in paths]) for trainer in trainers]
    one, many = (hmm.streams["x"] for hmm in trained)
    _flat, *models = trainers[0].models
    gains = np.diff([log_likelihood(hmm, texts, frames) for hmm in [*models, trained[0]]])
    assert len(gains) == 16
    assert gains.min() > 0
    assert gains.sum() > 1
    assert one.means.tobytes() == many.means.tobytes()
    np.testing.assert_allclose(one.means[3:], means[3:], atol=0.1)
    by_state = np.concatenate(frames)[np.concatenate(even) == 4]
    np.testing.assert_allclose(trainers[0].fit(even)["x"].means[4], by_state.mean(0), atol=1e-4)
