"""Every front end by name: samples in, one matrix of frames out."""

from collections.abc import Callable

import numpy as np

from streamfuse.arrays import Array, Json
from streamfuse.errors import InputError
from streamfuse.features import cepstra
from streamfuse.features.filterbank import filterbank
from streamfuse.features.framing import frame_count
from streamfuse.features.ratemap import ratemap
from streamfuse.features.subtraction import subtracted_bands
from streamfuse.plugins import plugin_function

FROM_FILTERBANK: dict[str, Callable[[Array], Array]] = {
    "filterbank": lambda outputs: outputs,
    "bands": cepstra.band_cepstra,
    "mfcc": cepstra.mfcc,
    "cmn": lambda outputs: cepstra.mean_normalised(cepstra.mfcc(outputs)),
    "mva": lambda outputs: cepstra.mva(cepstra.mfcc(outputs)),
}
MAX_FRAME_SLIP = 3


def _own_features(path: str, samples: Array, rate: int, sources: Json) -> Array:
    frames = np.asarray(plugin_function(path, "features", sources)(samples.copy(), rate), "float32")
    count = frame_count(len(samples), rate)
    if frames.ndim != 2 or not frames.size or abs(len(frames) - count) > MAX_FRAME_SLIP:
        raise InputError(
            f"{path}: `features` must return a row every 10 ms, so shape ({count}, n) "
            f"for this utterance, but it returned shape {frames.shape}."
        )
    if not np.isfinite(frames).all():
        raise InputError(f"{path}: `features` returned NaN or infinite values.")
    return frames[np.minimum(np.arange(count), len(frames) - 1)]


def compute(
    name: str,
    samples: Array,
    rate: int,
    *,
    floor: float = 0,
    clean: Array | None = None,
    sources: Json | None = None,
) -> Array:
    """Only `subtracted` uses the floor, `oracle` the clean speech, and own files the sources."""
    if name in FROM_FILTERBANK:
        return FROM_FILTERBANK[name](filterbank(samples, rate))
    if name == "subtracted":
        return subtracted_bands(filterbank(samples, rate), floor)
    if name == "ratemap":
        return ratemap(samples, rate)
    if name == "oracle":
        if clean is None:
            raise InputError("An oracle mask needs the clean speech, so it runs only on mixtures.")
        return ratemap(samples, rate, clean)
    return _own_features(name, samples, rate, sources or {})
