"""streamfuse for scripts and notebooks. Audio is a float array with full scale at 1."""

import numpy as np
from numpy.typing import ArrayLike

from streamfuse.arrays import Array
from streamfuse.audio import mixing
from streamfuse.audio.noises import without_silence
from streamfuse.audio.reading import read_audio
from streamfuse.audio.samples import as_mono, resample
from streamfuse.corpus.transcripts import words_of
from streamfuse.errors import InputError
from streamfuse.front_ends import FRONT_ENDS, Signal, front_end_of_each_model, training_front_end
from streamfuse.limits import MIN_RATE
from streamfuse.methods.finding import load_recogniser
from streamfuse.methods.recogniser import Recogniser
from streamfuse.network.recipe import NETWORK
from streamfuse.results.reading import load_results
from streamfuse.results.scoring import Counts, count_errors

__all__ = [
    "Counts", "InputError", "Recogniser", "features", "load_recogniser", "load_results", "mix",
    "read_audio", "score",
]  # fmt: skip


def mix(
    speech: ArrayLike,
    noise: ArrayLike,
    snr: float,
    rate: int,
    noise_rate: int | None = None,
    offset: int = 0,
) -> Array:
    """Speech plus noise, at `snr` dB of active speech level. `offset` is in noise samples."""
    sounding = without_silence(resample(as_mono(np.asarray(noise)), noise_rate or rate, rate), rate)
    return mixing.mix(as_mono(np.asarray(speech)), sounding, snr, rate, offset)


def features(samples: ArrayLike, rate: int, kind: str = "mfcc") -> Array:
    """(frames, values) every 10 ms, of a built-in model such as mfcc or ratemap, or filterbank."""
    models = {"filterbank" if name == NETWORK else name: name for name in front_end_of_each_model()}
    if kind not in models or rate < MIN_RATE:
        raise InputError(
            f"`kind` must be one of {', '.join(models)}, and `rate` at least {MIN_RATE}."
        )
    front_end = FRONT_ENDS[training_front_end(models[kind])]
    matrix = front_end.compute(Signal(as_mono(np.asarray(samples)), rate))
    return front_end.models[models[kind]].of(matrix).values


def score(reference: str, hypothesis: str) -> Counts:
    """Hits, substitutions, deletions and insertions, as HTK aligns them.

    With no words in the reference, `accuracy` is NaN.
    """
    return count_errors(words_of(reference), words_of(hypothesis))
