"""Which figures and example utterances an experiment's page has."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from streamfuse.conditions import CLEAN, Condition
from streamfuse.experiment import Experiment
from streamfuse.results.scores import Scores
from streamfuse.results.scoring import Pair, align
from streamfuse.storage.store import Entry

EXAMPLES = 3
MASK_THRESHOLD_DB = 7


def figure_captions(experiment: Experiment) -> dict[str, str]:
    """By name. The settings alone decide which there are."""
    where = "on clean speech" if experiment.conditions == [CLEAN] else "in noise"
    captions = {"accuracy": "Word accuracy against SNR, with 95% intervals."}
    if any(each.has_sensitivity for each in experiment.contenders):
        captions |= {
            "sensitivity": "Output sensitivity to each stream under rejection.",
            "rejected": "Components rejected along the best path.",
            "zhang-figure-1": "Zhang's Figure 1: where one state rejects one component.",
        }
    if experiment.ranked:
        captions["rankings"] = (
            f"How often each method is best and worst on an utterance {where}, ties included."
        )
    return captions | {
        "confusions": f"The leading methods' word errors {where}, among the most confused words.",
        "speakers": f"Each speaker's accuracy {where}, the hardest lowest.",
    }


def example_conditions(conditions: list[Condition]) -> list[Condition]:
    """The noises in turn, at the lowest SNR."""
    lowest = min((each.snr_db for each in conditions if each.snr_db is not None), default=None)
    hardest = [each for each in conditions if each.snr_db == lowest]
    return [hardest[number % len(hardest)] for number in range(EXAMPLES)]


def example_indices(test: Sequence[Entry]) -> list[int]:
    """Chosen by position and length alone, so that no method is flattered."""
    lengths = np.array([len(each.words) for each in test])
    candidates = np.flatnonzero(lengths >= np.median(lengths))
    groups = np.array_split(np.resize(candidates, max(len(candidates), EXAMPLES)), EXAMPLES)
    return [int(group[len(group) // 2]) for group in groups]


class Example(NamedTuple):
    said: Entry
    condition: Condition
    alignments: dict[str, list[Pair]]  # by method


def examples_of(scores: Scores) -> list[Example]:
    experiment, run = scores.experiment, scores.main_runs[0]
    test, texts = scores.corpus(run.seed).test, scores.texts(run)
    chosen = zip(example_indices(test), example_conditions(experiment.conditions), strict=True)
    return [
        Example(
            test[index],
            condition,
            {
                each.name: align(test[index].words, texts[each.name, condition][index].split())
                for each in experiment.contenders
            },
        )
        for index, condition in chosen
    ]
