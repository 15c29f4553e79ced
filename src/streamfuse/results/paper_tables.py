"""The papers' tables with our figures, and the headline table."""

from collections.abc import Iterator, Sequence
from typing import Any

from streamfuse.arrays import Json
from streamfuse.results.formats import PUBLISHED, Table
from streamfuse.results.outcomes import CLEAN, Condition, Estimate, Outcomes
from streamfuse.results.published import published_accuracy, published_ranks
from streamfuse.results.verdicts import Sensitivities, verdicts

PAPER_CORPUS = {"zhang": "TIDIGITS", "joshi": "GRID"}
RANKING_NUMBERS = {"18": 3, "12": 4, "6": 5}


def remark(method: Json) -> str:
    """What must be said wherever a method's figures appear."""
    remarks = ["reference"] * (method["origin"] == "reference")
    if any(stream["likelihood"] == "soft-decision" for stream in method["streams"]):
        remarks.append("reconstruction")
    if (
        any(s["model"] == "network" for s in method["streams"])
        and method["network"]["noise"] != "none"
    ):
        remarks.append(f"heard {method['network']['noise']} noise in training")
    return ", ".join(remarks)


def _heading(condition: Condition) -> str:
    return "clean" if condition == CLEAN else f"{condition[1]} dB"


class PaperTables:
    def __init__(self, experiment: Json, outcomes: Outcomes, corpus: str) -> None:
        self.study, self.outcomes, self.corpus = experiment["study"], outcomes, corpus
        self.labels = {
            method["name"]: method["name"] + (f" [{remark(method)}]" if remark(method) else "")
            for method in experiment["methods"]
        }
        self.note = (
            f"{corpus}. In brackets: published, on {PAPER_CORPUS[self.study]} with NOISEX-92."
        )
        self.clean = [CLEAN] if CLEAN in outcomes.conditions else []

    def _accuracies(
        self, name: str, title: str, methods: Sequence[str], conditions: list[Condition]
    ) -> Table:
        """A block of rows for each noise."""
        noises = dict.fromkeys(noise for noise, _ in conditions if noise != "none") or ["none"]
        rows = []
        for noise in noises:
            for method in (method for method in methods if method in self.labels and conditions):
                row: dict[str, Any] = {"noise": noise, "method": self.labels[method]}
                for condition in (each for each in conditions if each[0] in (noise, "none")):
                    row[_heading(condition)] = float(self.outcomes.accuracy(method, [condition])[0])
                    row[_heading(condition) + PUBLISHED] = published_accuracy(
                        self.study, method, *condition
                    )
                rows.append(row)
        return Table(name, title, rows, self.note)

    def headline(self) -> Table:
        rows = []
        for method, label in self.labels.items():
            row: dict[str, Any] = {"method": label, "origin": self.outcomes.origins[method]}
            if self.clean:
                row["clean"] = float(self.outcomes.accuracy(method, self.clean)[0])
            if self.outcomes.noisy:
                mean = Estimate.of(self.outcomes.accuracy(method, self.outcomes.noisy))
                row |= {
                    "in noise": mean.value,
                    "95% interval": f"{mean.low:.1f} to {mean.high:.1f}",
                }
            rows.append(row)
        return Table(
            "headline",
            "Word accuracy (%), clean and averaged over the noisy conditions",
            rows,
            f"{self.corpus}.",
        )

    def every_method(self) -> Table:
        return self._accuracies(
            "all-methods",
            "Word accuracy (%) of every method",
            list(self.labels),
            self.outcomes.conditions,
        )

    def zhang(self) -> Iterator[Table]:
        yield self._accuracies(
            "zhang-table-1", "Zhang's Table I: word accuracy (%) of the methods",
            ["baseline", "ss", "soft-decision", "rejection"], self.outcomes.conditions,
        )  # fmt: skip
        yield self._accuracies(
            "zhang-table-2", "Zhang's Table II: word accuracy (%) of one and two streams",
            ["rejection-fullband", "rejection-subband", "rejection"], self.outcomes.conditions,
        )  # fmt: skip

    def joshi(self) -> Iterator[Table]:
        yield self._accuracies(
            "joshi-table-1", "Joshi's Table I: word accuracy (%) on clean speech",
            ["mfcc", "cmn", "rate32", "cor-rate32-mfcc", "cor-rate32-cmn"], self.clean,
        )  # fmt: skip
        yield self._accuracies(
            "joshi-table-2", "Joshi's Table II: word accuracy (%) in noise",
            ["mfcc", "cmn", "md", "cor-md-mfcc", "cor-md-cmn"], self.outcomes.noisy,
        )  # fmt: skip
        for snr in dict.fromkeys(snr for _, snr in self.outcomes.noisy):
            yield self._ranking(snr)

    def _ranking(self, snr: str) -> Table:
        methods, rows = self.outcomes.ranked_methods(self.study), []
        for noise in (noise for noise, level in self.outcomes.noisy if level == snr and methods):
            top, bottom = self.outcomes.ranks(methods, (noise, snr))
            for index, method in enumerate(methods):
                row: dict[str, Any] = {"noise": noise, "method": self.labels[method]}
                published = published_ranks(method, noise, snr)
                for end, ranked, figure in zip(
                    ("top", "bottom"), (top, bottom), published, strict=True
                ):
                    row |= {
                        end: int(ranked[index].sum()),
                        f"{end} %": float(100 * ranked[index].mean()),
                    }
                    row[f"{end} %{PUBLISHED}"] = figure
                rows.append(row | {"tied throughout": int(top.all(axis=0).sum())})
        title = f"utterances top and bottom ranked at {snr} dB"
        if number := RANKING_NUMBERS.get(snr):
            roman = ("III", "IV", "V")[number - 3]
            return Table(
                f"joshi-table-{number}", f"Joshi's Table {roman}: {title}", rows, self.note
            )
        return Table(f"rankings-at-{snr}", title.capitalize().replace("db", "dB"), rows, self.note)

    def sensitivity(self, sensitivities: Sensitivities) -> Table:
        rows = [
            {"noise": noise, "snr": snr}
            | {
                f"{band} {measure} %": float(
                    100 * sums[f"{measure}_{i}"].sum() / max(sums["frames"].sum(), 1)
                )
                for measure in ("sensitivity", "rejected")
                for i, band in enumerate(("full-band", "sub-band"), 1)
            }
            for (noise, snr), sums in sensitivities.items()
        ]
        title = (
            "Output sensitivity (Zhang's equation 7) and rejected components, along the best path"
        )
        return Table("sensitivity", title, rows, f"{self.corpus}.")

    def claims(self, sensitivities: Sensitivities) -> Table:
        note = f"{self.corpus}. Effects are in points, with 95% intervals from a paired bootstrap"
        rows = verdicts(self.study, self.outcomes, sensitivities)
        return Table("verdicts", "The paper's claims", rows, f"{note} over {self.outcomes.unit}.")

    def all(self, sensitivities: Sensitivities) -> list[Table]:
        papers = self.zhang() if self.study == "zhang" else self.joshi()
        tables = [
            self.claims(sensitivities),
            self.headline(),
            *papers,
            self.sensitivity(sensitivities),
            self.every_method(),
        ]
        return [table for table in tables if table.rows]
