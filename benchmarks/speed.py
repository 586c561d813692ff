"""Every command and its Python call, timed beside ArgyllCMS, with peak memory.

    python -m benchmarks.speed [CHART] [--parts train,sizes,predict,start,others]

CHART is a measured IT8.7/4, by default examples/FOGRA39L.ti3. The other inputs are simulated. Run
it on an idle machine. To show a regression, each limit is a little beyond the figure reached on
the slower of two kinds of processor.
"""

import argparse
import compileall
import contextlib
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple
from unittest import mock

import imagecodecs
import numpy as np

import printer_char as api
from benchmarks import argyll, harness
from examples.simulator import SimulatedPrinter

MILLION = 1_000_000
FORMATS = ("tsv", "cgats", "ti3", "jsonl")


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def process(*words: object, stdin: Path | str = os.devnull, repeats: int = 1) -> Cost:
    """The quickest of some whole processes. GNU time gives a peak that is not our own."""
    costs = []
    for _ in range(repeats):
        with Path(stdin).open("rb") as source:
            started = time.perf_counter()
            done = subprocess.run(
                ["time", "-f", "%M", *map(str, words)],
                stdin=source,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.PIPE,
                text=True,
            )
        if done.returncode > 1:
            raise SystemExit(f"{words} failed:\n{done.stderr}")
        costs.append(Cost(time.perf_counter() - started, int(done.stderr.split()[-1]) / 1000))
    return min(costs)


def job(
    name: str, words: list[object], call: Callable[[], object] | None = None, **options: object
) -> Cost:
    """Time one of our commands, and the Python call that does its work on loaded inputs."""
    cost, started = process(*harness.COMMAND, *words, **options), time.perf_counter()
    if call:
        call()
    called = f"{time.perf_counter() - started:.3f}" if call else ""
    harness.print_row(name, f"{cost.seconds:.2f}", f"{cost.megabytes:.0f}", called)
    return cost


def peer(name: str, *words: object, **options: object) -> Cost:
    cost = process(*words, **options)
    harness.print_row(f"*{name}*", f"{cost.seconds:.2f}", f"{cost.megabytes:.0f}", "")
    return cost


def ratio(what: str, value: float, low: float = 0, high: float = np.inf) -> harness.Check:
    target = f"≥ {low:g}" if low else f"≤ {high:g}" if high < np.inf else ""
    return what, f"{value:.3g}" if value < 1000 else f"{value:.0f}", target, low <= value <= high


def simulated(channels: str, patches: int) -> Path:
    printer = SimulatedPrinter(channels)
    return printer.measure(printer.random_chart(patches), Path(f"{channels}-{patches}.csv"))


def tonal_list(channels: int, millions: int = 1, scale: int = 100) -> tuple[Path, np.ndarray]:
    path, tonals = Path("tonals.txt"), np.random.default_rng(0).random((MILLION, channels)) * scale
    np.savetxt(path, tonals, "%.4f" if scale == 1 else "%.2f")
    path.write_bytes(path.read_bytes() * millions)
    return path, tonals


def bundle_of(channels: str, patches: int) -> Path:
    """Trained, and timed, when it is first needed."""
    if not (bundle := Path(f"{channels}-{patches}.h5")).exists():
        job(
            f"`train`, {patches:,} {channels}",
            ["train", simulated(channels, patches), "-o", bundle],
        )
    return bundle


def train(chart: Path) -> Iterator[harness.Check]:
    patches = api.read_measurements(chart)
    words = ["train", chart, "-o", "it8.h5"]
    with mock.patch.dict(os.environ, PRINTER_CHAR_CACHE=str(Path("cache").resolve())):
        job("`train`, IT8.7/4, first run", words)
        ours = job("`train`, IT8.7/4", words, repeats=2)
        with mock.patch.dict(os.environ, KERAS_BACKEND="jax"):
            on_jax = job("`train`, IT8.7/4, on JAX", words, repeats=2)
    profile = job("`icc`, IT8.7/4", ["icc", "it8.h5", "-o", "ours.icc"])
    audit = job("`audit`, a million tonals", ["audit", "it8.h5"], api.load_model("it8.h5").audit)
    api.write_patches(patches, "it8.ti3")
    forward = peer("`colprof -qh -bn`, IT8.7/4", "colprof", "-qh", "-bn", "it8")
    medium = peer("`colprof -qm`, IT8.7/4", "colprof", "-qm", "it8")
    yield ratio("`train` over `colprof -qh -bn`", ours.seconds / forward.seconds, high=0.12)
    yield ratio("The same on JAX", on_jax.seconds / forward.seconds, high=0.085)
    both = ours.seconds + profile.seconds
    yield ratio("`train` and `icc` over `colprof -qm`", both / medium.seconds, high=1)
    yield ratio("`train`'s megabytes", ours.megabytes, high=2000)
    yield ratio("`audit` over `train`", audit.seconds / ours.seconds, high=0.25)


