"""Each ink of a printer beside the aim for it."""

from dataclasses import dataclass, replace

import numpy as np

from printer_char.arrays import Floats
from printer_char.calibration.tones import curve_inputs, response
from printer_char.colorimetry.tone_value import ToneMethod, usual_method
from printer_char.errors import InputError
from printer_char.measurements.channels import match_channels
from printer_char.measurements.conforming import conform
from printer_char.references.ramps import Ramp
from printer_char.references.reference import MeasuredReference, Reference

_MOST_FALL = 0.03  # From a tint to a heavier one. Ink that runs wet loses less near the solid.


@dataclass(frozen=True, eq=False)
class InkTask:
    """One ink's ramp as it prints, and its responses as they are and as they should be."""

    ramp: Ramp
    method: ToneMethod
    printed: Floats
    aim: Floats


def line_up(printer: Reference, aim: Reference) -> tuple[Reference, list[int]]:
    """The printer under the aim's viewing, and the aim's channel for each of its own."""
    ours = printer.patches
    lone = len(printer.inks) == 1 and printer.inks[0] in aim.inks and not aim.device.additive
    viewed = conform(
        ours, replace(aim.patches, device=ours.device) if lone else aim.patches, "the aim"
    )
    if printer.model and viewed.viewing != ours.viewing:
        raise InputError(f"the model is for {ours.viewing}, but the aim is for {viewed.viewing}")
    if isinstance(printer, MeasuredReference):
        printer = replace(printer, patches=replace(ours, lab=viewed.lab, viewing=viewed.viewing))
    order = [aim.inks.index(printer.inks[0])] if lone else match_channels(ours.device, aim.device)
    assert order
    return printer, order


def _tones(owner: Reference, ramp: Ramp, method: ToneMethod) -> Floats:
    """The ramp's response. A measured one that turns back has a misread in it."""
    tones = ramp.tone_values(method)
    falls = np.maximum.accumulate(tones) - tones
    if isinstance(owner, MeasuredReference) and falls.max() > _MOST_FALL:
        later = int(falls.argmax())
        earlier = int(tones[:later].argmax())
        raise InputError(
            f"{owner.name or 'the sheet'}: {ramp.ink} has a tone value of {tones[earlier]:.0%} at "
            f"{ramp.nominal[earlier]:.0%}, but of {tones[later]:.0%} at {ramp.nominal[later]:.0%}; "
            "measure both again"
        )
    return response(ramp.nominal, tones)


def _ramp(owner: Reference, channel: int) -> Ramp:
    ramp = owner.ramp(channel)
    if ramp is None or len(ramp.nominal) < 3:
        raise InputError(
            f"{owner.name or 'the printer'} has no ramp of {owner.inks[channel]}: "
            "it takes the substrate, the solid and tints of that ink alone"
        )
    return ramp


def ink_task(
    printer: Reference, channel: int, aim: Reference | None, theirs: int
) -> InkTask | None:
    """Without an aim, toward linear SCTV. None for an ink that hardly shows, such as clear."""
    ramp = _ramp(printer, channel)
    if not ramp.has_tones:
        return None
    if aim is None:
        return InkTask(ramp, "sctv", _tones(printer, ramp, "sctv"), curve_inputs())
    wanted = replace(_ramp(aim, theirs), ink=ramp.ink)
    if not ramp.lab[:, 1:].any():  # Only L* was measured, so only L* is compared.
        wanted = replace(wanted, lab=wanted.lab * [1, 0, 0])
    if not wanted.has_tones:
        raise InputError(f"the aim's {ramp.ink} hardly differs from its substrate")
    method = usual_method(ramp.ink)
    return InkTask(ramp, method, _tones(printer, ramp, method), _tones(aim, wanted, method))
