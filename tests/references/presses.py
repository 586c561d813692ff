"""Simulated sheets, made in memory."""

import itertools
from dataclasses import replace

import numpy as np

from examples.simulator import WAVELENGTHS, SimulatedPrinter
from printer_char.colorimetry.cielab import xyz_to_lab
from printer_char.colorimetry.weights import tristimulus_weights
from printer_char.measurements.patches import Device, Patches, Source

DEVICES = {
    "CMYK": Device(("CMYK_C", "CMYK_M", "CMYK_Y", "CMYK_K"), 100),
    "RGB": Device(("RGB_R", "RGB_G", "RGB_B"), 255, additive=True),
}


def ramps(steps, channels=4):
    """The substrate, and then each ink alone up to its solid."""
    tints = np.linspace(0, 1, steps + 1)[1:, None]
    return np.r_[np.zeros((1, channels)), np.kron(np.eye(channels), tints)]


GREYS = np.outer(np.linspace(0.1, 0.9, 9), [1, 0.85, 0.85, 0])
OVERPRINTS = np.array([[0, 1, 1, 0], [1, 0, 1, 0], [1, 1, 0, 0], [1, 1, 1, 0.0]])
# The substrate, ten steps of each ink, the overprints and the greys.
STRIP = np.r_[ramps(10), OVERPRINTS, GREYS]
GRID = np.array(list(itertools.product(np.linspace(0, 1, 4), repeat=4)))


def gained(tonals, gains, uneven=0.0):
    """With dot gains that peak at 50 %, and an S-shaped part besides."""
    return (
        tonals + 4 * np.array(gains) * tonals * (1 - tonals) + uneven * np.sin(2 * np.pi * tonals)
    )


def printed(tonals, gains=0.0, *, uneven=0.0, drift=0.0, channels="CMYK", name="sheet.csv"):
    """Without noise."""
    spectra, _ = SimulatedPrinter(channels, drift).respond(gained(tonals, gains, uneven))
    weights = tristimulus_weights(WAVELENGTHS)
    return Patches(
        DEVICES[channels],
        tuple(map(str, range(1, len(tonals) + 1))),
        tonals,
        xyz_to_lab(spectra @ weights, weights.sum(axis=0)),
        sources=(Source(name, ""),),
    )


def moved(sheet, rows, by):
    lab = sheet.lab.copy()
    lab[rows] += by
    return replace(sheet, lab=lab)


def row_of(sheet, *percents):
    return int(np.flatnonzero(np.isclose(100 * sheet.tonals, percents).all(axis=1))[0])
