"""Speech Commands (Warden 2018), whole or only its test archive: WORD/SPEAKER_nohash_TAKE.wav."""

from streamfuse.corpus.formats import Corpus, CorpusFormat
from streamfuse.corpus.manifest import Manifest
from streamfuse.corpus.set_lists import find_lists, listed_sets
from streamfuse.corpus.word_folders import named_recordings

LISTS = {"dev": "validation_list.txt", "test": "testing_list.txt"}
STEM = r"([^_]+)_nohash_\d+"


def read(corpus: Corpus, seed: int) -> Manifest:
    """What no list has is for training, from which any set without a list is drawn."""
    manifest = Manifest()
    if found := [*named_recordings(corpus.location, STEM, manifest)]:
        sets = listed_sets(find_lists(found[0], LISTS, levels=1), manifest)
        manifest.utterances = [each._replace(split=sets.get(each.id, "")) for each in found]
    return manifest


FORMAT = CorpusFormat(
    read, "Speech Commands", rate=16000, has_single_words=True, has_word_folders=True
)
