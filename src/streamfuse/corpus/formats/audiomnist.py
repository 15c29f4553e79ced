"""AudioMNIST: single digits named as FSDD's are. github.com/soerenab/AudioMNIST"""

import json

from streamfuse.corpus.formats import Corpus, CorpusFormat, fsdd
from streamfuse.corpus.formats.tidigits import TEST_SPEAKERS_OF_A_GENDER
from streamfuse.corpus.manifest import Manifest
from streamfuse.corpus.splits import by_speaker, drawn
from streamfuse.errors import Problem


def read(corpus: Corpus, seed: int) -> Manifest:
    """Tests on 5 men and 5 women as Zhang does, where the metadata file names enough of each."""
    manifest = fsdd.read(corpus, seed)
    for path in sorted(corpus.location.rglob("audioMNIST_meta.txt"))[:1]:
        try:
            genders = {
                name: str(about["gender"]).lower()
                for name, about in json.loads(path.read_bytes()).items()
            }
        except ValueError, KeyError, TypeError, AttributeError:
            cause = "it is not JSON with a gender for each speaker"
            manifest.problems.append(Problem(str(path), cause))
            continue
        speakers = drawn((each.speaker for each in manifest.utterances), seed)
        groups = [
            [s for s in speakers if genders.get(s) == gender] for gender in ("male", "female")
        ]
        if min(map(len, groups)) >= 2 * TEST_SPEAKERS_OF_A_GENDER:
            tested = {s: "test" for group in groups for s in group[:TEST_SPEAKERS_OF_A_GENDER]}
            manifest.utterances = by_speaker(manifest.utterances, tested)
    return manifest


FORMAT = CorpusFormat(
    read,
    "AudioMNIST",
    rate=48000,
    is_tightly_cut=True,
    has_single_words=True,
    is_joined=True,
)
