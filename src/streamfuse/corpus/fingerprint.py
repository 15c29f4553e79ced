"""Digests of audio, remembered while a file's size, times and inode stay the same."""

import os
import stat
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from xxhash import xxh3_64_hexdigest

from streamfuse.arrays import Array
from streamfuse.audio.reading import read_compact
from streamfuse.corpus.manifest import Clip, Utterance
from streamfuse.errors import UnusableAudio
from streamfuse.limits import MAX_UTTERANCE_S
from streamfuse.sources import text_digest
from streamfuse.storage.digests import digest_of
from streamfuse.storage.files import file_state
from streamfuse.storage.memory import Memory, has_settled

PEAK_SAMPLES = 64


class Fingerprint(NamedTuple):
    exact: str  # changes with any sample, with the rate, and with the reason for a refusal
    sound: str = ""  # shared by copies of a recording; empty for silence and unreadable files
    peak: str = ""  # shared too by copies that a codec or an editor made longer or shorter
    rate: int = 0


def _sound(pcm: Array) -> str:
    """Without zeros at the edges, in which copies may differ."""
    if not (pcm[0] and pcm[-1]):
        sounding = pcm != 0
        pcm = pcm[sounding.argmax() : len(pcm) - sounding[::-1].argmax()]
    is_silent = pcm[0] == pcm[len(pcm) // 2] and (pcm == pcm[0]).all()
    return "" if is_silent else xxh3_64_hexdigest(pcm.data)


def _peak(pcm: Array) -> str:
    start = max(int(pcm.argmax()) - PEAK_SAMPLES // 2, 0)
    return xxh3_64_hexdigest(pcm[start : start + PEAK_SAMPLES].data)


def _measured(clip: Clip) -> Fingerprint:
    try:
        samples, rate = read_compact(clip.source, clip.span_s, MAX_UTTERANCE_S, clip.channel)
    except UnusableAudio as error:
        return Fingerprint(error.problem.cause)
    pcm = samples
    if samples.dtype != np.int16:
        pcm = np.rint(np.clip(samples * 32768, -32768, 32767)).astype(np.int16)
    return Fingerprint(f"{xxh3_64_hexdigest(samples.data)} {rate}", _sound(pcm), _peak(pcm), rate)


class Fingerprints:
    """Each clip is measured once in the life of this object, and seldom again in later ones."""

    def __init__(self) -> None:
        self._seen: dict[Clip, Fingerprint] = {}
        self._memory = Memory("recordings")

    def _current(self, clip: Clip) -> Fingerprint:
        try:
            status = os.stat(clip.source)
        except OSError as error:
            return Fingerprint(str(error.strerror))
        if not stat.S_ISREG(status.st_mode):
            return Fingerprint("not a file")
        name = f"{clip.source} {clip.span_s} {clip.channel}"
        state = f"{file_state(status)} {text_digest(__name__)}"
        if known := self._memory.recall(name, state):
            return Fingerprint(*known)
        found = _measured(clip)
        if found.rate and has_settled(status):
            self._memory.keep(name, state, found)
        return found

    def of(self, clip: Clip) -> Fingerprint:
        if clip not in self._seen:
            self._seen[clip] = self._current(clip)
        return self._seen[clip]

    def utterances(self, utterances: Sequence[Utterance]) -> str:
        return digest_of(
            [utterances, [self.of(c).exact for each in utterances for c in each.clips]]
        )

    def save(self) -> None:
        self._memory.save()
