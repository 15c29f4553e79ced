"""What a recogniser's file says of it, beside its arrays."""

from dataclasses import dataclass, field, fields
from pathlib import Path

from streamfuse.arrays import Array
from streamfuse.errors import InputError
from streamfuse.hmm.model import Grammar
from streamfuse.methods.grids import Choice
from streamfuse.methods.method import Method
from streamfuse.storage import hdf5
from streamfuse.storage.values import plain, typed


@dataclass(frozen=True)
class Description:
    lexicon: dict[str, int]  # each word's number of states
    rate: int
    grammar: Grammar
    method: Method
    floor: float = 0  # of spectral subtraction
    tuned: dict[str, Choice] = field(default_factory=dict)
    dev_accuracy: float = 0
    mean_mask: float | None = None  # on the development set, if a stream has a mask to show
    sources: dict[str, str] = field(default_factory=dict)  # the text of the user's plug-ins
    own_files: dict[str, str] = field(default_factory=dict)  # digests of all that they read


def save_model(path: Path, description: Description, arrays: dict[str, Array]) -> None:
    """The file has the sources and the likelihoods' numbers directly in the method."""
    stored = plain(description)
    stored["method"] |= stored["method"].pop("numbers") | {"sources": stored.pop("sources")}
    hdf5.save_arrays(path, stored, arrays)


def read_description(path: Path | str) -> Description:
    stored = hdf5.read_description(path)
    try:
        method, named = stored["method"], {"sources", *(each.name for each in fields(Method))}
        numbers = {name: method[name] for name in method.keys() - named}
        nested = {"method": method | {"numbers": numbers}, "sources": method["sources"]}
        return typed(stored | nested, Description)
    except (KeyError, ValueError) as error:
        raise InputError(f"{path} is not a recogniser: {error}") from error
