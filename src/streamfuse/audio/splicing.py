"""A string of words from clips that each hold one, somewhere amid their own background."""

import numpy as np

from streamfuse.arrays import Array
from streamfuse.audio.assembly import JOINED_RMS, faint_room, gap_lengths, rms
from streamfuse.audio.endpoints import endpoints
from streamfuse.audio.noises import with_spectrum

FADE_S = 0.01  # well within the margin that a word is cut with


def _cut_and_levelled(clip: Array, rate: int) -> tuple[Array, Array | None]:
    """The word and its background's spectrum. The level is the word's, whatever the silence."""
    span, background = endpoints(clip, rate)
    word = clip[span] - clip[span].mean()
    gain = JOINED_RMS / (rms(word) or 1)
    return gain * word, None if background is None else gain**2 * background


def _fade(length: int, rate: int) -> Array:
    """An angle: 0 at a word's edges, and a right angle within it."""
    from_edge = np.minimum(np.arange(length), np.arange(length)[::-1])
    return np.asarray(np.pi / 2 * np.minimum(from_edge / (FADE_S * rate), 1))


def spliced(clips: list[Array], rate: int, random: np.random.Generator | None) -> Array:
    """Without `random`, nothing is put before, between or after the words.

    What is put there has the clips' own background's spectrum and level. Anything fainter would
    hide that background from the noise estimates, and the clips' real edges may hold speech.
    """
    words, backgrounds = zip(*(_cut_and_levelled(clip, rate) for clip in clips), strict=True)
    speech = np.concatenate(words)
    gaps = gap_lengths(len(words), rate, random) if random else [0] * (len(words) + 1)
    string = np.zeros(len(speech) + sum(gaps))
    if random:
        string += faint_room(speech, len(string), rate, random)
        if known := [each for each in backgrounds if each is not None]:
            string += with_spectrum(random, len(string), np.median(known, axis=0))
    end = 0
    for gap, word in zip(gaps, words, strict=False):
        start, end, angle = end + gap, end + gap + len(word), _fade(len(word), rate)
        # Two unrelated noises keep their power through a fade of sine and cosine.
        string[start:end] = np.cos(angle) * string[start:end] + np.sin(angle) * word
    return string.astype(np.float32)
