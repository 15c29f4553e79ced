"""From a downloaded file to a folder of audio. Bad content raises a ValueError."""

import gzip
import tarfile
import zipfile
import zlib
from pathlib import Path, PurePosixPath

import soundfile

from streamfuse.audio.reading import read_audio
from streamfuse.corpus.origins import NOISE_FILE
from streamfuse.errors import UnusableAudio
from streamfuse.limits import MAX_NOISE_S

NOISEX_RATE = 19980  # its MATLAB files do not say
KEPT_SUFFIXES = (".wav", ".txt", ".csv")  # recordings, and the lists of their sets and speakers
GZIP_START = b"\x1f\x8b"


def _wanted(names: list[str], recordings: int | None) -> set[str]:
    members = {name: PurePosixPath(name) for name in names}
    if outside := [path for path in members.values() if path.is_absolute() or ".." in path.parts]:
        raise ValueError(f"the archive would write outside its folder: {outside[0]}")
    suffixes = {n: p.suffix.lower() for n, p in members.items() if "__MACOSX" not in p.parts}
    found = sum(suffix == ".wav" for suffix in suffixes.values())
    if recordings and found != recordings:
        raise ValueError(f"it holds {found} recordings, not {recordings}")
    return {name for name, suffix in suffixes.items() if suffix in KEPT_SUFFIXES}


def _unzip(archive: Path, recordings: int | None, folder: Path) -> None:
    try:
        with zipfile.ZipFile(archive) as zipped:
            zipped.extractall(folder, sorted(_wanted(zipped.namelist(), recordings)))
    except (zipfile.BadZipFile, zlib.error, EOFError) as error:
        raise ValueError(f"it is not a sound zip archive: {error}") from error


def _untar(archive: Path, recordings: int | None, folder: Path) -> None:
    """Only plain files: a link could lead outside the folder."""
    try:
        with gzip.open(archive) as stream, tarfile.open(fileobj=stream, mode="r:") as tar:
            files = [member for member in tar if member.isfile()]
            while stream.read(1 << 20):  # tar stops short of gzip's checksum, which is at the end
                pass
            wanted = _wanted([each.name for each in files], recordings)
            tar.extractall(folder, [each for each in files if each.name in wanted], filter="data")
    except (tarfile.TarError, gzip.BadGzipFile, zlib.error, EOFError) as error:
        raise ValueError(f"it is not a sound tar.gz archive: {error}") from error


def unpack_corpus(archive: Path, recordings: int | None, folder: Path) -> None:
    with archive.open("rb") as file:
        is_gzip = file.read(len(GZIP_START)) == GZIP_START
    (_untar if is_gzip else _unzip)(archive, recordings, folder)


def unpack_matlab_noise(download: Path, folder: Path) -> None:
    from scipy.io import loadmat, matlab

    try:
        [samples] = (v for name, v in loadmat(download).items() if not name.startswith("__"))
    except (matlab.MatReadError, OSError) as error:
        raise ValueError(error) from error
    samples = samples.ravel().astype(float)
    with (folder / NOISE_FILE).open("wb") as file:
        soundfile.write(file, samples / abs(samples).max(), NOISEX_RATE, "FLOAT", format="WAV")


def keep_noise(download: Path, folder: Path) -> None:
    try:
        read_audio(download, max_s=MAX_NOISE_S)
    except UnusableAudio as error:
        raise ValueError(error.problem.cause) from error
    download.replace(folder / NOISE_FILE)
