"""Taking over a results folder of version 0.1.0, which kept no record of each file."""

import csv
import os
import re
import shutil
from contextlib import suppress
from pathlib import Path

from streamfuse.storage.digests import content_digest
from streamfuse.storage.records import Record, record_path, write_record

HEADER = (
    "experiment,method,origin,noise,snr,words,hits,substitutions,deletions,insertions,accuracy,"
)
NAMES = re.compile(
    r"(accuracy|utterances|rankings|tuned|manifest|timings)\.csv|corpus\.md|provenance\.json"
    r"|report\.html|examples/[123](-clean\.wav|-noisy\.wav|\.png)"
    r"|tables/(verdicts|headline|all-methods|sensitivity|(zhang|joshi)-table-\d|rankings-at-[-\d.]+)"
    r"\.(csv|md|tex)"
    r"|figures/(accuracy|sensitivity|rejected|zhang-figure-1|rankings|confusions|speakers)"
    r"\.(svg|pdf)"
)
KEPT = ".before-upgrade"
KEYED = re.compile(r".+\.[0-9a-f]{16}\.(h5|json|log)")  # its cache, which is of no further use


def _outputs_in(folder: Path) -> list[Path]:
    """Its accuracy.csv vouches for the rest, so that comes last."""
    with suppress(OSError, ValueError, IndexError, csv.Error):
        lines = (accuracy := folder / "accuracy.csv").read_text("utf-8").splitlines()
        # Later versions write runs.csv, and no .summary. Their records may have been left behind.
        is_summary = folder.name == "results"
        is_old = (
            (folder / ".summary").exists() if is_summary else not (folder / "runs.csv").exists()
        )
        if is_old and lines[0].startswith(HEADER) and not os.path.exists(record_path(accuracy)):
            models = {f"models/{row[1]}.h5" for row in csv.reader(lines[1:])}
            names = {path: path.relative_to(folder).as_posix() for path in folder.glob("*/*")}
            names |= {path: path.name for path in folder.iterdir() if path != accuracy}
            ours = [path for path, name in names.items() if name in models or NAMES.fullmatch(name)]
            ours = list(folder.glob("report.html")) if is_summary else ours
            return [path for path in [*ours, accuracy] if not os.path.exists(record_path(path))]
    return []


def left_by_first_version(path: str) -> list[Path]:
    """If it wrote that file, all that it published beside it."""
    file = Path(path)
    if not file.exists() or os.path.exists(record_path(file)):
        return []
    return next((found for found in map(_outputs_in, file.parents[:2]) if file in found), [])


def adopt(outputs: list[Path]) -> None:
    """They become ours, and stale. We cannot tell which were edited, so each gets a copy."""
    folder = outputs[-1].parent
    for path in [*folder.glob("cache/**/*"), *folder.glob("logs/*/*")]:
        if KEYED.fullmatch(path.name):
            path.unlink()
    for path in outputs:
        (copy := folder / KEPT / path.relative_to(folder)).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy2(path, copy)
        write_record(path, Record(content_digest(path)))
