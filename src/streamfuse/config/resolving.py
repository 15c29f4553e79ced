"""From the configuration to one experiment's settings in full."""

import os
from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import cast

from platformdirs import user_cache_path

from streamfuse.audio.noises import Noise
from streamfuse.config import schema
from streamfuse.config.loading import BUILTIN_FILE, read_file
from streamfuse.config.readings import under_each_reading
from streamfuse.corpus.formats import FORMATS, Corpus
from streamfuse.corpus.listing import Rate
from streamfuse.corpus.origins import NOISE_FILE, Download, Origin
from streamfuse.corpus.transcripts import as_one_word, words_of
from streamfuse.corpus.vocabulary import GRID_SLOTS, GRID_STATES
from streamfuse.errors import InputError
from streamfuse.experiment import Contender, Experiment
from streamfuse.hmm.model import ONE_WORD, Grammar, States
from streamfuse.methods.method import Method, Stream, Tunable
from streamfuse.network.recipe import NETWORK, Network
from streamfuse.plugins import is_own_file
from streamfuse.studies import STUDIES, Study
from streamfuse.typed_files import find_path

WORD_STATES = 13


def defined(key: str, names: Iterable[str], definitions: Iterable[str]) -> list[str]:
    """The names as their definitions spell them."""
    known = {name.casefold(): name for name in definitions}
    for name in names:
        if name.casefold() not in known:
            allowed = ", ".join(known.values())
            raise InputError(f"Configuration: {key}: unknown name {name!r}; allowed: {allowed}")
    return list(dict.fromkeys(known[name.casefold()] for name in names))


def download_folder(settings: schema.Settings) -> Path:
    folder = settings.download_folder or user_cache_path("streamfuse") / "downloads"
    return Path(folder).expanduser().absolute()


def _origins(sources: list[schema.Source]) -> list[Origin]:
    return [Origin(each.url, each.checksum, each.recordings) for each in sources]


def _corpus(settings: schema.Settings, name: str, study: Study) -> tuple[Corpus, Download | None]:
    given, download = settings.experiments[name].corpus, None
    corpus_format = FORMATS[given.format]
    if path := given.path or (settings.tidigits if given.format == "tidigits" else ""):
        path = find_path("", path)
    elif given.format in settings.downloads:
        download = Download(given.format, _origins(settings.downloads[given.format]), False)
        path = str(download_folder(settings) / download.folder_name)
    elif not corpus_format.is_synthetic:
        raise InputError(
            corpus_format.how_to_get
            or f"Configuration: experiments.{name}.corpus.path: a {given.format} corpus needs one"
        )
    imitated = FORMATS[study.corpus_format] if corpus_format.is_synthetic else corpus_format
    corpus = Corpus(
        given.format,
        path or "",
        given.speakers,
        given.test_speakers,
        given.test_per_speaker,
        given.pad,
        sizes=given.utterances.model_dump() if corpus_format.is_synthetic else {},
        has_grid_sentences=imitated.has_grid_sentences,
        words=[as_one_word(word) or word for word in given.words],
        join=given.join,
    )
    return corpus, download


def _noise(settings: schema.Settings, name: str) -> tuple[Noise, Download | None]:
    """A path wins over a download, and that over a generator."""
    given = settings.noises[name]
    if given.path:
        return Noise(find_path("", given.path)), None
    if given.download:
        download = Download(name, _origins(given.download), is_noise=True)
        path = download_folder(settings) / download.folder_name / NOISE_FILE
        return Noise(str(path)), download
    return Noise(generator=given.generator), None


def _existing(name: str) -> str:
    if not os.path.exists(path := find_path("", name)):
        raise InputError(f"{path}: No such file or directory.")
    return path


def _part(name: str) -> str:
    return _existing(name) if is_own_file(name) else name


def _method(given: schema.Method, grammar: Grammar) -> Method:
    streams = tuple(
        Stream(_part(s.model), _part(s.likelihood), cast(Tunable, s.weight)) for s in given.streams
    )
    first_gaussian = next((each.model for each in streams if each.model != NETWORK), "mfcc")
    method = Method(
        streams,
        recogniser=given.recogniser and _part(given.recogniser),
        lead=_part(given.lead or first_gaussian),
        subtraction=given.subtraction,
        penalty=0.0 if grammar else cast(Tunable, given.penalty),  # slots fix the word count
        beam=cast(Tunable | None, given.beam),
        network=Network(**given.network.model_dump()),
        options=given.options,
        files=tuple(map(_existing, given.files)),
    )
    # Each further stream adds to the error of the rough scores by which paths are dropped.
    beams = (len(streams) * x.default_beam for x in method.likelihoods if x.default_beam)
    numbers = {
        option.name: float(option.default) if value is None else value
        for likelihood in method.likelihoods
        for option in likelihood.options
        for value in [getattr(given, option.name)]
    }
    return replace(method, beam=method.beam or max(beams, default=None), numbers=numbers)


