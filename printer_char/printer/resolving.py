"""Choosing the printer profile for a chart, and lining it up with the chart's channels."""

from dataclasses import replace

import numpy as np

from printer_char.errors import InputError
from printer_char.files import PathLike
from printer_char.formats.channels import named_inks
from printer_char.measurements.arguments import require
from printer_char.measurements.mixtures import find_mixture
from printer_char.measurements.patches import Patches
from printer_char.printer.inks import find_solid, identify_inks
from printer_char.printer.profile import PrinterProfile, Relation, ResolvedProfile
from printer_char.printer.profile_file import SHIPPED, checked, is_shipped, load_profile

__all__ = ["load_profile", "resolve_profile"]


def _generic_relations(patches: Patches, inks: tuple[str, ...]) -> tuple[Relation, ...]:
    """Black darkens. So does any ink alone, unless it is lighter than its substrate."""
    if len(inks) > 1:
        return (Relation("lightness", "black"),) if "black" in inks else ()
    tonals = patches.tonals[:, 0]
    lightens = (tonals - tonals.mean()) @ patches.lab[:, 0] > 0
    return (Relation("lightness", inks[0], "rises" if lightens else "falls"),)


def _choose(patches: Patches) -> PrinterProfile:
    inks = identify_inks(patches)
    for profile in map(load_profile, SHIPPED):
        same_kind = (profile.kind == "rgb") == patches.device.additive
        if same_kind and set(profile.channels) == set(inks):
            return replace(profile, channels=inks)
    relations = _generic_relations(patches, inks)
    mixture = find_mixture(patches.device, patches.tonals)
    solid_material = patches.alpha is not None or (mixture is not None and mixture.exact)
    return PrinterProfile("generic", inks, relations, "3d" if solid_material else "inks")


def _by_name(profile: PrinterProfile, named: tuple[str, ...]) -> tuple[str, ...] | None:
    """Named channels pair by their inks, and the rest by position."""
    if not set(named) <= {"", *profile.channels}:
        return None
    unnamed = (ink for ink in profile.channels if ink not in named)
    return tuple(
        ink if ink and ink not in named[:i] else next(unnamed) for i, ink in enumerate(named)
    )


def _contradiction(inks: tuple[str, ...], patches: Patches) -> str | None:
    for channel, ink in enumerate(inks):
        solid = find_solid(patches, channel)
        if solid and solid.contradicts(ink):
            name = patches.device.channels[channel]
            return f"takes {name} for {ink}, but its solid is not ({solid})"
    return None


def _solids_bear_out(inks: tuple[str, ...], named: tuple[str, ...], patches: Patches) -> bool:
    """Whether the channels can be these inks, whatever the file calls them."""
    renamed = (at for at, name in enumerate(named) if name not in ("", inks[at]))
    return all(find_solid(patches, at) for at in renamed) and not _contradiction(inks, patches)


def _line_up(profile: PrinterProfile, patches: Patches, *, may_rename: bool) -> PrinterProfile:
    """A user's own profile may say which ink is in each column, against the columns' names."""
    device = patches.device
    named = named_inks(device)
    if "blue" not in profile.channels:  # Argyll's files call violet blue.
        named = tuple("violet" if ink == "blue" else ink for ink in named)
    fits = len(named) == len(profile.channels) and (profile.kind == "rgb") == device.additive
    inks = _by_name(profile, named) if fits else None
    contradiction = inks and _contradiction(inks, patches)
    if inks and not contradiction:
        return replace(profile, channels=inks)
    if fits and may_rename and _solids_bear_out(profile.channels, named, patches):
        return profile
    if contradiction:
        raise InputError(
            f"the profile {profile.name} {contradiction}; "
            "write a profile with the chart's order of inks"
        )
    listed = ", ".join(ink or name for ink, name in zip(named, device.channels, strict=True))
    raise InputError(
        f"the profile {profile.name} is of kind {profile.kind} with "
        f"{', '.join(profile.channels)}, but the chart has {listed}"
    )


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
                f"the profile {profile.name} asks that {relation}, but the chart has no {missing}"
            )
    if patches.spectra is None and profile.viewing != patches.viewing:
        raise InputError(
            f"the profile {profile.name} has the viewing {profile.viewing}, but the chart has only "
            f"Lab under {patches.viewing}"
        )


def resolve_profile(
    patches: Patches, profile: PrinterProfile | PathLike | None = None
) -> ResolvedProfile:
    """The given or named profile, or the one that fits, lined up with the chart's channels.

    One that was resolved for another chart is lined up afresh.
    """
    require(Patches, patches=patches)
    if profile is None or (isinstance(profile, str) and is_shipped(profile)):
        shipped = load_profile(profile) if profile else None
        chosen = _line_up(shipped, patches, may_rename=False) if shipped else _choose(patches)
        supported = tuple(r for r in chosen.relations if not _lacks(patches, r))
        chosen = replace(chosen, relations=supported, viewing=patches.viewing)
    else:
        own = checked(profile) if isinstance(profile, PrinterProfile) else load_profile(profile)
        chosen = _line_up(own, patches, may_rename=True)
    _check_supported(chosen, patches)
    return ResolvedProfile(**vars(chosen))
