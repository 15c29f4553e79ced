"""An experiment's tables and caveats, ready to be shown."""

from dataclasses import dataclass

from streamfuse.results.formats import Table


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

    def table(self, name: str) -> Table:
        return {table.name: table for table in self.tables}[name]
