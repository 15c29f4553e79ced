"""Text files and paths as people save and type them."""

import os
import unicodedata
from pathlib import Path

from bs4.dammit import UnicodeDammit

from streamfuse.errors import InputError
from streamfuse.limits import MAX_TABLE_BYTES


def read_text(path: Path) -> str:
    try:
        if path.stat().st_size > MAX_TABLE_BYTES:
            raise InputError(f"{path} is larger than the limit of {MAX_TABLE_BYTES // 10**6} MB.")
        data = path.read_bytes()
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}.") from error
    text = (
        UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup if data else ""
    )
    if text is None or "\0" in text:
        raise InputError(
            f"{path} is not a text file. Save it as UTF-8 text (from a spreadsheet: CSV)."
        )
    return text


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()


def find_path(folder: str, typed: str) -> str:
    """`typed` from `folder`, with Windows' separators and any letter case if only one file fits."""
    typed = os.path.expanduser(typed.strip())
    if os.path.exists(path := os.path.join(folder, typed)):
        return os.path.normpath(path) if ".." not in path else path
    found = folder
    for part in Path(typed.replace("\\", "/")).parts:
        if not os.path.exists(os.path.join(found, part)) and os.path.isdir(found or "."):
            fitting = [name for name in os.listdir(found or ".") if _folded(name) == _folded(part)]
            part = fitting[0] if len(fitting) == 1 else part
        found = os.path.join(found, part)
    return found
