"""The usual file, mono 16-bit WAV, read directly: FFmpeg would take longer than its MFCCs do."""

import struct
from typing import BinaryIO

import numpy as np

from streamfuse.arrays import Array
from streamfuse.audio.excerpt import CUT_SHORT, UNKNOWN_SIZE, Excerpt
from streamfuse.errors import InputError

CHUNK, FORMAT = struct.Struct("<4sI"), struct.Struct("<HHIIHH")
PCM = 1


def read_plain_wav(file: BinaryIO, size: int, excerpt: Excerpt) -> tuple[Array, int] | None:
    """None for any other file. Refuses a cut WAV file of any coding, which FFmpeg would not."""
    if file.read(12)[:4] not in (b"RIFF", b"RF64"):
        return None
    rate = 0
    while len(header := file.read(CHUNK.size)) == CHUNK.size:
        (name, length), at = CHUNK.unpack(header), file.tell()
        if size < at + length and length < UNKNOWN_SIZE:
            raise InputError(CUT_SHORT)
        if name == b"ds64":  # RF64 keeps its true sizes here, the whole file's first
            if size < int.from_bytes(file.read(8), "little"):
                raise InputError(CUT_SHORT)
            return None
        if name == b"fmt " and FORMAT.size <= length < UNKNOWN_SIZE:
            coding, channels, declared_rate, _, _, bits = FORMAT.unpack(file.read(FORMAT.size))
            rate = declared_rate if (coding, channels, bits) == (PCM, 1, 16) else 0
        if name == b"data":
            if not (rate and length):
                return None
            start, stop = excerpt.bounds(rate, min(length, size - at) // 2)
            file.seek(at + 2 * start)
            return np.frombuffer(file.read(2 * (stop - start)), "<i2"), rate
        file.seek(at + length + length % 2)
    return None
