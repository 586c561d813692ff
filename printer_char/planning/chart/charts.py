"""The patches to print."""

import math
from dataclasses import dataclass, replace
from typing import IO, Self

import numpy as np

from printer_char.arrays import Bools, Floats, Ints
from printer_char.errors import InputError
from printer_char.files import PathLike
from printer_char.formats import fields
from printer_char.formats.channels import named_inks
from printer_char.formats.fields import TableSpec
from printer_char.formats.places import in_strips
from printer_char.measurements.channels import match_channels
from printer_char.measurements.patches import Device
from printer_char.measurements.reading import read_recipes
from printer_char.measurements.writing import choose_format, open_table
from printer_char.outputs import check_output
from printer_char.planning.chart.printer import ChartPrinter, PrinterLike
from printer_char.planning.chart.selection import POOL, pick

PATCHES = 400
_FEWEST = 20  # Ten folds need ten recipes besides the primaries and the repeats.
_MOST = 20_000  # Several times the largest chart in use.
_PATCHES_PER_REPEAT = 50
_REPEATS = (2, 20)  # The fewest and the most.


@dataclass(frozen=True, eq=False)
class Chart:
    """Patches that have no readings yet: `tonals` (n, channels) on 0-1, with `ids` and `names`."""

    device: Device
    ids: tuple[str, ...]
    tonals: Floats
    names: tuple[str, ...] | None = None

    def __len__(self) -> int:
        return len(self.ids)

    def take(self, rows: Ints) -> Self:
        names = self.names and tuple(self.names[row] for row in rows)
        ids = tuple(self.ids[row] for row in rows)
        return replace(self, ids=ids, tonals=self.tonals[rows], names=names)

    @classmethod
    def numbered(cls, printer: ChartPrinter, tonals: Floats) -> Self:
        """The IDs go on from a model's own, so that its chart and this one can be joined."""
        taken = printer.model.patches.ids if printer.model else ()
        first = 1 + max((int(label) for label in taken if label.isdecimal()), default=0)
        return cls(printer.device, tuple(map(str, range(first, first + len(tonals)))), tonals)


def read_chart(path: PathLike, scale: float | None = None, *, like: Device | None = None) -> Chart:
    """The labels and device values of a chart, measured or not.

    `scale` is the device value of a full channel, where the file does not say. Without it, that
    of the printer that it is `like` comes before a guess.
    """
    sheet = read_recipes(path, scale=scale, like=like)
    assert sheet.device and sheet.tonals is not None  # noqa: PT018
    ids = sheet.labels.get("SAMPLE_ID") or map(str, range(1, sheet.rows + 1))
    names = sheet.labels.get("SAMPLE_NAME", ())
    return Chart(sheet.device, tuple(ids), sheet.tonals, tuple(names) if any(names) else None)


def write_chart(
    chart: Chart,
    output: PathLike | IO[bytes] | None,
    format: str | None = None,
    *,
    strip_length: int | None = None,
    force: bool = False,
) -> None:
    """As CSV, CGATS (.txt) or Argyll's .ti1, by the ending unless `format` says.

    Each patch gets a place in strips of `strip_length`, by default on a square sheet. A .ti1 has
    none, since printtarg gives its own.
    """
    length = math.ceil(math.sqrt(len(chart))) if strip_length is None else strip_length
    if not isinstance(length, int | np.integer) or length < 1:
        raise InputError(f"`strip_length={length}` is not a whole number of 1 or more")
    check_output(output, "chart", force=force)
    is_for_printtarg = choose_format(output, format, "chart") == "ti1"
    places = None if is_for_printtarg else in_strips(len(chart), length)
    labels = fields.labels(chart.ids, chart.names, places)
    spec = TableSpec(chart.device, labels=list(labels))
    with open_table(output, spec, format) as writer:
        writer.write(labels, chart.tonals)


def _is_new(tonals: Floats, known: Floats) -> Bools:
    """True for each recipe's first row, unless it is `known`."""
    first = np.unique(np.r_[known, tonals].round(4), axis=0, return_index=True)[1]
    return np.isin(np.arange(len(tonals)) + len(known), first)


def _doubts(printer: ChartPrinter, pool: Floats) -> Floats:
    """Places matter more where a model is unsure."""
    if not printer.model:
        return np.ones(len(pool[:POOL]))
    return printer.model.predict(pool[:POOL], scale=1).uncertainty


