"""The conditions in which the test set is heard."""

from dataclasses import dataclass, fields, replace
from itertools import product

NONE = "none"


@dataclass(frozen=True)
class Condition:
    """A field after these two, whose default is NONE, joins names and tables by itself."""

    noise: str = NONE
    snr_db: float | None = None

    @property
    def snr(self) -> str:
        return "clean" if self.snr_db is None else f"{self.snr_db:g}"

    @property
    def further(self) -> dict[str, str]:
        """The values of the further fields, which are the last columns of result files."""
        return {each.name: getattr(self, each.name) for each in fields(self)[2:]}

    @property
    def _further_names(self) -> list[str]:
        return [value for value in self.further.values() if value != NONE]

    @property
    def label(self) -> str:
        """Its name in paths, such as `white@10`. As recorded, it is the set `test`."""
        noisy = ["test"] if self.snr_db is None else [self.noise, self.snr]
        return "@".join([*noisy, *self._further_names])

    @property
    def series(self) -> str:
        """What it is, apart from its SNR. A series is a block of a table, or a figure's panel."""
        return ", ".join([self.noise, *self._further_names])

    @property
    def without_noise(self) -> Condition:
        return replace(self, noise=NONE, snr_db=None)


CLEAN = Condition()


def crossed(noises: list[str], snrs_db: list[float | None]) -> list[Condition]:
    """An SNR of None stands for no noise."""
    levels = [snr for snr in snrs_db if snr is not None]
    return [CLEAN] * (None in snrs_db) + [Condition(*each) for each in product(noises, levels)]


def by_series(conditions: list[Condition]) -> dict[str, list[Condition]]:
    """Each series of noisy conditions, after the same without noise. The rest stand alone."""
    series: dict[str, list[Condition]] = {}
    for each in (each for each in conditions if each.noise != NONE):
        start = [each.without_noise] if each.without_noise in conditions else []
        series.setdefault(each.series, start).append(each)
    return series or {each.series: [each] for each in conditions}
