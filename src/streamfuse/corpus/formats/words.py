"""A user's single words, a folder for each: WORD/anything.wav, perhaps under train/ or test/."""

import os
from collections import Counter
from pathlib import PurePath

from streamfuse.corpus.formats import Corpus, CorpusFormat
from streamfuse.corpus.manifest import (
    ALL_AUDIO_SUFFIXES,
    SPLIT_NAMES,
    UNKNOWN_SPEAKER,
    Clip,
    Manifest,
    Utterance,
    audio_files,
)
from streamfuse.corpus.speaker_names import speakers_of
from streamfuse.corpus.transcripts import as_one_word
from streamfuse.corpus.word_folders import is_a_word, note_other_folders
from streamfuse.errors import InputError


def _has_a_folder_per_set(paths: list[PurePath]) -> bool:
    """`train` and `test` are words too, but then they would have others beside them."""
    tops = {path.parts[0].lower() for path in paths if len(path.parts) > 1}
    sets = {SPLIT_NAMES.get(top) for top in tops if is_a_word(top)}
    return "train" in sets and None not in sets and any(len(path.parts) > 2 for path in paths)


def read(corpus: Corpus, seed: int) -> Manifest:
    manifest, others = Manifest(), Counter[str]()
    files = [
        file for file, _ in audio_files(corpus.location, "[^/]+", manifest, ALL_AUDIO_SUFFIXES)
    ]
    paths = [PurePath(os.path.relpath(file, corpus.location)) for file in files]
    has_sets, found, within_words = _has_a_folder_per_set(paths), [], []
    for file, path in zip(files, paths, strict=True):
        split = SPLIT_NAMES.get(path.parts[0].lower(), "") if has_sets else ""
        folder, *rest = path.parts[1:] if split else path.parts
        if not rest:
            manifest.left_out.append(f"{file}: it is in no word's folder")
        elif not is_a_word(folder):
            others[folder] += 1
        else:
            words = (as_one_word(folder),)
            found.append(Utterance(path.as_posix(), UNKNOWN_SPEAKER, words, (Clip(file),), split))
            within_words.append(PurePath(*rest))
    note_other_folders(others, manifest)
    if len(set(said := [each.words[0] for each in found])) == 1:
        raise InputError(
            f"{corpus.path} has only one word, {said[0]!r}. "
            "Give the folder that directly holds a folder for each word."
        )
    speakers = speakers_of(within_words, said)
    manifest.utterances = [u._replace(speaker=s) for u, s in zip(found, speakers, strict=True)]
    return manifest


FORMAT = CorpusFormat(read, has_single_words=True, has_word_folders=True)
