"""One experiment's settings in full, with nothing left to defaults."""

from dataclasses import dataclass
from functools import cached_property

from streamfuse.audio.noises import Noise
from streamfuse.conditions import Condition
from streamfuse.corpus.formats import Corpus
from streamfuse.corpus.listing import Rate
from streamfuse.corpus.origins import Download
from streamfuse.hmm.model import Grammar, States
from streamfuse.methods.grids import Listed
from streamfuse.methods.method import Method


@dataclass(frozen=True)
class Contender:
    """A method as it is entered in an experiment."""

    name: str
    origin: str  # paper, extension or reference
    readings: list[tuple[str, Method]]  # under each that its study has, in the study's order

    @property
    def method(self) -> Method:
        """Under the study's first reading, for what no reading changes."""
        return self.readings[0][1]

    def under(self, reading: str) -> Method:
        return dict(self.readings)[reading]

    def first_alike(self, reading: str) -> str:
        """The first reading under which it is the same. That one's files serve both."""
        return next(name for name, method in self.readings if method == self.under(reading))

    @property
    def has_sensitivity(self) -> bool:
        """Zhang measures it for the paper's own method."""
        likelihoods = [stream.likelihood for stream in self.method.streams]
        return self.name == "rejection" and likelihoods == ["rejection"] * 2


@dataclass(frozen=True)
class Experiment:
    name: str
    study: str
    seeds: list[int]
    readings: list[str]  # the first fills the tables
    corpus: Corpus
    rate: Rate
    noises: dict[str, Noise]
    downloads: list[Download]  # which bring the corpus, or noises
    conditions: list[Condition]
    contenders: list[Contender]
    grammar: Grammar
    states: States
    mixtures: int
    silence_factor: int  # silence has this many times the Gaussians of a word's state
    subtraction_floor: Listed  # empty if the readings settle the subtraction

    @cached_property
    def methods(self) -> list[Method]:
        """Under every reading that is run."""
        return [each.under(reading) for each in self.contenders for reading in self.readings]

    @cached_property
    def plug_ins(self) -> dict[str, list[str]]:
        """Each of the user's Python files, with the data of the methods that use it."""
        return {
            name: sorted({file for m in self.methods if name in m.own_code for file in m.files})
            for method in self.methods
            for name in method.own_code
        }

    @cached_property
    def labelled_conditions(self) -> dict[str, Condition]:
        return {condition.label: condition for condition in self.conditions}

    def download(self, name: str, is_noise: bool) -> Download | None:
        return {(each.name, each.is_noise): each for each in self.downloads}.get((name, is_noise))

    @property
    def ranked(self) -> list[str]:
        """The methods that may be compared with each other."""
        return [each.name for each in self.contenders if each.origin != "reference"]
