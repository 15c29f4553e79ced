"""From a stream's settings and trained arrays to the function that scores its frames."""

import numpy as np

from streamfuse.arrays import Array
from streamfuse.errors import InputError
from streamfuse.front_ends import Frames
from streamfuse.hmm.codebook import Codebook
from streamfuse.hmm.model import Mixtures
from streamfuse.hmm.scorer import TABLE
from streamfuse.likelihoods import LIKELIHOODS, Scored, Scoring
from streamfuse.methods.method import Coupling, Method, Stream, settled
from streamfuse.network.model import state_scores
from streamfuse.network.recipe import NETWORK
from streamfuse.plugins import OwnCode, is_own_file


def _own(name: str, code: OwnCode, method: Method, mixtures: Mixtures) -> Scoring:
    function = code.function(name, "scores")

    def score(frames: Frames) -> Scored:
        scores = np.asarray(function(frames.values.copy(), mixtures, **method.options))
        if scores.shape != (shape := (len(frames.values), len(mixtures.first) - 1)):
            raise InputError(f"{name}: `scores` must return shape {shape}, not {scores.shape}.")
        if not (scores < np.inf).all():
            raise InputError(f"{name}: `scores` returned NaN or infinite values.")
        return Scored(TABLE.on(scores))

    return score


def scoring_of(
    stream: Stream, method: Method, arrays: dict[str, Array], rate: int, code: OwnCode
) -> Scoring:
    if stream.model == NETWORK:
        network = method.network
        return lambda frames: Scored(TABLE.on(state_scores(arrays, frames.values, rate, network)))
    if method.coupling == Coupling.CODEBOOK and not method.is_led_by(stream):
        book = Codebook(**arrays)
        return lambda frames: Scored(TABLE.on(book.scores(frames.values)))
    if is_own_file(stream.likelihood):
        return _own(stream.likelihood, code, method, Mixtures(**arrays))
    likelihood = LIKELIHOODS[stream.likelihood]
    options = {each.name: settled(method.numbers[each.name]) for each in likelihood.options}
    return likelihood.build(Mixtures(**arrays), **options)
