"""Listing a user's own copy of a corpus as a run starts, so that any edit to it is noticed.

The listings are source files to the rules, named by their content. A cluster's jobs only read them.
"""

import os
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from streamfuse.corpus.fingerprint import Fingerprints
from streamfuse.corpus.formats import FORMATS
from streamfuse.corpus.listing import listed
from streamfuse.corpus.manifest import Manifest, Utterance
from streamfuse.corpus.reading import as_found, in_sets
from streamfuse.experiment import Experiment
from streamfuse.sources import code_digest
from streamfuse.storage.digests import content_digest, digest_of
from streamfuse.storage.files import file_state, write_text
from streamfuse.storage.memory import SCRATCH, has_settled
from streamfuse.storage.values import as_json, read_value

FOLDER, WHOLE = SCRATCH / "listings", "corpus"
TYPICAL_UTTERANCE_S, TYPICAL_BYTES_A_SECOND = 2, 32000


@dataclass(frozen=True)
class Listing:
    rate: int
    hours: dict[str, float]  # of each set, roughly
    # The file that lists each set, and WHOLE. None, if a `manifest` job lists the corpus.
    files: dict[str, str] = field(default_factory=dict)
    state: str = ""  # a digest of the corpus and the code; the listing holds until that changes


def _hours(utterances: list[Utterance]) -> float:
    """From a sample of file sizes."""
    sample = [clip for each in utterances[:: len(utterances) // 20 + 1] for clip in each.clips]
    seconds = [
        os.path.getsize(source) / TYPICAL_BYTES_A_SECOND
        if not span and os.path.isfile(source)
        else TYPICAL_UTTERANCE_S
        for source, span, *_ in sample
    ]
    return sum(len(each.clips) for each in utterances) * sum(seconds) / max(len(seconds), 1) / 3600


def _state(experiment: Experiment, found: Manifest) -> str:
    """Empty if a file is too fresh to be known by its times."""
    statuses = {}
    for source in dict.fromkeys(clip.source for each in found.utterances for clip in each.clips):
        with suppress(OSError):
            statuses[source] = os.stat(source)
    code = code_digest(__name__, FORMATS.module(experiment.corpus.format))
    states = [*map(file_state, statuses.values())]
    return digest_of([code, found, states]) if all(map(has_settled, statuses.values())) else ""


def _saved(value: object) -> str:
    path = FOLDER / f"{digest_of(value)}.json"
    write_text(path, as_json(value, sort_keys=True))
    return str(path)


def _index(experiment: Experiment, seed: int) -> Path:
    return FOLDER / f"index-{digest_of([experiment.corpus, experiment.rate, seed])}.json"


def as_listed(experiment: Experiment, seed: int) -> Listing:
    return read_value(_index(experiment, seed), Listing)


def _listed_anew(experiment: Experiment, seed: int, found: Manifest, state: str) -> Listing:
    corpus, fingerprints = experiment.corpus, Fingerprints()
    manifest = in_sets(found, corpus, seed, fingerprints)
    whole, sets = listed(manifest, corpus, experiment.rate, seed, fingerprints)
    fingerprints.save()
    listing = Listing(
        sets["train"].preparation.rate,
        {split: _hours(each.utterances) for split, each in sets.items()},
        {name: _saved(value) for name, value in {WHOLE: whole, **sets}.items()},
        state,
    )
    write_text(_index(experiment, seed), as_json(listing))
    return listing


def up_to_date(experiment: Experiment, seed: int) -> Listing:
    found, listing = as_found(experiment.corpus, seed), None
    state = _state(experiment, found)
    with suppress(OSError, ValueError):
        listing = as_listed(experiment, seed)
    is_whole = listing and all(content_digest(p) == Path(p).stem for p in listing.files.values())
    if not (listing and is_whole and state and state == listing.state):
        listing = _listed_anew(experiment, seed, found, state)
    for path in listing.files.values():
        os.utime(path, (0, 0))  # or Snakemake would take one that is written again for a change
    return listing
