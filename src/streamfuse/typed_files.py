"""Text files and paths as people save and type them."""

import os
import re
import unicodedata
from collections import defaultdict
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import chardet

from streamfuse.errors import InputError
from streamfuse.limits import MAX_TABLE_BYTES

# Unicode, and the code pages in which Windows and its spreadsheets save text.
ENCODINGS = """utf-8 utf-8-sig utf-16 cp1250 cp1251 cp1252 cp1253 cp1254 cp1255 cp1256 cp1257
    cp1258 cp874 cp932 cp949 gb18030 big5hkscs""".split()
NON_ASCII_WORD = re.compile(rb"(?<![@-~])[@-~]*+[\x80-\xff][@-~\x80-\xff]*")


class Decoded(NamedTuple):
    text: str
    encoding: str

    @property
    def is_guessed(self) -> bool:
        return not self.encoding.lower().startswith("utf")


def read_decoded(path: Path) -> Decoded:
    try:
        if path.stat().st_size > MAX_TABLE_BYTES:
            raise InputError(f"{path} is larger than the limit of {MAX_TABLE_BYTES // 10**6} MB.")
        data = path.read_bytes()
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}.") from error
    # Paths and numbers would drown the few words that tell encodings apart.
    telling = b" ".join(dict.fromkeys(NON_ASCII_WORD.findall(data)))
    guess = chardet.detect(telling, max_bytes=MAX_TABLE_BYTES, include_encodings=ENCODINGS)
    with suppress(UnicodeDecodeError):
        if (encoding := guess["encoding"]) and "\0" not in (text := data.decode(encoding)):
            return Decoded(text, encoding)
    raise InputError(f"{path} is not a text file. Save it as UTF-8 text (from a spreadsheet: CSV).")


def read_text(path: Path) -> str:
    return read_decoded(path).text


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()


class PathFinder:
    """Finds paths typed with Windows' separators, or in any letter case if only one file fits.

    It lists each folder once, so keep one only for as long as the folders stay the same.
    """

    def __init__(self) -> None:
        self._listings: dict[str, dict[str, list[str]]] = {}

    def _spellings(self, folder: str, name: str) -> list[str]:
        if folder not in self._listings:
            listing = self._listings[folder] = defaultdict(list)
            for entry in os.listdir(folder or ".") if os.path.isdir(folder or ".") else []:
                listing[_folded(entry)].append(entry)
        return self._listings[folder].get(_folded(name), [])

    def find(self, folder: str, typed: str) -> str:
        typed = os.path.expanduser(typed.strip())
        if os.path.exists(path := os.path.join(folder, typed)):
            return os.path.normpath(path) if ".." not in path else path
        found = folder
        for part in Path(typed.replace("\\", "/")).parts:
            is_right = os.path.exists(os.path.join(found, part))
            fitting = [] if is_right else self._spellings(found, part)
            found = os.path.join(found, fitting[0] if len(fitting) == 1 else part)
        return found

    def first_file(self, folders: list[str], typed: str) -> str | None:
        """The file, from the first of `folders` that has it."""
        return next(filter(os.path.isfile, (self.find(each, typed) for each in folders)), None)


def find_path(folder: str, typed: str) -> str:
    return PathFinder().find(folder, typed)
