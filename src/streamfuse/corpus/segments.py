"""Which stretch and channel of its file each row of a table means."""

import math
import re
from contextlib import suppress
from enum import Enum
from functools import cache
from pathlib import Path
from statistics import median

from streamfuse.audio.excerpt import Span
from streamfuse.audio.reading import layout_of, read_audio
from streamfuse.corpus.columns import Column, Row, Table
from streamfuse.errors import InputError, UnusableAudio
from streamfuse.limits import MAX_UTTERANCE_S

TIMES = (Column.START, Column.STOP, Column.DURATION)
NAMED_CHANNELS = {"a": 0, "left": 0, "b": 1, "right": 1}
TOO_FEW_SAMPLES = 800  # a tenth of a second at the lowest rate: too short for a word
DATE = re.compile(r"\d+([-/.])\d+\1\d+(?:[ T]\d+:.*)|\d+([-/])\d+\2\d+")
IN_THOUSANDS = re.compile(r"-?\d{1,3}(?:[,.'\s]\d{3})*")  # as 12,500 is, but 12.500 s too


class Unit(Enum):
    """Each with the endings of a column's name that state it."""

    SECONDS = ("_s", "_sec", "_secs", "_seconds")
    MILLISECONDS = ("_ms", "_msec")
    SAMPLES = ("_sample", "_samples")


def _number(cell: str) -> float:
    """With a decimal point or comma, or as on a clock: 1:02.5."""
    try:
        parts = [float(part) for part in cell.replace(",", ".").split(":")]
        if all(map(math.isfinite, parts)):
            return sum(part * 60.0**power for power, part in enumerate(reversed(parts)))
    except ValueError:
        pass
    raise InputError(f"{cell!r} is not a time")


def _is_far_past_the_end(file: str, seconds: float) -> bool:
    """So far that the unit must be wrong, and not only the number."""
    try:
        read_audio(file, (seconds / 2, seconds / 2 + 0.01))
    except UnusableAudio:
        return True
    return False


def _are_in_thousands(times: list[tuple[str, str]]) -> bool:
    """Whether the marks in these cells, each with its file, part thousands and not decimals."""
    if not times or not all(IN_THOUSANDS.fullmatch(cell) for cell, _ in times):
        return False
    try:
        latest, file = max((_number(cell), file) for cell, file in times)
    except InputError:  # only thousands can be written 1,200,000
        return True
    return latest > 0 and _is_far_past_the_end(file, latest)


def _time_columns(names: dict[Column, str], rows: list[Row]) -> dict[Column, str]:
    """A column of dates says when the recordings were made, not where in them to listen."""
    return {
        column: names[column]
        for column in TIMES
        if column in names and not any(DATE.fullmatch(row.cells.get(column, "")) for row in rows)
    }


def _stated_units(path: Path, names: dict[Column, str]) -> dict[Column, Unit]:
    """A start and a stop share a unit. An offset beside a duration_ms need not."""
    stated = {c: unit for c, name in names.items() for unit in Unit if name.endswith(unit.value)}
    is_one_sided = len(stated) < len(names) and Column.DURATION in names
    if is_one_sided and set(stated.values()) - {Unit.SECONDS}:
        raise InputError(
            f"{path}: only one of {' and '.join(names.values())} states its unit. "
            "End both names in _s, _ms or _samples."
        )
    return stated


class Segments:
    def __init__(self, path: Path, table: Table, files: dict[int, str]) -> None:
        """`files` has each row's audio file, by its line."""
        self._layout = cache(layout_of)
        rows = [row for row in table.rows if row.line in files]
        names = _time_columns(table.names, rows)
        if list(names) == [Column.START] and len(set(files.values())) < len(files):
            raise InputError(
                f"{path}: its rows share files, and have a start but no end. "
                "Name a column stop or duration."
            )
        times = [(row.cells[c], files[row.line]) for row in rows for c in names if c in row.cells]
        self._in_thousands = _are_in_thousands(times)
        self._units = dict.fromkeys(names, Unit.SECONDS)
        if names:
            stated = _stated_units(path, names)
            usual = next(iter(stated.values()), None) or self._unit(path, rows, files)
            self._units = dict.fromkeys(names, usual) | stated
        # A column that holds anything but channels' numbers or sides is about something else.
        cells = {row.cells.get(Column.CHANNEL, "").lower() for row in rows} - {""}
        self._has_channels = all(cell.isdecimal() or cell in NAMED_CHANNELS for cell in cells)
        self._first_channel = 0 if "0" in cells else 1
        self._is_numbering_unclear = cells == {"1"}

    def _unit(self, path: Path, rows: list[Row], files: dict[int, str]) -> Unit:
        """Seconds, unless utterances would then be past the limit."""
        spans = {}
        for row in rows:
            with suppress(InputError):
                if (span := self.span_s(row, files[row.line])) and span[1] < math.inf:
                    spans[row.line] = span
        usual_length = median(stop - start for start, stop in spans.values()) if spans else 0
        if usual_length <= MAX_UTTERANCE_S:
            return Unit.SECONDS
        if usual_length <= TOO_FEW_SAMPLES:
            return Unit.MILLISECONDS
        line = max(spans, key=lambda line: spans[line][1])
        if _is_far_past_the_end(files[line], spans[line][1] / 1000):
            return Unit.SAMPLES
        raise InputError(
            f"{path}: its times could be in samples or in milliseconds. "
            "End their columns' names in _samples or _ms."
        )

    def _seconds(self, row: Row, column: Column, file: str) -> float | None:
        if column not in row.cells or column not in self._units:
            return None
        cell, unit = row.cells[column], self._units[column]
        number = _number(re.sub(r"[^\d-]", "", cell) if self._in_thousands else cell)
        if unit is Unit.SAMPLES:
            return number / layout.rate if (layout := self._layout(file)) else number
        return number / 1000 if unit is Unit.MILLISECONDS else number

    def span_s(self, row: Row, file: str) -> Span:
        if not self._units:
            return None
        start, stop, duration = (self._seconds(row, column, file) for column in TIMES)
        start = start or 0.0
        if stop is None or stop < 0:
            stop = start + duration if duration and duration > 0 else math.inf
        if not 0 <= start < stop:
            raise InputError("its segment must have a start and a later end")
        return None if (start, stop) == (0, math.inf) else (start, stop)

    def channel(self, row: Row, file: str) -> int | None:
        if not (self._has_channels and (cell := row.cells.get(Column.CHANNEL, "").lower())):
            return None
        if self._is_numbering_unclear and (layout := self._layout(file)) and layout.channels > 1:
            raise InputError("channel 1 could be the first or the second; write A or B")
        return int(cell) - self._first_channel if cell.isdecimal() else NAMED_CHANNELS[cell]
