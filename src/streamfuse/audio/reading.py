"""Reading audio files, and refusing damaged ones."""

import io
import os
import struct
from pathlib import Path

import desphere
import soundfile

from streamfuse.arrays import Array
from streamfuse.audio.samples import as_mono
from streamfuse.errors import InputError
from streamfuse.limits import MAX_UTTERANCE_S

HEADER_BYTES = 4096
UNKNOWN_WAV_SIZE = 0x7FFF0000  # programs that write to a pipe declare this much or more


def _is_cut_wav(header: bytes, file_size: int) -> bool:
    """libsndfile reads what there is of a cut WAV file without complaint."""
    at = 12
    while header.startswith(b"RIFF") and at + 8 <= len(header):
        name, size = struct.unpack_from("<4sI", header, at)
        if name == b"data":
            return bool(file_size < at + 8 + size and size < UNKNOWN_WAV_SIZE)
        at += 8 + size + size % 2
    return False


def _decode(
    path: Path | str, span_s: tuple[float, float] | None, max_s: float
) -> tuple[Array, int]:
    with open(path, "rb", buffering=0) as file:
        header, size = file.read(HEADER_BYTES), os.fstat(file.fileno()).st_size
        if not size:
            raise InputError("the file is empty")
        if _is_cut_wav(header, size):
            raise InputError("the file is cut short: it is smaller than its header says")
        is_sphere = header.startswith(b"NIST_1A")
        source = io.BytesIO(desphere.transcode_bytes(header + file.read())) if is_sphere else path
    with soundfile.SoundFile(source) as sound:
        rate, start, stop = sound.samplerate, 0, sound.frames
        if span_s:
            start, stop = round(span_s[0] * rate), min(round(span_s[1] * rate), stop)
            if span_s[1] - stop / rate > 0.5 or start >= stop:
                raise InputError(f"it ends before the segment {span_s[0]} to {span_s[1]} s does")
            sound.seek(start)
        if stop - start > max_s * rate:
            raise InputError(f"it lasts {(stop - start) / rate:.0f} s; the limit is {max_s} s")
        samples = sound.read(stop - start, "int16" if sound.subtype == "PCM_16" else "float32")
        if len(samples) < stop - start and sound.format != "MP3":  # MP3 lengths are estimates
            raise InputError("the file is cut short: it is smaller than its header says")
    return as_mono(samples), rate


def read_audio(
    path: Path | str, span_s: tuple[float, float] | None = None, max_s: float = MAX_UTTERANCE_S
) -> tuple[Array, int]:
    """Samples and rate. The content decides the format, not the name. Errors name the file."""
    try:
        return _decode(path, span_s, max_s)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    except soundfile.LibsndfileError as error:
        raise InputError(f"{path}: it cannot be read as audio: {error.error_string}") from error
    except (InputError, desphere.DesphereError) as error:
        raise InputError(f"{path}: {error}") from error
