"""Front ends: samples in, one matrix of frames out. Each module here defines a `FRONT_END`."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

from streamfuse.arrays import Array
from streamfuse.errors import InputError
from streamfuse.features.framing import frame_count
from streamfuse.parts import Parts
from streamfuse.plugins import OwnCode, is_own_file

MAX_FRAME_SLIP = 3


class Signal(NamedTuple):
    samples: Array
    rate: int
    floor: float = 0  # of spectral subtraction
    clean: Array | None = None  # the speech before noise was added


class Frames(NamedTuple):
    """What one model sees of an utterance. Each array has a row for each frame."""

    values: Array
    snr_db: Array  # of each cell, if the front end estimates it
    distortion: Array  # the power of each value's error, likewise


class Columns(NamedTuple):
    """Where a front end's matrix has each array of a model's `Frames`."""

    values: slice = slice(None)
    snr_db: slice = slice(0)
    distortion: slice = slice(0)

    def of(self, matrix: Array) -> Frames:
        return Frames(*(matrix[:, columns] for columns in self))


@dataclass(frozen=True)
class FrontEnd:
    compute: Callable[[Signal], Array]
    models: Mapping[str, Columns]  # the models of one front end share an HMM
    is_for_training: bool = True  # or it only decodes, with the models of another
    allows_subtraction: bool = False  # a method's subtracting front end then decodes in its place
    needs_floor: bool = False
    needs_clean: bool = False

    @property
    def value_columns(self) -> dict[str, slice]:
        return {model: columns.values for model, columns in self.models.items()}


FRONT_ENDS = Parts[FrontEnd](__name__, "FRONT_END")


@cache
def front_end_of_each_model() -> dict[str, str]:
    found: dict[str, str] = {}
    for name, front_end in FRONT_ENDS.survey.items():
        for model in front_end.models if front_end.is_for_training else ():
            if found.setdefault(model, name) != name:
                raise InputError(f"The front ends {found[model]} and {name} both have {model}.")
    return found


def training_front_end(model: str) -> str:
    if is_own_file(model):
        return model
    if model not in front_end_of_each_model():
        raise InputError(f"No front end has a model {model!r}.")
    return front_end_of_each_model()[model]


def _own(name: str, code: OwnCode) -> FrontEnd:
    def compute(signal: Signal) -> Array:
        found = code.function(name, "features")(signal.samples.copy(), signal.rate)
        frames, count = np.asarray(found, "float32"), frame_count(len(signal.samples), signal.rate)
        if frames.ndim != 2 or not frames.size or abs(len(frames) - count) > MAX_FRAME_SLIP:
            raise InputError(
                f"{name}: `features` must return a row every 10 ms, so shape ({count}, n) "
                f"for this utterance, but it returned shape {frames.shape}."
            )
        if not np.isfinite(frames).all():
            raise InputError(f"{name}: `features` returned NaN or infinite values.")
        return frames[np.minimum(np.arange(count), len(frames) - 1)]

    return FrontEnd(compute, {name: Columns()})


def front_end_named(name: str, code: OwnCode | None = None) -> FrontEnd:
    """A user's file needs its `code` only to compute."""
    return _own(name, code or OwnCode()) if is_own_file(name) else FRONT_ENDS[name]
