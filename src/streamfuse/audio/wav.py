"""The usual file, mono 16-bit WAV, read directly: FFmpeg would take longer than its MFCCs do."""

import os
import struct

import numpy as np

from streamfuse.arrays import Array
from streamfuse.audio.excerpt import CUT_SHORT, UNKNOWN_SIZE, Excerpt
from streamfuse.errors import InputError

CHUNK, FORMAT = struct.Struct("<4sI"), struct.Struct("<HHIIHH")
CHUNK_START_BYTES = CHUNK.size + FORMAT.size  # all that is needed of any chunk but the data
FIRST_CHUNK = 12
PCM = 1


def read_plain_wav(file: int, size: int, excerpt: Excerpt) -> tuple[Array, int] | None:
    """None for any other file. Refuses a cut WAV file of any coding, which FFmpeg would not."""
    if os.pread(file, 4, 0) not in (b"RIFF", b"RF64"):
        return None
    rate, at = 0, FIRST_CHUNK
    while len(chunk := os.pread(file, CHUNK_START_BYTES, at)) >= CHUNK.size:
        name, length = CHUNK.unpack_from(chunk)
        at += CHUNK.size
        if size < at + length and length < UNKNOWN_SIZE:
            raise InputError(CUT_SHORT)
        if name == b"fmt " and FORMAT.size <= length < UNKNOWN_SIZE:
            coding, channels, declared_rate, _, _, bits = FORMAT.unpack_from(chunk, CHUNK.size)
            rate = declared_rate if (coding, channels, bits) == (PCM, 1, 16) else 0
        elif name == b"data":
            if not (rate and length):
                return None
            start, stop = excerpt.bounds(rate, min(length, size - at) // 2)
            return np.frombuffer(os.pread(file, 2 * (stop - start), at + 2 * start), "<i2"), rate
        elif name == b"ds64":  # RF64 keeps its true sizes here, the whole file's first
            if size < int.from_bytes(chunk[CHUNK.size :][:8], "little"):
                raise InputError(CUT_SHORT)
            return None
        at += length + length % 2
    return None
