"""Corpus formats. Each module here defines a `FORMAT`."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from streamfuse.corpus.manifest import Manifest, Utterance
from streamfuse.parts import Parts


@dataclass(frozen=True)
class Corpus:
    """An experiment's settings for its corpus."""

    format: str
    path: str = ""  # none if it is synthetic
    speakers: list[str] = field(default_factory=list)
    test_speakers: list[str] = field(default_factory=list)
    test_per_speaker: int | None = None
    pad: bool | None = None
    sizes: dict[str, int] = field(default_factory=dict)  # of a synthetic corpus's sets
    has_grid_sentences: bool = False
    words: list[str] = field(default_factory=list)  # to use; without any, all
    join: bool | None = None

    @property
    def is_joined(self) -> bool:
        return FORMATS[self.format].is_joined if self.join is None else self.join

    @property
    def is_spliced(self) -> bool:
        """Joined words must not bring the silence around them."""
        return self.is_joined and not FORMATS[self.format].is_tightly_cut

    @property
    def location(self) -> Path:
        return Path(self.path)


@dataclass(frozen=True)
class CorpusFormat:
    read: Callable[[Corpus, int], Manifest]  # given the seed; it may leave the sets open
    title: str = "The user's own corpus"
    rate: int | None = None  # of a public corpus. Of any other, the recordings are examined
    is_one_file: bool = False  # or its path is a folder
    is_synthetic: bool = False
    is_tightly_cut: bool = False  # so it needs padding
    has_single_words: bool = False
    has_word_folders: bool = False  # whose names are one word each, spaces and all
    is_joined: bool = False  # into strings, unless the experiment says otherwise
    has_grid_sentences: bool = False
    how_to_get: str = ""  # if it cannot be downloaded
    # Unless the experiment names its test speakers: the usual sets, and the usual test size.
    divide: Callable[[list[Utterance], int], list[Utterance]] | None = None
    test_per_speaker: int | None = None


FORMATS = Parts[CorpusFormat](__name__, "FORMAT")
