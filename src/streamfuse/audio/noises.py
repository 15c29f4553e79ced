"""Generated noises, and preparing recorded ones for mixing."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from streamfuse.arrays import Array

GENERATED_S = 60
SILENT_DB = -45
SILENT_STRETCH_S = 0.02


@dataclass(frozen=True)
class Noise:
    """A recording or a generator."""

    path: str = ""
    generator: str | None = None


def _shaped(random: np.random.Generator, count: int, rate: int, hz: Array, db: Array) -> Array:
    """Gaussian noise of unit RMS whose spectrum passes through the points (hz, db)."""
    size = 1 << int(count - 1).bit_length()
    gain = 10 ** (np.interp(np.fft.rfftfreq(size, 1 / rate), hz, db) / 20)
    gain[0] = 0
    noise = np.fft.irfft(gain * random.standard_normal(2 * len(gain)).view(complex))
    return np.asarray(noise[:count] / noise.std())


def with_spectrum(random: np.random.Generator, count: int, power: Array) -> Array:
    """Gaussian noise with this power spectrum, given at even steps up to half the rate."""
    size = 1 << int(count - 1).bit_length()
    gain = np.sqrt(np.interp(np.fft.rfftfreq(size), np.linspace(0, 0.5, len(power)), power))
    gain[0] = 0
    return np.fft.irfft(gain * np.fft.rfft(random.standard_normal(size)))[:count]


def room_noise(random: np.random.Generator, count: int, rate: int) -> Array:
    """Unit RMS, in a random colour: silence models trained on one colour hear words in others."""
    hz = np.geomspace(60, rate / 2, 8)
    tilt = np.linspace(0, random.uniform(-35, 5), len(hz))
    return _shaped(random, count, rate, hz, tilt + random.normal(0, 4, len(hz)))


def hiss(random: np.random.Generator, count: int, rate: int) -> Array:
    """White noise."""
    return random.standard_normal(count)


def engine(random: np.random.Generator, count: int, rate: int) -> Array:
    """Coloured noise with tones."""
    hz, db = np.array([0, 500, 1500, 3000, 10000]), np.array([0, -2, -12, -16, -35])
    seconds = np.arange(count) / rate
    tones = sum(
        size * np.sin(2 * np.pi * (pitch * seconds + random.random()))
        for pitch, size in [(190, 0.3), (1130, 0.15), (2900, 0.3)]
    )
    return np.asarray(_shaped(random, count, rate, hz, db) + tones)


def workshop(random: np.random.Generator, count: int, rate: int) -> Array:
    """Fluctuating noise with about two impacts a second."""
    hz, db = np.array([0, 200, 1000, 4000, 10000]), np.array([0, 0, -12, -22, -35])
    swell_db = random.normal(0, 2, count * 4 // rate + 2)
    swell = 10 ** (np.interp(np.arange(count) * 4 / rate, np.arange(len(swell_db)), swell_db) / 20)
    impacts = np.zeros(count)
    for start in random.integers(count, size=2 * count // rate):
        after = np.arange(min(rate // 4, count - start)) / rate
        ring = np.exp(-after / random.uniform(0.01, 0.05))
        impacts[start : start + len(after)] += random.uniform(0.5, 3) * ring
    rumble, clang = (_shaped(random, count, rate, hz, shape) for shape in (db, db / 2))
    return np.asarray(swell * rumble + impacts * clang)


GENERATORS: dict[str, Callable[[np.random.Generator, int, int], Array]] = {
    "hiss": hiss,
    "engine": engine,
    "workshop": workshop,
}


def generate(name: str, random: np.random.Generator, rate: int) -> Array:
    return GENERATORS[name](random, GENERATED_S * rate, rate).astype(np.float32)


def without_silence(noise: Array, rate: int) -> Array:
    """Drop silent stretches and DC, neither of which masks speech."""
    size = min(round(SILENT_STRETCH_S * rate), len(noise))
    blocks = noise[: len(noise) // size * size].reshape(-1, size)
    power = blocks.var(axis=1, dtype=np.float64)
    sounding = blocks[power > power.mean() * 10 ** (SILENT_DB / 10)].ravel()
    return np.asarray(sounding - sounding.sum(dtype=np.float64) / max(len(sounding), 1), np.float32)