def seeded(seed: int) -> np.random.Generator:
    if not isinstance(seed, int | np.integer) or seed < 0:
        raise InputError(f"`seed={seed}` is not a whole number of 0 or more")
    return np.random.default_rng(seed)


def _check_count(patches: int, printer: ChartPrinter) -> None:
    fewest = 1 if printer.model else _FEWEST
    if not isinstance(patches, int | np.integer) or not fewest <= patches <= _MOST:
        raise InputError(f"`patches={patches}` is not between {fewest} and {_MOST:,}")


def plan_chart(
    printer: PrinterLike = "cmyk",
    patches: int = PATCHES,
    *,
    ink_limit: float | None = None,
    seed: int = 0,
) -> Chart:
    """A first chart for a printer profile, or the next patches for a model, in random order.

    `ink_limit` is a total in percent.

    >>> plan_chart("cmyk", 30, ink_limit=300).tonals.shape
    (30, 4)
    """
    target = ChartPrinter.of(printer, ink_limit)
    _check_count(patches, target)
    rng = seeded(seed)
    primaries = target.primaries()
    repeats = int(np.clip(patches // _PATCHES_PER_REPEAT, *_REPEATS))
    if target.model:  # Its chart has told the noise, and may have left out primaries on purpose.
        repeats = 0
        primaries = primaries[target.ink(primaries).sum(axis=1) <= 1]
    primaries = primaries[_is_new(primaries, target.printed)][: patches // 3]
    pool = target.draw(max(4 * patches, 2 * POOL), rng)
    # A primary that is drawn would pass the third that they may take.
    pool = pool[_is_new(pool, target.printed) & (pool % 1).any(axis=1)]
    count = patches - len(primaries) - repeats
    if count > len(pool):
        most = patches - count + len(pool)
        raise InputError(f"`patches={patches}` is too many for this printer; ask for about {most}")
    known = target.places(np.r_[primaries, target.printed])
    picked = pool[pick(target.places(pool), count, known, _doubts(target, pool))]
    repeated = np.r_[primaries[:1], picked][:repeats]
    tonals = np.concatenate([primaries, picked, repeated])
    return Chart.numbered(target, tonals[rng.permutation(patches)])


def _anchors(inks: Floats, patches: int) -> Ints:
    """The rows to keep whatever else is: every primary if they are few, else those of one ink."""
    primaries = np.flatnonzero(~(inks % 1).any(axis=1))
    primaries = primaries[inks[primaries].sum(axis=1).argsort(kind="stable")]
    if 2 ** inks.shape[1] > patches / 6:
        primaries = primaries[inks[primaries].sum(axis=1) <= 1]
    return np.asarray(primaries[: patches // 3])


def pick_chart(
    candidates: Chart,
    patches: int = PATCHES,
    *,
    printer: PrinterLike | None = None,
    ink_limit: float | None = None,
    seed: int = 0,
) -> Chart:
    """The best recipes of an existing chart, each once, with their labels and in its order.

    >>> len(pick_chart(plan_chart("rgb", 60), 25))
    25
    """
    if printer is None:
        target = ChartPrinter.behind(candidates.device, candidates.tonals, ink_limit)
    else:
        target = ChartPrinter.of(printer, ink_limit)
    _check_count(patches, target)
    order = match_channels(target.device, candidates.device)
    if order is None:
        raise InputError(
            f"`candidates` has the channels {' '.join(candidates.device.channels)}, "
            f"and the printer {' '.join(target.device.channels)}"
        )
    tonals = candidates.tonals[:, order]
    rows = np.flatnonzero(_is_new(tonals, target.printed) & target.allows(tonals))
    if patches > len(rows):
        raise InputError(
            f"`patches={patches}` is more than the {len(rows)} recipes that `candidates` offers, "
            "leaving out repeats, those that the printer may not print and those that a model has"
        )
    anchors = rows[_anchors(target.ink(tonals[rows]), patches)]
    pool = seeded(seed).permutation(np.setdiff1d(rows, anchors))
    importance = target.usage(tonals[pool])[:POOL] * _doubts(target, tonals[pool])
    known = target.places(np.r_[tonals[anchors], target.printed])
    picked = pool[pick(target.places(tonals[pool]), patches - len(anchors), known, importance)]
    chosen = candidates.take(np.sort(np.r_[anchors, picked]))
    own = candidates.device
    inks = own.inks if any(named_inks(own)) else target.device.inks
    limit = target.device.ink_limit or own.ink_limit
    return replace(chosen, device=replace(own, inks=inks, ink_limit=limit))
