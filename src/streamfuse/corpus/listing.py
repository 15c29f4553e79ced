"""A corpus divided under one seed: what each set's job reads, and the manifest for the check."""

from dataclasses import dataclass

from streamfuse.corpus.defaults import defaults_for
from streamfuse.corpus.fingerprint import Fingerprints
from streamfuse.corpus.formats import FORMATS, Corpus
from streamfuse.corpus.manifest import SET_NAMES, SPLITS, Manifest, Utterance
from streamfuse.corpus.utterance_audio import Preparation


@dataclass(frozen=True)
class Rate:
    hz: int
    is_fixed: bool  # or it falls to that of the recordings

    def given(self, lowest_rate: float) -> int:
        return self.hz if self.is_fixed else int(min(self.hz, lowest_rate))


@dataclass(frozen=True)
class ListedSet:
    """Equal under two seeds if neither its utterances nor its padding depend on the seed."""

    utterances: list[Utterance]
    preparation: Preparation
    digest: str | None  # of the recordings, which a user may edit during a run


@dataclass(frozen=True)
class ListedCorpus:
    manifest: Manifest
    caveats: list[str]
    digests: dict[str, str | None]  # of each set


def listed(
    manifest: Manifest, corpus: Corpus, rate: Rate, seed: int, fingerprints: Fingerprints
) -> tuple[ListedCorpus, dict[str, ListedSet]]:
    corpus_format, defaults = FORMATS[corpus.format], defaults_for(corpus, manifest, fingerprints)
    sets, is_synthetic = {}, corpus_format.is_synthetic
    for split in SPLITS:
        utterances, is_padded = manifest.of(split), split in defaults.padded_sets
        preparation = Preparation(
            rate.given(defaults.lowest_rate),
            seed if is_padded or is_synthetic else None,
            is_synthetic,
            is_levelled=corpus.is_joined and not corpus.is_spliced,
            is_padded=is_padded,
            is_spliced=corpus.is_spliced,
        )
        digest = None if is_synthetic else fingerprints.utterances(utterances)
        sets[split] = ListedSet(utterances, preparation, digest)
    caveats = manifest.caveats + [
        f"The {SET_NAMES[split]} set was not padded: the recordings have their own noise."
        for split in SPLITS
        if defaults.wants_padding and split not in defaults.padded_sets
    ]
    return ListedCorpus(manifest, caveats, {split: sets[split].digest for split in SPLITS}), sets
