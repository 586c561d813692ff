"""`separate` and `icc` against ArgyllCMS, read through Little CMS and the ICC's validator.

    python -m benchmarks.separation DATA [--sets A,B] [--models DIR] [--peers DIR]

DATA has a folder for each set, with train-all.csv and test.csv. Models and Argyll's profiles are
kept in the two folders, and only what a run makes anew is timed.
"""

import itertools
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import iccdev
import numpy as np

from benchmarks import argyll, harness, lcms
from benchmarks.harness import Check, seconds
from printer_char.colorimetry.difference import delta_e00
from printer_char.measurements.reading import read_measurements
from printer_char.model.bundle import load_model
from printer_char.model.model import Model
from printer_char.separation.separate import Separator

SETS = "barbieri-cmyk,inkjet-cmyk,glossy-rgb,aptec-7clr-lab,fogra51-cmyk"
FORWARD_ONLY = "fogra51-cmyk"  # For its brightened paper.
INK_LIMIT = 300
UNSEEN_BEND = 1.8  # In percent. Neutral RGB greys turn by nearly this where a channel leaves 0.
COLORS, GRADIENTS, GRADIENT_STEPS = 20_000, 300, 64


@dataclass(frozen=True)
class Case:
    folder: Path
    bundle: Path
    model: Model
    peers: Path
    scratch: Path

    @property
    def limit(self) -> int | None:
        return None if self.model.device.additive else INK_LIMIT

    @property
    def full(self) -> int:
        """A full channel, to Little CMS."""
        return 255 if self.model.device.additive else 100

    def command(self, name: str, *words: object) -> None:
        limit = ["--ink-limit", self.limit] if self.limit else []
        harness.command(name, self.bundle, *words, *limit)

    def profile(self, version: int) -> Path:
        return self.scratch / f"{self.folder.name}-{version}.icc"

    def peer(self, quality: str) -> Path:
        stem = self.peers / f"{self.folder.name}-{quality}"
        if not stem.with_suffix(".icc").exists():
            limit = [f"-l{self.limit}"] if self.limit else []
            argyll.colprof(self.model.patches, stem, f"-{quality}", *limit)
        return stem.with_suffix(".icc")


def random_tonals(model: Model, limit: float | None, count: int, faces: float = 0) -> np.ndarray:
    """Under the limit. Before that, a channel is empty or full with odds of `faces` to one."""
    size = (60 * count, model.ensemble.channels)
    tonals = np.random.default_rng(7).uniform(-faces / 2, 1 + faces / 2, size).clip(0, 1)
    return tonals[100 * tonals.sum(axis=1) <= (limit or np.inf)][:count]


def _separations(case: Case) -> Iterator[Check]:
    for asked in dict.fromkeys([case.limit, None]):
        separator = Separator(case.model, ink_limit=asked)
        limit = separator.ink_limit.percent
        wanted = case.model.ensemble.lab(random_tonals(case.model, limit, COLORS, faces=0.3))
        found = separator.separate(wanted)
        mean, worst = found.de00.mean(), found.de00.max()
        within = limit is None or found.tonals.sum(axis=1).max() <= limit
        name = "`separate`" + (
            f" under {limit:g} %{'' if asked else ' (default)'}" if limit else ""
        )
        figure = f"mean {mean:.3f}, worst {worst:.2f}{'' if within else ', over the limit'}"
        yield name, figure, "0.05, 0.5", mean <= 0.05 and worst <= 0.5 and within


def _rate(case: Case) -> Iterator[Check]:
    lab = case.model.ensemble.lab(random_tonals(case.model, case.limit, COLORS))
    np.savetxt(listed := case.scratch / "lab.txt", lab, "%.4f")
    ours = COLORS / seconds(lambda: case.command("separate", listed))
    peer = ("xicclu", "-fif", "-ia", "-pl", f"-l{case.limit}", case.peer("qm"))
    theirs = COLORS / seconds(lambda: argyll.look_up(lab, *peer))
    figure = f"{ours:,.0f} against {theirs:,.0f}"
    yield "Colors a second, and `xicclu -fif`'s", figure, "5 times", ours >= 5 * theirs


def _conformance(case: Case, version: int) -> Iterator[Check]:
    profile, model = case.profile(version), case.model
    status = iccdev.validate_profile_file(profile).status
    yield f"Version {version}: `iccdev`", status.name, "OK", status == 0
    test = read_measurements(case.folder / "test.csv")
    readings = {"`transicc`": lcms.convert(test.tonals * case.full, profile, "*Lab", lcms.ABSOLUTE)}
    if version == 2 and model.ensemble.channels <= 4:
        readings["`xicclu`"] = argyll.predict_lab(profile, test.tonals)
    own = delta_e00(model.ensemble.lab(test.tonals), test.lab).mean()
    allowed = 0.05 if model.ensemble.channels <= 4 else 0.3
    for reader, lab in readings.items():
        error = delta_e00(lab, test.lab).mean()
        name = f"Version {version}: test error by {reader}, and the model's"
        yield name, f"{error:.3f}, {own:.3f}", f"within {allowed}", abs(error - own) <= allowed
    white = lcms.convert(np.array([100, 0, 0]), "*Lab", profile, lcms.RELATIVE)
    ink = np.abs(white - case.full * model.device.additive).max()
    yield f"Version {version}: ink on white", f"{ink:g}", "0", ink == 0


