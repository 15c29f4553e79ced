"""Which tables an experiment has, and their figures."""

from collections.abc import Callable
from functools import partial
from typing import Any

from streamfuse.conditions import CLEAN, by_series
from streamfuse.corpus.formats import FORMATS
from streamfuse.experiment import Contender, Experiment
from streamfuse.methods.sensitivity import in_percent
from streamfuse.results.claim_tables import claim_table_titles
from streamfuse.results.claims import as_in_the_paper
from streamfuse.results.formats import PUBLISHED, Table
from streamfuse.results.outcomes import Outcomes
from streamfuse.studies import STUDIES, AccuracyTable, RankingTable

Filling = Callable[[Outcomes, str], Table]  # given also the corpus's name, for the note


def label_of(contender: Contender) -> str:
    """Its name, and what must be said wherever its figures appear."""
    method, remarks = contender.method, ["reference"] * (contender.origin == "reference")
    remarks += dict.fromkeys(each.remark for each in method.likelihoods if each.remark)
    if method.has_network and method.network.noise != "none":
        remarks.append(f"heard {method.network.noise} noise in training")
    return contender.name + (f" [{', '.join(remarks)}]" if remarks else "")


class Tables:
    def __init__(self, experiment: Experiment) -> None:
        self.experiment, self.study = experiment, STUDIES[experiment.study]
        self.labels = {each.name: label_of(each) for each in experiment.contenders}
        self.ranked = self.study.ranked(experiment.ranked)

    @property
    def names(self) -> list[str]:
        """The settings alone decide which there are."""
        return [*claim_table_titles(self.experiment), *self.fillings()]

    def fillings(self) -> dict[str, Filling]:
        """The tables of the first reading, by name, in the report's order."""
        found: dict[str, Filling] = {"headline": self._headline}
        conditions = self.experiment.conditions
        for plan in (plan for plan in self.study.tables(conditions) if plan.conditions):
            if isinstance(plan, RankingTable) and self.ranked:
                found[plan.name] = partial(self._ranking, plan)
            if isinstance(plan, AccuracyTable) and self.labels.keys() & plan.methods:
                found[plan.name] = partial(self._accuracies, plan)
        if any(each.has_sensitivity for each in self.experiment.contenders):
            found["sensitivity"] = self._sensitivity
        title = "Word accuracy (%) of every method"
        plan = AccuracyTable("all-methods", title, list(self.labels), conditions)
        return found | {plan.name: partial(self._accuracies, plan)}

    def _beside_published(self, corpus: str) -> str:
        papers = FORMATS[self.study.corpus_format].title
        return f"{corpus}. In brackets: published, on {papers} with NOISEX-92."

    def _headline(self, outcomes: Outcomes, corpus: str) -> Table:
        rows = []
        for each in self.experiment.contenders:
            row: dict[str, Any] = {"method": self.labels[each.name], "origin": each.origin}
            if CLEAN in outcomes.conditions:
                row["clean"] = float(outcomes.accuracy(each.name, [CLEAN])[0])
            if outcomes.noisy:
                mean, low, high = outcomes.estimated_accuracy(each.name, outcomes.noisy)
                row |= {"in noise": mean, "95% interval": f"{low:.1f} to {high:.1f}"}
            rows.append(row)
        title = "Word accuracy (%), clean and averaged over the noisy conditions"
        return Table("headline", title, rows, f"{corpus}. Intervals are over {outcomes.varied}.")

    def _accuracies(self, plan: AccuracyTable, outcomes: Outcomes, corpus: str) -> Table:
        rows = []
        for series, conditions in by_series(list(plan.conditions)).items():
            for method in (method for method in plan.methods if method in self.labels):
                row: dict[str, Any] = {"noise": series, "method": self.labels[method]}
                for condition in conditions:
                    heading = "clean" if condition.snr_db is None else f"{condition.snr} dB"
                    row[heading] = float(outcomes.accuracy(method, [condition])[0])
                    published = self.study.accuracies.get(as_in_the_paper(method, condition))
                    row[heading + PUBLISHED] = published
                rows.append(row)
        return Table(plan.name, plan.title, rows, self._beside_published(corpus))

    def _ranking(self, plan: RankingTable, outcomes: Outcomes, corpus: str) -> Table:
        rows = []
        for condition in plan.conditions:
            tops, bottoms = outcomes.ranks(self.ranked, condition)
            for method, top, bottom in zip(self.ranked, tops, bottoms, strict=True):
                row: dict[str, Any] = {"noise": condition.series, "method": self.labels[method]}
                published = self.study.ranks.get(as_in_the_paper(method, condition), (None, None))
                for end, is_there, figure in zip(
                    ("top", "bottom"), (top, bottom), published, strict=True
                ):
                    row |= {end: int(is_there.sum()), f"{end} %": float(100 * is_there.mean())}
                    row[f"{end} %{PUBLISHED}"] = figure
                rows.append(row | {"tied throughout": int(tops.all(axis=0).sum())})
        return Table(plan.name, plan.title, rows, self._beside_published(corpus))

    def _sensitivity(self, outcomes: Outcomes, corpus: str) -> Table:
        rows = []
        for condition, utterances in outcomes.sensitivities.items():
            percent = in_percent(utterances)
            rows.append(
                {
                    "noise": condition.series,
                    "snr": condition.snr,
                    "full-band sensitivity %": percent.fullband_sensitivity,
                    "sub-band sensitivity %": percent.subband_sensitivity,
                    "full-band rejected %": percent.fullband_rejected,
                    "sub-band rejected %": percent.subband_rejected,
                }
            )
        title = (
            "Output sensitivity (Zhang's equation 7) and rejected components, along the best path"
        )
        return Table("sensitivity", title, rows, f"{corpus}.")
