"""Reading audio files, and refusing damaged ones."""

import os
from io import FileIO
from pathlib import Path
from typing import NamedTuple, cast

import numpy as np

from streamfuse.arrays import Array, as_floats
from streamfuse.audio.excerpt import Excerpt, Span
from streamfuse.audio.samples import as_mono
from streamfuse.audio.wav import read_plain_wav
from streamfuse.errors import InputError, Problem, UnusableAudio
from streamfuse.limits import MAX_UTTERANCE_S


class Layout(NamedTuple):
    rate: int
    channels: int


def _decode(path: Path | str, excerpt: Excerpt) -> tuple[Array, int]:
    descriptor = os.open(path, os.O_RDONLY)  # a file object would add a fifth to a WAV file's time
    try:
        if not (size := os.fstat(descriptor).st_size):
            raise InputError("the file is empty")
        if plain := read_plain_wav(descriptor, size, excerpt):
            return plain
        if str(path).lower().endswith(".raw"):
            raise InputError("it has no header to give its rate and coding; convert it to WAV")
        from streamfuse.audio.ffmpeg import decode  # slow to load

        with open(descriptor, "rb", closefd=False) as file:
            cast(FileIO, file.raw).name = ""  # or FFmpeg would guess the format from it
            return decode(file, path, excerpt)
    finally:
        os.close(descriptor)


def _one_channel(samples: Array, channel: int | None) -> Array:
    """A mono file stands for any channel: it was taken out of its recording already."""
    if samples.ndim == 1 or samples.shape[1] == 1:
        return samples.ravel()
    if channel is None:
        return samples
    if channel >= samples.shape[1]:
        raise InputError(f"it has {samples.shape[1]} channels, fewer than the corpus expects")
    return np.ascontiguousarray(samples[:, channel])


def layout_of(path: str) -> Layout | None:
    """None for a file that cannot be read, which is reported when its samples are needed."""
    try:
        samples, rate = _decode(path, Excerpt((0, 0.001), MAX_UTTERANCE_S))
    except OSError, InputError:
        return None
    return Layout(rate, 1 if samples.ndim == 1 else samples.shape[1])


def read_compact(
    path: Path | str, span_s: Span, max_s: float, channel: int | None = None
) -> tuple[Array, int]:
    """As `read_audio`, but one channel of 16-bit samples stays integers. Channels count from 0."""
    try:
        samples, rate = _decode(path, Excerpt(span_s, max_s))
        samples = _one_channel(samples, channel)
        is_compact = samples.dtype == np.int16 and samples.ndim == 1 and samples.size
        return samples if is_compact else as_mono(samples), rate
    except OSError as error:
        raise UnusableAudio(Problem(str(path), str(error.strerror))) from error
    except InputError as error:
        raise UnusableAudio(Problem(str(path), str(error))) from error


def read_audio(
    path: Path | str, span_s: Span = None, max_s: float = MAX_UTTERANCE_S
) -> tuple[Array, int]:
    """Samples and rate. The content decides the format, not the name. Errors name the file."""
    samples, rate = read_compact(path, span_s, max_s)
    return as_floats(samples), rate
