"""Running ArgyllCMS, the peer that the benchmarks compare with."""

import io
import subprocess
from pathlib import Path

import numpy as np

from printer_char.measurements.patches import Patches
from printer_char.measurements.writing import write_patches


def run(*words: object, stdin: str = "") -> str:
    """What a program prints. A failure ends the benchmark with the program's message."""
    done = subprocess.run(list(map(str, words)), input=stdin, capture_output=True, text=True)
    if done.returncode:
        raise SystemExit(f"{' '.join(map(str, words))} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


def colprof(patches: Patches, stem: Path, *options: str) -> Path:
    """Fit an ICC profile, which takes at most four channels."""
    write_patches(patches, stem.with_suffix(".ti3"), "ti3", force=True)
    run("colprof", *options, stem)
    return stem.with_suffix(".icc")


def mppprof(patches: Patches, stem: Path, *options: str) -> Path:
    """Fit a model printer profile."""
    write_patches(patches, chart := stem.with_suffix(".ti3"), "ti3", force=True)
    # It fits spectra only if they name an instrument, which changes nothing else.
    named = 'TARGET_INSTRUMENT "GretagMacbeth i1 Pro"\nNUMBER_OF_FIELDS'
    chart.write_text(chart.read_text().replace("NUMBER_OF_FIELDS", named))
    run("mppprof", *options, stem)
    return stem.with_suffix(".mpp")


def look_up(rows: np.ndarray, *command: object) -> np.ndarray:
    """Pipe rows through `xicclu` or `mpplu`, and give the numbers after each line's last arrow."""
    text = io.StringIO()
    np.savetxt(text, rows, "%.6f")
    lines = [line for line in run(*command, stdin=text.getvalue()).splitlines() if "->" in line]
    return np.array([line.rpartition("->")[2].partition("[")[0].split() for line in lines], float)


def predict_lab(profile: Path, tonals: np.ndarray) -> np.ndarray:
    """Absolute Lab of tonals on 0-1, from either kind of profile."""
    reader = ("mpplu", "-pl") if profile.suffix == ".mpp" else ("xicclu", "-ia", "-pl")
    return look_up(tonals, *reader, profile)
