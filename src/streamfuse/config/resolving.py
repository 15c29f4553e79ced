"""One experiment's settings in full, as plain data."""

from collections.abc import Iterable
from pathlib import Path

from streamfuse.arrays import Json
from streamfuse.config.loading import BUILTIN_FILE, read_file
from streamfuse.config.schema import Experiment, Method, Settings
from streamfuse.config.studies import STUDIES, SUBTRACTION_FLOORS, WORD_STATES
from streamfuse.corpus.transcripts import words_of
from streamfuse.corpus.vocabulary import GRID_SLOTS, GRID_STATES
from streamfuse.errors import InputError
from streamfuse.methods.catalogue import is_own_file
from streamfuse.typed_files import find_path, read_text

TIGHTLY_CUT = ("audiomnist", "fsdd", "grid")
# Only a mask has a beam by default: its search judges paths by their future too. Judged by their
# past alone, the best path can trail by any amount, most of all under models of little data.
LOOK_AHEAD_BEAM = 150.0
NO_TIDIGITS = (
    "TIDIGITS is missing. It is licensed by the Linguistic Data Consortium as LDC93S10 "
    "(https://catalog.ldc.upenn.edu/LDC93S10).\n"
    "With a copy:   ./run papers --config tidigits=DIR\n"
    "Without one:   ./run open   runs the same studies on open corpora, and needs no licence."
)


def defined(key: str, names: Iterable[str], definitions: Iterable[str]) -> list[str]:
    """The names as their definitions spell them."""
    known = {name.casefold(): name for name in definitions}
    for name in names:
        if name.casefold() not in known:
            allowed = ", ".join(known.values())
            raise InputError(f"Configuration: {key}: unknown name {name!r}; allowed: {allowed}")
    return list(dict.fromkeys(known[name.casefold()] for name in names))


def _corpus(settings: Settings, name: str, experiment: Experiment) -> Json:
    corpus = experiment.corpus.model_dump()
    kind = corpus["format"]
    path = corpus["path"] or (settings.tidigits if kind == "tidigits" else None)
    if kind == "tidigits" and not path:
        raise InputError(NO_TIDIGITS)
    if kind in ("table", "kaldi") and not path:
        raise InputError(
            f"Configuration: experiments.{name}.corpus.path: a {kind} corpus needs one"
        )
    sources = [] if path else settings.downloads.get(kind, [])
    return corpus | {
        "path": path and find_path("", path),
        "pad": True if corpus["pad"] is None and kind in TIGHTLY_CUT else corpus["pad"],
        "speaks": "grid"
        if kind == "grid" or (kind, experiment.study) == ("synthetic", "joshi")
        else None,
        "download": [source.model_dump() for source in sources],
    }


def _method(method: Method, has_loop: bool) -> Json:
    plain = method.model_dump(warnings=False)
    parts = [
        method.recogniser,
        method.lead,
        *(n for s in method.streams for n in (s.model, s.likelihood)),
    ]
    files = [part for part in parts if part and is_own_file(part)]
    plain["sources"] = {name: read_text(Path(find_path("", name))) for name in files}
    if any(stream.likelihood.endswith("-mask") for stream in method.streams):
        plain["beam"] = plain["beam"] or LOOK_AHEAD_BEAM
    if not has_loop:
        plain["penalty"] = 0.0  # every path has the same number of words
    return plain


def as_published(names: list[str], has_loop: bool) -> list[Json]:
    """Built-in methods, whatever the configuration says of them."""
    builtin = read_file(BUILTIN_FILE)["methods"]
    return [_method(Method.model_validate(builtin[name]), has_loop) for name in names]


def _language(experiment: Experiment, speaks: str | None) -> Json:
    grammar, states = experiment.grammar or speaks, experiment.states or speaks or WORD_STATES
    if isinstance(states, dict):
        states = {" ".join(words_of(word)): count for word, count in states.items()}
    slots = GRID_SLOTS if grammar == "grid" else None
    if isinstance(grammar, list):
        slots = [list(dict.fromkeys(words_of(" ".join(slot)))) for slot in grammar]
    return {"grammar": slots, "states": GRID_STATES if states == "grid" else states}


def resolve(settings: Settings, name: str) -> Json:
    experiment = settings.experiments[name]
    given = experiment.model_dump(exclude_none=True, warnings=False)
    full: Json = {"subtraction_floor": SUBTRACTION_FLOORS} | STUDIES[experiment.study] | given
    corpus = _corpus(settings, name, experiment)
    full |= _language(experiment, corpus["speaks"])
    noises = defined(f"experiments.{name}.noises", full["noises"], settings.noises)
    methods = defined(f"experiments.{name}.methods", full["methods"], settings.methods)
    if full["snrs"] == ["clean"]:
        noises = []
    elif not noises and "clean" not in full["snrs"]:
        raise InputError(
            f"Configuration: experiments.{name}: it needs a noise, or clean among its snrs"
        )
    return full | {
        "name": name,
        "follows_corpus_rate": experiment.sample_rate is None,
        "seed": settings.seed,
        "corpus": corpus,
        "noises": [_noise(settings, noise) for noise in noises],
        "methods": [
            _method(settings.methods[method], not full["grammar"]) | {"name": method}
            for method in methods
        ],
    }


def _noise(settings: Settings, name: str) -> Json:
    """A path wins over a download, and that over a generator."""
    noise = settings.noises[name]
    if noise.path:
        return {"name": name, "path": find_path("", noise.path)}
    if noise.download:
        return {"name": name, "download": [source.model_dump() for source in noise.download]}
    return {"name": name, "generator": noise.generator}


def check_names(settings: Settings) -> None:
    defined("run", settings.run, settings.experiments)
    for name, experiment in settings.experiments.items():
        defined(f"experiments.{name}.noises", experiment.noises or [], settings.noises)
        defined(f"experiments.{name}.methods", experiment.methods or [], settings.methods)
    if "none" in settings.noises:
        raise InputError(
            "Configuration: noises.none: that name stands for clean speech; choose another"
        )
