"""Speech from the eSpeak NG library.

It carries state from one utterance to the next, so only the same utterances, in the same order,
in a new process, give the same samples.
"""

import ctypes
from functools import cache
from typing import Any

import espeakng_loader
import numpy as np

from streamfuse.arrays import Array
from streamfuse.audio.samples import as_mono

SYNCHRONOUS, RATE, PITCH, CHARACTER_POSITION = 2, 1, 3, 1
SPELLINGS = {"a": "eigh", "z": "zed"}  # "a" alone is read as the article
_spoken: list[Array] = []


@ctypes.CFUNCTYPE(ctypes.c_int, ctypes.POINTER(ctypes.c_short), ctypes.c_int, ctypes.c_void_p)
def _collect(samples: Any, count: int, events: Any) -> int:
    if count > 0:
        _spoken.append(np.frombuffer(ctypes.string_at(samples, 2 * count), np.int16))
    return 0


@cache
def _library() -> tuple[ctypes.CDLL, int]:
    library = ctypes.CDLL(espeakng_loader.get_library_path())
    rate = library.espeak_Initialize(SYNCHRONOUS, 2000, espeakng_loader.get_data_path().encode(), 0)
    library.espeak_SetSynthCallback(_collect)
    library.espeak_ng_SetRandSeed(ctypes.c_long(1))
    return library, rate


def speak(speaker: str, words: tuple[str, ...]) -> tuple[Array, int]:
    """`speaker` is a voice, words a minute and a pitch from 0 to 99."""
    library, rate = _library()
    voice, speed, pitch = speaker.split()
    text = " ".join(SPELLINGS.get(word, word) for word in words).encode()
    _spoken.clear()
    failed = (
        library.espeak_SetVoiceByName(voice.encode())
        or library.espeak_SetParameter(RATE, int(speed), 0)
        or library.espeak_SetParameter(PITCH, int(pitch), 0)
        or library.espeak_Synth(
            text, ctypes.c_size_t(len(text) + 1), 0, CHARACTER_POSITION, 0, 0, None, None
        )
    )
    if failed:
        raise RuntimeError(f"eSpeak NG failed with status {failed} for {speaker}")
    return as_mono(np.trim_zeros(np.concatenate(_spoken))), rate
