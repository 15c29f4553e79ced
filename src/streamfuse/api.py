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
from streamfuse.features import front_ends
from streamfuse.methods import catalogue
from streamfuse.methods.finding import load_recogniser
from streamfuse.methods.recogniser import Recogniser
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
    """(frames, values) every 10 ms: mfcc, cmn, mva, fullband, subband, ratemap or filterbank."""
    kinds = [*catalogue.MODELS, "filterbank"]
    if kind not in kinds or rate < 8000:
        raise InputError(f"`kind` must be one of {', '.join(kinds)}, and `rate` at least 8000.")
    front_end = kind if kind == "filterbank" else catalogue.training_front_end(kind)
    return front_ends.compute(front_end, as_mono(np.asarray(samples)), rate)[
        :, catalogue.columns(kind)
    ]


def score(reference: str, hypothesis: str) -> Counts:
    """Hits, substitutions, deletions and insertions, as HTK aligns them.

    With no words in the reference, `accuracy` is NaN.
    """
    return count_errors(words_of(reference), words_of(hypothesis))
