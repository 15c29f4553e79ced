"""Missing data, where a cell is reliable if its estimated SNR is above a threshold."""

import numpy as np

from streamfuse.front_ends import Frames
from streamfuse.hmm import missing_data
from streamfuse.hmm.model import Mixtures
from streamfuse.likelihoods import Likelihood, Option, Scored, Scoring

THRESHOLD = Option("threshold", 7)  # dB
# Only a mask has a beam by default: its search judges paths by their future too. Judged by their
# past alone, the best path can trail by any amount, most of all under models of little data.
LOOK_AHEAD_BEAM = 150.0


def build(mixtures: Mixtures, threshold: float) -> Scoring:
    scorer = missing_data.missing_data_scorer(mixtures, is_soft=False)

    def score(frames: Frames) -> Scored:
        reliable = (frames.snr_db > threshold).astype(np.float32)
        return Scored(scorer.on(missing_data.masked_frames(frames.values, reliable, is_soft=False)))

    return score


LIKELIHOOD = Likelihood(
    build, (THRESHOLD,), missing_data.KERNEL, models=("ratemap",), default_beam=LOOK_AHEAD_BEAM
)
