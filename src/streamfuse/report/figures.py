"""The report's figures. Each series differs in marker and dash as well as in colour."""

from collections.abc import Iterable
from itertools import cycle
from pathlib import Path
from typing import Any

import matplotlib as mpl
import numpy as np
import pandas as pd
from matplotlib.backends import backend_pdf, backend_svg
from matplotlib.figure import Figure

from streamfuse.arrays import Array
from streamfuse.hmm.model import Mixtures
from streamfuse.results.intervals import Estimate

# Okabe and Ito's palette less its yellow, then colours of Tol's muted one.
COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000"]
COLOURS += ["#882255", "#999933", "#332288", "#44aa99", "#888888"]
mpl.rcParams.update(
    {
        "font.size": 9,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "legend.frameon": False,
        "pdf.fonttype": 42,
        "svg.hashsalt": "streamfuse",
        "text.parse_math": False,  # words and names are the user's
    }
)
MOST_WORDS, MOST_SPEAKERS = 26, 40


def _styles(names: Iterable[str]) -> dict[str, dict[str, Any]]:
    looks = zip(cycle(COLOURS), cycle("os^Dv<>PX*hp"), cycle(["-", "--", "-.", ":"]))
    return {
        name: {
            "color": colour,
            "marker": marker,
            "linestyle": dash,
            "markersize": 4,
            "linewidth": 1.2,
        }
        for name, (colour, marker, dash) in zip(names, looks, strict=False)
    }


