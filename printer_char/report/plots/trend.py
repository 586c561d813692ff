"""How a series of sheets moves."""

from collections.abc import Mapping, Sequence

import numpy as np

from printer_char.report.plots.drawing import (
    BLUE,
    INK,
    MUTED,
    ORANGE,
    Key,
    Picture,
    drawing,
    trace,
)
from printer_char.report.series import Trend


def _picture(
    trend: Trend,
    title: str,
    quantity: str,
    values: Sequence[Mapping[str, float]],
    colors: Mapping[str, str],
) -> Picture:
    """A line for each name in `values`, which has an entry for each sheet."""
    picture = Picture(title)
    numbers = np.arange(1, len(values) + 1)
    label = "Sheet, by date" if trend["order"] == "time" else "Sheet"
    with drawing(picture, label, quantity) as axes:
        axes.axhline(0, color=MUTED, linewidth=0.8)
        for name in dict.fromkeys(name for sheet in values for name in sheet):
            line = [sheet.get(name, np.nan) for sheet in values]
            trace(picture, axes, numbers, line, Key(name, colors.get(name, MUTED)), marker="o")
        axes.locator_params("x", integer=True)
    return picture


def trend_pictures(trend: Trend, inks: Mapping[str, str]) -> list[Picture]:
    """`inks` has a line's color for each ink."""
    points = trend["points"]
    colors = {"mean": BLUE, "95th percentile": ORANGE, "mean ΔCh": INK, **inks}
    errors = [{"mean": point["mean"], "95th percentile": point["p95"]} for point in points]
    greys = [{} if p["grey_dch"] is None else {"mean ΔCh": p["grey_dch"]} for p in points]
    plotted = [
        ("All patches", "ΔE00", errors),
        ("Substrate and solids", "ΔE00", [point["solids"] for point in points]),
        ("Tone value at 50 %", "Above the aim, %", [point["tone_value"] for point in points]),
        ("Three-color greys", "ΔCh", greys),
    ]
    return [_picture(trend, *plot, colors) for plot in plotted if any(plot[2])]
