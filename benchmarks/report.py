"""The QA report against ArgyllCMS, on drifted prints, and for time and size.

    python -m benchmarks.report DATA [--models DIR]

DATA has a folder for each set, with train-all.csv and test.csv. Any other CSV there whose name
does not start with "train" is a print that has drifted. Models are kept in DIR as SET.h5.
"""

import itertools
import json
import re
import subprocess
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks import argyll, harness
from benchmarks.harness import COMMAND, Check
from printer_char.measurements.comparison import Comparison
from printer_char.measurements.reading import read_measurements
from printer_char.measurements.writing import write_patches
from printer_char.model.bundle import load_model
from printer_char.report.qa import Report, qa_report

STRIPS, STRIP_PATCHES = 100, 20


def colverify(pairs: Comparison, folder: Path) -> dict[str, float]:
    """Its dE00 statistics, under the report's names."""
    paths = folder / "predicted.ti3", folder / "measured.ti3"
    for patches, path in zip((pairs.predicted, pairs.measured), paths, strict=True):
        ids = tuple(map(str, range(len(patches))))
        write_patches(
            replace(patches, ids=ids, wavelengths=None, spectra=None, alpha=None), path, force=True
        )
    found = re.findall(r"peak = ([\d.]+), avg = ([\d.]+)", argyll.run("colverify", "-k", *paths))
    (peak, mean), (_, worst), (_, best) = ((float(a), float(b)) for a, b in found)
    return {"max": peak, "mean": mean, "worst_10": worst, "best_90": best}


def iccgamut(report: Report, folder: Path) -> float:
    """The volume of a profile of the model's chart, under the report's ink limit."""
    limit = report.figures["printer"]["ink_limit"]
    profile = argyll.colprof(report.evidence.reference.patches, folder / "peer", "-qm", "-bn")
    said = argyll.run("iccgamut", "-v", "-d2", *([f"-l{limit:g}"] if limit else []), profile)
    return float(re.findall(r"volume of gamut is ([\d.]+)", said)[0])


def _against_argyll(bundle: Path, test: Path, scratch: Path) -> Iterator[Check]:
    report = qa_report(load_model(bundle), read_measurements(test))
    ours, theirs = report.figures["accuracy"]["de00"], colverify(report.evidence.pairs, scratch)
    gap = max(abs(value - ours[name]) for name, value in theirs.items())
    yield "Largest gap to `colverify`", f"{gap:.4f}", "under 0.005", gap < 0.005
    if len(report.evidence.reference.inks) <= 4:
        volume = report.figures["printer"]["gamut_volume"]
        excess = 100 * (volume / iccgamut(report, scratch) - 1)
        yield "Gamut over `iccgamut`'s", f"{excess:+.1f} %", "within 3 %", abs(excess) <= 3


def _sheets(folder: Path) -> list[Path]:
    return sorted(path for path in folder.glob("*.csv") if not path.name.startswith("train"))


def _verdicts(bundle: Path, folder: Path, scratch: Path) -> Iterator[Check]:
    for sheet in _sheets(folder):
        command = [*COMMAND, "report", bundle, sheet, "-o", scratch / "qa.json"]
        status = subprocess.run(command, capture_output=True).returncode
        if status not in (0, 1):
            raise SystemExit(f"report on {sheet} ended with status {status}")
        figures, fresh = json.loads((scratch / "qa.json").read_text()), sheet.name == "test.csv"
        drift = next(check for check in figures["checks"] if check["name"] == "drift")
        shown = (
            f"{'FAIL' if status else 'PASS'}: mean {drift['value']:.2f}, limit {drift['limit']:.2f}"
            ", shift {de00:.2f}, scatter {scatter:.2f}".format(**figures["shift"])
        )
        yield f"`{sheet.name}`", shown, "PASS" if fresh else "FAIL", fresh == (status == 0)


def _strips(bundle: Path, folder: Path) -> Iterator[Check]:
    """The drift check on control strips, drawn from each sheet."""
    model, rng = load_model(bundle), np.random.default_rng(0)
    for path in _sheets(folder):
        sheet, failed, fresh = read_measurements(path), 0, path.name == "test.csv"
        for _ in range(STRIPS):
            strip = sheet.take(rng.choice(len(sheet), STRIP_PATCHES, replace=False))
            failed += "drift" in qa_report(model, strip).figures["verdict"]["failed"]
        target, holds = ("2 or fewer", failed <= 2) if fresh else ("90 or more", failed >= 90)
        yield f"Strips of `{path.name}`", f"{failed} of {STRIPS} drift", target, holds


def _time_and_size(bundle: Path, scratch: Path) -> Iterator[Check]:
    page = scratch / "qa.html"
    seconds = harness.seconds(harness.command, "report", bundle, "-o", page)
    size = page.stat().st_size / 1e6
    yield "Page", f"{seconds:.1f} s, {size:.2f} MB", "under 10 s, 3 MB", seconds < 10 and size < 3


def _measure(folder: Path, models: Path, scratch: Path) -> Iterator[Check]:
    bundle = models / f"{folder.name}.h5"
    if not bundle.exists():
        harness.command("train", folder / "train-all.csv", "-o", bundle)
    yield from _against_argyll(bundle, folder / "test.csv", scratch)
    yield from _verdicts(bundle, folder, scratch)
    yield from _strips(bundle, folder)
    yield from _time_and_size(bundle, scratch)


def main() -> None:
    args = harness.data_parser(__doc__, "models").parse_args()
    with tempfile.TemporaryDirectory() as name:
        folders = args.models or Path(name), Path(name)
        sets = (harness.of_set(f, _measure(f, *folders)) for f in harness.set_folders(args))
        harness.finish(itertools.chain.from_iterable(sets))


if __name__ == "__main__":
    main()
