"""Zhang's equation 1 with a soft mask that is the same for every state: a reconstruction.

Rows are the features, then their mask. Terms are those of rejection.
"""

import numpy as np

from streamfuse.arrays import Array, sigmoid
from streamfuse.compute.jit import helper
from streamfuse.compute.lane_math import LN2, exp, log
from streamfuse.compute.lanes import exponent, fill, load, mantissa, store
from streamfuse.front_ends import Frames
from streamfuse.hmm.gaussian import deviation
from streamfuse.hmm.model import Mixtures
from streamfuse.hmm.scorer import Kernel, Scorer, kind_named
from streamfuse.likelihoods import Likelihood, Scored, Scoring
from streamfuse.likelihoods.hard_mask import THRESHOLD
from streamfuse.likelihoods.rejection import ALPHA, against_garbage
from streamfuse.likelihoods.soft_mask import SLOPE

KIND = kind_named("soft decision")


def clean_variance(mixtures: Mixtures) -> Array:
    """Each component's variance over all states, weighted equally."""
    weights = mixtures.weights / mixtures.weights.sum()
    spread = np.square(mixtures.means - weights @ mixtures.means)
    return np.asarray(weights @ (mixtures.variances + spread), np.float32)


def soft_mask(distortion: Array, variance: Array, threshold: float, slope: float) -> Array:
    """Trust a component as far as its clean variance exceeds its distortion, in dB."""
    return sigmoid(slope * (10 * np.log10(variance / (distortion + 1e-12)) - threshold))


@helper
def soft_decision_scores(scorer: Scorer, state: int, t: int, scores: Array, spare: Array) -> None:
    rows, terms = scorer.rows, scorer.terms
    size = terms.shape[1]
    for m, g in enumerate(range(scorer.first[state], scorer.first[state + 1])):
        twos, product = fill(0), fill(1)  # apart, they stay in range and need one logarithm
        for i in range(size):
            z, v = deviation(terms, g, i, load(rows, i, t)), load(rows, size + i, t)
            blend = v * exp(terms[g, i, 2] - z * z) + (1 - v)
            twos, product = twos + exponent(blend), product * mantissa(blend)
        store(scores, m, 0, scorer.offsets[g] + twos * LN2 + log(product))


def build(mixtures: Mixtures, threshold: float, slope: float, alpha: float) -> Scoring:
    scorer, variance = against_garbage(KIND, mixtures, alpha), clean_variance(mixtures)

    def score(frames: Frames) -> Scored:
        mask = soft_mask(frames.distortion, variance, threshold, slope)
        return Scored(scorer.on(np.hstack([frames.values, mask])), mask=mask)

    return score


LIKELIHOOD = Likelihood(
    build,
    (THRESHOLD, SLOPE, ALPHA),
    Kernel(KIND, soft_decision_scores),
    models=("fullband", "subband"),
    needs_subtraction=True,
    remark="reconstruction",
)
