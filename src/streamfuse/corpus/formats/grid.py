"""GRID (Cooke and others 2006): TALKER/CODE.wav, where the code is the transcript."""

from collections import Counter

from streamfuse.corpus.formats import Corpus, CorpusFormat
from streamfuse.corpus.manifest import Clip, Manifest, Utterance, audio_files
from streamfuse.corpus.splits import MIN_SPEAKERS, by_speaker, drawn
from streamfuse.corpus.vocabulary import GRID_CODES

LAYOUT = "([^/]+)/(" + "".join(f"[{''.join(slot)}]" for slot in GRID_CODES) + ")"
TALKERS, TRAINING_TALKERS, TEST_TALKERS = 34, 17, 14
TEST_SENTENCES = 40


def read(corpus: Corpus, seed: int) -> Manifest:
    manifest = Manifest()
    for path, match in audio_files(corpus.location, LAYOUT, manifest):
        talker, code = match.groups()
        words = tuple(slot[letter] for slot, letter in zip(GRID_CODES, code, strict=True))
        manifest.utterances.append(Utterance(f"{talker}-{code}", talker, words, (Clip(path),)))
    return manifest


def split_as_joshi(utterances: list[Utterance], seed: int) -> list[Utterance]:
    """17 talkers train, 14 test and 3 tune, or a part in proportion. The fullest train."""
    sentences = Counter(each.speaker for each in utterances)
    if len(sentences) < MIN_SPEAKERS:
        return utterances
    talkers = sorted(drawn(sentences, seed), key=lambda talker: -sentences[talker])
    training, tested = (len(talkers) * n // TALKERS for n in (TRAINING_TALKERS, TEST_TALKERS))
    splits = ["train"] * training + ["test"] * tested + ["dev"] * len(talkers)
    return by_speaker(utterances, dict(zip(talkers, splits, strict=False)))


FORMAT = CorpusFormat(
    read,
    "GRID",
    rate=25000,
    is_tightly_cut=True,
    has_grid_sentences=True,
    divide=split_as_joshi,
    test_per_speaker=TEST_SENTENCES,
)
