"""Choosing the printer profile for a chart, and lining it up with the chart's channels."""

from dataclasses import replace

import numpy as np

from printer_char.errors import InputError
from printer_char.files import PathLike
from printer_char.measurements.channels import named_inks
from printer_char.measurements.patches import Patches
from printer_char.printer.inks import find_solid, identify_inks
from printer_char.printer.profile import PrinterProfile, Relation, ResolvedProfile
from printer_char.printer.profile_file import SHIPPED, is_shipped, load_profile

__all__ = ["load_profile", "resolve_profile"]


def _choose(patches: Patches) -> PrinterProfile:
    inks = identify_inks(patches)
    for profile in map(load_profile, SHIPPED):
        same_kind = (profile.kind == "rgb") == patches.device.additive
        if same_kind and set(profile.channels) == set(inks):
            return replace(profile, channels=inks)
    relations = (Relation("lightness", "black"),) if "black" in inks else ()
    return PrinterProfile("generic", inks, relations, "inks" if patches.alpha is None else "3d")


def _line_up(profile: PrinterProfile, patches: Patches) -> PrinterProfile:
    """Named channels pair by their inks, and the rest by position."""
    device, named = patches.device, named_inks(patches.device)
    if "blue" not in profile.channels:  # Argyll's files call violet blue.
        named = tuple("violet" if ink == "blue" else ink for ink in named)
    fits = len(named) == len(profile.channels) and (profile.kind == "rgb") == device.additive
    if not fits or not set(named) <= {"", *profile.channels}:
        listed = ", ".join(ink or name for ink, name in zip(named, device.channels, strict=True))
        raise InputError(
            f"--profile {profile.name} is of kind {profile.kind} with "
            f"{', '.join(profile.channels)}, but the chart has {listed}"
        )
    unnamed = (ink for ink in profile.channels if ink not in named)
    inks = tuple(
        ink if ink and ink not in named[:i] else next(unnamed) for i, ink in enumerate(named)
    )
    for channel, ink in enumerate(inks):
        solid = find_solid(patches, channel)
        if solid and solid.contradicts(ink):
            raise InputError(
                f"--profile {profile.name} takes {device.channels[channel]} for {ink}, but its "
                f"solid is not ({solid}); write a profile with the chart's order of inks"
            )
    return replace(profile, channels=inks)


def _lacks(patches: Patches, relation: Relation) -> str | None:
    """What the chart would need for that relation."""
    if relation.quantity == "alpha" and (patches.alpha is None or np.isnan(patches.alpha).all()):
        return "alpha"
    if relation.lacks_bands(patches.wavelengths):
        return "spectra in that range"
    return None


def _check_supported(profile: PrinterProfile, patches: Patches) -> None:
    for relation in profile.relations:
        if missing := _lacks(patches, relation):
            raise InputError(
                f"--profile {profile.name} asks that {relation}, but the chart has no {missing}"
            )
    if patches.spectra is None and profile.viewing != patches.viewing:
        raise InputError(
            f"--profile {profile.name} has the viewing {profile.viewing}, but the chart has only "
            f"Lab under {patches.viewing}"
        )


def resolve_profile(
    patches: Patches, profile: PrinterProfile | PathLike | None = None
) -> ResolvedProfile:
    """The given or named profile, or the one that fits, lined up with the chart's channels."""
    if isinstance(profile, PrinterProfile):
        lined_up = _line_up(profile, patches)
    else:
        lined_up = _line_up(load_profile(profile), patches) if profile else _choose(patches)
        if not profile or is_shipped(profile):
            supported = tuple(r for r in lined_up.relations if not _lacks(patches, r))
            lined_up = replace(lined_up, relations=supported, viewing=patches.viewing)
    _check_supported(lined_up, patches)
    ink_limit = lined_up.ink_limit or patches.device.ink_limit
    return ResolvedProfile(**vars(replace(lined_up, ink_limit=ink_limit)))
