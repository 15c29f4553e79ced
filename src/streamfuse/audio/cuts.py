"""Noticing a cut file in the containers where FFmpeg would read as far as it goes."""

import os
import re
import struct
from typing import BinaryIO

from streamfuse.audio.excerpt import UNKNOWN_SIZE

OGG_HEADER_BYTES, LONGEST_OGG_PAGE = 27, 65307
CAF_HEADER_BYTES, CAF_CHUNK = 8, struct.Struct(">4sq")
UNKNOWN_W64_SIZE = 1 << 62


def _ends_inside_an_ogg_page(file: BinaryIO, size: int) -> bool:
    file.seek(max(size - LONGEST_OGG_PAGE, 0))
    tail = file.read()
    for page in re.finditer(b"OggS\0", tail):
        table = page.start() + OGG_HEADER_BYTES
        lengths = tail[table : table + sum(tail[table - 1 : table])]
        end = table + len(lengths) + sum(lengths)
        if end <= len(tail) and not tail[end:].startswith(b"O"):  # no further page was begun
            return False
    return True


def _ends_inside_caf_data(file: BinaryIO, size: int) -> bool:
    file.seek(CAF_HEADER_BYTES)
    while len(header := file.read(CAF_CHUNK.size)) == CAF_CHUNK.size:
        name, length = CAF_CHUNK.unpack(header)  # -1 if it runs to the file's end
        if name == b"data" or not 0 <= length < size:
            return bool(file.tell() + length > size)
        file.seek(length, os.SEEK_CUR)
    return False


def is_cut(file: BinaryIO) -> bool:
    size = file.seek(0, os.SEEK_END)
    file.seek(0)
    start = file.read(24)
    if start.startswith(b"OggS"):
        return _ends_inside_an_ogg_page(file, size)
    if start.startswith(b"caff"):
        return _ends_inside_caf_data(file, size)
    if start.startswith(b"RIFX"):
        return size < int.from_bytes(start[4:8]) < UNKNOWN_SIZE
    is_w64 = start.startswith(b"riff")
    return is_w64 and size < int.from_bytes(start[16:], "little") < UNKNOWN_W64_SIZE
