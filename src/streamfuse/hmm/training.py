"""Embedded Baum-Welch, and fitting a further stream to a fixed alignment."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import zip_longest

import numpy as np

from streamfuse.arrays import Array
from streamfuse.compute.parallel import ordered_map
from streamfuse.hmm.batch import Batch, batch_of
from streamfuse.hmm.forward_backward import Visits, forward_backward, visits_of
from streamfuse.hmm.gaussian import gaussian_scorer
from streamfuse.hmm.graph import compile_transcript
from streamfuse.hmm.model import SILENCE_STATES, Hmm, Lexicon, Mixtures
from streamfuse.hmm.scorer import Scorer
from streamfuse.hmm.statistics import sums_over
from streamfuse.hmm.update import ANNEALING, schedule, split, update_mixtures, update_transitions
from streamfuse.storage.store import Store

# From a shard and the scorers of its frames; may add to the transition counts.
Expectation = Callable[[range, list[Scorer], Array], tuple[float, Visits]]


@dataclass
class Trainer:
    features: Store
    columns: Mapping[str, slice]  # of each stream
    lexicon: Lexicon
    mixtures: int
    silence_factor: int  # silence has this many times the Gaussians of a word's state
    threads: int = 1

    def baum_welch(self, first_paths: Sequence[Array]) -> Hmm:
        """From a segmentation into speech and silence; an utterance without one is left out.

        All word states start alike. Dividing the speech evenly among them would lock the words'
        boundaries in the wrong places.
        """
        hmm, frames = self._reestimate(self._flat(), self._along(first_paths))
        for mixtures in hmm.streams.values():
            for array in (mixtures.means, mixtures.variances):
                array[SILENCE_STATES:] = array[SILENCE_STATES]

        batches = {shard: self._batch(shard, first_paths) for shard in self.features.shards}

        def expect(
            weight: float, shard: range, scorers: list[Scorer], counts: Array
        ) -> tuple[float, Visits]:
            if (batch := batches[shard]) is None:
                return 0, visits_of(np.zeros(0))
            softened = [scorer.weighted(weight) for scorer in scorers]
            score, visits = forward_backward(batch, hmm.transitions, softened, counts)
            return score / weight, visits

        for size, weight in zip_longest(schedule(self.mixtures), ANNEALING, fillvalue=1):
            hmm, frames = self._reestimate(self._grown(hmm, frames, size), partial(expect, weight))
        return hmm

    def fit(self, paths: Sequence[Array]) -> dict[str, Mixtures]:
        """p(O2 | U1) of Joshi's equation 3: this stream's frames, by another model's states."""
        hmm, frames = self._reestimate(self._flat(), self._along(paths))
        # With the states fixed, one pass is exact for one Gaussian.
        for size in (size for size in schedule(self.mixtures) if size > 1):
            hmm, frames = self._reestimate(self._grown(hmm, frames, size), self._along(paths))
        return hmm.streams

    def _spans(self, shard: range, paths: Sequence[Array]) -> dict[int, tuple[int, int]]:
        """The first frame in the shard and the length of each utterance that has a path."""
        offsets = self.features.offsets
        return {i: (offsets[i] - offsets[shard[0]], len(paths[i])) for i in shard if len(paths[i])}

    def _batch(self, shard: range, paths: Sequence[Array]) -> Batch | None:
        spans, said = self._spans(shard, paths), self.features.utterances
        graphs = [compile_transcript(self.lexicon, said[index].words) for index in spans]
        return batch_of(graphs, list(spans.values())) if spans else None

    def _along(self, paths: Sequence[Array]) -> Expectation:
        def expect(shard: range, scorers: list[Scorer], counts: Array) -> tuple[float, Visits]:
            states = np.full(scorers[0].rows.shape[1], -1)
            for index, (start, length) in self._spans(shard, paths).items():
                states[start : start + length] = paths[index]
            return 0, visits_of(states)

        return expect

    def _flat(self) -> Hmm:
        def extremes(shard: range) -> Array:
            frames = self.features.rows(shard)
            return np.stack([frames.min(axis=0), frames.max(axis=0)])

        bounds = np.concatenate([*ordered_map(extremes, self.features.shards, self.threads)])
        states, streams = self.lexicon.state_count, {}
        for name, columns in self.columns.items():
            low, high = (
                pick(bounds[:, columns], axis=0).astype(float) for pick in (np.min, np.max)
            )
            means = np.tile((low + high) / 2, (states, 1))
            first = np.arange(states + 1)
            streams[name] = Mixtures(first, np.ones(states), means, np.ones_like(means), low, high)
        return Hmm(self.lexicon, self.lexicon.initial_transitions(), streams)

    def _grown(self, hmm: Hmm, state_frames: Array, size: int) -> Hmm:
        targets = np.full(self.lexicon.state_count, size)
        targets[:SILENCE_STATES] *= self.silence_factor if size > 1 else 1
        streams = {name: split(each, state_frames, targets) for name, each in hmm.streams.items()}
        return hmm._replace(streams=streams)

    def _reestimate(self, hmm: Hmm, expect: Expectation) -> tuple[Hmm, Array]:
        models = [gaussian_scorer(hmm.streams[name]) for name in self.columns]

        def gather(shard: range) -> list[Array]:
            frames, counts = self.features.rows(shard), np.zeros_like(hmm.transitions)
            pairs = zip(models, self.columns.values(), strict=True)
            scorers = [model.on(frames[:, columns]) for model, columns in pairs]
            total, visits = expect(shard, scorers, counts)
            return [
                np.array([total], float),
                counts,
                *(sums_over(visits, each) for each in scorers),
            ]

        results = ordered_map(gather, self.features.shards, self.threads)
        total, counts, *sums = totals = next(results)
        for result in results:
            for running, more in zip(totals, result, strict=True):
                running += more
        streams = {}
        for name, stream_sums in zip(self.columns, sums, strict=True):
            streams[name], frames = update_mixtures(hmm.streams[name], stream_sums)
        if total[0]:
            print(f"{len(sums[0])} Gaussians: log likelihood {total[0] / frames.sum():.4f} a frame")
        return Hmm(self.lexicon, update_transitions(hmm.transitions, counts), streams), frames
