"""What taking out a sheet's unevenness gains, on simulated sheets and on any measured ones.

python -m benchmarks.sheet [CHART...] [--condition M0]
"""

import argparse
import tempfile
from collections.abc import Iterator
from pathlib import Path
from unittest import mock

import numpy as np

from benchmarks import harness
from examples.simulator import SimulatedPrinter
from printer_char import Patches, read_measurements, train
from printer_char.colorimetry.difference import delta_e00
from printer_char.training.methods import anchored

# Each printer, its patches, and the standard deviation of its midtones over the sheet.
SHEETS = (("CMYK", 1000, 0.012), ("CMYK", 400, 0.012), ("CMYK", 1000, 0.005), ("RGB", 700, 0.008))


def _true_error(printer: SimulatedPrinter, chart: Patches) -> float:
    ensemble = train(chart, audit_samples=10_000, distil=False).ensemble
    tonals = printer.random_chart(3000, seed=9)
    return float(
        delta_e00(ensemble.lab(tonals), ensemble.lab_of(printer.respond(tonals)[0])).mean()
    )


def _simulated(scratch: Path) -> Iterator[harness.Check]:
    for seed, (inks, count, unevenness) in enumerate(SHEETS, 11):
        printer = SimulatedPrinter(inks)
        tonals = np.random.default_rng(seed).permutation(printer.random_chart(count, seed))
        path = printer.measure(tonals, scratch / "sheet.csv", seed=seed, unevenness=unevenness)
        chart = read_measurements(path)
        evened = _true_error(printer, chart)
        with mock.patch.object(anchored, "find_field", return_value=None):
            as_read = _true_error(printer, chart)
        what = f"True error, {count} simulated {inks} patches, uneven by {unevenness:.1%}"
        yield what, f"{as_read:.3f} to {evened:.3f}", "15 % less", evened <= 0.85 * as_read


def _measured(path: Path, condition: str | None) -> harness.Check:
    record = train(read_measurements(path, condition=condition), audit_samples=10_000).record
    error = record["cross_validation"]["de00"]["mean"]
    remaining = record["unevenness"]["remaining"] if record["unevenness"] else error
    what = f"Cross-validated error of `{path.name}`"
    return what, f"{error:.3f} to {remaining:.3f}", "25 % less", remaining <= 0.75 * error


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("charts", nargs="*", type=Path)
    parser.add_argument("--condition")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        measured = [_measured(path, args.condition) for path in args.charts]
        harness.finish([*measured, *_simulated(Path(scratch))])


if __name__ == "__main__":
    main()
