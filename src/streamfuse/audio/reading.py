"""Reading audio files, and refusing damaged ones."""

import io
import os
import struct
from pathlib import Path

import desphere
import numpy as np
import soundfile

from streamfuse.arrays import Array, as_floats
from streamfuse.audio.samples import as_mono
from streamfuse.errors import InputError
from streamfuse.limits import MAX_UTTERANCE_S

HEADER_BYTES = 4096
UNKNOWN_WAV_SIZE = 0x7FFF0000  # programs that write to a pipe declare this much or more
MONO_PCM, SIXTEEN_BITS = b"fmt " + struct.pack("<IHH", 16, 1, 1), struct.pack("<HH", 2, 16)
CUT_SHORT = "the file is cut short: it is smaller than its header says"
Span = tuple[float, float] | None


def _wav_chunks(header: bytes) -> dict[bytes, tuple[int, int]]:
    """Each chunk's start and declared size."""
    chunks, at = {}, 12
    while header.startswith(b"RIFF") and at + 8 <= len(header):
        name, size = struct.unpack_from("<4sI", header, at)
        chunks[name] = at + 8, size
        at += 8 + size + size % 2
    return chunks


def _bounds(frames: int, rate: int, span_s: Span, max_s: float) -> tuple[int, int]:
    start, stop = 0, frames
    if span_s:
        start, stop = round(span_s[0] * rate), min(round(span_s[1] * rate), frames)
        if span_s[1] - stop / rate > 0.5 or start >= stop:
            raise InputError(f"it ends before the segment {span_s[0]} to {span_s[1]} s does")
    if stop - start > max_s * rate:
        raise InputError(f"it lasts {(stop - start) / rate:.0f} s; the limit is {max_s} s")
    return start, stop


def _decode(path: Path | str, span_s: Span, max_s: float) -> tuple[Array, int]:
    with open(path, "rb", buffering=0) as file:
        header, size = file.read(HEADER_BYTES), os.fstat(file.fileno()).st_size
        if not size:
            raise InputError("the file is empty")
        chunks = _wav_chunks(header)
        at, length = chunks.get(b"data", (0, 0))
        # libsndfile would read what there is of a cut WAV file without complaint.
        if size < at + length and length < UNKNOWN_WAV_SIZE:
            raise InputError(CUT_SHORT)
        # The usual file is read directly: opening it in libsndfile costs as much as its MFCCs.
        if (
            length
            and header[12:24] == MONO_PCM
            and header[32:36] == SIXTEEN_BITS
            and (rate := int.from_bytes(header[24:28], "little"))
        ):
            start, stop = _bounds(min(length, size - at) // 2, rate, span_s, max_s)
            file.seek(at + 2 * start)
            return np.frombuffer(file.read(2 * (stop - start)), "<i2"), rate
        is_sphere = header.startswith(b"NIST_1A")
        source = io.BytesIO(desphere.transcode_bytes(header + file.read())) if is_sphere else path
    if str(source).lower().endswith(".raw"):
        raise InputError("it has no header to give its rate and coding; convert it to WAV")
    with soundfile.SoundFile(source) as sound:
        start, stop = _bounds(sound.frames, sound.samplerate, span_s, max_s)
        if start:
            sound.seek(start)
        samples = sound.read(stop - start, "float32")
        if len(samples) < stop - start and sound.format != "MP3":  # MP3 lengths are estimates
            raise InputError(CUT_SHORT)
        return samples, sound.samplerate


def read_compact(path: Path | str, span_s: Span, max_s: float) -> tuple[Array, int]:
    """As `read_audio`, but the samples of a mono 16-bit WAV file stay integers."""
    try:
        samples, rate = _decode(path, span_s, max_s)
        return samples if samples.dtype == np.int16 and samples.size else as_mono(samples), rate
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    except soundfile.LibsndfileError as error:
        raise InputError(f"{path}: it cannot be read as audio: {error.error_string}") from error
    except (InputError, desphere.DesphereError) as error:
        raise InputError(f"{path}: {error}") from error


def read_audio(
    path: Path | str, span_s: Span = None, max_s: float = MAX_UTTERANCE_S
) -> tuple[Array, int]:
    """Samples and rate. The content decides the format, not the name. Errors name the file."""
    samples, rate = read_compact(path, span_s, max_s)
    return as_floats(samples), rate
