"""Cutting a word out of its clip, and joining such words."""

import numpy as np
import pytest

from streamfuse.audio.assembly import JOINED_RMS, PAD_S, rms
from streamfuse.audio.endpoints import endpoints
from streamfuse.audio.splicing import spliced

RATE = 16000
SECONDS = np.arange(RATE) / RATE


def tone(hz, start_s, stop_s, db=0):
    is_on = (start_s <= SECONDS) & (stop_s > SECONDS)
    return 10 ** (db / 20) * np.sin(2 * np.pi * hz * SECONDS) * is_on


def test_a_word_keeps_its_fricative_and_its_burst_but_not_a_click(random):
    fricative, vowel, burst = (
        tone(6000, 0.3, 0.4, -40),
        tone(500, 0.4, 0.6),
        tone(3000, 0.75, 0.77, -30),
    )
    click, rumble = tone(2000, 0.05, 0.055, 6), tone(150, 0, 1, -25)
    clip = fricative + vowel + burst + click + rumble + random.normal(0, 1e-3, RATE)
    word = endpoints(clip, RATE).word
    assert 0.23 < word.start / RATE < 0.29 and 0.78 < word.stop / RATE < 0.84


def test_a_long_closure_does_not_part_two_syllables(random):
    clip = tone(500, 0.2, 0.3, -10) + tone(500, 0.55, 0.7) + random.normal(0, 1e-3, RATE)
    assert endpoints(clip, RATE).word.start / RATE < 0.2


@pytest.mark.parametrize("clip", [tone(500, 0, 1)[:3000], np.zeros(RATE), np.ones(5)])
def test_a_clip_with_nothing_to_cut_stays_whole(clip, random):
    assert endpoints(clip, RATE).word == slice(0, len(clip))
    assert np.isfinite(spliced([clip], RATE, random)).all()


def test_a_string_has_level_words_and_the_clips_own_background(random):
    clips = [
        gain * (tone(500, start, start + 0.3) + random.normal(0, 0.03, RATE))
        for gain, start in ((1, 0.1), (0.01, 0.6))
    ]
    string, edge = spliced(clips, RATE, random), round(PAD_S * RATE)
    assert 1.1 < len(string) / RATE < 1.45
    first, second = string[edge + 1200 :][:3200], string[: -edge - 1200][-3200:]
    assert rms(first) == pytest.approx(rms(second), rel=0.05)
    assert rms(first) == pytest.approx(JOINED_RMS, rel=0.2)
    for padding in (string[:edge], string[-edge:]):
        assert rms(padding) / rms(first) == pytest.approx(0.03 / np.sqrt(0.5), rel=0.2)


def test_a_word_that_its_clip_cuts_off_ends_without_a_click():
    string = spliced([tone(100, 0.7, 1)[:-40], tone(100, 0, 0.3)[40:]], RATE, None)
    assert np.abs(np.diff(string)).max() < 0.1 * np.abs(string).max()
