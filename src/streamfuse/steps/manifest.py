"""List a synthetic or downloaded corpus, and divide it into sets."""

from pathlib import Path

from streamfuse.corpus.fingerprint import Fingerprints
from streamfuse.corpus.formats import Corpus
from streamfuse.corpus.listing import Rate, listed
from streamfuse.corpus.manifest import SPLITS
from streamfuse.corpus.reading import read_corpus
from streamfuse.storage.values import as_json


def run(whole: Path, sets: list[Path], corpus: Corpus, rate: Rate, seed: int) -> None:
    fingerprints = Fingerprints()
    manifest = read_corpus(corpus, seed, fingerprints)
    listed_corpus, listed_sets = listed(manifest, corpus, rate, seed, fingerprints)
    fingerprints.save()
    whole.write_text(as_json(listed_corpus, sort_keys=True))
    for path, split in zip(sets, SPLITS, strict=True):
        path.write_text(as_json(listed_sets[split], sort_keys=True))
