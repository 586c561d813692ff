"""A simulated printer, for examples, tests and benchmarks. Nothing here was measured.

Its colorants mix by Kubelka and Munk's theory, which is not the model that printer-char fits.

    python examples/simulator.py CMYKT 600 -o chart.csv     # a random chart, "measured"
    python examples/simulator.py CMYKT tonals.csv -o sheet.csv --drift 0.05
"""

import argparse
import csv
import itertools
from dataclasses import dataclass
from pathlib import Path

import numpy as np

WAVELENGTHS = np.arange(400, 701, 10)
# Each colorant's absorption bands, as (center in nm, width in nm, height).
ABSORPTION = {
    "C": [(640, 65, 14), (390, 25, 0.8)],
    "M": [(545, 36, 14), (420, 45, 1.5)],
    "Y": [(430, 42, 14)],
    "K": [(520, 700, 36)],
    "O": [(470, 58, 13)],
    "G": [(650, 55, 12), (410, 38, 9)],
    "V": [(580, 50, 13)],
    "T": [],
}
SURFACE_REFLECTION = 0.008
STRIP_PATCHES = 28


def sheet_field(patches: int, channels: int, seed: int = 0) -> np.ndarray:
    """(patches, channels) of mean 0 and deviation 1, for patches in strips of `STRIP_PATCHES`.

    Each ink has broad blotches, and streaks along the strips such as ink keys leave.
    """
    rng = np.random.default_rng([seed, 1])
    places = np.column_stack(np.divmod(np.arange(patches), STRIP_PATCHES))
    field = np.zeros((patches, channels))
    for reach in ([8, 8], [2.5, np.inf]):
        centers = rng.uniform(-4, places.max(axis=0) + 4, (60, 2))
        bumps = np.exp(-(((places[:, None] - centers) / reach) ** 2).sum(axis=2))
        field += bumps @ rng.standard_normal((len(centers), channels))
    return (field - field.mean(axis=0)) / (field.std(axis=0) + 1e-12)


@dataclass(frozen=True)
class SimulatedPrinter:
    """`channels` is "RGB", or letters of CMYKOGVT. With T, for clear, it is a 3D printer."""

    channels: str
    drift: float = 0.0  # How much stronger the colorants have become, and yellower the white.

    @property
    def scale(self) -> int:
        return 255 if self.channels == "RGB" or "T" in self.channels else 100

    def _amounts(self, tonals: np.ndarray) -> dict[str, np.ndarray]:
        names = self.channels
        if names == "RGB":  # A driver that adds black under the shadows.
            names, tonals = "CMYK", np.c_[1 - tonals, (1 - tonals).prod(axis=1) ** 2]
        amounts = np.expm1(3.5 * tonals) / np.expm1(3.5)
        if "T" in names:  # Materials share a voxel; white fills what is left.
            amounts = amounts / np.maximum(amounts.sum(axis=1, keepdims=True), 1)
        return dict(zip(names, amounts.T[:, :, None], strict=True))

    def respond(self, tonals: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Noise-free spectra (n, 31) and alpha (n,) for tonals (n, channels) on 0-1."""
        amounts = self._amounts(tonals)
        clear = amounts.get("T", np.zeros((len(tonals), 1)))
        white = 0.008 + (0.05 + self.drift) * np.exp((400 - WAVELENGTHS) / 25)
        absorption = white * (1 - 0.9 * clear)
        for name, amount in amounts.items():
            for center, width, height in ABSORPTION[name]:
                band = height * np.exp(-(((WAVELENGTHS - center) / width) ** 2))
                absorption = absorption + (1 + self.drift) * amount * band
        scattering = 1 - 0.98 * clear
        ratio = absorption / (scattering + 0.3 * clear)  # A white backing shows through clear.
        body = 1 + ratio - np.sqrt(ratio**2 + 2 * ratio)
        alpha = 1 - np.exp(-3 * scattering[:, 0] - 0.05 * absorption.mean(axis=1))
        return SURFACE_REFLECTION + 0.98 * body, alpha

    def random_chart(self, patches: int, seed: int = 0) -> np.ndarray:
        """The primaries, up to a third of the chart, then tonals that favor the cube's faces."""
        count = len(self.channels)
        primaries = sorted(itertools.product((0, 1), repeat=count), key=sum)[: patches // 3]
        rest = np.random.default_rng(seed).uniform(-0.3, 1.1, (patches - len(primaries), count))
        return (np.r_[primaries, rest.clip(0, 1)] * self.scale).round() / self.scale

    def measure(
        self,
        tonals: np.ndarray,
        path: Path,
        noise: float = 0.003,
        seed: int = 0,
        unevenness: float = 0.0,
    ) -> Path:
        """Print and measure tonals on 0-1, and write the readings as CSV.

        `unevenness` is the standard deviation of the midtones over the sheet: see `sheet_field`.
        """
        rng = np.random.default_rng(seed)
        wobble = noise * rng.standard_normal(tonals.shape)
        wobble += unevenness * sheet_field(*tonals.shape, seed)
        wobble *= 2 * np.sqrt(tonals * (1 - tonals))
        spectra, alpha = self.respond((tonals + wobble).clip(0, 1))
        spectra = spectra * (1 + noise * rng.standard_normal((len(tonals), 1)))
        names = [f"RGB_{c}" for c in "RGB"] if self.channels == "RGB" else list(self.channels)
        columns = dict(zip(names, (tonals * self.scale).T, strict=True))
        if "T" in self.channels:
            columns["ALPHA"] = (alpha + noise * rng.standard_normal(len(alpha))).clip(0, 1)
        columns |= {f"SPECTRAL_NM{nm}": r for nm, r in zip(WAVELENGTHS, spectra.T, strict=True)}
        with path.open("w", newline="") as file:
            writer = csv.writer(file, lineterminator="\n")
            writer.writerow(["SAMPLE_ID", *columns])
            for number, row in enumerate(zip(*columns.values(), strict=True), 1):
                writer.writerow([number, *(f"{round(value, 5):g}" for value in row)])
        return path


def main() -> None:
    parser = argparse.ArgumentParser(description="Write simulated measurements as CSV.")
    parser.add_argument("channels", help="RGB, or letters of CMYKOGVT")
    parser.add_argument("chart", help="a number of patches, or a CSV that ends in the channels")
    parser.add_argument("-o", "--output", type=Path, required=True)
    parser.add_argument("--drift", type=float, default=0.0)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    printer = SimulatedPrinter(args.channels, args.drift)
    if args.chart.isdigit():
        tonals = printer.random_chart(int(args.chart), args.seed)
    else:
        rows = list(csv.reader(Path(args.chart).read_text().splitlines()))[1:]
        try:
            tonals = np.array([row[-len(args.channels) :] for row in rows], float) / printer.scale
        except ValueError:
            parser.error(f"{args.chart} is not a CSV whose rows end in the channels")
    printer.measure(tonals, args.output, seed=args.seed)


if __name__ == "__main__":
    main()