def _perceptual(case: Case, version: int) -> Iterator[Check]:
    def printed(srgb: np.ndarray, intent: int) -> np.ndarray:
        tonals = lcms.convert(srgb.reshape(-1, 3), "*sRGB", case.profile(version), intent)
        return case.model.ensemble.lab(tonals / case.full).reshape(srgb.shape)

    shadows = printed(np.arange(65.0)[:, None].repeat(3, axis=1), lcms.PERCEPTUAL)[:, 0]
    black = Separator(case.model, ink_limit=case.limit).separate([0, 0, 0]).lab[0, 0]
    name, least = f"Version {version}: perceptual", np.diff(shadows).min()
    figure = f"{shadows[0]:.1f}, {black:.1f}"
    yield f"{name} black's L*, and the printer's", figure, "1 more", shadows[0] <= black + 1
    yield f"{name} least L* step, sRGB 0 to 64", f"{least:.3f}", "above 0", least > 0
    corners = 255 * np.r_[np.eye(3), 1 - np.eye(3)]
    ramps = np.concatenate(
        [np.linspace(grey + 0 * corners, corners, 17, axis=1) for grey in (0, 255)]
    )
    source = _steps(
        lcms.convert(ramps.reshape(-1, 3), "*sRGB", "*Lab", lcms.RELATIVE).reshape(ramps.shape)
    )
    apart, clipped = (
        100 * (_steps(printed(ramps, intent)) / source).min()
        for intent in (lcms.PERCEPTUAL, lcms.RELATIVE)
    )
    name += " least share of a step kept on 12 vivid ramps, and relative"
    yield name, f"{apart:.0f} %, {clipped:.0f} %", "nine tenths", apart > 0.9 * clipped


def _steps(ramps: np.ndarray) -> np.ndarray:
    return np.linalg.norm(np.diff(ramps, axis=1), axis=2)


def _round_trip(case: Case, profile: Path) -> float:
    tonals = random_tonals(case.model, case.limit, 3000) * case.full
    lab = lcms.convert(tonals, profile, "*Lab", lcms.RELATIVE)
    tonals = lcms.convert(lab, "*Lab", profile, lcms.RELATIVE)
    return delta_e00(lab, lcms.convert(tonals, profile, "*Lab", lcms.RELATIVE)).mean()


def _roughness(case: Case, profile: Path, gradients: np.ndarray) -> float:
    """The largest second difference of any channel, in percent."""
    tonals = lcms.convert(gradients.reshape(-1, 3), "*Lab", profile, lcms.RELATIVE)
    percent = tonals.reshape(*gradients.shape[:2], -1) * 100 / case.full
    return np.abs(np.diff(percent, 2, axis=1)).max()


def _against_colprof(case: Case) -> Iterator[Check]:
    profiles = case.profile(2), case.peer("qh")
    ours, theirs = (_round_trip(case, profile) for profile in profiles)
    yield "Round trip, and `colprof`'s", f"{ours:.3f}, {theirs:.3f}", "half", ours <= theirs / 2
    tonals = random_tonals(case.model, case.limit, 2 * GRADIENTS) * case.full
    ends = {
        "printable colors": lcms.convert(tonals, profiles[1], "*Lab", lcms.RELATIVE),
        "any colors": np.random.default_rng(7).uniform(
            [0, -70, -70], [100, 70, 70], (len(tonals), 3)
        ),
    }
    paths = {"on the grey axis": np.linspace([[0, 0, 0]], [[100, 0, 0]], 101, axis=1)} | {
        f"between {name}": np.linspace(lab[::2], lab[1::2], GRADIENT_STEPS, axis=1)
        for name, lab in ends.items()
    }
    for name, gradients in paths.items():
        ours, theirs = (_roughness(case, profile, gradients) for profile in profiles)
        figure = f"{ours:.2f}, {theirs:.2f}"
        what = f"Second difference {name}, and `colprof`'s"
        yield what, figure, f"no more, or {UNSEEN_BEND}", ours <= max(theirs, UNSEEN_BEND)


def _times(case: Case, training: float | None, writing: float) -> Iterator[Check]:
    channels = case.model.ensemble.channels
    yield "`icc`", f"{writing:.1f} s", "under 180 s", writing < 180
    if channels == 4 and training and not list(case.peers.glob(f"{case.folder.name}-qh.icc")):
        ours, theirs = training + writing, seconds(lambda: case.peer("qh"))
        figure = f"{ours:.0f} s, {theirs:.0f} s"
        yield "`train` and `icc`, and `colprof -qh`", figure, "a quarter", ours < theirs / 4


def _measure(folder: Path, models: Path, peers: Path, scratch: Path) -> Iterator[Check]:
    bundle, training = models / f"{folder.name}.h5", None
    if not bundle.exists():
        training = seconds(harness.command, "train", folder / "train-all.csv", "-o", bundle)
    case = Case(folder, bundle, load_model(bundle), peers, scratch)
    writing = seconds(lambda: case.command("icc", "-o", case.profile(2)))
    yield from _conformance(case, 2)
    if folder.name == FORWARD_ONLY:
        return
    case.command("icc", "-o", case.profile(4), "--icc-version", 4)
    yield from _conformance(case, 4)
    yield from _perceptual(case, 2)
    yield from _perceptual(case, 4)
    yield from _separations(case)
    yield from _times(case, training, writing)
    if case.model.ensemble.channels <= 4:
        yield from _against_colprof(case)
    if case.model.ensemble.channels == 4:
        yield from _rate(case)


def main() -> None:
    args = harness.data_parser(__doc__, "models", "peers").parse_args()
    with tempfile.TemporaryDirectory() as name:
        folders = args.models or Path(name), args.peers or Path(name), Path(name)
        sets = (harness.of_set(f, _measure(f, *folders)) for f in harness.set_folders(args, SETS))
        harness.finish(itertools.chain.from_iterable(sets))


if __name__ == "__main__":
    main()
