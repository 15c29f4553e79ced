"""The rows of a CSV or TSV file, as spreadsheets and scripts write them."""

import csv
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from streamfuse.corpus.columns import Column, Row, Table, columns_among, plain_name
from streamfuse.errors import InputError

REQUIRED = (Column.PATH, Column.TEXT)
SEPARATORS = ",;\t|"
TITLE_LINES = 50
MOST_LINES_IN_A_ROW = 100
SUFFIX = re.compile(r"\.\w{2,4}\W*$")
TOO_MANY_CELLS = (
    "it has more cells than the header; put quotes around a cell that holds the separator"
)


class Header(NamedTuple):
    separator: str
    names: list[str]
    places: dict[Column, int]

    def split(self, line: str) -> list[str]:
        """Taking quotes for ordinary characters."""
        return line.rstrip("\n").split(self.separator)

    def names_a_file(self, line: str) -> bool:
        cells, place = self.split(line), self.places[Column.PATH]
        return len(cells) > max(place, 1) and bool(SUFFIX.search(cells[place]))

    def could_be_a_row(self, line: str) -> bool:
        return len(self.split(line)) == len(self.names) or self.names_a_file(line)


def _cells(line: str, separator: str) -> list[str]:
    return next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])


def _find_header(path: Path, lines: list[str]) -> tuple[int, Header]:
    """The header decides the separator; whatever stands above it is a title."""
    closest: list[Column] = []
    for number, line in enumerate(lines[:TITLE_LINES], 1):
        for separator in SEPARATORS:
            names = [*map(plain_name, _cells(line, separator))]
            columns = columns_among(names)
            closest = max(closest, [each for each in REQUIRED if each in columns], key=len)
            if len(closest) < len(REQUIRED):
                continue
            if twice := [name for name in columns.values() if names.count(name) > 1]:
                raise InputError(f"{path}, line {number}: two columns are named {twice[0]}.")
            places = {column: names.index(name) for column, name in columns.items()}
            return number, Header(separator, names, places)
    missing = " or ".join(each.name.lower() for each in REQUIRED if each not in closest)
    raise InputError(
        f"{path} has no column named {missing}. It needs a header row with path, text and, if "
        "known, speaker, separated by commas, semicolons, tabs or bars."
    )


def _up_to_the_next_row(lines: list[str], header: Header) -> Iterator[str]:
    is_row = header.names_a_file if header.names_a_file(lines[0]) else header.could_be_a_row
    rows = 0
    for line in lines:
        if (rows := rows + is_row(line)) > 1:
            return
        yield line


def _row_at(lines: list[str], start: int, header: Header) -> tuple[list[str], int]:
    """The cells, and how many lines they take.

    A quoted cell may hold line breaks. But a quote that would swallow another row was never meant
    as one: Common Voice's sentences, for example, hold quotes that nothing escapes.
    """
    line, separator = lines[start], header.separator
    if '"' not in line:
        return header.split(line), 1
    following = _up_to_the_next_row(lines[start : start + MOST_LINES_IN_A_ROW], header)
    reader = csv.reader(following, delimiter=separator, skipinitialspace=True, strict=True)
    try:
        cells = next(reader)
        if separator != "\t" or not any("\t" in cell for cell in cells):
            return cells, reader.line_num
    except csv.Error:
        if len(cells := _cells(line, separator)) == len(header.names):
            return cells, 1
    return header.split(line), 1


def _rows(lines: list[str], start: int, header: Header) -> Iterator[Row]:
    path_name = header.names[place := header.places[Column.PATH]]
    while start < len(lines):
        cells, length = _row_at(lines, start, header)
        cells, start = [cell.strip() for cell in cells], start + length
        repeats_header = len(cells) > place and plain_name(cells[place]) == path_name
        if any(cells) and not repeats_header:
            filled = {c: cells[i] for c, i in header.places.items() if i < len(cells) and cells[i]}
            yield Row(start, filled, TOO_MANY_CELLS if any(cells[len(header.names) :]) else "")


def read_delimited(path: Path, lines: list[str]) -> Table:
    try:
        start, header = _find_header(path, lines)
        rows = list(_rows(lines, start, header))
    except csv.Error as error:
        raise InputError(f"{path} cannot be read as a table: {error}.") from error
    names = {column: header.names[place] for column, place in header.places.items()}
    # By itself, a duration only describes the file.
    if Column.START not in names:
        names.pop(Column.DURATION, None)
    return Table(names, rows)
