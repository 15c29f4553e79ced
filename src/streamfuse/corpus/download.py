"""Fetching a corpus or a noise, checking it and unpacking it."""

import hashlib
import time
import zipfile
from pathlib import Path, PurePosixPath
from urllib.parse import urlsplit

import pooch
import soundfile

from streamfuse.arrays import Json
from streamfuse.audio.reading import read_audio
from streamfuse.errors import InputError
from streamfuse.limits import MAX_NOISE_S
from streamfuse.storage.files import remove

ATTEMPTS = 3
TIMEOUT_S = 60
NOISEX_RATE = 19980  # its MATLAB files do not say
NOISE_FILE = "noise.wav"


def _fetch(source: Json, folder: Path) -> Path:
    kind, _, expected = (source["checksum"] or "").partition(":")
    downloader = pooch.HTTPDownloader(progressbar=True, timeout=TIMEOUT_S, chunk_size=1 << 20)
    known = None if kind == "git" else source["checksum"]
    path = Path(pooch.retrieve(source["url"], known, ".download", folder, downloader=downloader))
    if kind == "git":
        data = path.read_bytes()
        if hashlib.sha1(b"blob %d\0" % len(data) + data).hexdigest() != expected:
            raise ValueError(f"its content does not match the checksum {source['checksum']}")
    return path


def _unpack(archive: Path, recordings: int | None, folder: Path) -> None:
    with zipfile.ZipFile(archive) as zipped:
        members = [PurePosixPath(name) for name in zipped.namelist()]
        if outside := [path for path in members if path.is_absolute() or ".." in path.parts]:
            raise ValueError(f"the archive would write outside its folder: {outside[0]}")
        wanted = [
            p for p in members if p.suffix.lower() in (".wav", ".txt") and "__MACOSX" not in p.parts
        ]
        found = sum(path.suffix.lower() == ".wav" for path in wanted)
        if recordings and found != recordings:
            raise ValueError(f"it holds {found} recordings, not {recordings}")
        zipped.extractall(folder, map(str, wanted))


def _keep_noise(download: Path, url: str, folder: Path) -> None:
    if urlsplit(url).path.endswith(".mat"):
        from scipy.io import loadmat, matlab

        try:
            [samples] = (v for name, v in loadmat(download).items() if not name.startswith("__"))
        except matlab.MatReadError as error:
            raise ValueError(error) from error
        samples = samples.ravel().astype(float)
        soundfile.write(folder / NOISE_FILE, samples / abs(samples).max(), NOISEX_RATE, "FLOAT")
    else:
        read_audio(download, max_s=MAX_NOISE_S)
        download.replace(folder / NOISE_FILE)


def download(sources: list[Json], is_noise: bool, folder: Path, setting: str) -> str:
    """Fill `folder` from the first source that works, and return its address."""
    pooch.get_logger().setLevel("WARNING")
    failures = {}
    for attempt in range(ATTEMPTS):
        time.sleep(attempt)
        for source in sources:
            try:
                path = _fetch(source, folder)
                if is_noise:
                    _keep_noise(path, source["url"], folder)
                else:
                    _unpack(path, source["recordings"], folder)
                remove(path)
                return str(source["url"])
            except (OSError, ValueError, zipfile.BadZipFile, InputError) as error:
                failures[source["url"]] = error
                remove(folder)
    causes = "".join(f"\n  {url}: {error}" for url, error in failures.items())
    raise InputError(f"The download failed:{causes}\nTo use a local copy instead, set {setting}.")
