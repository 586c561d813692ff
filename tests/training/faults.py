"""Charts with something changed."""

from dataclasses import replace

from examples.simulator import SimulatedPrinter
from printer_char.colorimetry.cielab import xyz_to_lab
from printer_char.colorimetry.weights import tristimulus_weights


def with_spectra(patches, spectra):
    weights = tristimulus_weights(patches.wavelengths)
    return replace(patches, spectra=spectra, lab=xyz_to_lab(spectra @ weights, weights.sum(0)))


def with_readings(patches, rows):
    """Each patch gets the reading of its row in `rows`."""
    return replace(patches.take(rows), tonals=patches.tonals, ids=patches.ids)


def printed_as(patches, tonals):
    """The simulated CMYK printer puts down `tonals` for those that the chart asks for."""
    return with_spectra(patches, SimulatedPrinter("CMYK").respond(tonals.clip(0, 1))[0])
