"""Listing a corpus as a run does, without running anything."""

from pathlib import Path

from streamfuse.corpus.fingerprint import Fingerprints
from streamfuse.corpus.formats import Corpus
from streamfuse.corpus.manifest import SPLITS
from streamfuse.corpus.reading import read_corpus


def read(kind, path, seed=1, **options):
    corpus = Corpus(kind, str(path), **options)
    return read_corpus(corpus, seed, Fingerprints())


def touch(*paths):
    for path in map(Path, paths):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch()


def speakers(manifest):
    return {split: {each.speaker for each in manifest.of(split)} for split in SPLITS}


def clips(manifest):
    return [each.clips[0] for each in manifest.utterances]


def problems(manifest):
    return [str(problem) for problem in manifest.problems]
