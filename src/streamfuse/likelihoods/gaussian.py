"""The mixtures' own densities."""

from streamfuse.hmm.gaussian import gaussian_scorer
from streamfuse.hmm.model import Mixtures
from streamfuse.likelihoods import Likelihood, Scored, Scoring


def build(mixtures: Mixtures) -> Scoring:
    scorer = gaussian_scorer(mixtures)
    return lambda frames: Scored(scorer.on(frames.values))


LIKELIHOOD = Likelihood(build)
