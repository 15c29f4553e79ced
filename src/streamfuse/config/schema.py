"""Every key of the configuration, with its allowed values."""

import math
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    JsonValue,
    create_model,
    model_validator,
)

from streamfuse.audio.noises import GENERATORS
from streamfuse.conditions import Condition, crossed
from streamfuse.config.forms import (
    Count,
    Distinct,
    Listed,
    Lower,
    MayBeOpen,
    Name,
    Names,
    Section,
    Seeds,
    Share,
    Some,
    Tunable,
    TunablePositive,
    Weight,
    one_of,
    one_or_grid,
    one_or_more,
    or_else,
    snr_db,
)
from streamfuse.corpus.formats import FORMATS
from streamfuse.front_ends import front_end_named, front_end_of_each_model, training_front_end
from streamfuse.likelihoods import LIKELIHOODS, Option
from streamfuse.limits import MAX_MIXTURES, MAX_STREAMS, MIN_RATE
from streamfuse.methods.grids import OPEN
from streamfuse.network.recipe import NETWORK
from streamfuse.plugins import is_own_file
from streamfuse.studies import STUDIES, Study

PENALTIES: list[Any] = [10, 0, 20, 40, 80, OPEN]
GAUSSIAN_MODELS = [model for model in front_end_of_each_model() if model != NETWORK]
SUBTRACTED_MODELS = [
    model
    for model in GAUSSIAN_MODELS
    if front_end_named(training_front_end(model)).allows_subtraction
]
Format = Annotated[str, Lower, one_of(FORMATS.names)]


class Source(Section):
    url: Annotated[str, Field(pattern=r"^https?://")]
    checksum: Annotated[str, Field(pattern=r"^(md5|sha1|sha256|git):[0-9a-f]+$")] | None = None
    recordings: Count | None = None


Sources = Annotated[
    list[Annotated[Source, BeforeValidator(lambda v: {"url": v} if isinstance(v, str) else v)]],
    BeforeValidator(one_or_more),
]


class Noise(Section):
    path: str | None = None
    download: Sources = []
    generator: Annotated[str, Lower, one_of(GENERATORS)] | None = None

    @model_validator(mode="after")
    def _has_source(self) -> Self:
        if not (self.path or self.download or self.generator):
            raise ValueError("a noise needs one of path, download, generator")
        return self


class SetSizes(Section):
    train: Count = 400
    dev: Annotated[int, Field(gt=0, le=300)] = 70
    test: Count = 80


class Corpus(Section):
    format: Format
    path: str | None = None
    speakers: Names = []
    test_speakers: Names = []
    test_per_speaker: Count | None = None
    pad: bool | None = None
    words: Annotated[Names, or_else("a list of words, with true and false in quotes")] = []
    join: bool | None = None
    utterances: SetSizes = SetSizes()

    @model_validator(mode="after")
    def _keys_apply(self) -> Self:
        recorded = {"path", "speakers", "test_speakers", "test_per_speaker", "pad", "words", "join"}
        foreign = recorded if FORMATS[self.format].is_synthetic else {"utterances"}
        if unused := self.model_fields_set & foreign:
            raise ValueError(f"{min(unused)} does not apply to a {self.format} corpus")
        return self


class Experiment(Section):
    study: Annotated[str, Lower, one_of(STUDIES.names)]
    corpus: Corpus
    noises: Names | None = None
    snrs: Annotated[list[Annotated[Any, AfterValidator(snr_db)]], Some, Listed, Distinct] | None = (
        None
    )
    methods: Annotated[Names, Some] | None = None
    sample_rate: Annotated[int, Field(ge=MIN_RATE, le=48000)] | None = None
    mixtures: Annotated[int, Field(ge=1, le=MAX_MIXTURES)] | None = None
    states: Annotated[
        Count | dict[str, Count] | Literal["grid"] | None,
        Lower,
        or_else("grid, a number above 0, or a map from word to number"),
    ] = None
    grammar: Annotated[
        list[Annotated[Names, Some]] | Literal["loop", "word", "grid"] | None,
        Lower,
        or_else("loop, word, grid, or a list of lists of words, with true and false in quotes"),
    ] = None
    subtraction_floor: Annotated[list[Share], Some, MayBeOpen] | None = None
    seed: Seeds | None = None
    readings: Annotated[Names, Some] = ["first"]

    def conditions(self, study: Study, noises: list[str]) -> list[Condition]:
        return crossed(noises, self.snrs or study.snrs_db)


