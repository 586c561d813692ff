"""A simulated 3D printer's whole loop: chart, train, separate, `lut`, `convert`, and print.

    python -m benchmarks.textures [--model MODEL]

A model is used again if it exists, and must be of this simulated printer.
"""

import argparse
import contextlib
import tempfile
from collections.abc import Iterator
from pathlib import Path

import h5py
import imagecodecs
import numpy as np
from scipy.interpolate import interpn

from benchmarks import harness
from benchmarks.speed import process, ratio
from examples.simulator import WAVELENGTHS, SimulatedPrinter
from printer_char import Model, Separator, load_model, plan_chart
from printer_char.colorimetry.cielab import xyz_to_lab
from printer_char.colorimetry.difference import delta_e00
from printer_char.colorimetry.weights import tristimulus_weights, white_point
from printer_char.rendering.source import SRGB
from printer_char.separation.press import Press

PRINTER = SimulatedPrinter("CMYKT")
PATCHES, COLORS, RAMPS, STEPS, SIDE = 800, 2000, 100, 129, 4000


def printed(tonals: np.ndarray) -> np.ndarray:
    """(n, 4) Lab and alpha, for tonals on 0-1."""
    spectra, alpha = PRINTER.respond(tonals)
    return np.c_[xyz_to_lab(spectra @ tristimulus_weights(WAVELENGTHS), white_point()), alpha]


def even_colors() -> np.ndarray:
    """Printable colors, one from each of some cells of Lab and alpha."""
    random = np.random.default_rng(0)
    tonals = random.uniform(-0.2, 1, (200_000, 5)).clip(0)
    tonals[:, :4] *= random.random((len(tonals), 1))
    colors = printed(tonals)
    cells = np.unique(np.floor(colors / [5, 5, 5, 0.1]), axis=0, return_index=True)[1]
    return colors[random.choice(cells, COLORS, replace=False)]


def separations(separator: Separator) -> Iterator[harness.Check]:
    def tonals_for(colors: np.ndarray) -> np.ndarray:
        return separator.separate(colors[:, :3], colors[:, 3]).tonals / PRINTER.scale

    asked = even_colors()
    got = printed(tonals_for(asked))
    errors = delta_e00(asked[:, :3], got[:, :3])
    yield ratio("Printed dE00, mean", errors.mean(), high=0.5)
    yield ratio("Printed dE00, p95", np.percentile(errors, 95), high=1.4)
    yield ratio("Printed alpha, p95", np.percentile(np.abs(got - asked)[:, 3], 95), high=0.03)

    ramps = np.linspace(asked[:RAMPS], asked[-RAMPS:], STEPS, axis=1)
    tonals = tonals_for(ramps.reshape(-1, 4))
    wanted, steps = (
        delta_e00(colors[:, 1:, :3], colors[:, :-1, :3])
        for colors in (ramps, printed(tonals).reshape(ramps.shape))
    )
    moves = np.abs(np.diff(tonals.reshape(RAMPS, STEPS, -1), axis=1)).max(axis=(1, 2))
    yield ratio(
        "Largest printed step beyond twice the one asked", (steps - 2 * wanted).max(), high=1
    )
    yield ratio("Share of ramps where a channel steps by a tenth", np.mean(moves > 0.1), high=0.02)


def table(bundle: Path, separator: Separator) -> Iterator[harness.Check]:
    model: Model = separator.model
    yield ratio("`lut`, seconds", process(*harness.COMMAND, "lut", bundle, "-o", "lut.h5").seconds)
    with h5py.File("lut.h5") as file:
        axes = [file[axis][()] for axis in ("red", "green", "blue", "alpha")]
        tonals = file["tonals"][()] / PRINTER.scale
    points = np.random.default_rng(1).random((2 * COLORS, 4))
    direct = separator.separate(
        Press.of(model).absolute_lab(SRGB.to_lab(points[:, :3])), points[:, 3]
    )
    inside = (direct.de00 < 0.1) & (np.abs(direct.alpha - points[:, 3]) < 0.01)
    looked_up = model.ensemble.lab(interpn(axes, tonals, points[inside]))
    yield ratio(
        "`lut` against `separate`, mean dE00",
        delta_e00(looked_up, direct.lab[inside]).mean(),
        high=0.3,
    )
    bend = max(np.abs(np.diff(tonals, 2, axis=axis)).max() for axis in range(3))
    yield ratio("`lut`'s largest second difference, of a channel", bend, high=0.1)


def pictures(bundle: Path) -> Iterator[harness.Check]:
    down, across = np.indices((SIDE, SIDE)) / SIDE
    noise = np.random.default_rng(2).random((SIDE, SIDE)) / 20
    texture = np.dstack([across, down, 0.9 * np.abs(across - down) + noise, 1 - down * across])
    for name, pixels in (("opaque", texture[..., :3]), ("with alpha", texture)):
        imagecodecs.imwrite("in.png", np.rint(pixels * 0xFFFF).astype(np.uint16), level=1)
        cost = process(*harness.COMMAND, "convert", bundle, "in.png", "-o", "out.tif")
        yield ratio(f"`convert`, 16 megapixels of 16 bits, {name}: seconds", cost.seconds, high=10)
        yield ratio("Its megabytes", cost.megabytes, high=1000)


def checks(bundle: Path) -> Iterator[harness.Check]:
    if not bundle.exists():
        sheet = PRINTER.measure(plan_chart("cmykt", PATCHES).tonals, Path("simulated.csv"))
        harness.command("train", sheet, "-o", bundle)
    separator = Separator(load_model(bundle))
    yield from separations(separator)
    yield from table(bundle, separator)
    yield from pictures(bundle)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--model", type=lambda name: Path(name).resolve(), default=Path("model.h5"))
    bundle = parser.parse_args().model
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        harness.finish(checks(bundle))


if __name__ == "__main__":
    main()
