"""From a corpus's settings to its manifest, with every utterance in a set."""

from collections import Counter
from unicodedata import normalize

from streamfuse.corpus import splits
from streamfuse.corpus.copies import without_copies
from streamfuse.corpus.fingerprint import Fingerprints
from streamfuse.corpus.formats import FORMATS, Corpus
from streamfuse.corpus.joining import joined
from streamfuse.corpus.manifest import Manifest, Utterance
from streamfuse.corpus.problems import grouped, some_of
from streamfuse.corpus.single_words import keep_chosen_words
from streamfuse.corpus.transcripts import folded_name
from streamfuse.errors import InputError, Problem
from streamfuse.limits import MAX_UTTERANCES, MAX_VOCABULARY


def as_found(corpus: Corpus, seed: int) -> Manifest:
    """The recordings that a corpus holds, in such sets as it gives them."""
    corpus_format, path = FORMATS[corpus.format], corpus.location
    kind = "file" if corpus_format.is_one_file else "folder"
    if not (path.is_file() if corpus_format.is_one_file else path.is_dir()):
        raise InputError(
            f"A {corpus.format} corpus's path must be a {kind}, and {path} is not one."
        )
    manifest = corpus_format.read(corpus, seed)
    if not manifest.utterances:
        reasons = grouped(manifest.problems) or some_of(manifest.left_out)
        raise InputError(f"{path} holds no usable {corpus.format} recordings.\n{reasons}".strip())
    if corpus.words or corpus.join:
        keep_chosen_words(manifest, corpus)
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


def _named_speakers(names: list[str], key: str, utterances: list[Utterance]) -> set[str]:
    known = {each.speaker.casefold(): each.speaker for each in utterances}
    if unknown := [name for name in names if name.casefold() not in known]:
        allowed = ", ".join(sorted(known.values())[:60])
        raise InputError(f"corpus.{key}: the corpus has no speaker {unknown[0]}. It has {allowed}.")
    return {known[name.casefold()] for name in names}


def in_sets(manifest: Manifest, corpus: Corpus, seed: int, fingerprints: Fingerprints) -> Manifest:
    """Puts each utterance of `as_found` in its final set, or leaves it out."""
    corpus_format = FORMATS[corpus.format]
    utterances, per_speaker = _distinct(manifest), corpus.test_per_speaker
    if chosen := _named_speakers(corpus.speakers, "speakers", utterances):
        utterances = [each for each in utterances if each.speaker in chosen]
    if tested := _named_speakers(corpus.test_speakers, "test_speakers", utterances):
        others = (u._replace(split=splits.UNUSED) if u.split == "test" else u for u in utterances)
        utterances = splits.by_speaker(list(others), dict.fromkeys(tested, "test"))
    elif corpus_format.divide:
        utterances = corpus_format.divide(utterances, seed)
        if utterances[0].split:
            per_speaker = per_speaker or corpus_format.test_per_speaker
    utterances, copies = without_copies(utterances, fingerprints)
    manifest.left_out += copies
    utterances = splits.complete(utterances, seed)
    if corpus.is_joined:
        utterances = sorted(joined(utterances, seed))
    manifest.utterances = splits.trimmed(utterances, per_speaker, seed)
    if unused := Counter(each.split for each in manifest.utterances)[splits.UNUSED]:
        manifest.left_out.append(
            f"{unused} utterances beyond those chosen for development and test"
        )
    return manifest


def read_corpus(corpus: Corpus, seed: int, fingerprints: Fingerprints) -> Manifest:
    if (corpus_format := FORMATS[corpus.format]).is_synthetic:
        return corpus_format.read(corpus, seed)
    return in_sets(as_found(corpus, seed), corpus, seed, fingerprints)
