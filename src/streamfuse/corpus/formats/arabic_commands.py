"""Arabic Speech Commands (Ghandoura, Hjabo and Al Dakkak 2021): WORD/SPEAKER_NO_TAKE.wav.

github.com/abdulkaderghandoura/arabic-speech-commands-dataset
"""

from streamfuse.corpus.formats import Corpus, CorpusFormat
from streamfuse.corpus.manifest import Manifest
from streamfuse.corpus.set_lists import find_lists, listed_sets
from streamfuse.corpus.word_folders import named_recordings
from streamfuse.errors import InputError

LISTS = {"train": "train.csv", "dev": "val.csv", "test": "test.csv"}


def read(corpus: Corpus, seed: int) -> Manifest:
    manifest = Manifest()
    manifest.utterances = found = [*named_recordings(corpus.location, r"(\d+)_no_\d+", manifest)]
    if not found or not (lists := find_lists(found[0], LISTS, levels=2)):
        manifest.caveats.append(
            "The sets are not the official ones: train.csv, val.csv and test.csv were not found."
        )
        return manifest
    if missing := [name for split, name in LISTS.items() if split not in lists]:
        raise InputError(
            f"{next(iter(lists.values())).parent} lacks {' and '.join(missing)}. "
            "The official sets need all three lists; with none, sets are drawn by speaker."
        )
    sets = listed_sets(lists, manifest)
    manifest.utterances = [each._replace(split=sets[each.id]) for each in found if each.id in sets]
    manifest.left_out += [f"{u.clips[0].source}: no list has it" for u in found if u.id not in sets]
    return manifest


FORMAT = CorpusFormat(
    read, "Arabic Speech Commands", rate=16000, has_single_words=True, has_word_folders=True
)
