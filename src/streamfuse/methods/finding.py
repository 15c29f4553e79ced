"""Finding a trained recogniser among an experiment's results."""

from pathlib import Path

from streamfuse.errors import InputError
from streamfuse.front_ends import front_end_named
from streamfuse.methods.model_file import read_description
from streamfuse.methods.recogniser import Recogniser


def model_files(experiment: Path | str) -> dict[str, Path]:
    files = {path.stem: path for path in sorted(Path(experiment, "models").glob("*.h5"))}
    if not files:
        raise InputError(
            f"{experiment} holds no trained models. "
            "Name a finished experiment's folder, such as results/fsdd."
        )
    return files


def load_recogniser(
    experiment: Path | str, method: str | None = None, trust: bool = False
) -> Recogniser:
    """By default `adaptive`, or else the method that did best on the development set.

    With `trust`, any Python that the model holds will run, whoever wrote it.
    """
    files = model_files(experiment)

    def merit(name: str) -> float:
        about = read_description(files[name])
        needs_clean = any(front_end_named(each).needs_clean for each in about.method.front_ends)
        return -1e9 if needs_clean else about.dev_accuracy

    method = method or ("adaptive" if "adaptive" in files else max(files, key=merit))
    if method not in files:
        raise InputError(f"{experiment} has no model for {method}. It has {', '.join(files)}.")
    return Recogniser.load(files[method], trust)
