"""A method's settings, and what it needs."""

from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any

from streamfuse.front_ends import front_end_named, training_front_end
from streamfuse.likelihoods import LIKELIHOODS, Likelihood
from streamfuse.methods.grids import Listed
from streamfuse.network.recipe import NETWORK, Network
from streamfuse.plugins import is_own_file

Tunable = float | Listed


def settled(value: Tunable) -> float:
    if isinstance(value, list):
        raise TypeError(f"The grid {value} has not been tuned.")
    return float(value)


class Coupling(StrEnum):
    """How the further streams join those of the lead."""

    SUM = "sum"  # one search on the sum of all streams' scores
    RESCORING = "rescoring"  # they are scored along the lead's best paths
    CODEBOOK = "codebook"  # as SUM, with a table of codewords in place of their Gaussians


@dataclass(frozen=True)
class Stream:
    model: str
    likelihood: str
    weight: Tunable


@dataclass(frozen=True)
class Method:
    """Either streams to fuse, or a user's whole recogniser."""

    streams: tuple[Stream, ...]
    recogniser: str | None
    lead: str  # the model whose HMM gives the states
    subtraction: bool
    penalty: Tunable
    beam: Tunable | None
    network: Network
    numbers: dict[str, Tunable] = field(default_factory=dict)  # its likelihoods' options
    options: dict[str, Any] = field(default_factory=dict)  # for the user's own code
    files: tuple[str, ...] = ()  # which that code reads
    subtracted_by: tuple[str, ...] = ("subtracted",)  # front ends, of which tuning keeps one
    coupling: Coupling = Coupling.SUM

    @property
    def likelihoods(self) -> list[Likelihood]:
        """Those that are built in."""
        names = (stream.likelihood for stream in self.streams)
        return [LIKELIHOODS[name] for name in names if not is_own_file(name)]

    @property
    def own_code(self) -> list[str]:
        parts = (name for stream in self.streams for name in (stream.model, stream.likelihood))
        return sorted(filter(is_own_file, {self.recogniser or "", self.lead, *parts}))

    @property
    def has_network(self) -> bool:
        return any(stream.model == NETWORK for stream in self.streams)

    def decoding_front_end(self, stream: Stream) -> str:
        if not is_own_file(stream.likelihood) and (own := LIKELIHOODS[stream.likelihood].front_end):
            return own
        trained = training_front_end(stream.model)
        is_subtracted = self.subtraction and front_end_named(trained).allows_subtraction
        return self.subtracted_by[0] if is_subtracted else trained

    def is_led_by(self, stream: Stream) -> bool:
        return training_front_end(stream.model) == training_front_end(self.lead)

    @property
    def with_each_subtraction(self) -> list[Method]:
        return [replace(self, subtracted_by=(name,)) for name in self.subtracted_by]

    @property
    def front_ends(self) -> list[str]:
        """Those that it may decode with."""
        methods = self.with_each_subtraction
        return sorted({each.decoding_front_end(s) for each in methods for s in self.streams})
