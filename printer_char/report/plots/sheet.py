"""Maps of how each ink varied over the sheet."""

from collections.abc import Sequence

import numpy as np

from printer_char.arrays import Floats, Ints
from printer_char.formats.places import strip_letters
from printer_char.model.sheet_map import SheetMap
from printer_char.report.plots.drawing import BLUE, RED, Key, Picture, drawing

_LEAST_REACH = 0.5  # Points of tone value. A flatter map stays pale.
_LABELLED_STRIPS = 8
_MOST_PAGES = 6


def _page_map(title: str, places: Ints, percents: Floats, reach: float) -> Picture:
    """For places (n, 2). Strips run down the page."""
    strips, patches = places.T
    grid = np.full((patches.max() + 1, strips.max() + 1), np.nan)
    grid[patches, strips] = percents
    printed = np.unique(strips)
    means = np.nanmean(grid[:, printed], axis=0)
    heaviest, lightest = (
        f"{strip_letters(printed[at])} ({means[at]:+.1f})"
        for at in (means.argmax(), means.argmin())
    )
    legend = [Key(f"+{reach:.1f} heavier", RED, "band"), Key(f"−{reach:.1f} lighter", BLUE, "band")]
    picture = Picture(title, f"Strip {heaviest} is heaviest, and {lightest} lightest.", legend)
    with drawing(picture, "Strip", "Patch") as axes:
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
