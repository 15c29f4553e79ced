"""The columns of a corpus's table, under the names that other toolkits give them."""

import re
from collections.abc import Iterable
from enum import Enum
from typing import NamedTuple

UNIT = "(?:_(?:time|s|secs?|seconds|ms|msec|samples?))*"


class Column(Enum):
    """Patterns of each column's names. If a table has several, the earliest here is used."""

    PATH = "path audio_filepath audio_path file_?path file_?name wav_filename file wav audio"
    TEXT = "text transcript transcription sentence words wrd"
    SPEAKER = "speaker speaker_?id client_id spk_id spk talker"
    SPLIT = "split subset partition"
    START = f"(?:start|begin|onset){UNIT} [tx]min offset{UNIT}"
    STOP = f"(?:stop|end){UNIT} [tx]max"
    DURATION = f"duration{UNIT} (?:dur|length|len){UNIT}"
    CHANNEL = "channel"


class Row(NamedTuple):
    line: int
    cells: dict[Column, str]  # only those that are filled, but an empty text may be stated
    problem: str = ""


class Table(NamedTuple):
    names: dict[Column, str]  # as `plain_name` spells them
    rows: list[Row]


def plain_name(name: str) -> str:
    """`Start Time` and `startTime` are both start_time."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)
    return "_".join(re.findall(r"[^\W_]+", spaced.lower()))


def _first_match(patterns: str, names: list[str]) -> str | None:
    matches = (name for each in patterns.split() for name in names if re.fullmatch(each, name))
    return next(matches, None)


def columns_among(names: Iterable[str]) -> dict[Column, str]:
    """Which of these plain names stands for each column."""
    names = list(names)
    found = {column: name for column in Column if (name := _first_match(column.value, names))}
    offset = _first_match(f"offset{UNIT}", names)
    if offset and found[Column.START].startswith("onset"):  # a phonetician's offset is the end
        found.setdefault(Column.STOP, offset)
    is_length = not found.get(Column.DURATION, "duration").startswith("duration")
    if Column.STOP in found or (is_length and Column.START not in found):
        found.pop(Column.DURATION, None)
    return found
