"""Settle a method's open values, and save it with its models as one recogniser."""

import numpy as np

from streamfuse.arrays import Json
from streamfuse.methods.trust import remember_as_own
from streamfuse.methods.tuning import tune
from streamfuse.steps.context import Context
from streamfuse.storage.files import read_json
from streamfuse.storage.hdf5 import load_arrays, part, save_arrays
from streamfuse.storage.store import Store, side_by_side


def run(
    job: Context, hmm: str, models: Json, features: Json, method: Json,
    grammar: list[list[str]] | None, floor: str | None,
) -> None:  # fmt: skip
    about, lead = load_arrays(hmm)
    arrays = {"transitions": lead["transitions"]}
    for model, paths in models.items():
        members = [part(model, load_arrays(path)[1]) for path in paths]
        for name in members[0]:
            arrays[f"{model}:{name}"] = np.concatenate([each[name] for each in members])
    subtraction = read_json(floor) if floor else {"floor": 0}
    description = {key: about[key] for key in ("lexicon", "rate")}
    description |= {"grammar": grammar, "method": method, "floor": subtraction["floor"]}
    utterances = Store(next(iter(features.values()))).utterances
    description = tune(description, arrays, list(side_by_side(features)), utterances)
    if floor:
        description["tuned"]["subtraction_floor"] = {
            "value": subtraction["floor"],
            "grid": subtraction["grid"],
        }
    remember_as_own(method)
    save_arrays(job.output, description, arrays)
