"""Read one set's audio, once, at the experiment's rate. Problems are kept for the check."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from streamfuse.arrays import Array, Json
from streamfuse.audio.assembly import levelled, padded
from streamfuse.audio.bandwidth import bandwidth_hz
from streamfuse.audio.espeak import speak
from streamfuse.audio.reading import read_audio
from streamfuse.audio.samples import resample
from streamfuse.compute.parallel import ordered_map
from streamfuse.corpus.fingerprint import Fingerprints
from streamfuse.corpus.manifest import Utterance
from streamfuse.corpus.reading import SINGLE_DIGITS, read_corpus
from streamfuse.errors import InputError
from streamfuse.features.framing import frame_count
from streamfuse.seeds import random_for
from streamfuse.steps.context import Context
from streamfuse.storage.store import shards, write_store


def _prepared(corpus: Json, rate: int, seed: int, utterance: Utterance) -> tuple[Array, Json]:
    about: Json = {"id": utterance.id, "speaker": utterance.speaker, "words": utterance.words}
    pieces, problems = [], []
    for source, span in utterance.clips:
        try:
            is_synthetic = corpus["format"] == "synthetic"
            samples, about["rate"] = (
                speak(source, utterance.words) if is_synthetic else read_audio(source, span)
            )
        except InputError as error:
            problems.append(str(error))
            continue
        samples = resample(
            levelled(samples) if corpus["format"] in SINGLE_DIGITS else samples, about["rate"], rate
        )
        pieces.append(samples)
    if problems:
        return np.zeros(1, np.float32), about | {"problems": problems, "frames": 0, "silent": False}
    audio = pieces[0] if len(pieces) == 1 else np.concatenate(pieces)
    about["silent"] = not audio[::64].any() and not audio.any()
    if corpus["pad"]:
        audio = padded(pieces, rate, random_for(seed, "padding", utterance.id))
    return audio, about | {"frames": frame_count(len(audio), rate)}


def _prepared_shard(
    corpus: Json, rate: int, seed: int, shard: list[Utterance]
) -> list[tuple[Array, Json]]:
    return [_prepared(corpus, rate, seed, utterance) for utterance in shard]


def run(job: Context, corpus: Json, split: str, digest: str | None, rate: int, seed: int) -> None:
    utterances = read_corpus(corpus, seed).of(split)
    description: Json = {
        "utterances": [],
        "rate": rate,
        "digest": digest,
        "bandwidth_hz": rate // 2,
    }
    # Shorten is decoded in Python, so threads would take turns.
    is_sphere = corpus["format"] == "tidigits" or any(
        u.clips[0].source.endswith(".sph") for u in utterances
    )

    def batches() -> Iterator[list[Array]]:
        work = (utterances[shard.start : shard.stop] for shard in shards(len(utterances)))
        workers = 1 if corpus["format"] == "synthetic" else job.threads
        widths = []
        for batch in ordered_map(
            partial(_prepared_shard, corpus, rate, seed), work, workers, is_sphere
        ):
            description["utterances"] += [about for _, about in batch]
            widths.append(min(bandwidth_hz(batch[0][0], rate), batch[0][1].get("rate", rate) // 2))
            description["bandwidth_hz"] = int(np.median(widths))
            yield [audio for audio, _ in batch]
        if digest and Fingerprints().utterances(utterances) != digest:
            raise InputError(
                f"{corpus['path']} changed during the run. Run the same command again."
            )

    write_store(job.output, description, batches())
