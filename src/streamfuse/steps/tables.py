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
from streamfuse.results.verdicts import Sensitivities
from streamfuse.steps.context import Context
from streamfuse.storage.files import atomically, read_json, write_text
from streamfuse.storage.hdf5 import read_description

TUNED_COLUMNS = ("method", "setting", "value", "grid", "dev_accuracy")
MANIFEST_COLUMNS = ("utterance", "speaker", "split", "text", "audio")


@cache
def _counts(reference: str, hypothesis: str) -> Counts:
    return count_errors(reference.split(), hypothesis.split())


def _tuned(recognisers: Json, order: list[str]) -> Table:
    listed = []
    for method in (method for method in order if method in recognisers):
        about = read_description(recognisers[method])
        for name, choice in (about["tuned"] or {"": {"value": "", "grid": []}}).items():
            grid = " ".join(map(str, choice["grid"]))
            row = method, name, str(choice["value"]), grid, about["dev_accuracy"]
            listed.append(dict(zip(TUNED_COLUMNS, row, strict=True)))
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


def _gather(cells: list[Json], test: list[Json]) -> tuple[rows.Hypotheses, Sensitivities]:
    hypotheses, sensitivities = {}, {}
    for cell in cells:
        condition = cell["noise"], cell["snr"]
        pairs = zip(test, read_json(cell["decoded"]), strict=True)
        texts = [text if said["fits"] else "" for said, text in pairs]
        hypotheses[cell["method"], condition] = texts
        if "sensitivity" in cell:
            sums = read_json(cell["sensitivity"])
            sensitivities[condition] = {k: np.array([row[k] for row in sums]) for k in sums[0]}
    return hypotheses, sensitivities


def _scored(experiment: Json, test: list[Json], hypotheses: rows.Hypotheses) -> Outcomes:
    said = [" ".join(utterance["words"]) for utterance in test]
    counts = {cell: np.array([*map(_counts, said, heard)]) for cell, heard in hypotheses.items()}
    origins = {method["name"]: method["origin"] for method in experiment["methods"]}
    return Outcomes(counts, [each["speaker"] for each in test], origins, experiment["seed"])


def run(
    job: Context, experiment: Json, check: str, recognisers: Json, cells: list[Json],
    jobs: list[list[str]],
) -> None:  # fmt: skip
    folder, corpus, study = job.output.parents[1], read_json(check), experiment["study"]
    hypotheses, sensitivities = _gather(cells, corpus["test"])
    outcomes = _scored(experiment, corpus["test"], hypotheses)
    papers = PaperTables(experiment, outcomes, description.corpus_name(experiment, corpus))
    tables, tuned = papers.all(sensitivities), _tuned(recognisers, list(outcomes.origins))
    _write_folders(folder, tables, recognisers)
    files = {
        "accuracy.csv": as_csv(rows.accuracy_rows(experiment["name"], study, outcomes)),
        "utterances.csv": as_csv(rows.utterance_rows(corpus["test"], hypotheses, outcomes)),
        "rankings.csv": as_csv(rows.ranking_rows(study, outcomes)),
        "tuned.csv": as_csv([TUNED_COLUMNS, *(list(row.values()) for row in tuned.rows)]),
        "manifest.csv": as_csv([MANIFEST_COLUMNS, *corpus["manifest"]]),
        "timings.csv": as_csv(bookkeeping.timing_rows(folder, jobs)),
        "corpus.md": description.corpus_summary(experiment, corpus),
        "provenance.json": json.dumps(bookkeeping.provenance(experiment, corpus, jobs), indent=1),
    }
    for name, text in files.items():
        write_text(folder / name, text)
    bookkeeping.remove_superseded(folder, jobs)
    record = {
        "key": job.key,
        "files": [*files, "tables", "models"],
        "name": experiment["name"],
        "study": study,
        "corpus": papers.corpus,
        "caveats": description.caveats(experiment, corpus),
        "labels": papers.labels,
        "tables": [asdict(t) for t in (*tables, tuned, description.sets_table(corpus)) if t.rows],
    }
    # Last, since it vouches for the rest; and unsorted, to keep the tables' columns in order.
    write_text(job.output, json.dumps(record))
