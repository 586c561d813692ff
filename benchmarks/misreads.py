"""Whether misread patches are named and do no harm.

python -m benchmarks.misreads DATA [--sets A,B]
"""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks import harness
from printer_char.colorimetry.difference import delta_e00
from printer_char.measurements.patches import Patches
from printer_char.measurements.reading import read_measurements
from printer_char.model.accuracy import compare
from printer_char.training.train import train

STRIP = 33  # The patches in a row of an IT8.7/4 chart.


def _misreadings(chart: Patches) -> Iterator[tuple[str, np.ndarray]]:
    """For each fault, the row whose reading each row gets."""
    rng = np.random.default_rng(0)
    rows = np.arange(len(chart))
    swapped = rows.copy()
    chosen = rng.choice(rows, round(0.03 * len(chart)), replace=False)
    swapped[chosen] = np.roll(chosen, 1)
    yield "3 % of rows swapped", swapped

    backwards = rows.copy()
    strip = rng.integers(len(chart) - STRIP) + np.arange(STRIP)
    backwards[strip] = strip[::-1]
    yield "One strip reversed", backwards

    # Each gets the reading of a patch that looks about 10 dE00 away.
    slipped = rows.copy()
    inks = np.abs(chart.tonals - chart.device.additive).sum(axis=1)
    for count in range(3):
        for row in rng.permutation(rows[chart.is_primary & (inks == count)])[:1]:
            slipped[row] = np.abs(delta_e00(chart.lab, chart.lab[row]) - 10).argmin()
    yield "A substrate, solid and overprint off by 10 dE00", slipped


def _checks(folder: Path) -> Iterator[harness.Check]:
    chart, test = (read_measurements(folder / f"{name}.csv") for name in ("train-all", "test"))
    profile = harness.profile_for(chart)
    clean = train(chart, profile=profile)
    error = compare(clean, test).de00.mean()
    named = len(clean.record["suspects"])
    yield f"`{folder.name}`, clean: suspects", str(named), "under 1 %", named < len(chart) / 100
    for fault, rows in _misreadings(chart):
        spoiled = replace(chart.take(rows), tonals=chart.tonals, ids=chart.ids)
        model = train(spoiled, profile=profile)
        rise = compare(model, test).de00.mean() / error - 1
        yield f"{fault}: test error", f"{rise:+.1%}", "under +5 %", rise < 0.05
        wrong = np.flatnonzero(delta_e00(spoiled.lab, chart.lab) > 3)
        found = np.isin(wrong, model.record["suspect_rows"])
        yield f"{fault}: named", f"{found.sum()} of {len(wrong)}", "90 %", found.mean() >= 0.9


def main() -> None:
    folders = harness.set_folders(harness.data_parser(__doc__).parse_args(), "barbieri-cmyk")
    harness.finish(check for folder in folders for check in _checks(folder))


if __name__ == "__main__":
    main()
