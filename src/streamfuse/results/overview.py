"""An experiment's tables and caveats, ready to be shown."""

from dataclasses import dataclass, field
from typing import NamedTuple

from streamfuse.results.claims import Region
from streamfuse.results.formats import Table
from streamfuse.results.verdicts import Verdict


class ShownClaim(NamedTuple):
    name: str
    text: str
    measure: str
    region: Region


@dataclass(frozen=True)
class Overview:
    """The index page reads those of earlier runs too, so a new field needs a default."""

    name: str
    study: str
    corpus: str
    caveats: list[str]
    labels: dict[str, str]  # of the methods
    tables: list[Table]
    accuracy_csv: str = ""
    limits: list[str] = field(default_factory=list)  # of every verdict
    readings: dict[str, str] = field(default_factory=dict)  # the meaning of each that was run
    claims: list[ShownClaim] = field(default_factory=list)  # those that it has the methods for

    def table(self, name: str) -> Table:
        return {table.name: table for table in self.tables}[name]

    def verdict_lines(self) -> list[str]:
        """Of the claims that were tested."""
        limits = f" ({', '.join(self.limits)})" if self.limits else ""
        rows = [row for row in self.table("verdicts").rows if row["verdict"] != Verdict.NOT_TESTED]
        lines = [
            f"  {row['claim']}: {row['verdict']}"
            + (f" on {on}" if (on := row["depends_on"]) else "")
            for row in rows
        ]
        return [f"The paper's claims{limits}:", *lines] if lines else []
