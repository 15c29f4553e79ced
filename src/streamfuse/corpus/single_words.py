"""The utterances that the keys `words` and `join` leave of a corpus of single words."""

from streamfuse.corpus.formats import Corpus
from streamfuse.corpus.manifest import Manifest
from streamfuse.corpus.problems import some_of
from streamfuse.errors import InputError

NAMED_WORDS = 60


def keep_chosen_words(manifest: Manifest, corpus: Corpus) -> None:
    if longer := next((each for each in manifest.utterances if len(each.words) > 1), None):
        raise InputError(
            f"corpus.{'words' if corpus.words else 'join'} needs one word to an utterance, "
            f"but {longer.id} has {len(longer.words)}: {' '.join(longer.words)!r}."
        )
    known = {word for each in manifest.utterances for word in each.words}
    if unknown := [word for word in corpus.words if word not in known]:
        allowed = some_of(sorted(known), NAMED_WORDS)
        raise InputError(f"corpus.words: the corpus has no word {unknown[0]!r}. It has {allowed}.")
    chosen = set(corpus.words) or known
    kept = [each for each in manifest.utterances if chosen.intersection(each.words)]
    if others := len(manifest.utterances) - len(kept):
        reason = "that corpus.words does not choose" if corpus.words else "without a word to join"
        manifest.left_out.append(f"{others} utterances {reason}")
    manifest.utterances = kept
