"""Putting one chart's readings in another's terms."""

from dataclasses import replace

from printer_char.arrays import Floats
from printer_char.colorimetry.cielab import xyz_to_lab
from printer_char.colorimetry.weights import D50, Viewing, tristimulus_weights
from printer_char.errors import InputError
from printer_char.measurements.channels import match_channels
from printer_char.measurements.patches import Patches
from printer_char.measurements.sheets.scales import settle_device
from printer_char.measurements.sheets.sheet import Sheet


def lab_of_spectra(spectra: Floats, wavelengths: Floats, viewing: Viewing = D50) -> Floats:
    weights = tristimulus_weights(wavelengths, viewing)
    lab: Floats = xyz_to_lab(spectra @ weights, weights.sum(axis=0))
    return lab


def viewed_under(patches: Patches, viewing: Viewing, called: str = "the model") -> Patches:
    """`patches` with their Lab for the viewing conditions of what is `called` so in a message."""
    if patches.viewing == viewing:
        return patches
    if patches.spectra is None or patches.wavelengths is None:
        raise InputError(
            f"the readings are Lab for {patches.viewing}, but {called} is for {viewing}"
        )
    lab = lab_of_spectra(patches.spectra, patches.wavelengths, viewing)
    return replace(patches, lab=lab, viewing=viewing)


def _tonals_beside(patches: Patches, source: str, known: Sheet) -> Floats:
    """A scale that was guessed is settled again, now that more is known."""
    device = patches.device
    if not patches.scale_is_guessed or (known.device and known.device.scale == device.scale):
        return patches.tonals
    sheet = Sheet.of(patches, source)
    sheet.device = replace(device, scale=0)
    sheet.tonals = patches.tonals * device.scale
    sheet.extremes = (f"{source}: a device value",) * 2
    settle_device(sheet, known)
    return sheet.tonals


def conform(patches: Patches, ours: Patches, called: str = "the model") -> Patches:
    """Other readings in the terms of `ours`, or a refusal if they are of another quantity."""
    names = ", ".join(source.name for source in patches.sources) or "the sheet"
    for theirs, own in (patches.condition, ours.condition), (patches.calibration, ours.calibration):
        if theirs and own and theirs != own:
            raise InputError(f"{names} was measured under {theirs}, and {called} under {own}")
    order = match_channels(ours.device, patches.device)
    if order is None:
        raise InputError(
            f"{names} has the channels {' '.join(patches.device.channels)}, "
            f"and {called} {' '.join(ours.device.channels)}"
        )
    tonals = _tonals_beside(patches, names, Sheet.of(ours, called))[:, order]
    reordered = replace(patches, device=ours.device, tonals=tonals, scale_is_guessed=False)
    return viewed_under(reordered, ours.viewing, called)