@cache
def _built_in_methods() -> dict[str, schema.Method]:
    given = read_file(BUILTIN_FILE)["methods"]
    return {name: schema.MethodWithOptions(**keys) for name, keys in given.items()}


def as_published(names: list[str], grammar: Grammar) -> list[Method]:
    """Built-in methods, whatever the configuration says of them."""
    return [_method(_built_in_methods()[name], grammar) for name in names]


def _contender(
    name: str, given: schema.Method, experiment: schema.Experiment, grammar: Grammar
) -> Contender:
    method, built_in = _method(given, grammar), _built_in_methods().get(name)
    models = [stream.model for stream in given.streams]
    has_built_in_models = built_in is not None and [s.model for s in built_in.streams] == models
    study, has_own_floors = STUDIES[experiment.study], bool(experiment.subtraction_floor)
    readings = under_each_reading(name, method, has_built_in_models, study, has_own_floors)
    return Contender(name, given.origin, readings)


def _grammar(given: schema.Experiment, corpus: Corpus) -> Grammar:
    corpus_format = FORMATS[corpus.format]
    is_isolated = corpus_format.has_single_words and not corpus.is_joined
    if isinstance(given.grammar, list):
        spelled = as_one_word if corpus_format.has_word_folders else str
        slots = (" ".join(map(spelled, slot)) for slot in given.grammar)
        return [list(dict.fromkeys(words_of(slot))) for slot in slots]
    if given.grammar == "word" or (not given.grammar and is_isolated):
        return ONE_WORD
    is_grid = given.grammar == "grid" if given.grammar else corpus.has_grid_sentences
    return GRID_SLOTS if is_grid else None


def _states(given: schema.Experiment, corpus: Corpus) -> States:
    if isinstance(given.states, dict) and given.states:
        return {as_one_word(word): count for word, count in given.states.items()}
    if isinstance(given.states, int):
        return given.states
    return GRID_STATES if given.states or corpus.has_grid_sentences else WORD_STATES


def _readings(name: str, given: schema.Experiment) -> list[str]:
    """In the study's order, whatever the user's."""
    study = STUDIES[given.study]
    known = [reading.name for reading in study.readings_with(bool(given.subtraction_floor))]
    replaced = [reading.name for reading in study.readings if reading.name not in known]
    allowed = ["first", "all", *known, *replaced]
    chosen = defined(f"experiments.{name}.readings", given.readings, allowed)
    chosen += known if "all" in chosen else known[:1] if {"first", *replaced} & {*chosen} else []
    return [reading for reading in known if reading in chosen]


def resolve(settings: schema.Settings, name: str) -> Experiment:
    given, key = settings.experiments[name], f"experiments.{name}"
    study = STUDIES[given.study]
    corpus, download = _corpus(settings, name, study)
    grammar = _grammar(given, corpus)
    noises = study.noises if given.noises is None else given.noises
    conditions = given.conditions(study, defined(f"{key}.noises", noises, settings.noises))
    if not conditions:
        raise InputError(f"Configuration: {key}: it needs a noise, or clean among its snrs")
    rate = Rate(given.sample_rate or study.sample_rate, is_fixed=bool(given.sample_rate))
    if download:  # jobs need the rate before there are recordings to look at
        rate = Rate(rate.given(FORMATS[corpus.format].rate or rate.hz), is_fixed=True)
    used = {c.noise: _noise(settings, c.noise) for c in conditions if c.snr_db is not None}
    return Experiment(
        name,
        given.study,
        given.seed or settings.seed,
        _readings(name, given),
        corpus,
        rate,
        {name: noise for name, (noise, _) in used.items()},
        list(filter(None, [download, *(download for _, download in used.values())])),
        conditions,
        [
            _contender(method, settings.methods[method], given, grammar)
            for method in defined(
                f"{key}.methods", given.methods or study.methods, settings.methods
            )
        ],
        grammar,
        _states(given, corpus),
        given.mixtures or study.mixtures,
        study.silence_factor,
        [*(given.subtraction_floor or [])],
    )


def check_names(settings: schema.Settings) -> None:
    defined("run", settings.run, settings.experiments)
    for name, experiment in settings.experiments.items():
        defined(f"experiments.{name}.noises", experiment.noises or [], settings.noises)
        defined(f"experiments.{name}.methods", experiment.methods or [], settings.methods)
        _readings(name, experiment)
    if "none" in settings.noises:
        raise InputError(
            "Configuration: noises.none: that name stands for clean speech; choose another"
        )
