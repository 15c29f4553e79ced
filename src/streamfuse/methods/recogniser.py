"""A method with its models and settings: everything needed to turn audio into words."""

from collections.abc import Mapping, Sequence
from itertools import compress
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from streamfuse.arrays import Array
from streamfuse.audio.conditioning import conditioned
from streamfuse.audio.samples import as_mono, resample
from streamfuse.front_ends import Frames, Signal, front_end_named
from streamfuse.hmm.graph import compile_grammar
from streamfuse.hmm.model import Lexicon, Mixtures
from streamfuse.hmm.rescoring import rescored
from streamfuse.hmm.scorer import Scorer
from streamfuse.hmm.search import BestPath, Search
from streamfuse.likelihoods import Scored
from streamfuse.methods.method import Coupling, settled
from streamfuse.methods.model_file import Description, read_description
from streamfuse.methods.streams import scoring_of
from streamfuse.methods.trust import checked_project
from streamfuse.plugins import OwnCode
from streamfuse.storage import hdf5

Features = Mapping[str, Array]  # by front end


class Recogniser:
    def __init__(
        self, description: Description, arrays: dict[str, Array], project: str = ""
    ) -> None:
        """Arrays are `transitions` and each model's, as MODEL:NAME. Plug-ins are in `project`."""
        self.description, self.arrays = description, arrays
        self.method, self.rate = method, rate = description.method, description.rate
        self.lexicon = Lexicon(description.lexicon)
        self._search = Search(
            compile_grammar(self.lexicon, description.grammar),
            arrays["transitions"],
            settled(method.beam or np.inf),
            settled(method.penalty),
        )
        code = OwnCode(description.sources, project)
        self._front_ends = {name: front_end_named(name, code) for name in method.front_ends}
        self._stream_front_ends = [*map(method.decoding_front_end, method.streams)]
        self._scorings = [
            scoring_of(stream, method, hdf5.part(stream.model, arrays), rate, code)
            for stream in method.streams
        ]
        self.weights = [settled(stream.weight) for stream in method.streams]

    @classmethod
    def load(cls, path: Path | str, trust: bool = False) -> Recogniser:
        """Without `trust`, a model that holds Python other than the user's own is refused."""
        description = read_description(path)
        project = checked_project(description, Path(path), trust)
        return cls(description, hdf5.load_arrays(path)[1], project)

    def mixtures(self, model: str) -> Mixtures:
        return Mixtures(**hdf5.part(model, self.arrays))

    def features(self, samples: Array, clean: Array | None = None) -> Features:
        signal = Signal(samples, self.rate, self.description.floor, clean)
        return {name: front_end.compute(signal) for name, front_end in self._front_ends.items()}

    def frames(self, features: Features) -> list[Frames]:
        """Each stream's."""
        return [
            self._front_ends[name].models[stream.model].of(features[name])
            for stream, name in zip(self.method.streams, self._stream_front_ends, strict=True)
        ]

    def scored(self, features: Features) -> list[Scored]:
        """Each stream's."""
        pairs = zip(self._scorings, self.frames(features), strict=True)
        return [score(frames) for score, frames in pairs]

    def _best_path(self, scorers: Sequence[Scorer], frames: int) -> BestPath:
        weighted = [*map(Scorer.weighted, scorers, self.weights, strict=True)]
        if self.method.coupling != Coupling.RESCORING:
            return self._search(weighted, frames)
        leads = [*map(self.method.is_led_by, self.method.streams)]
        others = [scorer for scorer, is_lead in zip(weighted, leads, strict=True) if not is_lead]
        return rescored(self._search, self.lexicon, [*compress(weighted, leads)], others, frames)

    def decode(self, features: Features) -> BestPath:
        streams, frames = self.scored(features), len(features[self._stream_front_ends[0]])
        path = self._best_path([stream.scorer for stream in streams], frames)
        if any(stream.adapt for stream in streams):
            adapted = [each.adapt(path.states) if each.adapt else each.scorer for each in streams]
            return self._best_path(adapted, frames)
        return path

    def words(self, path: BestPath) -> list[str]:
        return [self.lexicon.words[word] for word in path.words.tolist()]

    def transcribe(self, samples: ArrayLike, rate: int) -> str:
        """Words, from (samples,) or (samples, channels) at any rate, full scale at 1."""
        audio = resample(conditioned(as_mono(np.asarray(samples)), rate), rate, self.rate)
        return " ".join(self.words(self.decode(self.features(audio))))
