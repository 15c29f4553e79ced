"""A user's corpus as a table with columns path, text, speaker and optionally split."""

import csv
import io
import os
from pathlib import Path

from streamfuse.corpus.manifest import SPLITS, Clip, Manifest, Utterance, words_of
from streamfuse.errors import InputError
from streamfuse.limits import MAX_UTTERANCES
from streamfuse.typed_files import find_path, read_text

REQUIRED = ("path", "text", "speaker")
SEPARATORS = ",;\t|"
TITLE_LINES = 50


def _find_header(path: Path, lines: list[str]) -> tuple[int, str, list[str]]:
    """The header decides the separator; whatever stands above it is a title."""
    closest: list[str] = []
    for number, line in enumerate(lines[:TITLE_LINES]):
        for separator in SEPARATORS:
            cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
            names = [cell.strip().lower() for cell in cells]
            if twice := [name for name in (*REQUIRED, "split") if names.count(name) > 1]:
                raise InputError(f"{path}, line {number + 1}: two columns are named {twice[0]}.")
            closest = max(closest, [name for name in REQUIRED if name in names], key=len)
            if len(closest) == len(REQUIRED):
                return number, separator, names
    missing = " or ".join(name for name in REQUIRED if name not in closest)
    raise InputError(
        f"{path} has no column named {missing}. It needs a header row with path, text and "
        "speaker, separated by commas, semicolons, tabs or bars."
    )


def _problem(row: dict[str, str], surplus: list[str], has_splits: bool) -> str | None:
    if any(
        "\n" in cell and set(cell) & set(SEPARATORS)
        for cell in (row.get(name, "") for name in REQUIRED)
    ):
        return "a quote that was opened on an earlier line ends here, and has swallowed rows"
    if any(surplus):
        return (
            "it has more cells than the header; put quotes around a cell that holds the separator"
        )
    if empty := [name for name in REQUIRED if not words_of(row.get(name, ""))]:
        return f"it has no {' or '.join(empty)}"
    if has_splits and row.get("split", "").lower() not in SPLITS:
        return (
            f"split is {row.get('split', '')!r}; it must be train, dev or test in every row or none"
        )
    return None


def _rows(path: Path) -> tuple[list[str], dict[int, list[str]]]:
    lines = io.StringIO(read_text(path), newline=None).readlines()
    if len(lines) > 2 * MAX_UTTERANCES:
        raise InputError(
            f"{path} has {len(lines):,} lines; the limit is {MAX_UTTERANCES:,} utterances."
        )
    start, separator, names = _find_header(path, lines)
    reader = csv.reader(lines[start:], delimiter=separator, skipinitialspace=True)
    rows = [(start + reader.line_num, [cell.strip() for cell in cells]) for cells in reader]
    return names, {n: row for n, row in rows if any(row) and [c.lower() for c in row] != names}


def read_table(path: Path, seed: int) -> Manifest:
    try:
        names, rows = _rows(path)
    except csv.Error as error:
        raise InputError(
            f"{path} cannot be read as a table: {error}. Is a quote left open?"
        ) from error
    records = {number: dict(zip(names, cells, strict=False)) for number, cells in rows.items()}
    has_splits = any(row.get("split") for row in records.values())
    manifest, folder = Manifest(), os.path.join(os.path.abspath(path.parent), "")
    for number, row in records.items():
        if problem := _problem(row, rows[number][len(names) :], has_splits):
            manifest.problems.append(f"{path}, line {number}: {problem}")
            continue
        audio = find_path(os.path.dirname(path), row["path"])
        name, split = os.path.abspath(audio).removeprefix(folder), row.get("split", "").lower()
        if not os.path.isabs(row["path"]) and os.path.isabs(name):
            name = os.path.relpath(name, folder)
        speaker = " ".join(row["speaker"].split())
        manifest.utterances.append(
            Utterance(name, speaker, words_of(row["text"]), (Clip(audio),), split)
        )
    return manifest
