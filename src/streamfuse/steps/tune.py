"""Settle a method's open values, and save it with its models as one recogniser."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from streamfuse.arrays import Array
from streamfuse.hmm.files import load_hmm
from streamfuse.hmm.model import Grammar
from streamfuse.methods.grids import Choice
from streamfuse.methods.method import Method
from streamfuse.methods.model_file import Description, save_model
from streamfuse.methods.trust import remember_as_own
from streamfuse.methods.tuning import tune
from streamfuse.own_modules import files_in_use
from streamfuse.plugins import OwnCode
from streamfuse.storage.hdf5 import load_arrays, part
from streamfuse.storage.store import Store, side_by_side
from streamfuse.storage.values import read_value


def _arrays_of(model: str, files: list[dict[str, Array]]) -> Iterator[tuple[str, Array]]:
    """From the one file that has the model, or joined from each of a network's members."""
    members = [found for arrays in files if (found := part(model, arrays))]
    for name in members[0]:
        yield f"{model}:{name}", np.concatenate([each[name] for each in members])


def run(
    hmm: Path, fitted: list[Path], network: list[Path], features: list[Path], floor: Path | None,
    recogniser: Path, method: Method, grammar: Grammar,
) -> None:  # fmt: skip
    lead, stores = load_hmm(hmm), [*map(Store, features)]
    files = [load_arrays(path)[1] for path in (hmm, *fitted, *network)]
    arrays = {"transitions": lead.transitions}
    for stream in method.streams:
        arrays.update(_arrays_of(stream.model, files))
    sources = dict(OwnCode.read(method.own_code, method.files).sources)
    untuned = Description(
        dict(lead.lexicon.lengths), stores[0].rate, grammar, method, sources=sources
    )
    tuned = tune(untuned, arrays, list(side_by_side(stores)), stores[0].utterances)
    if floor:
        choice = read_value(floor, Choice)
        tuned = replace(
            tuned, floor=choice.value, tuned=tuned.tuned | {"subtraction_floor": choice}
        )
    remember_as_own(sources)
    save_model(recogniser, replace(tuned, own_files=files_in_use()), arrays)
