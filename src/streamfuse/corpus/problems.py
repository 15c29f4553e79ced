"""Many problems as a short message: each kind once, with a count and examples."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from streamfuse.errors import Problem

EXAMPLES = 3
PARTICULARS = re.compile(r"""(?<!\w)'.*'|".*"|\d[\d.,]*""")  # in which causes of one kind differ


def some_of(names: Sequence[str], most: int = EXAMPLES) -> str:
    rest = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + rest


def grouped(problems: Iterable[Problem]) -> str:
    kinds = defaultdict(list)
    for problem in dict.fromkeys(problems):
        kinds[PARTICULARS.sub("", problem.cause)].append(problem)
    lines = []
    for first, *others in kinds.values():
        lines.append(f"  {first}")
        if others:
            places = "; ".join(problem.place for problem in others[:EXAMPLES])
            lines.append(f"    {len(others) + 1:,} in all, such as: {places}")
    return "\n".join(lines)
