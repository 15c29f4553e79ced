"""Fetching a corpus or a noise from the first of its sources that works, with patience."""

import hashlib
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from streamfuse.corpus.origins import Origin
from streamfuse.corpus.transfer import Interrupted, size_of, transfer
from streamfuse.corpus.unpacking import keep_noise, unpack_corpus, unpack_matlab_noise
from streamfuse.errors import InputError
from streamfuse.seeds import stable_number
from streamfuse.storage.files import remove

WAITS_S = (2, 5, 15, 45, 120, 300)  # between attempts; they start again when a transfer gains
LONGEST_WAIT_S = 3600  # if a host asks for more, the run ends and says so


@dataclass
class Source:
    url: str
    checksum: str | None
    recordings: int | None
    transfers: Path  # outlives the run, so that the next one can go on

    @property
    def part(self) -> Path:
        return self.transfers / f"{stable_number(self.url):x}.part"

    @property
    def whole(self) -> Path:
        return self.part.with_suffix(".whole")


def _matches(path: Path, checksum: str) -> bool:
    kind, _, expected = checksum.partition(":")
    start = hashlib.new("sha1" if kind == "git" else kind, usedforsecurity=False)
    if kind == "git":
        start.update(b"blob %d\0" % size_of(path))
    with path.open("rb") as file:
        return hashlib.file_digest(file, lambda: start).hexdigest() == expected


def _fetch(source: Source) -> None:
    is_resumed = size_of(source.part) > 0
    is_complete = transfer(source.url, source.part)
    if source.checksum and not _matches(source.part, source.checksum):
        if not is_complete:
            raise Interrupted("what arrived does not match the checksum, and may be cut short")
        remove(source.part)
        if is_resumed:  # the fault may lie in the earlier bytes
            return _fetch(source)
        raise ValueError(f"its content does not match the checksum {source.checksum}")
    source.part.replace(source.whole)
    return None


def _fill(folder: Path, source: Source, is_noise: bool) -> None:
    was_kept = source.whole.exists()
    if not was_kept:
        _fetch(source)
    remove(folder)
    folder.mkdir()
    try:
        if not is_noise:
            unpack_corpus(source.whole, source.recordings, folder)
        elif urlsplit(source.url).path.endswith(".mat"):
            unpack_matlab_noise(source.whole, folder)
        else:
            keep_noise(source.whole, folder)
    except ValueError as error:
        if was_kept and not (source.checksum and _matches(source.whole, source.checksum)):
            remove(source.whole)  # the host may have a good copy by now
            return _fill(folder, source, is_noise)
        raise ValueError(f"{error} (the file is kept as {source.whole})") from error
    return None


def download(
    origins: list[Origin], is_noise: bool, folder: Path, transfers: Path, setting: str
) -> str:
    """Fill `folder`, and return the address that served. `transfers` holds unfinished work."""
    transfers.mkdir(parents=True, exist_ok=True)
    sources = [Source(each.url, each.checksum, each.recordings, transfers) for each in origins]
    failures: dict[str, str] = {}
    waits, most_bytes = iter(WAITS_S), 0
    while True:
        asked_s = 0.0
        for source in list(sources):
            try:
                _fill(folder, source, is_noise)
                return source.url
            except Interrupted as error:
                failures[source.url] = str(error)
                if error.wait_s <= LONGEST_WAIT_S:
                    asked_s = max(asked_s, error.wait_s)
                    continue
                failures[source.url] += f", and asks for {error.wait_s / 3600:.1f} hours' pause"
            except ValueError as error:
                failures[source.url] = str(error)
            sources.remove(source)
        if (fetched := sum(size_of(source.part) for source in sources)) > most_bytes:
            waits, most_bytes = iter(WAITS_S), fetched
        if not sources or (wait_s := next(waits, None)) is None:
            break
        pause_s, url = max(wait_s, asked_s), sources[0].url
        print(f"\n{url}: {failures[url]}. Trying again in {pause_s:.0f} s.", file=sys.stderr)
        time.sleep(pause_s)
    causes = "".join(f"\n  {url}: {cause}" for url, cause in failures.items())
    raise InputError(
        f"The download failed:{causes}\nRun the same command to go on from what has arrived. "
        f"To use a local copy instead, set {setting}."
    )
