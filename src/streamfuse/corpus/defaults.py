"""The settings that follow the recordings where an experiment leaves them open."""

from statistics import median

import numpy as np

from streamfuse.arrays import Array, Json, as_floats
from streamfuse.audio.bandwidth import bandwidth_hz
from streamfuse.audio.conditioning import conditioned
from streamfuse.audio.noise_floor import NoiseFloor, noise_floor, typical
from streamfuse.audio.reading import read_compact
from streamfuse.audio.silence import without_silent_edges
from streamfuse.corpus.fingerprint import Fingerprints
from streamfuse.corpus.manifest import SPLITS, Manifest
from streamfuse.limits import MAX_UTTERANCE_S, MIN_RATE

OWN_FORMATS = ("table", "kaldi")  # of the others, the rates and the cutting are known
DOWNLOADED_RATES = {"fsdd": 8000, "grid": 25000, "audiomnist": 48000}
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


def with_defaults(experiment: Json, manifest: Manifest | None, fingerprints: Fingerprints) -> Json:
    """Settles the rate, and which sets are padded. A corpus yet to be downloaded has no manifest.

    Above the recordings' own rate, training would see an empty band that test noise then fills.
    Digital silence is removed, so tight clips that were padded with it get our padding instead.
    """
    corpus, rate = experiment["corpus"], experiment["sample_rate"]
    own = manifest if corpus["format"] in OWN_FORMATS else None
    sample = _sample(own, "train", fingerprints) if own else []
    if experiment["follows_corpus_rate"] and corpus["format"] != "synthetic":
        own_rate = (
            _lowest_rate(manifest, fingerprints, sample)
            if manifest
            else DOWNLOADED_RATES[corpus["format"]]
        )
        rate = min(rate, own_rate)
    if (pad := corpus["pad"]) is None:
        pad = sum(_has_only_silence_for_a_lead_in(*audio) for audio in sample) > len(sample) / 2
    padded = [*SPLITS] if pad else []
    if own and pad:
        padded = _quiet_sets(own, fingerprints, sample)
    return experiment | {
        "sample_rate": rate,
        "corpus": corpus | {"pad": pad, "padded_sets": padded},
    }
