"""A method with its models and settings: everything needed to turn audio into words."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from streamfuse.arrays import Array, Json
from streamfuse.audio.conditioning import conditioned
from streamfuse.audio.samples import as_mono, resample
from streamfuse.features import front_ends
from streamfuse.hmm.graph import compile_grammar
from streamfuse.hmm.model import Lexicon, Mixtures
from streamfuse.hmm.search import BestPath, Search
from streamfuse.methods import catalogue
from streamfuse.methods.streams import builder
from streamfuse.methods.trust import refuse_foreign_code
from streamfuse.methods.vts import Vts
from streamfuse.storage import hdf5

Features = Mapping[str, Array]  # by front end


class Recogniser:
    def __init__(self, description: Json, arrays: dict[str, Array]) -> None:
        """Arrays are `transitions` and each model's, as MODEL:NAME."""
        self.description, self.arrays = description, arrays
        self.method: Json = description["method"]
        self.rate: int = description["rate"]
        self.lexicon = Lexicon(description["lexicon"])
        graph = compile_grammar(self.lexicon, description["grammar"])
        beam = self.method["beam"] or np.inf
        self._search = Search(graph, arrays["transitions"], beam, self.method["penalty"])
        self._streams, self._vts = [], None
        for stream in self.method["streams"]:
            model, weight = hdf5.part(stream["model"], arrays), float(stream["weight"])
            if stream["likelihood"] == "vts":
                self._vts = Vts(Mixtures(**model)), weight
            else:
                front_end = catalogue.decoding_front_end(self.method, stream)
                self._streams.append(
                    (builder(self.method, stream, model, self.rate), front_end, weight)
                )

    @classmethod
    def load(cls, path: Path | str, trust: bool = False) -> "Recogniser":
        """Without `trust`, a model that holds Python other than the user's own is refused."""
        description, arrays = hdf5.load_arrays(path)
        if not trust:
            refuse_foreign_code(description["method"], Path(path))
        return cls(description, arrays)

    def mixtures(self, model: str) -> Mixtures:
        return Mixtures(**hdf5.part(model, self.arrays))

    def features(self, samples: Array, clean: Array | None = None) -> Features:
        floor, sources = self.description["floor"], self.method["sources"]
        return {
            name: front_ends.compute(
                name, samples, self.rate, floor=floor, clean=clean, sources=sources
            )
            for name in catalogue.front_ends(self.method)
        }

    def decode(self, features: Features) -> BestPath:
        frames = len(next(iter(features.values())))
        scorers = [build(features[name]).weighted(weight) for build, name, weight in self._streams]
        if self._vts is None:
            return self._search(scorers, frames)
        vts, weight = self._vts
        heard = vts.first_guess(features["mfcc"])
        adapted = vts.scorer(heard).on(features["mfcc"]).weighted(weight)
        first = self._search([*scorers, adapted], frames)
        heard = vts.reestimate(heard, adapted, first.states)
        return self._search(
            [*scorers, vts.scorer(heard).on(features["mfcc"]).weighted(weight)], frames
        )

    def words(self, path: BestPath) -> list[str]:
        return [self.lexicon.words[word] for word in path.words.tolist()]

    def transcribe(self, samples: ArrayLike, rate: int) -> str:
        """Words, from (samples,) or (samples, channels) at any rate, full scale at 1."""
        audio = resample(conditioned(as_mono(np.asarray(samples)), rate), rate, self.rate)
        return " ".join(self.words(self.decode(self.features(audio))))
