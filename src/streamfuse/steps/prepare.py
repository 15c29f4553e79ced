"""Read one set's audio, once, at the experiment's rate. Problems are kept for the check."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from streamfuse.arrays import Array, Json, as_floats
from streamfuse.audio.assembly import in_a_room, levelled, padded
from streamfuse.audio.bandwidth import bandwidth_hz
from streamfuse.audio.espeak import speak
from streamfuse.audio.reading import read_compact
from streamfuse.audio.samples import resample
from streamfuse.compute.parallel import ordered_map
from streamfuse.corpus.fingerprint import Fingerprints
from streamfuse.corpus.manifest import Clip, Utterance
from streamfuse.corpus.reading import SINGLE_DIGITS, read_corpus
from streamfuse.errors import InputError
from streamfuse.features.framing import frame_count
from streamfuse.limits import MAX_UTTERANCE_S
from streamfuse.seeds import random_for
from streamfuse.steps.context import Context
from streamfuse.storage.store import write_store

BATCH = 24
BANDWIDTH_SAMPLES = 30


def _prepared(corpus: Json, rate: int, seed: int, utterance: Utterance) -> tuple[Array, Json]:
    about: Json = {"id": utterance.id, "speaker": utterance.speaker, "words": utterance.words}
    pieces, problems, is_synthetic = [], [], corpus["format"] == "synthetic"
    for source, span in utterance.clips:
        try:
            samples, about["rate"] = (
                speak(source, utterance.words)
                if is_synthetic
                else read_compact(source, span, MAX_UTTERANCE_S)
            )
        except InputError as error:
            problems.append(str(error))
            continue
        if corpus["format"] in SINGLE_DIGITS:
            samples = levelled(as_floats(samples))
        is_final = about["rate"] == rate and len(utterance.clips) == 1 and not corpus["pad"]
        pieces.append(samples if is_final else resample(as_floats(samples), about["rate"], rate))
    if problems:
        return np.zeros(1, np.float32), about | {"problems": problems, "frames": 0, "silent": False}
    audio = pieces[0] if len(pieces) == 1 else np.concatenate(pieces)
    about["silent"] = not audio[::64].any() and not audio.any()
    if is_synthetic:
        audio = in_a_room(audio, rate, random_for(seed, "padding", utterance.id))
    elif corpus["pad"]:
        audio = padded(pieces, rate, random_for(seed, "padding", utterance.id))
    return audio, about | {"frames": frame_count(len(audio), rate)}


def _prepared_batch(
    corpus: Json, rate: int, seed: int, batch: list[Utterance]
) -> list[tuple[Array, Json]]:
    return [_prepared(corpus, rate, seed, utterance) for utterance in batch]


def run(
    job: Context, corpus: Json, split: str, rate: int, seed: int, listed: list[Any] | None = None,
    digest: str | None = None,
) -> None:  # fmt: skip
    """A local corpus was listed when the run was planned; a downloaded one is listed here."""
    if listed is None:
        utterances = read_corpus(corpus, seed).of(split)
    else:
        utterances = [
            Utterance(name, speaker, words, tuple(Clip(*clip) for clip in clips), split)
            for name, speaker, words, clips, _ in listed
        ]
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
        work = (utterances[start : start + BATCH] for start in range(0, len(utterances), BATCH))
        workers = 1 if corpus["format"] == "synthetic" else job.threads
        widths: list[int] = []
        for batch in ordered_map(
            partial(_prepared_batch, corpus, rate, seed), work, workers, is_sphere
        ):
            description["utterances"] += [about for _, about in batch]
            if len(widths) < BANDWIDTH_SAMPLES:
                samples, about = batch[0]
                widths.append(
                    min(bandwidth_hz(as_floats(samples), rate), about.get("rate", rate) // 2)
                )
                description["bandwidth_hz"] = sorted(widths)[len(widths) // 2]
            yield [audio for audio, _ in batch]
        if digest and Fingerprints().utterances(utterances) != digest:
            raise InputError("The corpus changed during the run. Run the same command again.")

    write_store(job.output, description, batches())
