"""From a corpus's settings to its manifest, with every utterance in a set."""

from collections import Counter
from pathlib import Path
from unicodedata import normalize

from streamfuse.arrays import Json
from streamfuse.corpus import splits
from streamfuse.corpus.copies import without_copies
from streamfuse.corpus.digits import joined, read_audiomnist, read_fsdd
from streamfuse.corpus.fingerprint import Fingerprints
from streamfuse.corpus.grid import TEST_SENTENCES, read_grid, split_as_joshi
from streamfuse.corpus.kaldi import read_kaldi
from streamfuse.corpus.manifest import Manifest, Utterance
from streamfuse.corpus.problems import grouped, some_of
from streamfuse.corpus.synthetic import design_corpus
from streamfuse.corpus.table import read_table
from streamfuse.corpus.tidigits import read_tidigits
from streamfuse.corpus.transcripts import folded_name
from streamfuse.errors import InputError, Problem
from streamfuse.limits import MAX_UTTERANCES, MAX_VOCABULARY

READERS = {
    "audiomnist": read_audiomnist,
    "fsdd": read_fsdd,
    "grid": read_grid,
    "kaldi": read_kaldi,
    "table": read_table,
    "tidigits": read_tidigits,
}
SINGLE_DIGITS = ("audiomnist", "fsdd")


def _listed(path: Path, corpus_format: str, seed: int) -> Manifest:
    kind, is_right = (
        ("file", path.is_file()) if corpus_format == "table" else ("folder", path.is_dir())
    )
    if not is_right:
        raise InputError(
            f"A {corpus_format} corpus's path must be a {kind}, and {path} is not one."
        )
    manifest = READERS[corpus_format](path, seed)
    if not manifest.utterances:
        reasons = grouped(manifest.problems) or some_of(manifest.left_out)
        raise InputError(f"{path} holds no usable {corpus_format} recordings.\n{reasons}".strip())
    # A word that only the given test or development set has gets no model.
    trainable = (each for each in manifest.utterances if each.split in ("", "train"))
    for what, count, limit in (
        ("utterances", len(manifest.utterances), MAX_UTTERANCES),
        ("different words", len({w for each in trainable for w in each.words}), MAX_VOCABULARY),
    ):
        if count > limit:
            raise InputError(f"{path} has {count:,} {what}; the limit is {limit:,}.")
    return manifest


def _distinct(manifest: Manifest) -> list[Utterance]:
    """Sorted by id, with one spelling of each speaker."""
    names = sorted({each.speaker for each in manifest.utterances})
    firsts = {folded_name(name): normalize("NFC", name) for name in reversed(names)}
    spellings = {name: firsts[folded_name(name)] for name in names}
    found: dict[str, Utterance] = {}
    for each in manifest.utterances:
        if each.id in found:
            sources = f"{found[each.id].clips[0].source!r} and {each.clips[0].source!r}"
            manifest.problems.append(Problem(each.id, f"it is listed twice, for {sources}"))
        found[each.id] = each._replace(speaker=spellings[each.speaker])
    return [found[name] for name in sorted(found)]


def _named_speakers(corpus: Json, key: str, utterances: list[Utterance]) -> set[str]:
    known = {each.speaker.casefold(): each.speaker for each in utterances}
    if unknown := [name for name in corpus[key] if name.casefold() not in known]:
        allowed = ", ".join(sorted(known.values())[:60])
        raise InputError(
            f"corpus.{key}: {corpus['path']} has no speaker {unknown[0]}. It has {allowed}."
        )
    return {known[name.casefold()] for name in corpus[key]}


def read_corpus(corpus: Json, seed: int, fingerprints: Fingerprints) -> Manifest:
    if corpus["format"] == "synthetic":
        return design_corpus(corpus["speaks"] == "grid", corpus["utterances"], seed)
    manifest = _listed(Path(corpus["path"]), corpus["format"], seed)
    utterances, per_speaker = _distinct(manifest), corpus["test_per_speaker"]
    if chosen := _named_speakers(corpus, "speakers", utterances):
        utterances = [each for each in utterances if each.speaker in chosen]
    if tested := _named_speakers(corpus, "test_speakers", utterances):
        others = (u._replace(split=splits.UNUSED) if u.split == "test" else u for u in utterances)
        utterances = splits.by_speaker(list(others), dict.fromkeys(tested, "test"))
    elif corpus["format"] == "grid":
        utterances = split_as_joshi(utterances, seed)
        per_speaker = per_speaker or (TEST_SENTENCES if utterances[0].split else None)
    utterances, copies = without_copies(utterances, fingerprints)
    manifest.left_out += copies
    utterances = splits.complete(utterances, seed)
    if corpus["format"] in SINGLE_DIGITS:
        utterances = sorted(joined(utterances, seed))
    manifest.utterances = splits.trimmed(utterances, per_speaker, seed)
    if unused := Counter(each.split for each in manifest.utterances)[splits.UNUSED]:
        manifest.left_out.append(
            f"{unused} utterances beyond those chosen for development and test"
        )
    return manifest
