"""A Kaldi data folder (wav.scp, text, optionally utt2spk and segments), or one per split."""

import math
import os
from pathlib import Path

from streamfuse.corpus.manifest import SPLITS, Clip, Manifest, Utterance, words_of
from streamfuse.errors import InputError
from streamfuse.typed_files import find_path, read_text


def _entries(path: Path, manifest: Manifest) -> dict[str, str]:
    entries: dict[str, str] = {}
    for number, line in enumerate(read_text(path).splitlines(), 1):
        if fields := line.split(maxsplit=1):
            if fields[0] in entries:
                manifest.problems.append(f"{path}, line {number}: {fields[0]} is listed twice")
            entries[fields[0]] = "".join(fields[1:]).strip()
    return entries


def _audio_path(bases: list[str], entry: str) -> str:
    if entry.endswith("|"):
        raise InputError(
            "its wav.scp entry is a shell pipe, which is never run. Write the audio file's path "
            "instead: WAV, FLAC and SPHERE are read directly, at any rate"
        )
    candidates = (find_path(base, entry.strip("\"'")) for base in bases)
    return next(filter(os.path.exists, candidates), entry)


def _segment(entry: str) -> tuple[str, tuple[float, float]]:
    try:
        recording, start, end = entry.split()
        if 0 <= float(start) < float(end) < math.inf:
            return recording, (float(start), float(end))
    except ValueError:
        pass
    raise InputError(f"its segment must be a recording, a start and a later end, not {entry!r}")


def _read_folder(folder: Path, split: str, manifest: Manifest) -> None:
    # Recipes write paths from their own root: above the data folder, or the working folder.
    bases = [str(folder), *map(os.path.relpath, folder.resolve().parents[:3]), ""]
    names = ["text", "wav.scp", *(n for n in ("utt2spk", "segments") if (folder / n).exists())]
    files = {name: _entries(folder / name, manifest) for name in names}
    recordings = files.pop("wav.scp") if "segments" in files else files["wav.scp"]
    for name in sorted({name for entries in files.values() for name in entries}):
        try:
            if missing := [
                file for file, entries in files.items() if not words_of(entries.get(name, ""))
            ]:
                raise InputError(f"{' and '.join(missing)} has nothing for it")
            recording, span = (
                _segment(files["segments"][name]) if "segments" in files else (name, None)
            )
            if recording not in recordings:
                raise InputError(f"wav.scp has nothing for its recording, {recording}")
            clip = Clip(_audio_path(bases, recordings[recording]), span)
        except InputError as error:
            manifest.problems.append(f"{folder}, utterance {name}: {error}")
            continue
        speaker = files["utt2spk"][name] if "utt2spk" in files else "unknown"
        manifest.utterances.append(
            Utterance(name, speaker, words_of(files["text"][name]), (clip,), split)
        )


def read_kaldi(folder: Path, seed: int) -> Manifest:
    manifest = Manifest()
    parts = {split: Path(find_path(str(folder), split)) for split in SPLITS}
    parts = {split: part for split, part in parts.items() if (part / "wav.scp").exists()}
    for other in sorted({path.parent for path in folder.glob("*/wav.scp")} - set(parts.values())):
        if "test" in parts or not parts:
            manifest.left_out.append(f"{other}: only folders named train, dev and test are read")
        else:
            manifest.problems.append(f"{other}: is this the test set? Name or link that one `test`")
    for split, part in (parts or {"": folder}).items():
        _read_folder(part, split, manifest)
    return manifest
