"""What `chart` and `update` save in patches.

    python -m benchmarks.fewer_patches DATA [--parts picked,targen,colprof,update]
        [--sets A,B] [--models DIR] [--peers DIR]

`--models` keeps the model that is updated, and `--peers` Argyll's profiles, for the next run.
"""

import argparse
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks import argyll, harness
from benchmarks.harness import Check
from examples.simulator import SimulatedPrinter
from printer_char.colorimetry.difference import delta_e00
from printer_char.measurements.patches import Patches
from printer_char.measurements.reading import read_measurements
from printer_char.model.accuracy import compare
from printer_char.model.bundle import load_model
from printer_char.model.model import Model
from printer_char.planning.chart.charts import pick_chart, plan_chart, read_chart
from printer_char.training.outcome import outcome_of
from printer_char.training.train import train

IT8_SETS = "barbieri-cmyk,inkjet-cmyk"
SIZES = (50, 100, 150, 200, 250, 300, 400)
# Each simulated printer's chart size, ink limit, and inks in targen's words.
PRINTERS = {
    "RGB": (150, None, ["-d2"]),
    "CMYK": (150, None, ["-d4"]),
    "CMYKOGV": (300, 300, ["-d4", "-D5", "-D7", "-D8", "-l300"]),
}
CHARTS = 3  # Of ours for each printer, since their errors differ by a tenth from seed to seed.
SHEETS = {"later-run": 0.72, "laminated": 0.73}  # A little above the errors reached.


def _fit(chart: Patches) -> Model:
    return train(chart, profile=harness.profile_for(chart), audit_samples=10_000)


def _test_error(model: Model, test: Path) -> float:
    return float(compare(model, read_measurements(test)).de00.mean())


def _picked_error(folder: Path, size: int) -> float:
    offered = read_chart(folder / "train-all.csv")
    rows = replace(offered, ids=tuple(map(str, range(len(offered)))))  # A file's IDs may repeat.
    picked = np.array(pick_chart(rows, size).ids, int)
    chart = read_measurements(folder / "train-all.csv").take(picked)
    return _test_error(_fit(chart), folder / "test.csv")


def picked(args: argparse.Namespace, scratch: Path) -> Iterator[Check]:
    harness.print_header("Set", "150 at random", "150 picked", "Ratio")
    ratios = []
    for folder in (f for f in harness.set_folders(args) if not harness.is_simulated(f)):
        random = _test_error(_fit(read_measurements(folder / "train-150.csv")), folder / "test.csv")
        ours = _picked_error(folder, 150)
        ratios.append(ours / random)
        harness.print_row(f"`{folder.name}`", f"{random:.3f}", f"{ours:.3f}", f"{ratios[-1]:.2f}")
    ratio = harness.geometric_mean(ratios)
    yield "Picked over random, geometric mean", f"{ratio:.3f}", "0.87 or less", ratio <= 0.87


def _simulated_errors(inks: str, tonals: np.ndarray, limit: float | None, scratch: Path) -> list:
    """Against the noise-free printer, for uniform tonals and for those often empty or full."""
    printer, errors = SimulatedPrinter(inks), []
    ensemble = _fit(read_measurements(printer.measure(tonals, scratch / "sheet.csv"))).ensemble
    for reach in ((0, 1), (-0.3, 1.1)):
        test = np.random.default_rng(1).uniform(*reach, (20_000, len(inks))).clip(0, 1)
        test = test[100 * test.sum(axis=1) <= (limit or np.inf)]
        truth = ensemble.lab_of(printer.respond(test)[0])
        errors.append(delta_e00(ensemble.lab(test), truth).mean())
    return errors


