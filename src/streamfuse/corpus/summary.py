"""What is in a checked corpus, and what a reader of its results must know."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from streamfuse.corpus.check import Sets, is_long_enough, is_trainable
from streamfuse.corpus.manifest import SET_NAMES, UNKNOWN_SPEAKER, Manifest
from streamfuse.corpus.problems import some_of
from streamfuse.errors import Problem
from streamfuse.hmm.model import States
from streamfuse.storage.store import Contents, Entry

NARROW = 0.85  # of the experiment's bandwidth
NAMED_IN_A_CAVEAT = 20


@dataclass(frozen=True)
class SetSummary:
    utterances: int
    speakers: int
    words: int
    hours: float
    rates: list[int]  # of its files
    digest: str | None


@dataclass(frozen=True)
class NoiseSummary:
    digest: str | None
    seconds: float = 0
    rate: int = 0  # of its file
    bandwidth_hz: int = 0
    problems: tuple[Problem, ...] = ()


class ManifestRow(NamedTuple):
    utterance: str
    speaker: str
    split: str
    text: str
    audio: str


@dataclass(frozen=True)
class Checked:
    """The corpus and noises under one seed, once they have passed the check."""

    rate: int
    sets: dict[str, SetSummary]
    noises: dict[str, NoiseSummary]
    left_out: list[str]
    irregularities: dict[str, list[str]]
    caveats: list[str]
    test: list[Entry]
    too_short: list[str]  # the ids of test utterances that have fewer frames than states
    manifest: list[ManifestRow]
    has_unseen_speakers: bool  # the test set has no speaker of the training set


def set_summary(contents: Contents) -> SetSummary:
    utterances = contents.utterances
    return SetSummary(
        utterances=len(utterances),
        speakers=len({each.speaker for each in utterances}),
        words=sum(len(each.words) for each in utterances),
        hours=round(sum(each.frames for each in utterances) / 360_000, 3),
        rates=sorted({each.rate for each in utterances}),
        digest=contents.digest,
    )


def untrainable(training: list[Entry], states: States) -> list[str]:
    return [
        f"{each.id}: left out of training, being "
        + ("digital silence" if each.silent else "shorter than its words' states")
        for each in training
        if not is_trainable(each, states)
    ]


def speaker_caveats(sets: Sets) -> Iterator[str]:
    training, test = ({each.speaker for each in sets[split]} for split in ("train", "test"))
    if training | test == {UNKNOWN_SPEAKER}:
        yield "The corpus names no speakers, so the test speakers may be in the training set too."
    elif shared := training & test:
        who = f"{len(shared)} of the {len(test)} test speakers"
        if len(test) == 1:
            who = "the test speaker"
        yield f"The test is not speaker-independent: the training set has recordings of {who}."


def bandwidth_caveats(bandwidths: Mapping[str, int], rate: int) -> Iterator[str]:
    for name, hz in bandwidths.items():
        if hz < NARROW * rate / 2:
            yield f"{name} reaches only about {hz} Hz of the experiment's {rate // 2} Hz bandwidth."


def irregularities(
    manifest: Manifest, sets: Sets, trained: Mapping[str, int]
) -> dict[str, list[str]]:
    """Lists under their titles, of all that was read or scored in a special way."""
    test, tested = sets["test"], {word for each in sets["test"] for word in each.words}
    lists = {
        f"Words of the {SET_NAMES[split]} set that training never hears, which count as errors": (
            sorted({word for each in sets[split] for word in each.words} - trained.keys())
        )
        for split in ("test", "dev")
    } | {
        "Trained words that the test set lacks": sorted(trained.keys() - tested),
        "Test files that are digital silence": [each.id for each in test if each.silent],
        "Too short for their words, which count as deletions": [
            each.id for each in test if not is_long_enough(each, trained)
        ],
        "Tags in the transcripts, which are not words": sorted(manifest.tags),
        "Not in Unicode, so the encoding was guessed": [
            f"{file} as {encoding}" for file, encoding in manifest.guessed_encodings.items()
        ],
    }
    return {title: names for title, names in lists.items() if names}


def in_short(lists: Mapping[str, list[str]]) -> list[str]:
    return [f"{title}: {some_of(names, NAMED_IN_A_CAVEAT)}." for title, names in lists.items()]
