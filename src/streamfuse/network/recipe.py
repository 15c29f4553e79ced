"""The settings of the network."""

from dataclasses import dataclass

NETWORK = "network"  # its name as a stream's model


@dataclass(frozen=True)
class Recipe:
    """Those that its training depends on."""

    noise: str  # generated, none or test
    voices: bool
    steps: int | None

    @property
    def label(self) -> str:
        steps = f"-{self.steps}-steps" if self.steps else ""
        return self.noise + ("" if self.voices else "-own-voices") + steps


@dataclass(frozen=True)
class Network(Recipe):
    members: int
    warps: bool

    @property
    def recipe(self) -> Recipe:
        return Recipe(self.noise, self.voices, self.steps)
