"""Models trained on parts of a chart, and judged on the rest of it."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from printer_char.arrays import Bools, Floats, Ints
from printer_char.errors import InputError
from printer_char.measurements.patches import Patches
from printer_char.model.accuracy import compare
from printer_char.model.model import Model
from printer_char.threads import in_parallel

SIZES = 5
DRAWS = 2  # Of each size.
_FEWEST_FREE = 20  # Recipes besides the primaries: two for each fold.
_USUAL_SMALLEST = 100
_JUDGED_SHARE = 0.2  # Of the recipes, which even the largest part leaves out.
_ENOUGH_JUDGED = 300


class PartModel(NamedTuple):
    """How a model of one part did."""

    errors: Floats  # dE00 of the readings that were left out.
    settings: dict[str, float]


def _free_recipes(patches: Patches) -> Ints:
    return np.unique(patches.recipes[~patches.is_primary])


def chart_sizes(patches: Patches) -> list[int]:
    """Counts of recipes in even ratios, of which the largest is at least twice the smallest."""
    whole = patches.recipe_count
    free = len(_free_recipes(patches))
    primaries = whole - free
    needed = int(np.ceil((primaries + 2 * _FEWEST_FREE) / (1 - _JUDGED_SHARE)))
    if free < needed:
        raise InputError(
            f"too few patches: a study needs {needed} recipes besides the primaries, "
            f"but there are {free}; train gives this chart's own error"
        )
    smallest = max(primaries + _FEWEST_FREE, min(_USUAL_SMALLEST, whole // 6))
    largest = whole - min(int(_JUDGED_SHARE * free), _ENOUGH_JUDGED)
    return [round(size) for size in np.geomspace(smallest, largest, SIZES)]


def parts(patches: Patches, size: int, seed: int) -> Iterator[Bools]:
    """Two charts of `size` recipes, with all the primaries. Each holds the smaller ones.

    They are dealt from opposite ends of one shuffle, so that they share as little as they can.
    """
    recipes = patches.recipes
    shuffled = np.random.default_rng(seed).permutation(_free_recipes(patches))
    left_out = recipes.max() + 1 - size
    for order in (shuffled, shuffled[::-1]):
        yield ~np.isin(recipes, order[:left_out])


def run_trials(
    patches: Patches, size: int, seed: int, fit: Callable[[Patches], Model]
) -> list[PartModel]:
    def run_trial(rows: Bools) -> PartModel:
        model = fit(patches.take(rows))
        return PartModel(compare(model, patches.take(~rows)).de00, model.record["settings"])

    return in_parallel(run_trial, list(parts(patches, size, seed)))
