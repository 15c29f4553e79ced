"""Publish an experiment's CSV files, its corpus summary and its provenance."""

import json
from pathlib import Path

from streamfuse.results import bookkeeping, description, rows
from streamfuse.results.formats import as_csv
from streamfuse.results.scores import Scores
from streamfuse.storage.records import remove_ours
from streamfuse.storage.values import read_value
from streamfuse.studies import STUDIES


def run(
    scores: Path, accuracy: Path, runs: Path, utterances: Path, rankings: Path, tuned: Path,
    manifest: Path, timings: Path, corpus: Path, provenance: Path, current: list[str],
) -> None:  # fmt: skip
    """`current` names the files of the models, tables and figures that the experiment has now."""
    found, jobs = read_value(scores, Scores), bookkeeping.jobs_behind(scores)
    ranked = STUDIES[found.experiment.study].ranked(found.experiment.ranked)
    texts = {
        accuracy: as_csv(rows.accuracy_rows(found)),
        runs: as_csv(rows.run_rows(found)),
        utterances: as_csv(rows.utterance_rows(found)),
        rankings: as_csv(rows.ranking_rows(found.pooled, ranked)),
        tuned: as_csv(rows.tuned_rows(found)),
        manifest: as_csv(rows.manifest_rows(found)),
        timings: as_csv(bookkeeping.timing_rows(jobs)),
        corpus: description.corpus_summary(found),
        provenance: json.dumps(bookkeeping.provenance(found, jobs), indent=1),
    }
    for path, text in texts.items():
        path.write_text(text, "utf-8")
    for folder in ("models", "tables", "figures"):
        remove_ours(scores.parents[1] / folder, but=current)
