"""Every key of the configuration, with its allowed values."""

import math
import re
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    JsonValue,
    ValidationError,
    WrapValidator,
    model_validator,
)

from streamfuse.limits import MAX_MIXTURES, MAX_STREAMS, MIN_RATE
from streamfuse.methods.catalogue import MODELS, NETWORK, is_own_file
from streamfuse.methods.grids import OPEN

PENALTIES: list[Any] = [10, 0, 20, 40, 80, OPEN]
# Each likelihood, and the only models that it fits.
LIKELIHOODS = {
    "gaussian": None,
    "rejection": None,
    "soft-decision": ["fullband", "subband"],
    "hard-mask": ["ratemap"],
    "soft-mask": ["ratemap"],
    "oracle-mask": ["ratemap"],
    "vts": ["mfcc"],
}


def _lower(value: Any) -> Any:
    return value.strip().lower() if isinstance(value, str) and not is_own_file(value) else value


def _as_list(value: Any) -> Any:
    if isinstance(value, str):
        return re.split(r"\s*;\s*|\s*,\s+|,(?=\D)", value.strip())
    return value if isinstance(value, list) else [value]


def _distinct(values: list[Any]) -> list[Any]:
    return list(dict.fromkeys(values))


def _name(value: str) -> str:
    if not re.fullmatch(r"[^\W_][\w-]{0,59}", value):
        raise ValueError("a name must be 1 to 60 letters, digits, - or _, and start with no sign")
    return value


def _snr(value: Any) -> float | str:
    if (text := str(value).strip().lower()) == "clean":
        return text
    number = re.fullmatch(r"([-+]?\d+(?:\.\d*)?) *(?:db)?", text.replace("\N{MINUS SIGN}", "-"))
    if not number or abs(float(number[1])) > 100:
        raise ValueError(
            f"{value!r} is not allowed; write clean, or dB from -100 to 100 such as 7.5"
        )
    return round(float(number[1]), 3) + 0.0


def _or_else(allowed: str) -> WrapValidator:
    """One message for a key of several forms, where pydantic would give one for each."""

    def validate(value: Any, handler: Any) -> Any:
        try:
            return handler(value)
        except ValidationError as error:
            raise ValueError(f"{value!r} is not allowed; write {allowed}") from error

    return WrapValidator(validate)


def _may_be_open(value: Any, handler: Any) -> list[Any]:
    """A list of numbers, with OPEN last if the grid may grow."""
    listed = _as_list(value)
    if listed[-1:] not in ([OPEN], ["\N{HORIZONTAL ELLIPSIS}"]):
        return list(handler(listed))
    numbers = _distinct(handler(listed[:-1]))
    if len(numbers) < 3 or math.inf in numbers:
        raise ValueError(f"a list that ends in {OPEN} needs three or more finite numbers")
    return [*numbers, OPEN]


def _grid(values: list[Any]) -> Any:
    return values[0] if len(values) == 1 else values


Lower, Listed, Distinct = (
    BeforeValidator(_lower),
    BeforeValidator(_as_list),
    AfterValidator(_distinct),
)
Some, MayBeOpen = Field(min_length=1), WrapValidator(_may_be_open)
Name = Annotated[str, AfterValidator(_name)]
Names = Annotated[list[str], Listed, Distinct]
Count = Annotated[int, Field(gt=0)]
Number = Annotated[float, Field(allow_inf_nan=False)]
Positive = Annotated[float, Field(gt=0)]
Share = Annotated[float, Field(gt=0, le=1)]
Weight = Annotated[Number, Field(ge=0)]
# One value is used as it is, and several are a grid for tuning.
Tunable = Annotated[list[Number], Some, MayBeOpen, AfterValidator(_grid)]
TunablePositive = Annotated[list[Positive], Some, MayBeOpen, AfterValidator(_grid)]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True, validate_default=True)

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, value: Any) -> Any:
        if not isinstance(value, dict):
            raise ValueError(
                f"{value!r} is not allowed; write keys from {', '.join(cls.model_fields)}"
            )
        value = {_lower(key): item for key, item in value.items()}
        if unknown := [key for key in value if key not in cls.model_fields]:
            raise ValueError(f"unknown key {unknown[0]!r}; allowed: {', '.join(cls.model_fields)}")
        return {key: item for key, item in value.items() if item is not None}


class Source(Section):
    url: Annotated[str, Field(pattern=r"^https?://")]
    checksum: Annotated[str, Field(pattern=r"^(md5|sha1|sha256|git):[0-9a-f]+$")] | None = None
    recordings: Count | None = None


Sources = Annotated[
    list[Annotated[Source, BeforeValidator(lambda v: {"url": v} if isinstance(v, str) else v)]],
    BeforeValidator(lambda value: value if isinstance(value, list) else [value]),
]