def sizes(_: Path) -> Iterator[harness.Check]:
    charts = [simulated("CMYK", count) for count in (150, 2000, 20_000)]
    harness.command("train", charts[0], "-o", "first.h5")  # It compiles the programs.
    api.train(api.read_measurements(charts[0]))
    alone = [
        job(
            f"`train`, {chart.stem}",
            ["train", chart, "-o", chart.with_suffix(".h5")],
            lambda chart=chart: api.train(api.read_measurements(chart)),
        )
        for chart in charts
    ]
    copies = [shutil.copy(charts[0], f"copy-{number}.csv") for number in range(4)]
    each = job("`train --each`, four of 150", ["train", "--each", *copies, "-o", "each"])
    small, medium, large = alone
    yield ratio("`train`, 20,000 patches over 2,000", large.seconds / medium.seconds, high=4)
    yield ratio("Its megabytes", large.megabytes, high=3000)
    yield ratio("`train --each` over one at a time", each.seconds / 4 / small.seconds, high=0.8)


def predict(_: Path) -> Iterator[harness.Check]:
    bundle = bundle_of("CMYK", 2000)
    model, words = api.load_model(bundle), ["predict", bundle]
    mpp = argyll.mppprof(model.patches.take(np.arange(150)), Path("peer"), "-qh", "-s")
    icc = argyll.colprof(model.patches, Path("peer"), "-ql", "-bn")
    listed, _ = tonal_list(4, scale=1)
    their_spectra = peer("`mpplu -ps`, a million rows", "mpplu", "-ps", mpp, stdin=listed)
    their_lab = peer("`mpplu -pl`, a million rows", "mpplu", "-pl", mpp, stdin=listed)
    table = peer(
        "`xicclu -v0`, a million rows", "xicclu", "-v0", "-ia", icc, stdin=listed, repeats=3
    )

    def rows(name: str, *options: str, call: Callable[[], object] | None = None) -> Cost:
        return job(f"`predict`, {name}", [*words, *options], call, stdin=listed, repeats=2)

    listed, tonals = tonal_list(4)
    spectra = rows("a million rows of spectra", call=lambda: model.predict(tonals).spectra)
    lab = rows("a million rows of Lab", "--fields", "lab", call=lambda: model.predict(tonals).lab)
    for name in FORMATS:
        rows(f"a million rows of spectra as {name}", "--format", name)
    rows("a million rows of every field", "--fields", "lab,xyz,srgb,spectrum,uncertainty")
    tonal_list(4, millions=10)
    long = rows("ten million rows of spectra")
    for channels in ("RGB", "CMYKT", "CMYKOGV"):
        words[1], listed = bundle_of(channels, 1000), tonal_list(len(channels))[0]
        rows(f"a million rows of {channels} spectra")
    yield ratio("Spectra: rate over `mpplu -ps`", their_spectra.seconds / spectra.seconds, low=28)
    yield ratio("Lab: rate over `mpplu -pl`", their_lab.seconds / lab.seconds, low=2)
    yield ratio("Lab: rate over `xicclu`", table.seconds / lab.seconds, low=1)
    yield ratio("Rate at ten million rows over one", 10 * spectra.seconds / long.seconds, low=0.95)
    yield ratio("Its megabytes", long.megabytes, high=300)


def start(_: Path) -> Iterator[harness.Check]:
    bundle, row, imports = bundle_of("CMYK", 2000), Path("row.txt"), "import numpy, h5py, typer"
    row.write_text("10 20 30 40\n")
    model = api.load_model(bundle)
    floor = peer(f"`{imports}`", sys.executable, "-c", imports, repeats=15).seconds
    for name, words, call in (
        ("`predict`, one row", ["predict", bundle], lambda: model.predict([10, 20, 30, 40]).lab),
        ("`info`", ["info", bundle], lambda: api.load_model(bundle)),
        ("`--help`", ["--help"], None),
    ):  # fmt: skip
        cost = job(name, words, call, stdin=row, repeats=15)
        yield ratio(f"{name} over the imports", cost.seconds / floor, high=2)


