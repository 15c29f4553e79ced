"""Synthetic corpora: which of eSpeak NG's voices says what."""

import numpy as np

from streamfuse.corpus.formats import Corpus, CorpusFormat
from streamfuse.corpus.joining import STRING_LENGTHS
from streamfuse.corpus.manifest import Clip, Manifest, Utterance
from streamfuse.corpus.splits import drawn
from streamfuse.corpus.vocabulary import DIGITS, GRID_SLOTS
from streamfuse.seeds import random_for

# The variants that sound like people, without echo or robot effects.
VARIANTS = """m1 m2 m3 m4 m5 m6 m7 m8 f1 f2 f3 f4 f5 Alex Andrea Andy Annie Denis Gene Hugo Jacky
    Lee Mario Michael Mike Nguyen antonio aunty belinda boris gustave iven linda marcelo michel
    miguel paul pedro quincy rob robert steph travis zac""".split()
ACCENTS = ("en", "en-us", "en-gb-x-rp", "en-us-nyc")
DEV_VOICES, TEST_VOICES = 5, 10


def _dealt(words: list[str], count: int, random: np.random.Generator) -> list[str]:
    """Each word about equally often, so that even a small training set has them all."""
    rounds = [random.permutation(words) for _ in range(count // len(words) + 1)]
    return list(map(str, np.concatenate(rounds)))


def _texts(is_grid: bool, count: int, random: np.random.Generator) -> list[tuple[str, ...]]:
    if is_grid:
        return list(zip(*(_dealt(slot, count, random) for slot in GRID_SLOTS), strict=False))[
            :count
        ]
    digits = iter(_dealt([*DIGITS, "oh"], count * max(STRING_LENGTHS), random))
    return [tuple(next(digits) for _ in range(n)) for n in np.resize(STRING_LENGTHS, count)]


def design(corpus: Corpus, seed: int) -> Manifest:
    """No variant speaks in two sets. A clip's source is `voice rate pitch`."""
    variants, manifest = drawn(VARIANTS, seed), Manifest()
    held_out = TEST_VOICES + DEV_VOICES
    sets = {
        "test": variants[:TEST_VOICES],
        "dev": variants[TEST_VOICES:held_out],
        "train": variants[held_out:],
    }
    for split, voices in sets.items():
        random = random_for(seed, "synthetic", split)
        for number, words in enumerate(
            _texts(corpus.has_grid_sentences, corpus.sizes[split], random)
        ):
            voice = voices[number % len(voices)]
            habits = random_for(seed, voice)
            rate = habits.integers(150, 200) + random.integers(-15, 16)
            pitch = habits.integers(35, 65) + random.integers(-10, 11)
            clip = Clip(f"{habits.choice(ACCENTS)}+{voice} {rate} {pitch}")
            speaker = f"synthetic-{voice}"
            manifest.utterances.append(
                Utterance(f"{speaker}-{number:05}", speaker, words, (clip,), split)
            )
    return manifest


FORMAT = CorpusFormat(design, "Synthetic speech (eSpeak NG)", is_synthetic=True)
