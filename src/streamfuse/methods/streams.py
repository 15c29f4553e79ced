"""From a stream's settings to a function that builds its scorer for an utterance."""

from collections.abc import Callable

import numpy as np

from streamfuse.arrays import Array, Json
from streamfuse.errors import InputError
from streamfuse.hmm.likelihoods import missing_data, soft_decision
from streamfuse.hmm.likelihoods.gaussian import gaussian_scorer
from streamfuse.hmm.likelihoods.rejection import against_garbage, rejection_scorer
from streamfuse.hmm.model import Mixtures
from streamfuse.hmm.scorer import TABLE, Kind, Scorer
from streamfuse.methods import catalogue
from streamfuse.network.model import state_scores
from streamfuse.plugins import plugin_function

Builder = Callable[[Array], Scorer]  # from the frames of the stream's front end


def _soft_decision(method: Json, model: str, mixtures: Mixtures) -> Builder:
    scorer = against_garbage(Kind.SOFT_DECISION, mixtures, method["alpha"])
    variance = soft_decision.clean_variance(mixtures)

    def build(frames: Array) -> Scorer:
        distortion = frames[:, catalogue.DISTORTION_COLUMNS[model]]
        mask = soft_decision.soft_mask(distortion, variance, method["threshold"], method["slope"])
        return scorer.on(np.hstack([frames[:, catalogue.columns(model)], mask]))

    return build


def _missing_data(method: Json, is_soft: bool, mixtures: Mixtures) -> Builder:
    kind, slope = (Kind.SOFT_MASK, method["slope"]) if is_soft else (Kind.HARD_MASK, None)
    scorer = missing_data.missing_data_scorer(mixtures, kind)

    def build(frames: Array) -> Scorer:
        mask = missing_data.mask(frames[:, catalogue.SNR_COLUMNS], method["threshold"], slope)
        return scorer.on(
            missing_data.masked_frames(frames[:, catalogue.columns("ratemap")], mask, kind)
        )

    return build


def _own(method: Json, path: str, columns: slice, mixtures: Mixtures) -> Builder:
    function = plugin_function(path, "scores", method["sources"])

    def build(frames: Array) -> Scorer:
        scores = np.asarray(function(frames[:, columns].copy(), mixtures, **method["options"]))
        if scores.shape != (shape := (len(frames), len(mixtures.first) - 1)):
            raise InputError(f"{path}: `scores` must return shape {shape}, not {scores.shape}.")
        if not (scores < np.inf).all():
            raise InputError(f"{path}: `scores` returned NaN or infinite values.")
        return TABLE.on(scores)

    return build


def builder(method: Json, stream: Json, arrays: dict[str, Array], rate: int) -> Builder:
    model, likelihood = stream["model"], stream["likelihood"]
    if model == catalogue.NETWORK:
        return lambda frames: TABLE.on(state_scores(arrays, frames, rate, method["network"]))
    mixtures, columns = Mixtures(**arrays), catalogue.columns(model)
    if catalogue.is_own_file(likelihood):
        return _own(method, likelihood, columns, mixtures)
    if likelihood == "soft-decision":
        return _soft_decision(method, model, mixtures)
    if likelihood.endswith("-mask"):
        return _missing_data(method, likelihood == "soft-mask", mixtures)
    is_plain = likelihood == "gaussian"
    scorer = gaussian_scorer(mixtures) if is_plain else rejection_scorer(mixtures, method["alpha"])
    return lambda frames: scorer.on(frames[:, columns])