def panels(count: int, rows: int = 1, height: float = 3.0) -> tuple[Figure, Any]:
    columns = min(count, 4 if count == 4 else 3)
    lines = -(-count // columns) * rows
    figure = Figure((max(6.5, 2.9 * columns), height * lines + 1), layout="constrained")
    axes = figure.subplots(lines, columns, squeeze=False, sharey="row").ravel()
    for spare in axes[count * rows :]:
        spare.set_visible(False)
    return figure, axes


def _legend(figure: Figure, axis: Any) -> None:
    figure.legend(
        *axis.get_legend_handles_labels(), loc="outside lower center", ncols=2, fontsize=8
    )


def accuracy_against_snr(series: dict[str, dict[str, dict[str, Estimate]]]) -> Figure:
    """Estimates by panel, method and SNR."""
    figure, axes = panels(len(series), height=3.4)
    for axis, (title, curves) in zip(axes, series.items(), strict=False):
        for method, style in _styles(curves).items():
            snrs, (values, lows, highs) = (
                list(curves[method]),
                np.transpose([*curves[method].values()]),
            )
            axis.plot(snrs, values, label=method, **style)
            axis.fill_between(snrs, lows, highs, color=style["color"], alpha=0.12, lw=0)
        axis.set(title=title, xlabel="SNR (dB)")
    axes[0].set_ylabel("Word accuracy (%)")
    _legend(figure, axes[0])
    return figure


def stream_measure(series: dict[str, dict[str, tuple[float, float]]], label: str) -> Figure:
    """The full band's and the sub-band's values, by panel and SNR."""
    figure, axes = panels(len(series), height=2.2)
    for axis, (title, pairs) in zip(axes, series.items(), strict=False):
        for index, (band, style) in enumerate(_styles(["full-band", "sub-band"]).items()):
            axis.plot(list(pairs), [pair[index] for pair in pairs.values()], label=band, **style)
        axis.set(title=title, xlabel="SNR (dB)")
    axes[0].set_ylabel(label)
    _legend(figure, axes[0])
    return figure


def rejection_region(mixtures: Mixtures, state: int, alpha: float, title: str) -> Figure:
    """Zhang's Figure 1, for the first component of one state."""
    rows = slice(*mixtures.first[state : state + 2])
    x = np.linspace(mixtures.lowest[0], mixtures.highest[0], 600)
    means, variances = mixtures.means[rows, :1], mixtures.variances[rows, :1]
    gaussians = np.exp(-0.5 * (x - means) ** 2 / variances) / np.sqrt(2 * np.pi * variances)
    density, garbage = mixtures.weights[rows] @ gaussians, alpha / (x[-1] - x[0])
    figure, (axis,) = panels(1, height=2.2)
    rejected = (density <= garbage).tolist()
    axis.fill_between(
        x, 0, density.max() * 1.05, rejected, color="0.9", lw=0, label="rejection region"
    )
    axis.plot(x, np.maximum(density, garbage), color=COLOURS[4], lw=3.5, label="output probability")
    axis.plot(x, density, color=COLOURS[0], lw=1.2, label="in-vocabulary density")
    axis.axhline(garbage, color="black", ls=":", lw=1, label="garbage density")
    axis.set(title=title, xlabel="First cepstral coefficient", ylabel="Density")
    _legend(figure, axis)
    return figure


def rankings(methods: list[str], top_percent: Array, bottom_percent: Array) -> Figure:
    figure, (axis,) = panels(1, height=0.4 * len(methods) + 0.3)
    places = np.arange(len(methods))
    axis.barh(places - 0.2, top_percent, 0.38, color=COLOURS[0], label="top ranked")
    axis.barh(
        places + 0.2, bottom_percent, 0.38, color=COLOURS[4], hatch="//", label="bottom ranked"
    )
    axis.set_yticks(places, methods)
    axis.set(xlabel="Utterances (%)", ylim=(len(methods) - 0.5, -0.5))
    _legend(figure, axis)
    return figure


def confusions(pairs: dict[str, pd.DataFrame]) -> Figure:
    """For each method, a frame of errors with columns said, heard and count."""
    errors = pd.concat(pairs.values())
    involved = pd.concat([errors.groupby(side)["count"].sum() for side in ("said", "heard")])
    words = sorted(involved.groupby(level=0).sum().nlargest(MOST_WORDS).index)
    figure = Figure((4.4 * len(pairs) + 0.6, 4.6), layout="constrained")
    for axis, (label, rows) in zip(
        figure.subplots(1, len(pairs), squeeze=False)[0], pairs.items(), strict=True
    ):
        grid = rows.pivot_table("count", "said", "heard", "sum").reindex(index=words, columns=words)
        image = axis.imshow(grid.fillna(0).to_numpy(float), cmap="Blues", vmin=0)
        axis.set_xticks(range(len(words)), words, rotation=90, fontsize=7)
        axis.set_yticks(range(len(words)), words, fontsize=7)
        axis.set(xlabel="Heard", ylabel="Said")
        axis.set_title(label, fontsize=9)
        figure.colorbar(image, label="Errors", shrink=0.7)
    return figure


def accuracy_per_speaker(accuracy: pd.DataFrame) -> Figure:
    """A row for each speaker and a column for each method."""
    accuracy = accuracy.loc[accuracy.mean(axis=1).sort_values().index[:MOST_SPEAKERS]]
    figure, (axis,) = panels(1, height=0.22 * len(accuracy) + 1)
    for method, style in _styles(accuracy.columns).items():
        axis.plot(
            accuracy[method],
            range(len(accuracy)),
            label=method,
            **style | {"linestyle": "", "markersize": 5},
        )
    axis.set_yticks(range(len(accuracy)), [name[:40] for name in accuracy.index])
    axis.set(xlabel="Word accuracy (%)", ylim=(-0.6, len(accuracy) - 0.4))
    axis.grid(axis="y", color="0.92")
    _legend(figure, axis)
    return figure


def spectrograms(clean: Array, noisy: Array, mask: Array, centres_hz: Array) -> Figure:
    figure = Figure((9, 2.1), layout="constrained")
    extent = (0, len(clean) / 100, -0.5, len(centres_hz) - 0.5)
    pictures = {
        "Clean": (clean, "cividis"),
        "As heard": (noisy, "cividis"),
        "Mask (reliable is black)": (mask, "Greys"),
    }
    axes = figure.subplots(1, 3, sharey=True)
    for axis, (title, (cells, colours)) in zip(axes, pictures.items(), strict=True):
        top = 1 if cells is mask else noisy.max()
        axis.imshow(
            cells.T,
            colours,
            aspect="auto",
            origin="lower",
            extent=extent,
            vmin=0,
            vmax=top,
            interpolation="none",
        )
        axis.set(title=title, xlabel="Time (s)")
    axes[0].set_yticks(ticks := [0, 10, 21, 31], [f"{hz:.0f}" for hz in centres_hz[ticks]])
    axes[0].set_ylabel("Frequency (Hz)")
    return figure


def save(figure: Figure, svg: Path, pdf: Path, corpus: str) -> None:
    """It names the corpus, so that a copied figure still says where it is from."""
    figure.suptitle(corpus, fontsize=8, color="0.35", x=0.01, ha="left")
    backend_svg.FigureCanvasSVG(figure).print_figure(svg, metadata={"Date": None})
    figure.set_layout_engine("none")
    backend_pdf.FigureCanvasPdf(figure).print_figure(pdf, metadata={"CreationDate": None})
