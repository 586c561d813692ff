"""The checks that need a GPU, on simulated charts. Each job is timed on its second run.

python -m benchmarks.gpu
"""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks import harness
from examples.simulator import SimulatedPrinter
from printer_char.measurements.reading import read_measurements
from printer_char.model.accuracy import evaluate
from printer_char.model.bundle import load_model

CHARTS = 20
PATCHES = 1617


def _chart(scratch: Path, seed: int, channels: str = "CMYK", patches: int = PATCHES) -> Path:
    printer = SimulatedPrinter(channels)
    path = scratch / f"{channels}-{seed}.csv"
    return printer.measure(printer.random_chart(patches, seed), path, seed=seed)


def _timed(name: str, most: float, *words: object) -> harness.Check:
    seconds = harness.seconds(harness.command, *words, "--device", "gpu")
    return name, f"{seconds:.1f} s", f"{most:g} s", seconds <= most


def _checks(scratch: Path) -> Iterator[harness.Check]:
    chart, *others = (_chart(scratch, seed) for seed in range(CHARTS))
    bundles = {name: scratch / f"{name}.h5" for name in ("cpu", "gpu", "again")}
    for device in ("cpu", "gpu"):
        harness.command("train", chart, "-o", bundles[device], "--device", device)
    yield _timed("`train`", 5, "train", chart, "-o", bundles["again"])
    cpu, gpu, again = map(load_model, bundles.values())
    test = read_measurements(others[0])
    ours, theirs = (evaluate(model, test)["de00"]["mean"] for model in (gpu, cpu))
    yield (
        "Its dE00, and the CPU's",
        f"{ours:.3f}, {theirs:.3f}",
        "within 5 %",
        ours <= 1.05 * theirs,
    )
    violations = gpu.record["audit"]["violations"]
    yield "Its reversals", str(violations), "0", violations == 0
    same = np.array_equal(*(model.ensemble.lab(test.tonals) for model in (gpu, again)))
    yield "A second run with the same seed", "the same" if same else "differs", "the same", same
    harness.command("study", chart, "--device", "gpu")
    yield _timed("`study`", 10, "study", chart)
    yield _timed(f"{CHARTS} charts", 20, "train", "--each", chart, *others, "-o", scratch / "all")
    words = "train", _chart(scratch, 0, "CMYKT", 2825), "-o", scratch / "paper.h5"
    yield _timed("`rpdl-2022` at full settings", 210, *words, "--method", "rpdl-2022")


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        harness.finish(_checks(Path(scratch)))


if __name__ == "__main__":
    main()
