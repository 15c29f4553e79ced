"""The numbers behind each of an experiment's figures."""

from collections import Counter
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from streamfuse.conditions import by_series
from streamfuse.likelihoods.rejection import ALPHA
from streamfuse.methods.method import settled
from streamfuse.methods.recogniser import Recogniser
from streamfuse.methods.sensitivity import SensitivitySums, in_percent
from streamfuse.report import figures
from streamfuse.results.scores import Scores
from streamfuse.results.scoring import align
from streamfuse.results.tables import Tables

GAP = "(none)"


class Gallery:
    def __init__(self, scores: Scores, rejection_model: Path | None) -> None:
        self.scores, self.outcomes, self.rejection_model = scores, scores.pooled, rejection_model
        tables = Tables(scores.experiment)
        self.labels, self.ranked = tables.labels, tables.ranked
        self.hard_conditions = self.outcomes.noisy or self.outcomes.conditions
        self.panels = {
            series: sorted(each, key=lambda c: -np.inf if c.snr_db is None else -c.snr_db)
            for series, each in by_series(self.outcomes.conditions).items()
        }

    def draw(self, name: str) -> Figure:
        drawings: dict[str, Callable[[], Figure]] = {
            "accuracy": self._accuracy,
            "sensitivity": lambda: self._streams(
                "Output sensitivity (%)", lambda x: (x.fullband_sensitivity, x.subband_sensitivity)
            ),
            "rejected": lambda: self._streams(
                "Rejected (%)", lambda x: (x.fullband_rejected, x.subband_rejected)
            ),
            "zhang-figure-1": self._rejection_region,
            "rankings": self._rankings,
            "confusions": self._confusions,
            "speakers": self._speakers,
        }
        return drawings[name]()

    def _accuracy(self) -> Figure:
        return figures.accuracy_against_snr(
            {
                series: {
                    label: {c.snr: self.outcomes.estimated_accuracy(method, [c]) for c in each}
                    for method, label in self.labels.items()
                }
                for series, each in self.panels.items()
            }
        )

    def _streams(
        self, label: str, pair_of: Callable[[SensitivitySums], tuple[float, float]]
    ) -> Figure:
        pairs = {c: pair_of(in_percent(sums)) for c, sums in self.outcomes.sensitivities.items()}
        panels = {series: {c.snr: pairs[c] for c in each} for series, each in self.panels.items()}
        return figures.stream_measure(panels, label)

    def _rejection_region(self) -> Figure:
        recogniser = Recogniser.load(str(self.rejection_model), trust=True)
        lexicon, method = recogniser.lexicon, recogniser.method
        word = "seven" if "seven" in lexicon.lengths else lexicon.words[0]
        return figures.rejection_region(
            recogniser.mixtures(method.streams[0].model),
            lexicon.states[word][lexicon.lengths[word] // 2],
            settled(method.numbers[ALPHA.name]),
            f"The middle state of \u201c{word}\u201d",
        )

    def _rankings(self) -> Figure:
        ranks = [self.outcomes.ranks(self.ranked, each) for each in self.hard_conditions]
        top, bottom = 100 * np.mean(ranks, axis=(0, 3))
        return figures.rankings([self.labels[method] for method in self.ranked], top, bottom)

    def _leading_methods(self) -> list[str]:
        """The best method of each origin, the paper's first."""
        contenders = self.scores.experiment.contenders
        groups = ([c.name for c in contenders if c.origin == x] for x in ("paper", "extension"))
        return [
            max(group, key=lambda method: self.outcomes.accuracy(method, self.hard_conditions)[0])
            for group in groups
            if group
        ] or [contenders[0].name]

    def _errors(self, method: str) -> pd.DataFrame:
        pairs: Counter[tuple[tuple[str, ...], str]] = Counter()
        for run in self.scores.main_runs:
            said, texts = (
                [u.words for u in self.scores.corpus(run.seed).test],
                self.scores.texts(run),
            )
            for condition in self.hard_conditions:
                pairs.update(zip(said, texts[method, condition], strict=True))
        counts: Counter[tuple[str, str]] = Counter()
        for (reference, hypothesis), times in pairs.items():
            for word, found in align(reference, hypothesis.split()):
                counts[word or GAP, found or GAP] += times * (word != found)
        rows = [(*pair, count) for pair, count in counts.items()]
        return pd.DataFrame(rows, columns=["said", "heard", "count"])

    def _confusions(self) -> Figure:
        return figures.confusions(
            {self.labels[m]: self._errors(m) for m in self._leading_methods()}
        )

    def _speakers(self) -> Figure:
        outcomes, conditions = self.outcomes, self.hard_conditions
        speakers = [utterance.speaker for utterance in outcomes.utterances]
        net_hits = pd.DataFrame(
            {
                label: np.mean([outcomes.net_hits(method, each) for each in conditions], axis=0)
                for method, label in self.labels.items()
            }
        )
        words = pd.Series(outcomes.words).groupby(np.array(speakers)).sum()
        accuracy = 100 * net_hits.groupby(np.array(speakers)).sum().div(words, axis=0)
        return figures.accuracy_per_speaker(accuracy[words > 0])
