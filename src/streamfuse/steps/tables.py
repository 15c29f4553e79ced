"""Score every cell and publish an experiment's tables, models and provenance."""

import json
import shutil
from dataclasses import asdict
from functools import cache
from pathlib import Path

import numpy as np

from streamfuse.arrays import Json
from streamfuse.results import bookkeeping, description, rows
from streamfuse.results.formats import Table, as_csv
from streamfuse.results.outcomes import Outcomes
from streamfuse.results.paper_tables import PaperTables
from streamfuse.results.scoring import Counts, count_errors
from streamfuse.results.verdicts import verdicts
from streamfuse.steps.context import Context
from streamfuse.storage.files import atomically, read_json, write_json, write_text
from streamfuse.storage.hdf5 import read_description


@cache
def _counts(reference: str, hypothesis: str) -> Counts:
    return count_errors(reference.split(), hypothesis.split())


def _tuned(recognisers: Json, order: list[str]) -> Table:
    listed = []
    for method in (method for method in order if method in recognisers):
        about = read_description(recognisers[method])
        for name, choice in (about["tuned"] or {"": {"value": "", "grid": []}}).items():
            grid = " ".join(map(str, choice["grid"]))
            listed.append(
                {
                    "method": method,
                    "setting": name,
                    "value": str(choice["value"]),
                    "grid": grid,
                    "dev_accuracy": about["dev_accuracy"],
                }
            )
    return Table("tuned", "Values chosen on the development set", listed)


def _write_folders(folder: Path, tables: list[Table], recognisers: Json) -> None:
    with atomically(folder / "tables") as draft:
        for table in tables:
            for suffix, text in (
                ("csv", table.csv()),
                ("md", table.markdown()),
                ("tex", table.latex()),
            ):
                write_text(draft / f"{table.name}.{suffix}", text)
    with atomically(folder / "models") as draft:
        draft.mkdir()
        for method, path in recognisers.items():
            shutil.copyfile(path, draft / f"{method}.h5")


def run(
    job: Context,
    experiment: Json,
    check: str,
    recognisers: Json,
    cells: list[Json],
    jobs: list[list[str]],
) -> None:
    folder, corpus, study = job.output.parents[1], read_json(check), experiment["study"]
    test, hypotheses, sensitivities = corpus["test"], {}, {}
    for cell in cells:
        condition = cell["noise"], cell["snr"]
        pairs = zip(test, read_json(cell["decoded"]), strict=True)
        hypotheses[cell["method"], condition] = [
            text if said["fits"] else "" for said, text in pairs
        ]
        if "sensitivity" in cell:
            sums = read_json(cell["sensitivity"])
            sensitivities[condition] = {
                name: np.array([row[name] for row in sums]) for name in sums[0]
            }
    references = [" ".join(said["words"]) for said in test]
    counts = {
        cell: np.array([*map(_counts, references, texts)]) for cell, texts in hypotheses.items()
    }
    origins = {method["name"]: method["origin"] for method in experiment["methods"]}
    outcomes = Outcomes(counts, [said["speaker"] for said in test], origins, experiment["seed"])

    name = description.corpus_name(experiment, corpus)
    method = f"{name}. Effects are in points, with 95% intervals from a paired bootstrap "
    method += f"over {outcomes.unit}."
    claims = Table(
        "verdicts", "The paper's claims", verdicts(study, outcomes, sensitivities), method
    )
    tables = [claims, *PaperTables(experiment, outcomes, name).all(sensitivities)]
    tuned = _tuned(recognisers, list(origins))
    _write_folders(folder, tables, recognisers)
    for file, text in {
        "accuracy.csv": as_csv(rows.accuracy_rows(experiment["name"], study, outcomes)),
        "utterances.csv": as_csv(rows.utterance_rows(test, hypotheses, outcomes)),
        "rankings.csv": as_csv(rows.ranking_rows(study, outcomes)),
        "tuned.csv": tuned.csv() if tuned.rows else "",
        "manifest.csv": as_csv(
            [("utterance", "speaker", "split", "text", "audio"), *corpus["manifest"]]
        ),
        "timings.csv": as_csv(bookkeeping.timing_rows(folder, jobs)),
        "corpus.md": description.corpus_summary(experiment, corpus),
    }.items():
        write_text(folder / file, text)
    write_json(
        folder / "provenance.json", bookkeeping.provenance(experiment, corpus, jobs), indent=1
    )
    bookkeeping.remove_superseded(folder, jobs)
    shown = [*tables, tuned, description.sets_table(corpus)]
    about = {"key": job.key, "name": experiment["name"], "study": study, "corpus": name}
    about |= {"caveats": description.caveats(experiment, corpus), "grammar": experiment["grammar"]}
    about |= {"labels": PaperTables(experiment, outcomes, name).labels, "origins": origins}
    # Last, since it vouches for the rest. Its order of columns matters.
    write_text(
        job.output, json.dumps(about | {"tables": [asdict(table) for table in shown if table.rows]})
    )
