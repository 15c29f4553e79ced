"""Missing data, where a cell's reliability rises smoothly with its estimated SNR."""

from dataclasses import replace

from streamfuse.arrays import sigmoid
from streamfuse.front_ends import Frames
from streamfuse.hmm import missing_data
from streamfuse.hmm.model import Mixtures
from streamfuse.likelihoods import Option, Scored, Scoring, hard_mask

SLOPE = Option("slope", 0.5, above=0)  # per dB


def build(mixtures: Mixtures, threshold: float, slope: float) -> Scoring:
    scorer = missing_data.missing_data_scorer(mixtures, is_soft=True)

    def score(frames: Frames) -> Scored:
        reliable = sigmoid(slope * (frames.snr_db - threshold))
        return Scored(scorer.on(missing_data.masked_frames(frames.values, reliable, is_soft=True)))

    return score


LIKELIHOOD = replace(hard_mask.LIKELIHOOD, build=build, options=(hard_mask.THRESHOLD, SLOPE))
