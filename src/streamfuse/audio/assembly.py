"""Recordings to one utterance: levelled, joined and padded as its corpus requires."""

import numpy as np

from streamfuse.arrays import Array
from streamfuse.audio.noises import room_noise

PAD_S = 0.25
MAX_GAP_S = 0.1
JOINED_RMS = 0.05
ROOM_DB = (-55, -40)


def rms(samples: Array) -> float:
    return float(np.sqrt(np.square(samples).mean(dtype=np.float64)))


def levelled(samples: Array) -> Array:
    centred = samples - samples.mean()
    return np.asarray(centred * (JOINED_RMS / (rms(centred) or 1)))


def faint_room(speech: Array, count: int, rate: int, random: np.random.Generator) -> Array:
    return rms(speech) * 10 ** (random.uniform(*ROOM_DB) / 20) * room_noise(random, count, rate)


def gap_lengths(pieces: int, rate: int, random: np.random.Generator) -> list[int]:
    """Before, between and after so many pieces."""
    edge = round(PAD_S * rate)
    return [edge, *random.integers(round(MAX_GAP_S * rate), size=pieces - 1).tolist(), edge]


def padded(pieces: list[Array], rate: int, random: np.random.Generator) -> Array:
    """Faint noise before, between and after the pieces, for noise estimates to listen to."""
    gaps = gap_lengths(len(pieces), rate, random)
    room = faint_room(np.concatenate(pieces), sum(gaps), rate, random)
    first, *rest = np.split(room, np.cumsum(gaps)[:-1])
    following = [part for pair in zip(pieces, rest, strict=True) for part in pair]
    return np.concatenate([first, *following], dtype=np.float32)


def in_a_room(speech: Array, rate: int, random: np.random.Generator) -> Array:
    """Padded, with faint noise throughout: a synthesiser's pauses are digital silence."""
    samples = np.pad(speech, round(PAD_S * rate))
    return np.asarray(samples + faint_room(speech, len(samples), rate, random), np.float32)
