"""The checks that need a GPU, on simulated charts.

    python -m benchmarks.gpu [--cpu-seconds S] [--cpu-de00 E]

Run it first with `--device cpu` on a two-core machine, which prints the two figures to pass.
"""

import argparse
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks import harness
from examples.simulator import SimulatedPrinter
from printer_char.measurements.reading import read_measurements
from printer_char.model.accuracy import evaluate
from printer_char.model.bundle import load_model
from printer_char.model.model import Model


def _train(scratch: Path, channels: str, patches: int, *options: str) -> tuple[Model, float, float]:
    """The model, the whole command's seconds and the mean test dE00."""
    printer = SimulatedPrinter(channels)
    bundle = scratch / "model.h5"
    chart = printer.measure(printer.random_chart(patches), scratch / "chart.csv")
    test = printer.measure(printer.random_chart(500, seed=1), scratch / "test.csv", seed=1)
    seconds = harness.seconds(harness.command, "train", chart, "-o", bundle, *options)
    model = load_model(bundle)
    return model, seconds, evaluate(model, read_measurements(test))["de00"]["mean"]


def _checks(args: argparse.Namespace, scratch: Path) -> Iterator[harness.Check]:
    model, seconds, error = _train(scratch, "CMYK", 1617, "--device", args.device)
    limit = args.cpu_seconds / 3
    worst = 1.05 * args.cpu_de00
    where = model.record["device"]
    yield (
        f"`train`, 1,617 patches, on {where}",
        f"{seconds:.1f} s",
        f"{limit:.1f} s",
        seconds <= limit,
    )
    yield "Its mean test dE00", f"{error:.3f}", f"{worst:.3f}", error <= worst
    violations = model.record["audit"]["violations"]
    yield "Its reversals", str(violations), "0", violations == 0
    if args.device == "cpu":
        return
    params = model.ensemble.params
    again = _train(scratch, "CMYK", 1617, "--device", "gpu")[0]
    same = all(np.array_equal(params[name], again.ensemble.params[name]) for name in params)
    yield "A second run with the same seed", "the same" if same else "differs", "the same", same
    model, seconds, error = _train(scratch, "CMYKT", 2825, "--method", "rpdl-2022")
    each = seconds / model.ensemble.members
    figure = f"{each:.1f} s a member, {error:.2f} dE00"
    yield "`rpdl-2022` at full settings, 2,825 patches", figure, "21 s", each <= 21


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--device", default="gpu")
    parser.add_argument("--cpu-seconds", type=float, default=np.inf)
    parser.add_argument("--cpu-de00", type=float, default=np.inf)
    with tempfile.TemporaryDirectory() as scratch:
        harness.finish(_checks(parser.parse_args(), Path(scratch)))


if __name__ == "__main__":
    main()
