"""From a downloaded file to a folder of audio. Bad content raises a ValueError."""

import zipfile
import zlib
from pathlib import Path, PurePosixPath

import soundfile

from streamfuse.audio.reading import read_audio
from streamfuse.corpus.origins import NOISE_FILE
from streamfuse.errors import UnusableAudio
from streamfuse.limits import MAX_NOISE_S

NOISEX_RATE = 19980  # its MATLAB files do not say


def _extract(zipped: zipfile.ZipFile, recordings: int | None, folder: Path) -> None:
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


def unpack_corpus(archive: Path, recordings: int | None, folder: Path) -> None:
    try:
        with zipfile.ZipFile(archive) as zipped:
            _extract(zipped, recordings, folder)
    except (zipfile.BadZipFile, zlib.error, EOFError) as error:
        raise ValueError(f"it is not a sound zip archive: {error}") from error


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
