"""`streamfuse export`: one method's model and data for HTK, and the test sets as audio."""

import re
from pathlib import Path

import numpy as np
import soundfile

from streamfuse.errors import InputError
from streamfuse.export import htk
from streamfuse.features.framing import frame_sizes
from streamfuse.methods import catalogue
from streamfuse.methods.finding import load_recogniser, model_files
from streamfuse.methods.recogniser import Recogniser
from streamfuse.results.formats import as_csv
from streamfuse.storage.files import atomically, read_json, write_text
from streamfuse.storage.hdf5 import read_description
from streamfuse.storage.store import Store


def _plain_method(experiment: Path, method: str | None) -> str:
    """HTK has only plain Gaussian streams."""
    plain = [
        name
        for name, path in model_files(experiment).items()
        if all(
            stream["likelihood"] == "gaussian" and stream["model"] != catalogue.NETWORK
            for stream in read_description(path)["method"]["streams"]
        )
    ]
    method = method or ("mfcc" if "mfcc" in plain or not plain else plain[0])
    if method not in plain:
        raise InputError(
            f"{method} was not built in {experiment}, or is more than HTK's plain Gaussians. "
            f"These can be exported: {', '.join(plain) or 'none'}."
        )
    return method


def _audio_sets(experiment: Path) -> dict[str, Path]:
    jobs = read_json(experiment / "provenance.json")["jobs"]
    paths = [
        experiment / "cache" / f"{job}.h5" for job in jobs if job.startswith(("prepare/", "mix/"))
    ]
    if not all(path.exists() for path in paths):
        raise InputError(
            f"The audio in {experiment}/cache is gone. "
            "Delete that folder and run the experiment again."
        )
    return {path.stem.rpartition(".")[0]: path for path in paths}


def _write_set(folder: Path, name: str, store: Store, recogniser: Recogniser, kind: str) -> None:
    method, rate = recogniser.method, recogniser.rate
    # Ids may hold anything, so files are numbered and a table leads back to them.
    files = [
        f"{i:06}_{re.sub(r'[^A-Za-z0-9-]', '_', u['id'])[-60:]}"
        for i, u in enumerate(store.utterances)
    ]
    is_test = name not in ("train", "dev")
    for part in ("features", "audio")[: 1 + is_test]:
        (folder / part / name).mkdir(parents=True)
    for file, samples in zip(files, store, strict=True):
        features = recogniser.features(samples)
        frames = np.hstack(
            [
                features[catalogue.decoding_front_end(method, s)][:, catalogue.columns(s["model"])]
                for s in method["streams"]
            ]
        )
        (folder / "features" / name / f"{file}.mfc").write_bytes(
            htk.feature_file(frames, kind, frame_sizes(rate)[1] / rate)
        )
        if is_test:
            soundfile.write(folder / "audio" / name / f"{file}.wav", samples, rate, "FLOAT")
    named = dict(zip(files, store.utterances, strict=True))
    write_text(folder / f"{name}.scp", "".join(f"features/{name}/{file}.mfc\n" for file in files))
    write_text(
        folder / f"{name}.mlf", htk.label_file({file: u["words"] for file, u in named.items()})
    )
    rows = ((file, u["id"], u["speaker"], " ".join(u["words"])) for file, u in named.items())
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
        recogniser.method["streams"],
    )
    kind = "MFCC_0_D_A" if [stream["model"] for stream in streams] == ["mfcc"] else "USER"
    mixtures = [recogniser.mixtures(stream["model"]) for stream in streams]
    files = dict(zip(("dict", "hmmlist"), htk.dictionary_and_list(lexicon), strict=True))
    files["hmmdefs"] = htk.model_file(
        lexicon, transitions, mixtures, [s["weight"] for s in streams], kind
    )
    files["wdnet"] = htk.word_network(
        lexicon, transitions, recogniser.description["grammar"], recogniser.method["penalty"]
    )
    with atomically(output) as folder:
        for name, text in files.items():
            write_text(folder / name, text)
        for name, path in sets.items():
            _write_set(folder, name, Store(path), recogniser, kind)
    return output
