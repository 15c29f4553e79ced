"""Likelihoods: how a model's Gaussians score frames. Each module here defines a `LIKELIHOOD`."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from streamfuse.arrays import Array
from streamfuse.front_ends import Frames
from streamfuse.hmm.scorer import Kernel, Scorer
from streamfuse.parts import Parts


class Scored(NamedTuple):
    """One stream of one utterance, ready for the search."""

    scorer: Scorer
    # Gives a better scorer from the states of the best path. The search then runs once more.
    adapt: Callable[[Array], Scorer] | None = None
    mask: Array | None = None  # if tuning could make it all ones, and the likelihood a plain one


Scoring = Callable[[Frames], Scored]


class Option(NamedTuple):
    """A number that a method may set or tune under this name."""

    name: str
    default: float
    above: float = -math.inf


@dataclass(frozen=True)
class Likelihood:
    build: Callable[..., Scoring]  # from the model's Mixtures, and each option by name
    options: tuple[Option, ...] = ()
    kernel: Kernel | None = None  # if it neither scores plain Gaussians nor returns a TABLE
    models: tuple[str, ...] | None = None  # the only ones that it fits
    front_end: str | None = None  # that decodes in place of the model's own
    needs_subtraction: bool = False
    default_beam: float | None = None
    is_reference: bool = False  # it knows more than the other methods
    remark: str = ""  # to be shown wherever its figures are


LIKELIHOODS = Parts[Likelihood](__name__, "LIKELIHOOD")
