"""Putting one chart's readings in another's terms."""

from dataclasses import replace

from printer_char.colorimetry.cielab import xyz_to_lab
from printer_char.colorimetry.weights import Viewing, tristimulus_weights
from printer_char.errors import InputError
from printer_char.measurements.channels import match_channels
from printer_char.measurements.patches import Patches


def viewed_under(patches: Patches, viewing: Viewing) -> Patches:
    """`patches` with their Lab for a model's viewing conditions."""
    if patches.viewing == viewing:
        return patches
    if patches.spectra is None or patches.wavelengths is None:
        raise InputError(
            f"the readings are Lab for {patches.viewing}, but the model is for {viewing}"
        )
    weights = tristimulus_weights(patches.wavelengths, viewing)
    lab = xyz_to_lab(patches.spectra @ weights, weights.sum(axis=0))
    return replace(patches, lab=lab, viewing=viewing)


def conform(patches: Patches, ours: Patches) -> Patches:
    """Other readings in the terms of `ours`, or a refusal if they are of another quantity."""
    names = ", ".join(source.name for source in patches.sources)
    if None not in (ours.condition, patches.condition) and ours.condition != patches.condition:
        raise InputError(
            f"{names} was measured under {patches.condition}, and the model under {ours.condition}"
        )
    order = match_channels(ours.device, patches.device)
    if order is None:
        raise InputError(
            f"{names} has the channels {' '.join(patches.device.channels)}, "
            f"and the model {' '.join(ours.device.channels)}"
        )
    reordered = replace(patches, device=ours.device, tonals=patches.tonals[:, order])
    return viewed_under(reordered, ours.viewing)
