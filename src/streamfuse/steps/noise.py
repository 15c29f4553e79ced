"""Read or generate a noise at the experiment's rate. Problems are kept for the check."""

from pathlib import Path

from streamfuse.arrays import Array
from streamfuse.audio.bandwidth import bandwidth_hz
from streamfuse.audio.noises import Noise, generate, without_silence
from streamfuse.audio.reading import read_audio
from streamfuse.audio.samples import resample
from streamfuse.corpus.summary import NoiseSummary
from streamfuse.errors import Problem, UnusableAudio, changed_during_the_run
from streamfuse.limits import MAX_NOISE_S
from streamfuse.seeds import random_for
from streamfuse.storage.digests import content_digest
from streamfuse.storage.hdf5 import save_arrays


def _sounding(noise: Noise, rate: int, seed: int) -> tuple[Array, int]:
    if noise.generator:
        samples = generate(noise.generator, random_for(seed, "test noise", noise.generator), rate)
    else:
        samples, rate = read_audio(noise.path, max_s=MAX_NOISE_S)
    if len(samples := without_silence(samples, rate)) < 2:
        raise UnusableAudio(Problem(noise.path, "it is silent, so no SNR can be set"))
    return samples, rate


def run(samples: Path, noise: Noise, digest: str | None, rate: int, seed: int) -> None:
    try:
        sound, own_rate = _sounding(noise, rate, seed)
    except UnusableAudio as error:
        save_arrays(samples, NoiseSummary(digest, problems=(error.problem,)), {})
    else:
        sound = resample(sound, own_rate, rate)
        bandwidth = min(bandwidth_hz(sound, rate), own_rate // 2)
        summary = NoiseSummary(digest, round(len(sound) / rate, 1), own_rate, bandwidth)
        save_arrays(samples, summary, {"samples": sound})
    if digest and content_digest(noise.path) != digest:
        raise changed_during_the_run(noise.path)
