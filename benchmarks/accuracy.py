"""The default model's test error beside ArgyllCMS's, and whether its own estimates can be trusted.

    python -m benchmarks.accuracy DATA [--sets A,B] [--sizes 150,400,all] [--peers DIR]

Argyll's fits take half an hour in all; `--peers` keeps them for the next run.
"""

import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from benchmarks import argyll, harness
from printer_char.colorimetry.difference import delta_e00
from printer_char.measurements.patches import Device, Patches
from printer_char.measurements.reading import read_measurements
from printer_char.model.accuracy import compare
from printer_char.training.train import train


@dataclass(frozen=True)
class Result:
    simulated: bool
    recipes: int
    ratio: float  # Our error over Argyll's best.
    estimate: float  # The cross-validated error over the test error.
    covered: float  # The share of test patches within their uncertainty.
    violations: int


def argyll_errors(chart: Patches, test: Patches, stem: Path) -> dict[str, float]:
    """Argyll fits Lab. Beyond four channels it needs names that it knows, whatever the inks."""
    chart = replace(chart, spectra=None, wavelengths=None)
    channels = chart.tonals.shape[1]
    tools = {"mppprof": (argyll.mppprof, ".mpp", ("-qh", "-m"))}
    if channels <= 4:
        tools["colprof"] = argyll.colprof, ".icc", ("-qh", "-bn")
    else:
        chart = replace(chart, device=Device(tuple("CMYKOGB"[:channels]), 100), alpha=None)
    errors = {}
    for name, (fit, ending, options) in tools.items():
        if not stem.with_suffix(ending).exists():
            fit(chart, stem, *options)
        lab = argyll.predict_lab(stem.with_suffix(ending), test.tonals)
        errors[name] = float(delta_e00(lab, test.lab).mean())
    return errors


def _measure(folder: Path, size: str, peers: Path) -> Result:
    chart, test = (read_measurements(folder / f"{name}.csv") for name in (f"train-{size}", "test"))
    theirs = argyll_errors(chart, test, peers / f"{folder.name}-{size}")
    model = train(chart, profile=harness.profile_for(chart))
    errors = compare(model, test).de00
    record = model.record
    result = Result(
        simulated=harness.is_simulated(folder),
        recipes=chart.recipe_count,
        ratio=errors.mean() / min(theirs.values()),
        estimate=record["cross_validation"]["de00"]["mean"] / errors.mean(),
        covered=np.mean(errors <= model.predict(test.tonals, scale=1).uncertainty),
        violations=record["audit"]["violations"],
    )
    harness.print_row(
        f"`{folder.name}`",
        result.recipes,
        f"**{errors.mean():.3f}**",
        *(f"{theirs[name]:.3f}" if name in theirs else "" for name in ("colprof", "mppprof")),
        f"{result.ratio:.2f}",
        f"{record['cross_validation']['de00']['mean']:.3f}",
        f"{result.covered:.0%}",
        result.violations if record["audit"]["checked"] else "not checked",
    )
    return result


def _checks(results: list[Result]) -> Iterator[harness.Check]:
    measured = [result for result in results if not result.simulated]
    simulated = [result for result in results if result.simulated]
    for name, group, target in (("measured", measured, 0.5), ("simulated", simulated, 0.23)):
        if group:
            ratio = harness.geometric_mean(result.ratio for result in group)
            yield (
                f"Error over Argyll's, {name} sets",
                f"{ratio:.3f}",
                f"≤ {target}",
                ratio <= target,
            )
    if misses := [abs(result.estimate - 1) for result in measured if result.recipes >= 400]:
        what = "Cross-validated against test error, worst from 400 recipes up"
        yield what, f"{max(misses):.0%} off", "≤ 20 %", max(misses) <= 0.2
    if measured:
        covered = np.mean([result.covered for result in measured])
        yield "Within their uncertainty", f"{covered:.1%}", "85-95 %", 0.85 <= covered <= 0.95
    violations = sum(result.violations for result in results)
    yield "Reversals", str(violations), "0", violations == 0


def main() -> None:
    parser = harness.data_parser(__doc__, "peers")
    parser.add_argument("--sizes", default="150,400,all")
    args = parser.parse_args()
    harness.print_header(
        "Set", "Recipes", "printer-char", "colprof", "mppprof", "Ratio", "Cross-validated",
        "Within uncertainty", "Reversals",
    )  # fmt: skip
    with tempfile.TemporaryDirectory() as scratch:
        results = [
            _measure(folder, size, args.peers or Path(scratch))
            for folder in harness.set_folders(args)
            for size in args.sizes.split(",")
        ]
    harness.finish(_checks(results))


if __name__ == "__main__":
    main()
