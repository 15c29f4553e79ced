"""Read or generate a noise at the experiment's rate. Problems are kept for the check."""

from streamfuse.arrays import Json
from streamfuse.audio.bandwidth import bandwidth_hz
from streamfuse.audio.noises import generate, without_silence
from streamfuse.audio.reading import read_audio
from streamfuse.audio.samples import resample
from streamfuse.corpus.fingerprint import Fingerprints
from streamfuse.corpus.manifest import Clip
from streamfuse.errors import InputError, Problem, UnusableAudio
from streamfuse.limits import MAX_NOISE_S
from streamfuse.seeds import random_for
from streamfuse.steps.context import Context
from streamfuse.storage.hdf5 import save_arrays


def run(
    job: Context, path: str, digest: str | None, generator: str | None, rate: int, seed: int
) -> None:
    about: Json = {"digest": digest, "problems": []}
    arrays = {}
    try:
        if generator:
            samples, own_rate = (
                generate(generator, random_for(seed, "test noise", generator), rate),
                rate,
            )
        else:
            samples, own_rate = read_audio(path, max_s=MAX_NOISE_S)
        if len(samples := without_silence(samples, own_rate)) < 2:
            raise UnusableAudio(Problem(path, "it is silent, so no SNR can be set"))
        arrays["samples"] = samples = resample(samples, own_rate, rate)
        about |= {"seconds": round(len(samples) / rate, 1), "rate": own_rate}
        about["bandwidth_hz"] = min(bandwidth_hz(samples, rate), own_rate // 2)
    except UnusableAudio as error:
        about["problems"].append(error.problem)
    if digest and Fingerprints().of(Clip(path), MAX_NOISE_S).exact != digest:
        raise InputError(f"{path} changed during the run. Run the same command again.")
    save_arrays(job.output, about, arrays)
