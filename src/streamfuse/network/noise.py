"""Random training noise, made as filter outputs because that is cheap."""

from collections.abc import Sequence

import numpy as np

from streamfuse.arrays import Array
from streamfuse.features.filterbank import FILTERS
from streamfuse.network.curves import CHANNELS, NEPERS_A_DB, colour, wander

TILT_DB = (-35, 5)
IMPACT_SHARE, IMPACTS_A_FRAME = 0.4, 0.02


def stretch_of(rows: Array, frames: int, random: np.random.Generator) -> Array:
    return rows.take(random.integers(len(rows)) + np.arange(frames), 0, mode="wrap")


def babble(speech_logs: Sequence[Array], frames: int, random: np.random.Generator) -> Array:
    talkers = random.integers(len(speech_logs), size=random.integers(4, 9))
    powers = (
        np.exp(2 * stretch_of(speech_logs[i], frames, random), dtype=np.float32) for i in talkers
    )
    return np.asarray(np.sqrt(sum(power / power.mean() for power in powers)))


def shaped(white: Array, frames: int, random: np.random.Generator) -> Array:
    """White noise's outputs with a random spectrum, peaks, slow swell and sometimes impacts."""
    shape = colour(random, 8) + CHANNELS / FILTERS * random.uniform(*TILT_DB) * NEPERS_A_DB
    shape[random.integers(FILTERS, size=random.integers(3))] += random.uniform(0, 1.5)
    swell = wander(random, frames, random.uniform(5, 50)) * 0.6 * random.random() * random.random()
    power = np.exp(2 * (shape + swell))
    impacts = random.poisson(frames * IMPACTS_A_FRAME) * (random.random() < IMPACT_SHARE)
    for start in random.integers(frames, size=impacts):
        ring = np.exp(-np.arange(frames - start) / random.uniform(0.7, 6))[:, None]
        power[start:] += ring * np.exp(2 * (shape + colour(random, 6) + random.uniform(0, 1.8)))
    return np.asarray(stretch_of(white, frames, random) * np.sqrt(power), np.float32)
