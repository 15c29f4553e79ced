"""Training examples, made afresh at each step from clean filter outputs."""

from collections.abc import Sequence

import numpy as np

from streamfuse.arrays import Array
from streamfuse.features.filterbank import edges_hz, filterbank
from streamfuse.hmm.model import SILENCE_STATES, Lexicon
from streamfuse.network.model import DILATIONS, INPUTS, STRIDE, network_input
from streamfuse.network.noise import babble, shaped, stretch_of
from streamfuse.network.recipe import Recipe
from streamfuse.network.voices import in_another_voice

NO_STATE = -1
SPLICED_SHARE, TIGHT_SHARE, NOISY_SHARE, BABBLE_SHARE = 0.8, 0.1, 0.9, 0.15
MOST_EDGE_FRAMES = 30
WORDLESS_FRAMES = 100  # that are taken of an utterance without words
SNR_DB = (-3, 22)


class Examples:
    def __init__(
        self, logs: Sequence[Array], paths: Sequence[Array], lexicon: Lexicon, rate: int,
        recipe: Recipe, recorded: Sequence[Array], random: np.random.Generator,
    ) -> None:  # fmt: skip
        """`logs` are clean log filter outputs, and `recorded` any noises' linear ones."""
        self.logs, self.paths, self.lexicon, self.rate = logs, paths, lexicon, rate
        self.recipe, self.recorded, self.random = recipe, recorded, random
        self.white = filterbank(random.standard_normal(30 * rate), rate)
        # Undoes pre-emphasis and the filters' widths, so that SNRs are those of waveforms.
        widths = edges_hz(rate)[2:] - edges_hz(rate)[:-2]
        self.power_weights = widths / np.square(self.white.mean(axis=0))
        self.begins_word = np.zeros(lexicon.state_count, bool)
        self.begins_word[[states[0] for states in lexicon.states.values()]] = True

    def batch(self, size: int, strength: float) -> tuple[Array, Array]:
        """Inputs and states of utterances laid end to end, with gaps that no layer bridges."""
        inputs, states = np.zeros((size, INPUTS), np.float32), np.full(size, NO_STATE, np.int32)
        start = 0
        while start < size:
            logs, path = self._speech()
            if self.recipe.voices:
                logs, path = in_another_voice(logs, path, self.rate, strength, self.random)
            frames = network_input(self._in_noise(np.exp(logs), path))
            room = min(len(path), size - start)
            skip = self.random.integers(len(path) - room + 1)
            inputs[start : start + room] = frames[skip : skip + room]
            states[start : start + room] = path[skip : skip + room]
            start += len(frames) + STRIDE * max(DILATIONS)
        return inputs, states

    def _cut_at_a_word(self) -> tuple[Array, Array, int]:
        """A random utterance, and where a word after its first begins (0 if it has one word)."""
        index = int(self.random.integers(len(self.paths)))
        path = self.paths[index]
        starts = np.flatnonzero(self.begins_word[path] & (np.diff(path, prepend=-1) != 0))[1:]
        return (
            self.logs[index],
            path,
            starts[self.random.integers(len(starts))] if len(starts) else 0,
        )

    def _speech(self) -> tuple[Array, Array]:
        """Mostly two utterances spliced, so that words cannot be learnt from their neighbours."""
        (logs, path, head), (more_logs, more_path, tail) = (
            self._cut_at_a_word(),
            self._cut_at_a_word(),
        )
        if head and tail and self.random.random() < SPLICED_SHARE:
            logs, path = (
                np.vstack([logs[:head], more_logs[tail:]]),
                np.hstack([path[:head], more_path[tail:]]),
            )
        speech = np.flatnonzero(path >= SILENCE_STATES)
        before, after = self.random.integers(MOST_EDGE_FRAMES, size=2) * (
            self.random.random() > TIGHT_SHARE
        )
        first, last = speech[[0, -1]] if len(speech) else (0, WORDLESS_FRAMES)
        kept = slice(max(first - before, 0), last + 1 + after)
        return logs[kept].astype(np.float32), path[kept]

    def _in_noise(self, outputs: Array, path: Array) -> Array:
        random, speech = self.random, outputs[path >= SILENCE_STATES]
        if self.recipe.noise == "none" or random.random() > NOISY_SHARE or not len(speech):
            return outputs
        if self.recorded:
            noise = stretch_of(
                self.recorded[int(random.integers(len(self.recorded)))], len(path), random
            )
        elif random.random() < BABBLE_SHARE:
            noise = babble(self.logs, len(path), random)
        else:
            noise = shaped(self.white, len(path), random)
        signal_power, noise_power = (
            np.square(x).mean(axis=0) @ self.power_weights for x in (speech, noise)
        )
        gain = float(signal_power / (noise_power + 1e-20) * 10 ** (-random.uniform(*SNR_DB) / 10))
        return np.asarray(np.sqrt(outputs * outputs + gain * noise * noise))
