"""The settings that follow the recordings where an experiment leaves them open."""

from statistics import median
from typing import NamedTuple

import numpy as np

from streamfuse.arrays import Array, as_floats
from streamfuse.audio.bandwidth import bandwidth_hz
from streamfuse.audio.conditioning import conditioned
from streamfuse.audio.noise_floor import NoiseFloor, noise_floor, typical
from streamfuse.audio.reading import read_compact
from streamfuse.audio.silence import without_silent_edges
from streamfuse.corpus.fingerprint import Fingerprints
from streamfuse.corpus.formats import FORMATS, Corpus
from streamfuse.corpus.manifest import SPLITS, Manifest
from streamfuse.limits import MAX_UTTERANCE_S, MIN_RATE

USUAL_RATES = (8000, 11025, 16000)
SAMPLED_CLIPS = 40
FILTER_SKIRT = 1.1  # a resampler leaves a little above the band that it keeps
LEAD_IN_S, LEAD_IN_DB = 0.15, -20
# A set counts as noisier than the training set if it rests this much more, in so many clips.
NOISIER_SHARE, FEWEST_CLIPS = 0.15, 8
Audio = tuple[Array, int]


def _sample(manifest: Manifest, split: str, fingerprints: Fingerprints) -> list[Audio]:
    clips = [u.clips[0] for u in manifest.of(split) if fingerprints.of(u.clips[0]).sound]
    chosen = clips[:: len(clips) // SAMPLED_CLIPS + 1]
    audio = (read_compact(c.source, c.span_s, MAX_UTTERANCE_S, c.channel) for c in chosen)
    return [(as_floats(samples), rate) for samples, rate in audio]


def _lowest_rate(manifest: Manifest, fingerprints: Fingerprints, sample: list[Audio]) -> float:
    """Telephone speech that was saved at 16 kHz counts as 8 kHz."""
    clips = [clip for split in SPLITS for each in manifest.of(split) for clip in each.clips]
    rates = {rate for clip in clips for rate in (fingerprints.of(clip).rate, clip.rate) if rate}
    filled_hz = median(bandwidth_hz(*audio) for audio in sample) if sample else np.inf
    rates |= {rate for rate in USUAL_RATES if filled_hz <= FILTER_SKIRT * rate / 2}
    return max(min(rates, default=np.inf), MIN_RATE)


def _has_only_silence_for_a_lead_in(samples: Array, rate: int) -> bool:
    sound, lead_in = without_silent_edges(samples, rate), round(LEAD_IN_S * rate)
    starts_with_speech = sound[:lead_in].std() > sound.std() * 10 ** (LEAD_IN_DB / 20)
    return len(samples) - len(sound) >= lead_in and bool(starts_with_speech)


def _typical_floor(sample: list[Audio]) -> NoiseFloor:
    return typical([noise_floor(conditioned(samples, rate), rate) for samples, rate in sample])


def _quiet_sets(manifest: Manifest, fingerprints: Fingerprints, training: list[Audio]) -> list[str]:
    """Faint padding would hide a recording's own noise from the noise estimates.

    One short word is too little to tell noise from speech, but a sample of a set is enough.
    Models that never heard padding cannot explain it, so no set is padded unless training is.
    """
    if not training or (usual := _typical_floor(training)).is_likely:
        return []

    def is_noisier(split: str) -> bool:
        if len(sample := _sample(manifest, split, fingerprints)) < FEWEST_CLIPS:
            return False
        floor = _typical_floor(sample)
        return floor.is_likely and floor.share >= usual.share + NOISIER_SHARE

    return [split for split in SPLITS if split == "train" or not is_noisier(split)]


class Defaults(NamedTuple):
    lowest_rate: float  # above it, training would see an empty band that test noise then fills
    wants_padding: bool
    padded_sets: list[str]


def defaults_for(corpus: Corpus, manifest: Manifest, fingerprints: Fingerprints) -> Defaults:
    """Digital silence is removed, so tight clips that were padded with it get our padding."""
    corpus_format = FORMATS[corpus.format]
    if corpus_format.is_synthetic:
        return Defaults(np.inf, False, [])
    if corpus.is_spliced:  # its padding matches the recordings' own noise, so it hides none
        sample = [] if corpus_format.rate else _sample(manifest, "train", fingerprints)
        pad = corpus.pad is not False
        return Defaults(_lowest_rate(manifest, fingerprints, sample), pad, [*SPLITS] if pad else [])
    if corpus_format.rate:  # a public corpus, of which we know the cutting too
        pad = corpus_format.is_tightly_cut if corpus.pad is None else corpus.pad
        return Defaults(_lowest_rate(manifest, fingerprints, []), pad, [*SPLITS] if pad else [])
    sample = _sample(manifest, "train", fingerprints)
    tight = sum(_has_only_silence_for_a_lead_in(*audio) for audio in sample)
    pad = tight > len(sample) / 2 if corpus.pad is None else corpus.pad
    padded = _quiet_sets(manifest, fingerprints, sample) if pad else []
    return Defaults(_lowest_rate(manifest, fingerprints, sample), pad, padded)
