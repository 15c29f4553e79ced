"""Training examples, made afresh at each step from clean filter outputs."""

from collections.abc import Sequence

import numpy as np

from streamfuse.arrays import Array, Json
from streamfuse.features.filterbank import FILTERS, filterbank, mel
from streamfuse.hmm.model import SILENCE_STATES
from streamfuse.network.model import DILATIONS, INPUTS, STRIDE, network_input

NO_STATE = -1
CHANNEL = np.arange(FILTERS, dtype=np.float32)
RIPPLES = (
    np.cos(np.pi * np.arange(1, 9)[:, None] * (CHANNEL + 0.5) / FILTERS) / np.arange(1, 9)[:, None]
)
NEPER_DB = 8.686


def interpolated(rows: Array, at: Array) -> Array:
    at = np.clip(at, 0, len(rows) - 1)
    below = at.astype(int)
    share = (at - below).astype(np.float32)[:, None]
    return np.asarray(
        rows[below] * (1 - share) + rows[np.minimum(below + 1, len(rows) - 1)] * share
    )


class Examples:
    def __init__(
        self, logs: Sequence[Array], paths: Sequence[Array], rate: int, recipe: Json,
        recorded: Sequence[Array], random: np.random.Generator,
    ) -> None:  # fmt: skip
        """`logs` are clean log filter outputs, and `recorded` any noises' linear ones."""
        self.logs, self.paths, self.recipe, self.random = logs, paths, recipe, random
        self.recorded = recorded
        self.white = filterbank(random.standard_normal(30 * rate), rate)
        edges_hz = 700 * np.expm1(np.linspace(0, mel(rate / 2), FILTERS + 2) / 1127)
        self.centres_hz = edges_hz[1:-1]
        # Undoes pre-emphasis and the filters' widths, so that SNRs are those of waveforms.
        self.power_weights = (edges_hz[2:] - edges_hz[:-2]) / np.square(self.white.mean(axis=0))

    def batch(self, size: int) -> tuple[Array, Array]:
        """Inputs and states of utterances laid end to end, with gaps that no layer bridges."""
        inputs, states = np.zeros((size, INPUTS), np.float32), np.full(size, NO_STATE, np.int32)
        start = 0
        while start < size:
            outputs, path = self._example()
            frames = network_input(outputs)
            room = min(len(path), size - start)
            skip = self.random.integers(len(path) - room + 1)
            inputs[start : start + room] = frames[skip : skip + room]
            states[start : start + room] = path[skip : skip + room]
            start += len(frames) + STRIDE * max(DILATIONS)
        return inputs, states

    def _example(self) -> tuple[Array, Array]:
        random = self.random
        index = random.integers(len(self.logs))
        logs, path = self.logs[index].astype(np.float32), self.paths[index]
        speech = np.flatnonzero(path >= SILENCE_STATES)
        before, after = random.integers(35, size=2) * (random.random() > 0.1)
        kept = slice(max(speech[0] - before, 0), speech[-1] + 1 + after)
        logs, path = logs[kept], path[kept]
        if self.recipe["voices"]:
            logs, path = self._in_another_voice(logs, path)
        outputs = np.exp(logs)
        if self.recipe["noise"] != "none" and random.random() < 0.9:
            noise = self._noise(len(path))
            ratio = self._power(outputs[path >= SILENCE_STATES]) / self._power(noise)
            noise = noise * np.float32(np.sqrt(ratio) * 10 ** (-random.uniform(-3, 22) / 20))
            outputs = np.sqrt(outputs * outputs + noise * noise)
        return outputs, path

    def _power(self, outputs: Array) -> float:
        return (
            float(np.square(outputs).sum(axis=0) @ self.power_weights / max(len(outputs), 1))
            + 1e-20
        )

    def _colour(self, db: float) -> Array:
        """A smooth random log spectrum."""
        return np.asarray(self.random.normal(0, db / NEPER_DB, len(RIPPLES)) @ RIPPLES, np.float32)

    def _wander(self, frames: int, period: float) -> Array:
        """A random curve of unit spread that turns about once a period."""
        knots = self.random.standard_normal((int(frames / period) + 3, 1), np.float32)
        return interpolated(knots, np.arange(frames) / period + self.random.random())

    def _in_another_voice(self, logs: Array, path: Array) -> tuple[Array, Array]:
        """At another speed, from another vocal tract, through another channel."""
        random = self.random
        times = np.arange(0, len(path), np.exp(random.uniform(-0.22, 0.22)))
        warp = np.exp(random.uniform(-0.06, 0.06))
        channels = np.interp(self.centres_hz * warp, self.centres_hz, CHANNEL)
        logs = interpolated(interpolated(logs, times).T, channels).T + self._colour(4)
        return logs, path[np.minimum(times + 0.5, len(path) - 1).astype(int)]

    def _stretch(self, outputs: Array, frames: int) -> Array:
        return outputs.take(self.random.integers(len(outputs)) + np.arange(frames), 0, mode="wrap")

    def _noise(self, frames: int) -> Array:
        random = self.random
        if self.recorded:
            return self._stretch(self.recorded[random.integers(len(self.recorded))], frames)
        if random.random() < 0.15:
            talkers = random.integers(len(self.logs), size=random.integers(4, 9))
            powers = (
                np.exp(2 * self._stretch(self.logs[i], frames).astype(np.float32)) for i in talkers
            )
            return np.asarray(np.sqrt(sum(power / power.mean() for power in powers)))
        shape = self._colour(8) + CHANNEL / FILTERS * random.uniform(-35, 5) / NEPER_DB
        shape[random.integers(FILTERS, size=random.integers(3))] += random.uniform(0, 1.5)
        swell = (
            self._wander(frames, random.uniform(5, 50)) * random.uniform(0, 0.6) * random.random()
        )
        power = np.exp(2 * (shape + swell))
        for start in random.integers(
            frames, size=random.poisson(frames / 50) * (random.random() < 0.4)
        ):
            ring = np.exp(-np.arange(frames - start) / random.uniform(0.7, 6))[:, None]
            power[start:] += ring * np.exp(2 * (shape + self._colour(6) + random.uniform(0, 1.8)))
        return np.asarray(self._stretch(self.white, frames) * np.sqrt(power), np.float32)
