"""Decoding any other audio file with FFmpeg, through PyAV."""

import io
import math
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import chain
from pathlib import Path
from typing import BinaryIO

import av
import desphere
import numpy as np
import soundfile
from av import AudioFrame
from av.container import InputContainer

from streamfuse.arrays import Array
from streamfuse.audio.cuts import is_cut
from streamfuse.audio.excerpt import CUT_SHORT, UNKNOWN_SIZE, Excerpt
from streamfuse.errors import InputError

# Playlists are missing on purpose: FFmpeg would open the files and addresses in them.
CONTAINERS = """aac aiff amr ape asf au avi caf flac matroska mov mp3 mpeg nistsphere ogg shn w64
    wav wv""".split()
OPTIONS = {"format_whitelist": ",".join(CONTAINERS)}
# These declare an exact length. For the others FFmpeg estimates one, or rounds it.
EXACT_LENGTHS = ("aiff", "ape", "au", "flac", "nistsphere", "wv")
# In WAV files, FFmpeg seeks wrongly in some kinds of ADPCM, takes others for AMR, and refuses
# the last block of GSM.
MISREAD_IN_WAV = ("adpcm", "amr", "gsm")
CODER_DELAY_S = 0.15  # by which a lossy file may fall short of its declared length
SPHERE_HEADER_BYTES = 1024
RUN_UP_S = 0.5  # a lossy decoder needs the frames before the first that is wanted


def _samples(frame: AudioFrame) -> Array:
    """(samples, channels), as floats or signed PCM."""
    rows: Array = frame.to_ndarray()
    samples = rows.T if frame.format.is_planar else rows.reshape(frame.samples, -1)
    return (samples ^ 0x80).view(np.int8) if samples.dtype == np.uint8 else samples


def _promised_s(container: InputContainer) -> float:
    """How long the header says that the audio is at least; 0 if it does not say."""
    kind, stream = container.format.name.split(",")[0], container.streams.audio[0]
    declared_s = float((stream.duration or 0) * (stream.time_base or 0))
    declared_bytes = declared_s * (stream.codec_context.bit_rate or 0) / 8
    if kind in EXACT_LENGTHS:
        return declared_s if declared_bytes < UNKNOWN_SIZE else 0
    if kind == "matroska" and len(container.streams) == 1:
        return (container.duration or 0) / av.time_base - CODER_DELAY_S
    # Without a header that gives its length, an MP3 file has no start time. With bytes added, its
    # length is guessed from its size.
    is_short_mp3 = kind == "mp3" and stream.start_time and declared_bytes > (container.size or 0)
    return declared_s - CODER_DELAY_S if kind == "mov" or is_short_mp3 else 0


def _frames(container: InputContainer) -> Iterator[AudioFrame]:
    for packet in container.demux(container.streams.audio[0]):
        try:
            yield from packet.decode()
        except av.InvalidDataError:
            if container.format.name != "mp3":  # which often holds tags or zeros between frames
                raise


def _frames_from(container: InputContainer, start_s: float) -> tuple[float, Iterator[AudioFrame]]:
    """Frames that begin no later than `start_s`, and the time at which they do."""
    stream = container.streams.audio[0]
    assert stream.time_base
    origin, run_up_s = stream.start_time or 0, RUN_UP_S
    # Near the end of a FLAC file, a seek can fail or land late. An earlier one then works.
    while run_up_s < start_s and stream.codec_context.name != "shorten":
        with suppress(av.FFmpegError, StopIteration):
            container.seek(origin + int((start_s - run_up_s) / stream.time_base), stream=stream)
            first = next(frames := _frames(container))
            if (
                first.pts is not None
                and (at_s := (first.pts - origin) * stream.time_base) < start_s
            ):
                return float(at_s), chain([first], frames)
        run_up_s *= 4
    if run_up_s > RUN_UP_S:
        container.seek(origin, stream=stream)
    return 0, _frames(container)


def _decode_stream(container: InputContainer, excerpt: Excerpt) -> tuple[Array, int]:
    start_s, stop_s = excerpt.span_s or (0, math.inf)
    rate, promised_s = container.streams.audio[0].codec_context.sample_rate, _promised_s(container)
    if stop_s == math.inf and promised_s - start_s > excerpt.max_s:
        excerpt.bounds(rate, round(promised_s * rate))  # refuses it without decoding
    first_s, frames = _frames_from(container, start_s)
    pieces: list[Array] = []
    end, channels = 0, 0  # the end of what is decoded, in samples from the file's start
    for frame in frames:
        if not channels:
            rate, channels = frame.sample_rate, frame.layout.nb_channels
            end = round(first_s * rate)
        if (frame.sample_rate, frame.layout.nb_channels) != (rate, channels):
            raise InputError("its rate or its number of channels changes part of the way through")
        end += frame.samples
        if end > start_s * rate:
            pieces.append(_samples(frame))
        if end >= stop_s * rate:
            break
        if end > (start_s + excerpt.max_s + 1) * rate:
            raise InputError(f"it lasts longer than the limit of {excerpt.max_s} s")
    else:
        if end < round(promised_s * rate) and start_s < promised_s:
            raise InputError(CUT_SHORT)
    ends_as_promised = container.format.name == "nistsphere" and promised_s  # any bytes may follow
    start, stop = excerpt.bounds(
        rate, min(end, round(promised_s * rate)) if ends_as_promised else end
    )
    samples = np.concatenate(pieces) if pieces else np.zeros((0, 1), np.int16)
    first = end - len(samples)
    return samples[max(start - first, 0) : stop - first], rate


def _open(file: BinaryIO) -> InputContainer | None:
    """None if FFmpeg does not know the container or its coding."""
    file.seek(0)
    if file.read(4) == b"RIFX":  # big-endian WAV, whose bytes FFmpeg would swap
        return None
    file.seek(0)
    try:
        container = av.open(file, "r", container_options=OPTIONS)
    except av.FFmpegError:
        return None
    decoder = container.streams.audio[0].codec_context if container.streams.audio else None
    if decoder and not (container.format.name == "wav" and decoder.name.startswith(MISREAD_IN_WAV)):
        return container
    container.close()
    return None


# A telephone call is read once for each of its segments.
_unshortened = lru_cache(2)(desphere.transcode_bytes)


def _as_wav(file: BinaryIO, path: Path | str) -> BinaryIO:
    """For what FFmpeg lacks: mu-law in shorten, ADPCM, and old formats such as HTK's."""
    file.seek(0)
    is_shorten = b"embedded-shorten" in file.read(SPHERE_HEADER_BYTES)
    file.seek(0)
    if is_shorten:
        return io.BytesIO(_unshortened(file.read()))
    soundfile.write(wav := io.BytesIO(), *soundfile.read(path), "FLOAT", format="WAV")
    return wav


def decode(file: BinaryIO, path: Path | str, excerpt: Excerpt) -> tuple[Array, int]:
    """(samples, channels) and the rate."""
    if is_cut(file):
        raise InputError(CUT_SHORT)
    try:
        if not (container := _open(file) or _open(_as_wav(file, path))):
            raise InputError("it cannot be read as audio")
        with container:
            return _decode_stream(container, excerpt)
    except av.FFmpegError as error:
        raise InputError(f"it is damaged or cut short: {error.strerror}") from error
    except soundfile.LibsndfileError as error:
        raise InputError(f"it cannot be read as audio: {error.error_string}") from error
    except desphere.DesphereError as error:
        raise InputError(f"it cannot be read as audio: {error}") from error
