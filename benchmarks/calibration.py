"""One round of `calibrate` on a simulated offset press, and the time to judge a control strip.

    python -m benchmarks.calibration

The press mixes FOGRA39's sixteen primaries by Yule and Nielsen's formula. Its dot gain is wrong
and uneven; the aim is the same press with an even gain.
"""

import itertools
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks import harness
from benchmarks.harness import Check
from printer_char.calibration.calibrate import calibrate
from printer_char.calibration.curves import Curves
from printer_char.colorimetry.cielab import PCS_WHITE, lab_to_xyz, xyz_to_lab
from printer_char.colorimetry.difference import delta_ch
from printer_char.measurements.patches import Patches
from printer_char.measurements.reading import read_measurements
from printer_char.measurements.writing import write_patches
from printer_char.model.bundle import save_model
from printer_char.planning.chart.charts import plan_chart
from printer_char.references.loading import reference_of
from printer_char.references.reference import blank_patches
from printer_char.report.qa import qa_report
from printer_char.training.train import train

FOGRA39 = Path(__file__).parents[1] / "examples" / "FOGRA39L.ti3"
CORNERS = np.array(list(itertools.product((0.0, 1.0), repeat=4)))
RAMPS = np.r_[np.zeros((1, 4)), np.kron(np.eye(4), np.linspace(0.05, 1, 20)[:, None])]
GREYS = np.array([[10, 7, 7, 0], [25, 19, 19, 0], [50, 40, 40, 0], [75, 66, 66, 0]]) / 100
AIM_GAIN = 0.05
WRONG_GAINS = np.array([0.11, 0.0, 0.14, 0.08])
UNEVENNESS = np.array([0.02, -0.02, 0.015, -0.025])
NOISE = 0.05  # In each of L*, a* and b*.


class Press:
    def __init__(self) -> None:
        self.chart = read_measurements(FOGRA39)
        self.roots = np.sqrt(lab_to_xyz(reference_of(self.chart).lab(CORNERS), PCS_WHITE))
        self.rng = np.random.default_rng(0)

    def sheet(self, asked: np.ndarray, dots: np.ndarray) -> Patches:
        areas = np.where(CORNERS, dots[:, None], 1 - dots[:, None]).prod(axis=2)
        lab = xyz_to_lab((areas @ self.roots) ** 2, PCS_WHITE)
        return replace(blank_patches(self.chart, asked), lab=lab)

    def aim(self, tonals: np.ndarray) -> Patches:
        return self.sheet(tonals, tonals + 4 * AIM_GAIN * tonals * (1 - tonals))

    def printed(self, tonals: np.ndarray, curves: Curves | None = None) -> Patches:
        sent = curves.apply(tonals) if curves else tonals
        gain = 4 * WRONG_GAINS * sent * (1 - sent) + UNEVENNESS * np.sin(2 * np.pi * sent)
        return self.sheet(tonals, sent + gain)

    def measured(self, tonals: np.ndarray) -> Patches:
        sheet = self.printed(tonals)
        return replace(sheet, lab=sheet.lab + self.rng.normal(0, NOISE, sheet.lab.shape))

    def tone_error(self, curves: Curves | None) -> float:
        inks = qa_report(self.aim(RAMPS), self.printed(RAMPS, curves)).figures["tone_value"]
        return max(abs(tones["farthest"]["excess"]) for tones in inks.values())

    def grey_error(self, curves: Curves | None) -> float:
        return float(delta_ch(self.printed(GREYS, curves).lab, self.aim(GREYS).lab).mean())


def _checks(scratch: Path) -> Iterator[Check]:
    press = Press()
    aim = press.aim(press.chart.tonals)
    before = press.tone_error(None)
    sources = {
        "a sheet of 5 % steps": press.measured(RAMPS),
        "a model of `chart`'s 400 patches": train(press.measured(plan_chart("cmyk").tonals)),
    }
    for name, printer in sources.items():
        after = press.tone_error(calibrate(printer, aim).curves)
        yield f"Worst tone value, from {name}", f"{before:.1f} to {after:.2f}", "0.5", after <= 0.5
    before = press.grey_error(None)
    after = press.grey_error(calibrate(printer, aim, grey=True).curves)
    yield "Mean ΔCh of greys, with `--grey`", f"{before:.1f} to {after:.2f}", "0.5", after <= 0.5

    save_model(printer, model := scratch / "press.h5")
    write_patches(press.printed(RAMPS[:72]), strip := scratch / "strip.txt")
    write_patches(press.printed(press.chart.tonals), whole := scratch / "whole.txt")
    for name, reference in ("a model", model), ("1,617 measurements", whole):
        seconds = harness.seconds(harness.command, "report", reference, strip, "--json")
        yield f"A 72-patch strip against {name}", f"{seconds:.2f} s", "under 1 s", seconds < 1


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        harness.finish(_checks(Path(scratch)))


if __name__ == "__main__":
    main()
