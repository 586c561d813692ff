"""A study of chart size as one self-contained page."""

from typing import Literal

from matplotlib import colormaps
from matplotlib.colors import to_hex

from printer_char.planning.study.study import Study
from printer_char.report.pages import render
from printer_char.report.plots.drawing import (
    BLUE,
    GREEN,
    INK,
    MUTED,
    ORANGE,
    WIDE,
    Key,
    Picture,
    drawing,
    logarithmic_x,
    trace,
)

_CURVES: dict[Literal["p95", "mean", "median"], Key] = {
    "p95": Key("95th percentile", ORANGE),
    "mean": Key("Mean", INK),
    "median": Key("Median", BLUE),
}


def _learning_curve(study: Study) -> Picture:
    picture = Picture("Error against patch count", "Dots were measured; lines are fitted laws.")
    points = [point for point in study["points"] if point["chosen"]]
    forecast = study["forecast"]
    tried = [point["patches"] for point in points]
    counts = [row["patches"] for row in forecast]
    with drawing(picture, "Patches trained on", "ΔE00", WIDE) as axes:
        logarithmic_x(axes)
        for name, key in _CURVES.items():
            trace(picture, axes, counts, [row[name] for row in forecast], key)
            axes.plot(tried, [point[name] for point in points], "o", color=key.color)
        low, high = [row["low"] for row in forecast], [row["high"] for row in forecast]
        axes.fill_between(counts, low, high, color=BLUE, alpha=0.15, linewidth=0)
        axes.axvline(study["patches"], color=MUTED, linestyle="--", linewidth=1)
        picture.legend += [Key("90 % range", BLUE, "band"), Key("This chart", MUTED, "dashed")]
        if target := study["target"]:
            axes.axhline(target["de00"], color=GREEN, linestyle="--", linewidth=1.2)
            picture.legend.append(Key("Target", GREEN, "dashed"))
        axes.set_ylim(bottom=0)
    return picture


def _network_sizes(study: Study) -> Picture:
    picture = Picture("Error against network size", "A ring marks the size that train takes.")
    counts = sorted({point["patches"] for point in study["points"]})
    with drawing(picture, "Hidden units", "Median ΔE00", WIDE) as axes:
        for rank, count in enumerate(counts):
            points = [point for point in study["points"] if point["patches"] == count]
            key = Key(f"{count:,} patches", to_hex(colormaps["viridis"](0.9 * rank / len(counts))))
            units = [point["hidden_units"] or 0 for point in points]
            errors = [point["median"] for point in points]
            trace(picture, axes, units, errors, key, marker="o")
            chosen = [index for index, point in enumerate(points) if point["chosen"]]
            axes.plot(units, errors, "o", markevery=chosen, ms=10, mec=key.color, mfc="none")
        axes.locator_params("x", integer=True)
        axes.set_ylim(bottom=0)
    return picture


def study_page(study: Study) -> str:
    """The HTML of a self-contained page, with the curve of dE00 against patch count."""
    sized = not all(point["chosen"] for point in study["points"])
    pictures = [_learning_curve(study), *([_network_sizes(study)] if sized else [])]
    return render("study.html", **study, pictures=pictures)
