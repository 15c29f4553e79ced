"""Kinds of part, such as likelihoods. Each part is one module of its kind's package."""

import importlib
import pkgutil
from functools import cached_property
from typing import cast

from streamfuse.errors import InputError

kinds: list[Parts[object]] = []
# The modules of the parts that were asked for. A job's result depends on these and on no others.
used_modules: set[str] = set()


class Parts[Part]:
    """The part `soft-mask` is the constant `attribute` of the module `package.soft_mask`."""

    def __init__(self, package: str, attribute: str) -> None:
        self._package, self._attribute = package, attribute
        kinds.append(cast("Parts[object]", self))

    @cached_property
    def names(self) -> list[str]:
        modules = pkgutil.iter_modules(importlib.import_module(self._package).__path__)
        return [module.name.replace("_", "-") for module in modules]

    def module(self, name: str) -> str:
        return f"{self._package}.{name.replace('-', '_')}"

    def _load(self, name: str) -> Part:
        return cast(Part, getattr(importlib.import_module(self.module(name)), self._attribute))

    @cached_property
    def survey(self) -> dict[str, Part]:
        """Every part, to choose from. None counts as used."""
        return {name: self._load(name) for name in self.names}

    def __getitem__(self, name: str) -> Part:
        if name not in self.names:
            kind = self._attribute.lower().replace("_", " ")
            raise InputError(f"There is no {kind} {name!r}. There are {', '.join(self.names)}.")
        used_modules.add(self.module(name))
        return self._load(name)
