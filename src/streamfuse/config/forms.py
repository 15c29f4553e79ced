"""The forms in which people type values, and the types that accept them."""

import math
import re
from collections.abc import Collection
from typing import Annotated, Any

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    WrapValidator,
    model_validator,
)

from streamfuse.methods.grids import OPEN
from streamfuse.plugins import is_own_file


def _lower(value: Any) -> Any:
    return value.strip().lower() if isinstance(value, str) and not is_own_file(value) else value


def one_or_more(value: Any) -> Any:
    return value if isinstance(value, list) else [value]


def _as_list(value: Any) -> Any:
    if isinstance(value, str):
        return re.split(r"\s*;\s*|\s*,\s+|,(?=\D)", value.strip())
    return one_or_more(value)


def _as_seeds(value: Any) -> list[str]:
    """As text, so that `true` is no seed. A comma here is never a decimal one."""
    return re.findall(r"[^\s,;]+", " ".join(map(str, one_or_more(value))))


def _distinct(values: list[Any]) -> list[Any]:
    return list(dict.fromkeys(values))


def _name(value: str) -> str:
    if not re.fullmatch(r"[^\W_][\w-]{0,59}", value):
        raise ValueError("a name must be 1 to 60 letters, digits, - or _, and start with no sign")
    return value


def snr_db(value: Any) -> float | None:
    if (text := str(value).strip().lower()) == "clean":
        return None
    number = re.fullmatch(r"([-+]?\d+(?:\.\d*)?) *(?:db)?", text.replace("\N{MINUS SIGN}", "-"))
    if not number or abs(float(number[1])) > 100:
        raise ValueError(
            f"{value!r} is not allowed; write clean, or dB from -100 to 100 such as 7.5"
        )
    return round(float(number[1]), 3) + 0.0


def one_of(names: Collection[str], or_own_file: bool = False) -> AfterValidator:
    def validate(name: str) -> str:
        if name not in names and not (or_own_file and is_own_file(name)):
            allowed = ", ".join(names) + (", or a .py file" if or_own_file else "")
            raise ValueError(f"unknown name {name!r}; allowed: {allowed}")
        return name

    return AfterValidator(validate)


def or_else(allowed: str) -> WrapValidator:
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


def one_or_grid(values: list[Any]) -> Any:
    return values[0] if len(values) == 1 else values


Lower, Listed, Distinct = (
    BeforeValidator(_lower),
    BeforeValidator(_as_list),
    AfterValidator(_distinct),
)
Some, MayBeOpen = Field(min_length=1), WrapValidator(_may_be_open)
Name = Annotated[str, AfterValidator(_name)]
Names = Annotated[list[str], Listed, Distinct]
Seeds = Annotated[list[int], Some, BeforeValidator(_as_seeds), Distinct]
Count = Annotated[int, Field(gt=0)]
Number = Annotated[float, Field(allow_inf_nan=False)]
Positive = Annotated[float, Field(gt=0)]
Share = Annotated[float, Field(gt=0, le=1)]
Weight = Annotated[Number, Field(ge=0)]
# One value is used as it is, and several are a grid for tuning.
Tunable = Annotated[list[Number], Some, MayBeOpen, AfterValidator(one_or_grid)]
TunablePositive = Annotated[list[Positive], Some, MayBeOpen, AfterValidator(one_or_grid)]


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