def targen(args: argparse.Namespace, scratch: Path) -> Iterator[Check]:
    names = "Uniform: `targen`", "ours", "With faces: `targen`", "ours"
    harness.print_header("Simulated printer", "Patches", *names)
    for inks, (size, limit, words) in PRINTERS.items():
        argyll.run("targen", *words, "-G", f"-f{size}", scratch / inks)
        charts = [read_chart(scratch / f"{inks}.ti1")]
        charts += [plan_chart(inks, size, ink_limit=limit, seed=seed) for seed in range(CHARTS)]
        theirs, *ours = (_simulated_errors(inks, c.tonals, limit, scratch) for c in charts)
        errors = np.array([theirs, np.mean(ours, axis=0)])
        harness.print_row(inks, size, *(f"{error:.3f}" for error in errors.T.ravel()))
        ratio = harness.geometric_mean(errors[1] / errors[0])
        yield f"Ours over `targen`, simulated {inks}", f"{ratio:.2f}", "below 1", ratio < 1


def _colprof_error(folder: Path, peers: Path) -> float:
    stem, test = peers / f"{folder.name}-all", read_measurements(folder / "test.csv")
    if not stem.with_suffix(".icc").exists():
        chart = read_measurements(folder / "train-all.csv")
        argyll.colprof(replace(chart, spectra=None, wavelengths=None), stem, "-qh", "-bn")
    lab = argyll.predict_lab(stem.with_suffix(".icc"), test.tonals)
    return float(delta_e00(lab, test.lab).mean())


def colprof(args: argparse.Namespace, scratch: Path) -> Iterator[Check]:
    harness.print_header("Set", "Patches", "`colprof -qh`", "Ours, by patches picked")
    for folder in harness.set_folders(args, IT8_SETS):
        theirs, ours = _colprof_error(folder, args.peers or scratch), {}
        for size in SIZES:
            ours[size] = _picked_error(folder, size)
            if ours[size] <= theirs:
                break
        whole = len(read_chart(folder / "train-all.csv"))
        tried = ", ".join(f"{size}: {error:.3f}" for size, error in ours.items())
        harness.print_row(f"`{folder.name}`", whole, f"{theirs:.3f}", tried)
        holds = ours[size] <= theirs and 3 * size <= whole
        figure = f"{size} of {whole}" if ours[size] <= theirs else f"over {size}"
        yield f"Patches to match `colprof`, `{folder.name}`", figure, "a third or fewer", holds


def update(args: argparse.Namespace, scratch: Path) -> Iterator[Check]:
    folder, updated, alone = args.data / "inkjet-cmyk", scratch / "new.h5", scratch / "alone.h5"
    parent = (args.models or scratch) / f"{folder.name}.h5"
    if not parent.exists():
        harness.command("train", folder / "train-all.csv", "-o", parent)
    names = "Parent", "`train` on the sheet", "`update`", "Its held-out figure", "Covered"
    harness.print_header("Sheet", *names)
    for name, most in SHEETS.items():
        sheet, test = folder / f"{name}-60.csv", folder / f"{name}-test.csv"
        share = harness.seconds(harness.command, "update", parent, sheet, "-o", updated)
        share /= harness.seconds(harness.command, "train", sheet, "-o", alone)
        errors = [_test_error(load_model(path), test) for path in (parent, alone, updated)]
        model = load_model(updated)
        pairs = compare(model, read_measurements(test))
        covered = np.mean(pairs.de00 <= model.predict(pairs.measured.tonals, scale=1).uncertainty)
        figures = (f"{error:.3f}" for error in (*errors, outcome_of(model)["after"]["mean"]))
        harness.print_row(f"`{name}`", *figures, f"{covered:.0%}")
        reversals = model.record["audit"]["violations"]
        yield f"`{name}`, dE00", f"{errors[2]:.3f}", f"{most:.2f} or less", errors[2] <= most
        yield f"`{name}`, reversals", str(reversals), "none", not reversals
        yield f"`{name}`, time over `train`'s", f"{share:.2f}", "below 1", share < 1


def main() -> None:
    parts = {part.__name__: part for part in (picked, targen, colprof, update)}
    parser = harness.data_parser(__doc__, "models", "peers")
    parser.add_argument("--parts", default=",".join(parts), help="names, separated by commas")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        chosen = [parts[name] for name in args.parts.split(",")]
        checks = [check for part in chosen for check in part(args, Path(scratch))]
    harness.finish(checks)


if __name__ == "__main__":
    main()
