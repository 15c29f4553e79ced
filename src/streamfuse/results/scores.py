"""All that an experiment found, as data. Its tables, figures and page are drawn from it."""

from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from streamfuse.conditions import Condition
from streamfuse.corpus.summary import Checked
from streamfuse.experiment import Experiment
from streamfuse.methods.grids import Choice
from streamfuse.methods.sensitivity import SensitivitySums
from streamfuse.results.outcomes import Cell, Outcomes
from streamfuse.results.scoring import Counts, count_errors


class Run(NamedTuple):
    reading: str
    seed: int


class Place(NamedTuple):
    """One method in one condition of one run."""

    run: Run
    method: str
    condition: Condition


def runs_of(experiment: Experiment) -> list[Run]:
    return [Run(reading, seed) for reading in experiment.readings for seed in experiment.seeds]


def places_of(experiment: Experiment) -> list[Place]:
    return [
        Place(run, contender.name, condition)
        for run in runs_of(experiment)
        for contender in experiment.contenders
        for condition in experiment.conditions
    ]


def sensitivity_places(experiment: Experiment) -> list[Place]:
    measured = [each.name for each in experiment.contenders if each.has_sensitivity]
    return [place for place in places_of(experiment) if place.method in measured]


def tuned_methods(experiment: Experiment) -> list[tuple[Run, str]]:
    methods = [each.name for each in experiment.contenders if each.method.streams]
    return [(run, method) for run in runs_of(experiment) for method in methods]


class Tuned(NamedTuple):
    run: Run
    method: str
    choices: dict[str, Choice]
    dev_accuracy: float
    mean_mask: float | None


@cache
def _counts(reference: tuple[str, ...], hypothesis: str) -> Counts:
    return count_errors(list(reference), hypothesis.split())


@dataclass(frozen=True)
class Scores:
    experiment: Experiment
    corpora: list[Checked]  # for each seed
    hypotheses: list[list[str]]  # for each of `places_of`, and each test utterance
    sensitivities: list[list[SensitivitySums]]  # for each of `sensitivity_places`, likewise
    tuned: list[Tuned]

    def corpus(self, seed: int) -> Checked:
        return self.corpora[self.experiment.seeds.index(seed)]

    def texts(self, run: Run) -> dict[Cell, list[str]]:
        places = zip(places_of(self.experiment), self.hypotheses, strict=True)
        return {(at.method, at.condition): texts for at, texts in places if at.run == run}

    def outcomes(self, run: Run) -> Outcomes:
        test = self.corpus(run.seed).test
        said = [utterance.words for utterance in test]
        measured = zip(sensitivity_places(self.experiment), self.sensitivities, strict=True)
        return Outcomes(
            test,
            {
                cell: np.array([*map(_counts, said, texts, strict=True)])
                for cell, texts in self.texts(run).items()
            },
            [run.seed] * len(test),
            self.corpus(run.seed).has_unseen_speakers,
            {at.condition: sums for at, sums in measured if at.run == run},
            {x.method: x.mean_mask for x in self.tuned if x.run == run and x.mean_mask is not None},
            self.experiment.corpus.is_joined,
        )

    @property
    def main_runs(self) -> list[Run]:
        """Those of the first reading, which the tables pool."""
        return [Run(self.experiment.readings[0], seed) for seed in self.experiment.seeds]

    def under(self, reading: str) -> Outcomes:
        """Pooled over the seeds."""
        runs = (Run(reading, seed) for seed in self.experiment.seeds)
        return Outcomes.pooled([*map(self.outcomes, runs)])

    @cached_property
    def pooled(self) -> Outcomes:
        return self.under(self.experiment.readings[0])
