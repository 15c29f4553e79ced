"""FSDD: single digits named DIGIT_SPEAKER_REPETITION.

github.com/Jakobovski/free-spoken-digit-dataset
"""

from streamfuse.corpus.formats import Corpus, CorpusFormat
from streamfuse.corpus.manifest import Clip, Manifest, Utterance, audio_files
from streamfuse.corpus.vocabulary import DIGITS


def read(corpus: Corpus, seed: int) -> Manifest:
    manifest = Manifest()
    for path, match in audio_files(corpus.location, r"(([0-9])_([^/]+)_[0-9]+)", manifest):
        name, digit, speaker = match.groups()
        manifest.utterances.append(Utterance(name, speaker, (DIGITS[int(digit)],), (Clip(path),)))
    return manifest


FORMAT = CorpusFormat(
    read,
    "FSDD",
    rate=8000,
    is_tightly_cut=True,
    has_single_words=True,
    is_joined=True,
)