class Noise(Section):
    path: str | None = None
    download: Sources = []
    generator: Annotated[Literal["hiss", "engine", "workshop"] | None, Lower] = None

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
    format: Annotated[
        Literal["synthetic", "tidigits", "grid", "audiomnist", "fsdd", "kaldi", "table"], Lower
    ]
    path: str | None = None
    speakers: Names = []
    test_speakers: Names = []
    test_per_speaker: Count | None = None
    pad: bool | None = None
    utterances: SetSizes = SetSizes()

    @model_validator(mode="after")
    def _keys_apply(self) -> Self:
        recorded = {"path", "speakers", "test_speakers", "test_per_speaker", "pad"}
        foreign = recorded if self.format == "synthetic" else {"utterances"}
        if unused := self.model_fields_set & foreign:
            raise ValueError(f"{min(unused)} does not apply to a {self.format} corpus")
        return self


class Experiment(Section):
    study: Annotated[Literal["zhang", "joshi"], Lower]
    corpus: Corpus
    noises: Names | None = None
    snrs: Annotated[list[Annotated[Any, AfterValidator(_snr)]], Some, Listed, Distinct] | None = (
        None
    )
    methods: Annotated[Names, Some] | None = None
    sample_rate: Annotated[int, Field(ge=MIN_RATE, le=48000)] | None = None
    mixtures: Annotated[int, Field(ge=1, le=MAX_MIXTURES)] | None = None
    states: Annotated[
        Count | dict[str, Count] | Literal["grid"] | None,
        Lower,
        _or_else("grid, a number above 0, or a map from word to number"),
    ] = None
    grammar: Annotated[
        list[Annotated[Names, Some]] | Literal["loop", "grid"] | None,
        Lower,
        _or_else("loop, grid, or a list of lists of words, with true and false in quotes"),
    ] = None
    subtraction_floor: Annotated[list[Share], Some, MayBeOpen] | None = None


class Stream(Section):
    model: Annotated[str, Lower]
    likelihood: Annotated[str, Lower] = "gaussian"
    weight: Annotated[list[Weight], Some, MayBeOpen, AfterValidator(_grid)] = [1]

    @model_validator(mode="after")
    def _parts_fit(self) -> Self:
        for key, allowed in (("model", [*MODELS, NETWORK]), ("likelihood", [*LIKELIHOODS])):
            if (value := getattr(self, key)) not in allowed and not is_own_file(value):
                raise ValueError(
                    f"unknown {key} {value!r}; allowed: {', '.join(allowed)}, or a .py file"
                )
        if self.model == NETWORK and self.likelihood != "gaussian":
            raise ValueError("the network takes no likelihood")
        if self.model not in (models := LIKELIHOODS.get(self.likelihood) or [self.model]):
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
    lead: Annotated[str | None, Lower] = None
    subtraction: bool = False
    penalty: Tunable = PENALTIES
    beam: TunablePositive | None = None
    alpha: TunablePositive = [0.2]
    threshold: Tunable = [7]
    slope: TunablePositive = [0.5]
    options: dict[str, JsonValue] = {}
    network: Network = Network()

    @model_validator(mode="after")
    def _streams_fit(self) -> Self:
        likelihoods = [stream.likelihood for stream in self.streams]
        models = [stream.model for stream in self.streams]
        if bool(self.streams) == bool(self.recogniser):
            raise ValueError("a method needs either streams or a recogniser")
        if self.lead and self.lead not in MODELS and not is_own_file(self.lead):
            raise ValueError(
                f"unknown lead {self.lead!r}; allowed: {', '.join(MODELS)}, or a .py file"
            )
        if self.options and not (self.recogniser or any(map(is_own_file, likelihoods))):
            raise ValueError("options go only to a likelihood or recogniser in a .py file")
        if likelihoods.count("vts") > 1:
            raise ValueError("only one stream can use vts")
        if "soft-decision" in likelihoods and not self.subtraction:
            raise ValueError("soft-decision needs subtraction: true")
        if self.subtraction and not {"fullband", "subband"} & set(models):
            raise ValueError("subtraction applies only to the models fullband and subband")
        if self.streams and not any(stream.weight for stream in self.streams):
            raise ValueError("at least one stream needs a weight above 0")
        if self.recogniser or "oracle-mask" in likelihoods or self.network.noise == "test":
            self.origin = "reference"
        self.lead = self.lead or next((model for model in models if model != NETWORK), "mfcc")
        return self


class Settings(Section):
    run: Annotated[Names, Some]
    seed: int
    tidigits: str | None = None
    experiments: dict[Name, Experiment]
    noises: dict[Name, Noise]
    methods: dict[Name, Method]
    downloads: dict[
        Annotated[Literal["grid", "audiomnist", "fsdd"], Lower], Annotated[Sources, Some]
    ]
    download_folder: str | None = None
