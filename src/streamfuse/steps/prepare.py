"""Read one set's audio, once, at the experiment's rate. Problems are kept for the check."""

from collections.abc import Iterator
from typing import Any

from streamfuse.arrays import Array, Json, as_floats
from streamfuse.audio.bandwidth import bandwidth_hz
from streamfuse.compute.parallel import ordered_map
from streamfuse.corpus.fingerprint import Fingerprints
from streamfuse.corpus.manifest import Clip, Utterance
from streamfuse.corpus.reading import SINGLE_DIGITS, read_corpus
from streamfuse.corpus.utterance_audio import Preparation
from streamfuse.errors import InputError
from streamfuse.steps.context import Context
from streamfuse.storage.store import write_store

BATCH = 24
BANDWIDTH_SAMPLES = 30


def _from_json(listed: list[Any]) -> Utterance:
    name, speaker, words, clips, split = listed
    clips = (Clip(source, span and tuple(span), *rest) for source, span, *rest in clips)
    return Utterance(name, speaker, tuple(words), tuple(clips), split)


def run(
    job: Context, corpus: Json, split: str, rate: int, seed: int, is_padded: bool,
    listed: list[Any] | None = None, digest: str | None = None,
) -> None:  # fmt: skip
    """A local corpus was listed when the run was planned; a downloaded one is listed here."""
    if listed is None:
        utterances = read_corpus(corpus, seed, Fingerprints()).of(split)
    else:
        utterances = [*map(_from_json, listed)]
    is_synthetic = corpus["format"] == "synthetic"
    prepared = Preparation(
        rate, seed, is_synthetic, is_levelled=corpus["format"] in SINGLE_DIGITS, is_padded=is_padded
    )
    description: Json = {
        "utterances": [],
        "rate": rate,
        "digest": digest,
        "bandwidth_hz": rate // 2,
    }

    def batches() -> Iterator[list[Array]]:
        work = (utterances[start : start + BATCH] for start in range(0, len(utterances), BATCH))
        widths: list[int] = []
        threads = 1 if is_synthetic else job.threads  # eSpeak has one voice at a time
        for batch in ordered_map(lambda some: [*map(prepared, some)], work, threads):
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
