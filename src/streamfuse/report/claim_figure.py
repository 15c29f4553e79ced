"""A claim's effect and interval under each reading, with a panel for each of its parts."""

from textwrap import fill
from typing import Any

from matplotlib.figure import Figure

from streamfuse.report.figures import COLOURS, panels
from streamfuse.results.overview import ShownClaim
from streamfuse.results.verdicts import Verdict

LOOKS: dict[str, dict[str, str]] = {
    Verdict.HOLDS: {"color": COLOURS[0], "marker": "o"},
    Verdict.REVERSED: {"color": COLOURS[1], "marker": "s"},
    Verdict.INCONCLUSIVE: {"color": "0.35", "marker": "o", "markerfacecolor": "white"},
    Verdict.NOT_TESTED: {"color": "0.6", "marker": "x"},
    "": {"color": "0.35", "marker": "d"},
}


def _draw_part(axis: Any, claim: ShownClaim, rows: list[dict[str, Any]]) -> None:
    for place, row in enumerate(rows):
        margins = [[row["effect"] - row["ci_low"]], [row["ci_high"] - row["effect"]]]
        label, look = row["verdict"] or "not judged", LOOKS[row["verdict"]]
        axis.errorbar(row["effect"], place, xerr=margins, label=label, markersize=5, **look)
    if (published := rows[0]["published"]) is not None:
        axis.axvline(published, color="black", ls="--", lw=1, label="published")
    axis.axvline(0, color="0.6", lw=0.6)
    left, right = axis.get_xlim()
    if rows[0]["verdict"]:
        low, high = claim.region
        axis.axvspan(low, min(high, right), color="#d6ebf8", lw=0, zorder=0, label="as claimed")
    axis.set_yticks(range(len(rows)), [row["reading"] for row in rows])
    axis.set(xlim=(left, right), ylim=(len(rows) - 0.5, -0.5), xlabel="Effect (points)")
    axis.set_title(rows[0]["part"], fontsize=9)


def effects_by_reading(claim: ShownClaim, rows: list[dict[str, Any]]) -> Figure:
    """From the claim's rows of the table `effects`."""
    parts = list(dict.fromkeys(row["part"] for row in rows))
    figure, axes = panels(len(parts), height=0.22 * len(rows) / len(parts) + 0.7)
    handles: dict[str, Any] = {}
    for axis, part in zip(axes, parts, strict=False):
        _draw_part(axis, claim, [row for row in rows if row["part"] == part])
        handles |= {label: x for x, label in zip(*axis.get_legend_handles_labels(), strict=True)}
    title = fill(f"{claim.text}. The effect is {claim.measure}.", 95)
    figure.legend(
        handles.values(), handles, loc="outside lower center", ncols=6, fontsize=8, title=title
    )
    return figure