def others(_: Path) -> Iterator[harness.Check]:
    bundle = bundle_of("CMYK", 2000)
    model, sheet = api.load_model(bundle), simulated("CMYK", 60)
    for count in (150, 20_000):
        path = simulated("CMYK", count)
        patches, size = api.read_measurements(path), f"{count:,} patches"
        job(f"`ingest`, {size}", ["ingest", path], lambda p=path: api.read_measurements(p))
        job(
            f"`split`, {size}",
            ["split", path, "-o", "parts", "--force"],
            lambda p=patches: api.split_patches(p),
        )
        job(
            f"`evaluate`, {size}",
            ["evaluate", bundle, path],
            lambda p=patches: api.evaluate(model, p),
        )
    for name, count in (("cmyk", 150), ("cmykogv", 3000)):
        words = ["chart", "--profile", name, "--patches", count]
        job(f"`chart`, {count:,} {name}", words, lambda n=name, c=count: api.plan_chart(n, c))
    for count in (1, 100_000):
        lab = model.predict(np.random.default_rng(0).random((count, 4)) * 70).lab
        np.savetxt("lab.txt", lab, "%.3f")
        words = ["separate", bundle, "lab.txt"]
        job(f"`separate`, a list of {count:,}", words, lambda lab=lab: api.separate(model, lab))
    job("`icc`, CMYK", ["icc", bundle, "-o", "a.icc"], lambda: api.write_icc(model, "a.icc"))
    job(
        "`link`, CMYK",
        ["link", "a.icc", bundle, "-o", "b.icc"],
        lambda: api.write_link("a.icc", model, "b.icc"),
    )
    job("`lut`, CMYK", ["lut", bundle, "-o", "lut.h5"], lambda: api.write_lut(model, "lut.h5"))
    for side in (100, 4000):
        imagecodecs.imwrite("in.png", np.indices((side, side, 3), np.uint16).sum(0).astype("u1"))
        job(
            f"`convert`, {side:,} pixels square",
            ["convert", bundle, "in.png", "-o", "out.tif"],
            lambda: api.convert_image(model, "in.png", "out.tif"),
        )
    words = ["calibrate", bundle, "--aim", "linear", "-o", "a.cal"]
    job("`calibrate`", words, lambda: api.calibrate(model, "linear"))
    job("`export`", ["export", bundle, "-o", "saved"], lambda: api.export_model(model, "saved"))
    seven = job("`icc`, CMYKOGV", ["icc", bundle_of("CMYKOGV", 1000), "-o", "a.icc"])
    words = ["report", bundle, "-o", "a.html"]
    report = job("`report`", words, lambda: api.write_report(api.qa_report(model), "a.html"))
    words = ["update", bundle, sheet, "-o", "new.h5"]
    update = job(
        "`update`, 60 patches", words, lambda: api.update(bundle, api.read_measurements(sheet))
    )
    study = job("`study`, 2,000 CMYK", ["study", "CMYK-2000.csv"], lambda: api.study(model.patches))
    training = model.record["seconds"]
    yield ratio("`icc`'s seconds for seven inks", seven.seconds, high=180)
    yield ratio("`report`'s seconds", report.seconds, high=10)
    yield ratio("`update` over `train`", update.seconds / training, high=1)
    yield ratio("`study` over `train`", study.seconds / training, high=4)


def main() -> None:
    parts = {part.__name__: part for part in (train, sizes, predict, start, others)}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("chart", nargs="?", type=Path, default="examples/FOGRA39L.ti3")
    parser.add_argument("--parts", default=",".join(parts))
    args = parser.parse_args()
    chart = args.chart.resolve()
    compileall.compile_dir(Path(api.__file__).parent, quiet=1)  # As pip does for a wheel.
    harness.print_header("Job", "Command, s", "Peak MB", "Python call, s")
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        checks = [check for name in args.parts.split(",") for check in parts[name](chart)]
    harness.finish(checks)


if __name__ == "__main__":
    main()
