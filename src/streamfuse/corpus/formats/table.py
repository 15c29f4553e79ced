"""A user's corpus as a table or a JSON-lines manifest, with a row for each utterance."""

import io
import os
from pathlib import Path

from streamfuse.corpus.columns import Column, Row, Table
from streamfuse.corpus.delimited import read_delimited
from streamfuse.corpus.formats import Corpus, CorpusFormat
from streamfuse.corpus.json_lines import read_json_lines
from streamfuse.corpus.manifest import SPLIT_NAMES, UNKNOWN_SPEAKER, Clip, Manifest, Utterance
from streamfuse.corpus.segments import Segments
from streamfuse.corpus.transcripts import tags_of, words_of
from streamfuse.errors import InputError, Problem
from streamfuse.limits import MAX_UTTERANCES
from streamfuse.typed_files import PathFinder


def _table(path: Path, manifest: Manifest) -> Table:
    text = manifest.read_text(path)
    lines = io.StringIO(text, newline=None).readlines()
    if (count := sum(1 for line in lines if line.strip(",;|\t\n "))) > MAX_UTTERANCES + 1:
        raise InputError(f"{path} has {count:,} rows; the limit is {MAX_UTTERANCES:,} utterances.")
    is_json = path.suffix.lower() in (".json", ".jsonl") or text.lstrip().startswith("{")
    return read_json_lines(lines) if is_json else read_delimited(path, lines)


def _check_cells(row: Row, used: set[Column]) -> None:
    """A column that any row fills must be filled in all."""
    if row.problem:
        raise InputError(row.problem)
    if Column.PATH not in row.cells:
        raise InputError("it has no path")
    if Column.TEXT not in row.cells:
        raise InputError("it has no text; if nothing is said, write a tag such as [silence]")
    if Column.SPEAKER in used and Column.SPEAKER not in row.cells:
        raise InputError("it has no speaker")
    split = row.cells.get(Column.SPLIT, "")
    if Column.SPLIT in used and split.lower() not in SPLIT_NAMES:
        raise InputError(f"split is {split!r}; it must be train, dev or test in every row or none")


def _audio_files(path: Path, table: Table) -> dict[int, str]:
    """By line. Common Voice keeps its audio in clips/, and NeMo's paths start where it is run."""
    finder, folder = PathFinder(), os.path.dirname(path)
    folders = [folder, os.path.join(folder, "clips"), ""]
    return {
        row.line: finder.first_file(folders, typed) or finder.find(folder, typed)
        for row in table.rows
        if (typed := row.cells.get(Column.PATH))
    }


def _name(clip: Clip, typed: str, folder: str) -> str:
    name = os.path.abspath(clip.source).removeprefix(folder)
    if not os.path.isabs(typed) and os.path.isabs(name):
        name = os.path.relpath(name, folder)
    if clip.channel is not None:
        name += f" channel {clip.channel + 1}"
    return f"{name} at {clip.span_s[0]:.3f} s" if clip.span_s and clip.span_s[0] else name


def read(corpus: Corpus, seed: int) -> Manifest:
    path = corpus.location
    manifest, folder = Manifest(), os.path.join(os.path.abspath(path.parent), "")
    table = _table(path, manifest)
    files, used = _audio_files(path, table), {column for row in table.rows for column in row.cells}
    set_names = {row.cells.get(Column.SPLIT, "").lower() for row in table.rows}
    if table.names.get(Column.SPLIT) != "split" and set_names.isdisjoint(SPLIT_NAMES):
        used.discard(Column.SPLIT)  # a `subset` or `partition` of something else
    segments = Segments(path, table, files)
    for row in table.rows:
        try:
            _check_cells(row, used)
            file = files[row.line]
            clip = Clip(file, segments.span_s(row, file), segments.channel(row, file))
        except InputError as error:
            manifest.problems.append(Problem(f"{path}, line {row.line}", str(error)))
            continue
        name, text = _name(clip, row.cells[Column.PATH], folder), row.cells[Column.TEXT]
        speaker = " ".join(row.cells.get(Column.SPEAKER, UNKNOWN_SPEAKER).split())
        split = SPLIT_NAMES.get(row.cells.get(Column.SPLIT, "").lower(), "")
        manifest.tags.update(tags_of(text))
        manifest.utterances.append(Utterance(name, speaker, words_of(text), (clip,), split))
    return manifest


FORMAT = CorpusFormat(read, is_one_file=True)
