"""A Kaldi data folder (wav.scp, text, optionally utt2spk and segments), or one per split."""

import math
import os
import re
from collections import Counter
from pathlib import Path

from streamfuse.audio.reading import layout_of
from streamfuse.corpus.formats import Corpus, CorpusFormat
from streamfuse.corpus.manifest import SPLITS, UNKNOWN_SPEAKER, Clip, Manifest, Utterance
from streamfuse.corpus.pipes import Conversion, conversion_in
from streamfuse.corpus.transcripts import tags_of, words_of
from streamfuse.errors import InputError, Problem
from streamfuse.typed_files import PathFinder, find_path

OPTIONAL_FILES = ("utt2spk", "segments", "reco2file_and_channel")
# Kaldi counts channels from 0 in `segments`, and NIST from 1 in reco2file_and_channel.
SEGMENT_CHANNELS = {"A": 0, "B": 1} | {str(number): number for number in range(64)}
NIST_CHANNELS = {"A": 0, "B": 1} | {str(number + 1): number for number in range(64)}
TO_THE_END = -1


def _entries(path: Path, manifest: Manifest) -> dict[str, str]:
    entries: dict[str, str] = {}
    for number, line in enumerate(re.split(r"\r\n?|\n", manifest.read_text(path)), 1):
        if fields := line.split(maxsplit=1):
            if fields[0] in entries:
                cause = f"{fields[0]!r} is listed twice"
                manifest.problems.append(Problem(f"{path}, line {number}", cause))
            entries[fields[0]] = "".join(fields[1:]).strip()
    return entries


def _segment(entry: str) -> tuple[str, tuple[float, float], int | None]:
    """The recording, the span and perhaps the channel."""
    try:
        recording, start, end, *rest = entry.split()
        channel = SEGMENT_CHANNELS[" ".join(rest).upper()] if rest else None
        span = float(start), math.inf if float(end) == TO_THE_END else float(end)
        if 0 <= span[0] < span[1]:
            return recording, span, channel
    except ValueError, KeyError:
        pass
    raise InputError(
        f"its segment must be a recording, a start, a later end and perhaps a channel: {entry!r}"
    )


class _DataFolder:
    def __init__(self, folder: Path, manifest: Manifest) -> None:
        self.recordings, self.texts = (_entries(folder / n, manifest) for n in ("wav.scp", "text"))
        self.speakers, self.segments, sides = (
            _entries(folder / name, manifest) if (folder / name).exists() else None
            for name in OPTIONAL_FILES
        )
        self.sides = {
            name: entry.upper().split()[-1] for name, entry in (sides or {}).items() if entry
        }
        # Recipes write paths from their own root: above the data folder, or the working folder.
        self._bases = [str(folder), *map(os.path.relpath, folder.resolve().parents[:3]), ""]
        self._finder, self._found = PathFinder(), dict[str, Conversion]()
        self._uses = Counter(self.recordings.values())

    def names(self) -> list[str]:
        return sorted({*self.texts, *(self.speakers or {}), *(self.segments or self.recordings)})

    def _source(self, recording: str) -> Conversion:
        if not (entry := self.recordings.get(recording)):
            raise InputError(f"wav.scp has nothing for its recording, {recording!r}")
        if entry not in self._found:
            source = conversion_in(entry) if entry.endswith("|") else Conversion(entry.strip("\"'"))
            file = self._finder.first_file(self._bases, source.file) or source.file
            self._found[entry] = source._replace(file=file)
        return self._found[entry]

    def _clip(self, name: str) -> Clip:
        recording, span, channel = (
            _segment(self.segments[name]) if self.segments else (name, None, None)
        )
        source = self._source(recording)
        if source.channel is not None or source.is_mixed_down:
            return Clip(source.file, span, source.channel, source.rate)
        if channel is None:
            channel = NIST_CHANNELS.get(self.sides.get(recording, ""))
        is_shared = self._uses[self.recordings[recording]] > 1
        if (
            channel is None
            and is_shared
            and (layout := layout_of(source.file))
            and layout.channels > 1
        ):
            raise InputError(
                "its recording shares a file of several channels with another, and nothing says "
                "which channel is whose. Add reco2file_and_channel"
            )
        return Clip(source.file, span, channel, source.rate)

    def utterance(self, name: str, split: str) -> Utterance:
        if name not in self.texts:
            raise InputError("text has nothing for it")
        if self.speakers is not None and not self.speakers.get(name):
            raise InputError("utt2spk has nothing for it")
        if self.segments and name not in self.segments:
            raise InputError("segments has nothing for it")
        speaker = self.speakers[name] if self.speakers else UNKNOWN_SPEAKER
        return Utterance(name, speaker, words_of(self.texts[name]), (self._clip(name),), split)


def _read_folder(folder: Path, split: str, manifest: Manifest) -> None:
    data = _DataFolder(folder, manifest)
    manifest.tags.update(tag for text in data.texts.values() for tag in tags_of(text))
    for name in data.names():
        try:
            manifest.utterances.append(data.utterance(name, split))
        except InputError as error:
            manifest.problems.append(Problem(f"{folder}, utterance {name}", str(error)))


def read(corpus: Corpus, seed: int) -> Manifest:
    manifest, folder = Manifest(), corpus.location
    parts = {split: Path(find_path(str(folder), split)) for split in SPLITS}
    parts = {split: part for split, part in parts.items() if (part / "wav.scp").exists()}
    for other in sorted({path.parent for path in folder.glob("*/wav.scp")} - set(parts.values())):
        if "test" in parts or not parts:
            manifest.left_out.append(f"{other}: only folders named train, dev and test are read")
        else:
            cause = "is this the test set? Name or link that one `test`"
            manifest.problems.append(Problem(str(other), cause))
    for split, part in (parts or {"": folder}).items():
        _read_folder(part, split, manifest)
    return manifest


FORMAT = CorpusFormat(read)
