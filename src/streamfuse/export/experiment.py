"""`streamfuse export`: one method's model and data for HTK, and the test sets as audio."""

import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import soundfile

from streamfuse.errors import InputError
from streamfuse.export import htk
from streamfuse.features.framing import frame_sizes
from streamfuse.methods.finding import load_recogniser, model_files
from streamfuse.methods.method import Coupling, Method, settled
from streamfuse.methods.model_file import read_description
from streamfuse.methods.recogniser import Recogniser
from streamfuse.network.recipe import NETWORK
from streamfuse.results.formats import as_csv
from streamfuse.storage.files import atomically, write_text
from streamfuse.storage.records import read_record
from streamfuse.storage.store import Store
from streamfuse.storage.values import read_value

HTK_KINDS: dict[tuple[str, ...], str] = {("mfcc",): "MFCC_0_D_A", ("mfcc-e",): "MFCC_E_D_A"}


@dataclass
class Provenance:
    seed: int | list[int]
    jobs: list[str]  # each a file of the cache, with a digest for its suffix


def _is_plain(method: Method) -> bool:
    """HTK has only sums of plain Gaussian streams."""
    is_gaussian = (s.likelihood == "gaussian" and s.model != NETWORK for s in method.streams)
    return all(is_gaussian) and method.coupling == Coupling.SUM


def _plain_method(experiment: Path, method: str | None) -> str:
    plain = [
        name
        for name, path in model_files(experiment).items()
        if _is_plain(read_description(path).method)
    ]
    method = method or ("mfcc" if "mfcc" in plain or not plain else plain[0])
    if method not in plain:
        raise InputError(
            f"{method} was not built in {experiment}, or is more than HTK's plain Gaussians. "
            f"These can be exported: {', '.join(plain) or 'none'}."
        )
    return method


def _cached(experiment: Path, job: str) -> Path:
    """Version 0.1.0 kept the digest in the file's name."""
    name, _, digest = job.rpartition(".")
    stable, named = (experiment / "cache" / f"{stem}.h5" for stem in (name, job))
    record = read_record(stable)
    if not (path := stable if record and record.digest == digest else named).exists():
        raise InputError(
            f"The audio in {experiment}/cache is gone, or is not that of these results. "
            "Delete that folder and run the experiment again."
        )
    return path


def _audio_sets(experiment: Path) -> dict[str, Path]:
    """Those of the first seed, as the models are. A set that seeds share is seed 1's."""
    provenance = read_value(experiment / "provenance.json", Provenance)
    first = provenance.seed if isinstance(provenance.seed, int) else provenance.seed[0]
    jobs = {
        found[1]: job
        for start in ("", "seed-1/", f"seed-{first}/")
        for job in provenance.jobs
        if (found := re.fullmatch(rf"{start}(?:prepare|mix)/(.+)\.\w+", job))
    }
    return {name: _cached(experiment, job) for name, job in jobs.items()}


def _write_set(folder: Path, name: str, store: Store, recogniser: Recogniser, kind: str) -> None:
    rate = recogniser.rate
    # Ids may hold anything, so files are numbered and a table leads back to them.
    files = [
        f"{i:06}_{re.sub(r'[^A-Za-z0-9-]', '_', u.id)[-60:]}"
        for i, u in enumerate(store.utterances)
    ]
    is_test = name not in ("train", "dev")
    for part in ("features", "audio")[: 1 + is_test]:
        (folder / part / name).mkdir(parents=True)
    for file, samples in zip(files, store, strict=True):
        frames = np.hstack(
            [each.values for each in recogniser.frames(recogniser.features(samples))]
        )
        (folder / "features" / name / f"{file}.mfc").write_bytes(
            htk.feature_file(frames, kind, frame_sizes(rate)[1] / rate)
        )
        if is_test:
            soundfile.write(folder / "audio" / name / f"{file}.wav", samples, rate, "FLOAT")
    named = dict(zip(files, store.utterances, strict=True))
    write_text(folder / f"{name}.scp", "".join(f"features/{name}/{file}.mfc\n" for file in files))
    write_text(folder / f"{name}.mlf", htk.label_file({file: u.words for file, u in named.items()}))
    rows = ((file, u.id, u.speaker, " ".join(u.words)) for file, u in named.items())
    write_text(folder / f"{name}.csv", as_csv([("file", "utterance", "speaker", "text"), *rows]))


def export(experiment: Path, method: str | None, output: Path | None, trust: bool) -> Path:
    method = _plain_method(experiment, method)
    output = output or experiment / "export" / method
    if output.exists():
        raise InputError(f"{output} already exists. Remove it, or name a new folder with --output.")
    recogniser, sets = load_recogniser(experiment, method, trust), _audio_sets(experiment)
    lexicon, transitions, streams = (
        recogniser.lexicon,
        recogniser.arrays["transitions"],
        recogniser.method.streams,
    )
    kind = HTK_KINDS.get(tuple(stream.model for stream in streams), "USER")
    mixtures = [recogniser.mixtures(stream.model) for stream in streams]
    files = dict(zip(("dict", "hmmlist"), htk.dictionary_and_list(lexicon), strict=True))
    files["hmmdefs"] = htk.model_file(lexicon, transitions, mixtures, recogniser.weights, kind)
    files["wdnet"] = htk.word_network(
        lexicon, transitions, recogniser.description.grammar, settled(recogniser.method.penalty)
    )
    with atomically(output) as folder:
        for name, text in files.items():
            write_text(folder / name, text)
        for name, path in sets.items():
            _write_set(folder, name, Store(path), recogniser, kind)
    return output
