"""Converting colors with Little CMS's `transicc`."""

import io
import subprocess

import numpy as np

PERCEPTUAL, RELATIVE, SATURATION, ABSOLUTE = range(4)


def _transicc(rows: np.ndarray, *options: str) -> np.ndarray:
    text = io.StringIO()
    np.savetxt(text, np.atleast_2d(rows), "%.5f")
    command = ["transicc", "-n", "-c0", *options]
    done = subprocess.run(
        command, input=text.getvalue(), capture_output=True, text=True, check=True
    )
    return np.loadtxt(io.StringIO(done.stdout), ndmin=2)


def convert(rows: np.ndarray, source: object, destination: object, intent: int) -> np.ndarray:
    """Between profiles, `*Lab` and `*sRGB`. Inks are in percent, and RGB is on 0-255."""
    return _transicc(rows, f"-t{intent}", f"-i{source}", f"-o{destination}")


def through_link(rows: np.ndarray, link: object) -> np.ndarray:
    return _transicc(rows, f"-l{link}")