class Stream(Section):
    model: Annotated[str, Lower, one_of(front_end_of_each_model(), or_own_file=True)]
    likelihood: Annotated[str, Lower, one_of(LIKELIHOODS.names, or_own_file=True)] = "gaussian"
    weight: Annotated[list[Weight], Some, MayBeOpen, AfterValidator(one_or_grid)] = [1]

    @model_validator(mode="after")
    def _parts_fit(self) -> Self:
        if self.model == NETWORK and self.likelihood != "gaussian":
            raise ValueError("the network takes no likelihood")
        models = None if is_own_file(self.likelihood) else LIKELIHOODS[self.likelihood].models
        if models and self.model not in models:
            raise ValueError(f"likelihood {self.likelihood} needs the model {' or '.join(models)}")
        return self


class Network(Section):
    noise: Annotated[Literal["generated", "none", "test"], Lower] = "generated"
    voices: bool = True
    steps: Annotated[int, Field(ge=20)] | None = None
    members: Annotated[int, Field(ge=1, le=2)] = 2
    warps: bool = True


class Method(Section):
    origin: Annotated[Literal["paper", "extension", "reference"], Lower] = "extension"
    streams: Annotated[list[Stream], Field(max_length=MAX_STREAMS)] = []
    recogniser: Annotated[str, Field(pattern=r"\.py$")] | None = None
    lead: Annotated[str, Lower, one_of(GAUSSIAN_MODELS, or_own_file=True)] | None = None
    subtraction: bool = False
    penalty: Tunable = PENALTIES
    beam: TunablePositive | None = None
    options: dict[str, JsonValue] = {}
    files: Annotated[list[str], BeforeValidator(one_or_more), Distinct] = []
    network: Network = Network()

    @model_validator(mode="after")
    def _streams_fit(self) -> Self:
        likelihoods = [stream.likelihood for stream in self.streams]
        models = [stream.model for stream in self.streams]
        built_in = {name: LIKELIHOODS[name] for name in likelihoods if not is_own_file(name)}
        if bool(self.streams) == bool(self.recogniser):
            raise ValueError("a method needs either streams or a recogniser")
        if self.options and not (self.recogniser or any(map(is_own_file, likelihoods))):
            raise ValueError("options go only to a likelihood or recogniser in a .py file")
        parts = [self.recogniser or "", self.lead or "", *likelihoods, *models]
        if self.files and not any(map(is_own_file, parts)):
            raise ValueError("files are read only by your own code, and this method has none")
        for name, likelihood in built_in.items():
            if likelihood.needs_subtraction and not self.subtraction:
                raise ValueError(f"{name} needs subtraction: true")
        if self.subtraction and set(SUBTRACTED_MODELS).isdisjoint(models):
            allowed = " and ".join(SUBTRACTED_MODELS)
            raise ValueError(f"subtraction applies only to the models {allowed}")
        if self.streams and not any(stream.weight for stream in self.streams):
            raise ValueError("at least one stream needs a weight above 0")
        knows_more = any(likelihood.is_reference for likelihood in built_in.values())
        if self.recogniser or knows_more or self.network.noise == "test":
            self.origin = "reference"
        return self


def _option_key(option: Option) -> Any:
    allowed = Annotated[float, Field(gt=option.above, allow_inf_nan=option.above > -math.inf)]
    return Annotated[list[allowed], Some, MayBeOpen, AfterValidator(one_or_grid)] | None, None


if TYPE_CHECKING:
    MethodWithOptions = Method
else:  # each likelihood's options are keys of a method too
    MethodWithOptions = create_model(
        "Method",
        __base__=Method,
        **{o.name: _option_key(o) for each in LIKELIHOODS.survey.values() for o in each.options},
    )


class Settings(Section):
    run: Annotated[Names, Some]
    seed: Seeds
    tidigits: str | None = None
    experiments: dict[Name, Experiment]
    noises: dict[Name, Noise]
    methods: dict[Name, MethodWithOptions]
    downloads: dict[Format, Annotated[Sources, Some]]
    download_folder: str | None = None
