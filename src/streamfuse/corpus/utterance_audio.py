"""From an utterance's clips to the audio that every later stage hears."""

from dataclasses import dataclass

import numpy as np

from streamfuse.arrays import Array, as_floats
from streamfuse.audio.assembly import in_a_room, levelled, padded
from streamfuse.audio.conditioning import conditioned
from streamfuse.audio.espeak import speak
from streamfuse.audio.noise_floor import noise_floor, typical
from streamfuse.audio.reading import read_compact
from streamfuse.audio.samples import resample
from streamfuse.audio.silence import is_silent
from streamfuse.audio.splicing import spliced
from streamfuse.corpus.manifest import Clip, Utterance
from streamfuse.errors import UnusableAudio
from streamfuse.features.framing import frame_count
from streamfuse.limits import MAX_UTTERANCE_S
from streamfuse.seeds import random_for
from streamfuse.storage.store import Entry


def _read(clip: Clip) -> tuple[Array, int]:
    samples, rate = read_compact(clip.source, clip.span_s, MAX_UTTERANCE_S, clip.channel)
    samples = conditioned(samples, rate)
    if clip.rate and clip.rate < rate:
        return resample(as_floats(samples), rate, clip.rate), clip.rate
    return samples, rate


@dataclass
class Preparation:
    rate: int
    seed: int | None  # of the padding, if there is any
    is_synthetic: bool
    is_levelled: bool  # each clip, before they are joined
    is_padded: bool  # with faint noise, except for recordings that have louder noise of their own
    is_spliced: bool = False  # each clip is cut to its word, and only then levelled

    def _recorded(self, utterance: Utterance, entry: Entry) -> Array:
        pieces = []
        for clip in utterance.clips:
            try:
                samples, entry.rate = _read(clip)
            except UnusableAudio as error:
                entry.problems += (error.problem,)
                continue
            entry.silent &= is_silent(samples)
            if self.is_levelled:
                samples = levelled(as_floats(samples))
            is_final = entry.rate == self.rate and not self.is_padded
            pieces.append(
                samples if is_final else resample(as_floats(samples), entry.rate, self.rate)
            )
        if entry.problems:
            return np.zeros(1, np.float32)
        if self.is_spliced:
            random = random_for(self.seed, "padding", utterance.id) if self.is_padded else None
            return spliced([*map(as_floats, pieces)], self.rate, random)
        if self.is_padded and not typical([noise_floor(p, self.rate) for p in pieces]).is_certain:
            return padded(pieces, self.rate, random_for(self.seed, "padding", utterance.id))
        return pieces[0] if len(pieces) == 1 else np.concatenate(pieces)

    def _synthesised(self, utterance: Utterance, entry: Entry) -> Array:
        samples, entry.rate = speak(utterance.clips[0].source, utterance.words)
        speech = resample(as_floats(samples), entry.rate, self.rate)
        return in_a_room(speech, self.rate, random_for(self.seed, "padding", utterance.id))

    def __call__(self, utterance: Utterance) -> tuple[Array, Entry]:
        entry = Entry(
            utterance.id, utterance.speaker, utterance.words, silent=not self.is_synthetic
        )
        audio = (self._synthesised if self.is_synthetic else self._recorded)(utterance, entry)
        entry.frames = 0 if entry.problems else frame_count(len(audio), self.rate)
        return audio, entry
