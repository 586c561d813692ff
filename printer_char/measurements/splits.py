"""Test sets and validation folds. Both go by recipe, so that repeats never straddle a split."""

import itertools
import re
from collections import Counter
from collections.abc import Iterable
from contextlib import ExitStack
from dataclasses import dataclass
from numbers import Integral, Real
from pathlib import Path

import numpy as np

from printer_char.arrays import Floats, Ints
from printer_char.errors import InputError
from printer_char.files import PathLike, atomic_output, writing_to
from printer_char.formats import labels, rows
from printer_char.formats.format import Content
from printer_char.formats.sources import open_stream
from printer_char.formats.table import shown
from printer_char.formats.text import cells
from printer_char.measurements.arguments import require
from printer_char.measurements.conforming import conform
from printer_char.measurements.patches import Patches
from printer_char.measurements.reading import read_measurements
from printer_char.measurements.sheets.corrections import as_ids, without
from printer_char.measurements.writing import write_patches
from printer_char.outputs import SPLIT_FILES, check_output

NO_FOLD = -1


@dataclass(frozen=True, eq=False)
class Split:
    """`folds` (len(train),) holds each training patch's validation fold, or -1 for a primary."""

    train: Patches
    test: Patches | None
    folds: Ints


def _shuffled_recipes(patches: Patches, recipes: Ints, seed: int) -> Ints:
    """The recipes that may be kept out of training, which are all but the primaries."""
    if seed < 0:
        raise InputError(f"`seed={seed}` is negative")
    free = np.setdiff1d(recipes, recipes[patches.is_primary])
    return np.random.default_rng(seed).permutation(free)


def assign_folds(patches: Patches, folds: int = 10, seed: int = 0) -> Ints:
    """(n,) folds from 0, with equally many recipes in each, and -1 for primaries."""
    if folds < 2:
        raise InputError(f"`folds={folds}` is too few; 2 is the least")
    recipes = patches.recipes
    shuffled = _shuffled_recipes(patches, recipes, seed)
    if len(shuffled) < folds:
        raise InputError(
            f"too few patches: {folds} folds need {folds} recipes besides the primaries, "
            f"but there are {len(shuffled)}"
        )
    # Dealing the most repeated recipes first keeps the numbers of patches close too.
    shuffled = shuffled[np.argsort(-np.bincount(recipes)[shuffled], kind="stable")]
    fold_of = np.full(recipes.max() + 1, NO_FOLD)
    fold_of[shuffled] = np.arange(len(shuffled)) % folds
    return fold_of[recipes]


def split_patches(
    patches: Patches, *, test: int = 0, folds: int = 10, fraction: float = 1.0, seed: int = 0
) -> Split:
    """Keep `test` recipes for testing, and train on the primaries and `fraction` of the rest.

    With one seed, the test set does not depend on `fraction`, and a larger fraction holds the
    patches of a smaller one.
    """
    require(Patches, patches=patches)
    require(Integral, test=test, folds=folds, seed=seed)
    require(Real, fraction=fraction)
    if not 0 < fraction <= 1:
        raise InputError(f"`fraction={fraction:g}` is not above 0 and at most 1")
    recipes = patches.recipes
    shuffled = _shuffled_recipes(patches, recipes, seed)
    if test < 0 or (test and test > len(shuffled) - folds):
        raise InputError(
            f"`test={test}` does not fit: there are {len(shuffled)} recipes besides the "
            f"primaries, and training needs at least {folds} of them"
        )
    unused = shuffled[test + round(fraction * (len(shuffled) - test)) :]
    tested = np.isin(recipes, shuffled[:test])
    train = patches.take(~tested & ~np.isin(recipes, unused))
    return Split(train, patches.take(tested) if test else None, assign_folds(train, folds, seed))


def write_split(
    split: Split, folder: PathLike, inputs: Iterable[PathLike | None] = (), *, force: bool = False
) -> None:
    """Write train.csv, test.csv and folds.csv, none of which may be among `inputs`.

    Files of those names are replaced only with `force`. With no test set, test.csv has only its
    header, so that an earlier one cannot linger.
    """
    require(Split, split=split)
    check_output(folder, "split", inputs, force=force)
    with writing_to(folder):
        Path(folder).mkdir(parents=True, exist_ok=True)
    columns = [rows.Field(("SAMPLE_ID",)), rows.Field(("FOLD",))]
    numbers = ["" if fold == NO_FOLD else str(fold) for fold in split.folds]
    listed = rows.encode_rows(rows.CSV, columns, [split.train.ids, numbers])
    with ExitStack() as stack:
        train, test, folds = (
            stack.enter_context(atomic_output(Path(folder, name))) for name in SPLIT_FILES
        )
        write_patches(split.train, train, "csv")
        write_patches(split.test or split.train.take(np.arange(0)), test, "csv")
        folds.write_bytes(rows.header_row(rows.CSV, columns) + listed)


def _rows_of(path: Path) -> list[list[str]]:
    """Those below the header, of a CSV that we wrote or that a spreadsheet saved again."""
    with open_stream(path) as (stream, source):
        lines = Content(stream, source).lines
        found = [cells.split_line(line) for line in iter(lines.line, "")]
    return [row for row in found if cells.filled(row)][1:]


def _read_folds(path: Path, train: Patches) -> Ints:
    listed = [[*row, ""] for row in _rows_of(path)]
    ids = [labels.unguard(row[0]).strip() for row in listed]
    if tuple(ids) != train.ids:  # The rows may have been sorted, or some taken out of train.csv.
        if unknown := set(train.ids) - {label for label, n in Counter(ids).items() if n == 1}:
            raise InputError(
                f"{path} has no single fold for patch {shown(min(unknown))}; split again"
            )
        row_of = dict(zip(ids, listed, strict=True))
        listed = [row_of[label] for label in train.ids]
    texts = [row[1].strip() for row in listed]
    if wrong := [text for text in texts if not re.fullmatch("[0-9]{0,6}", text)]:
        raise InputError(f"{path}: the fold {shown(wrong[0])} is neither a whole number nor empty")
    return np.array([int(text) if text else NO_FOLD for text in texts])


def read_split(
    folder: PathLike,
    *,
    condition: str | None = None,
    scale: float | None = None,
    exclude: Iterable[str] = (),
) -> Split:
    """What `write_split` wrote. The options are those of `read_measurements`."""
    train_path, test_path, folds_path = (Path(folder, name) for name in SPLIT_FILES)
    if not train_path.is_file() or not folds_path.is_file():
        raise InputError(f"{folder} lacks train.csv or folds.csv; name files, or a split's folder")
    train = read_measurements(train_path, condition=condition, scale=scale)
    folds = _read_folds(folds_path, train)
    test = None
    if test_path.is_file() and _rows_of(test_path):
        test = read_measurements(test_path, condition=condition, scale=train.device.scale)
        test = conform(test, train, "train.csv")
    unwanted = set(as_ids(exclude))
    in_test = unwanted & set(test.ids if test else ())
    kept = without(train, unwanted - (in_test - set(train.ids)))
    folds = folds[[label not in unwanted for label in train.ids]]
    return Split(kept, without(test, in_test) if test else None, folds)


def missing_primaries(patches: Patches) -> Floats:
    """(k, m) tonals of the Neugebauer primaries that the chart lacks."""
    count = patches.tonals.shape[1]
    primaries = np.array(list(itertools.product((0.0, 1.0), repeat=count)))
    present = patches.tonals[patches.is_primary].round() @ 2 ** np.arange(count)[::-1]
    return np.delete(primaries, present.astype(int), axis=0)
