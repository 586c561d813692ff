"""Maps of how each ink varied over the sheet."""

from collections.abc import Callable, Sequence

import numpy as np

from printer_char.arrays import Floats, Ints
from printer_char.formats.places import strip_letters
from printer_char.model.sheet_map import SheetMap
from printer_char.report.plots.drawing import BLUE, RED, Key, Picture, drawing

_LEAST_REACH = 0.5  # Points of tone value. A flatter map stays pale.
_LABELLED_STRIPS = 8
_MOST_PAGES = 6


def _extremes(kind: str, lines: Ints, percents: Floats, name: Callable[[int], str]) -> str:
    """Which of the strips, or of the rows across them, print heaviest and lightest."""
    known, rows = np.unique(lines, return_inverse=True)
    means = np.bincount(rows, percents) / np.bincount(rows)
    heaviest, lightest = (
        f"{name(int(known[at]))} ({means[at]:+.1f})" for at in (means.argmax(), means.argmin())
    )
    return f"{kind} {heaviest} is heaviest, and {lightest} lightest."


def _page_map(title: str, places: Ints, percents: Floats, reach: float) -> Picture:
    """For places (n, 2). Strips run down the page."""
    strips, patches = places.T
    grid = np.full((patches.max() + 1, strips.max() + 1), np.nan)
    grid[patches, strips] = percents
    printed = np.unique(strips)
    notes = (
        _extremes("Strip", strips, percents, strip_letters),
        _extremes("Row", patches + 1, percents, str),
    )
    legend = [Key(f"Heavier, up to {reach:.1f}", RED), Key(f"Lighter, up to {reach:.1f}", BLUE)]
    picture = Picture(title, " ".join(notes), legend)
    with drawing(picture, "Strip", "Row") as axes:
        edges = (-0.5, grid.shape[1] - 0.5, len(grid) + 0.5, 0.5)
        axes.imshow(grid, "RdBu_r", vmin=-reach, vmax=reach, extent=edges, aspect="auto")
        labelled = printed[:: -(-len(printed) // _LABELLED_STRIPS)].tolist()
        axes.set_xticks(labelled, map(strip_letters, labelled))
        axes.grid(False)
    return picture


def sheet_pictures(sheet: SheetMap, inks: Sequence[str]) -> list[Picture]:
    """One for each ink on each of the first pages, all on one scale."""
    percents = 100 * sheet.tone_values
    reach = max(float(np.abs(percents).max()), _LEAST_REACH)
    pages = np.unique(sheet.places[:, 0])
    pictures = []
    for page in pages[:_MOST_PAGES]:
        rows = sheet.places[:, 0] == page
        for ink, values in zip(inks, percents[rows].T, strict=True):
            title = ink.capitalize() + f", page {page + 1}" * (len(pages) > 1)
            pictures.append(_page_map(title, sheet.places[rows, 1:], values, reach))
    return pictures
