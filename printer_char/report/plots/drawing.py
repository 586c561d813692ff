"""Plots for a page: one pair of axes each, with the title and the legend left to the HTML."""

import base64
import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import matplotlib.style
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from matplotlib.image import imsave
from matplotlib.ticker import LogLocator, NullLocator

from printer_char.arrays import Floats
from printer_char.colorimetry.cielab import lab_to_xyz
from printer_char.colorimetry.srgb import xyz_to_srgb
from printer_char.colorimetry.weights import white_point

INK = "#1c2430"
MUTED = "#5d6877"
RULE = "#e3e7ec"
BLUE = "#2563a8"
ORANGE = "#d9822b"
GREEN = "#1a7f4b"
RED = "#c0352b"
VIOLET = "#7a52a8"
# Widths and heights in inches, for one, two or three plots to a row.
WIDE = (8.8, 3.4)
HALF = (4.3, 3.0)
THIRD = (2.85, 2.3)
_LEFT, _BOTTOM, _TOP, _RIGHT = 0.66, 0.44, 0.08, 0.16  # The margins around the axes.
MOST_DOTS = 5000  # More only hide one another.
_LIGHTEST_LINE = 78  # In L*, so that yellow shows on white.
_STYLE: dict[str, Any] = {
    "font.size": 8.5,
    "font.sans-serif": ["Arial", "Liberation Sans", "Helvetica", "DejaVu Sans"],
    "text.parse_math": False,  # A channel's name may hold a dollar sign.
    "svg.fonttype": "none",
    "axes.edgecolor": MUTED,
    "axes.labelcolor": INK,
    "axes.linewidth": 0.6,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.axisbelow": True,
    "axes.formatter.useoffset": False,
    "grid.color": RULE,
    "grid.linewidth": 0.6,
    "lines.linewidth": 1.5,
    "lines.markersize": 4,
    "xtick.color": MUTED,
    "ytick.color": MUTED,
}


class Key(NamedTuple):
    """An entry of a legend. Its mark is line, dashed, ring or band."""

    label: str
    color: str
    mark: str = "line"


@dataclass
class Picture:
    title: str
    note: str = ""
    legend: list[Key] = field(default_factory=list)
    source: str = ""  # A data URL.


def _data_url(kind: str, content: io.BytesIO) -> str:
    return f"data:image/{kind};base64,{base64.b64encode(content.getvalue()).decode()}"


@contextmanager
def drawing(
    picture: Picture, xlabel: str, ylabel: str, size: tuple[float, float] = HALF
) -> Iterator[Axes]:
    """Axes that become the picture's source. Fixed margins halve the time of a fitted layout."""
    with matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")  # The browser draws the text, in its own fonts.
        width, height = size
        figure = Figure(size)
        inner = 1 - (_LEFT + _RIGHT) / width, 1 - (_BOTTOM + _TOP) / height
        axes = figure.add_axes((_LEFT / width, _BOTTOM / height, *inner))
        axes.set(xlabel=xlabel, ylabel=ylabel)
        axes.locator_params(nbins=6, steps=[1, 2, 5, 10])
        yield axes
        svg = io.BytesIO()
        figure.savefig(svg, format="svg", dpi=200)
    picture.source = _data_url("svg+xml", svg)


def trace(picture: Picture, axes: Axes, x: Any, y: Any, key: Key, **style: Any) -> None:
    """A line, and its entry in the legend."""
    axes.plot(x, y, color=key.color, linestyle="--" if key.mark == "dashed" else "-", **style)
    picture.legend.append(key)


def dots(axes: Axes, x: Floats, y: Floats, **style: Any) -> None:
    """A scatter plot, as pixels so that its size does not grow with the chart."""
    axes.scatter(x, y, linewidths=0.25, edgecolors=MUTED, rasterized=True, **style)


def logarithmic_x(axes: Axes) -> None:
    axes.set_xscale("log")
    axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    axes.xaxis.set_minor_locator(NullLocator())
    axes.xaxis.set_major_formatter("{x:,g}")


def bitmap(title: str, pixels: Floats) -> Picture:
    """Of sRGB (rows, columns, 3) on 0-1, with the first row at the bottom."""
    png = io.BytesIO()
    imsave(png, pixels.clip(0, 1), format="png", origin="lower")
    return Picture(title, source=_data_url("png", png))


def screen_colors(lab: Floats) -> Floats:
    """sRGB on 0-1."""
    return xyz_to_srgb(lab_to_xyz(lab, white_point()), white_point())


def css_color(lab: list[float]) -> str:
    return to_hex(tuple(screen_colors(np.array(lab))))


def line_color(lab: list[float]) -> str:
    """A patch's color, dark enough to draw with."""
    return css_color([min(lab[0], _LIGHTEST_LINE), *lab[1:]])
