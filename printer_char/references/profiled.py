"""A printer's ICC profile as a reference."""

import hashlib
import itertools
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from printer_char.arrays import Floats
from printer_char.colorimetry.lcms import ABSOLUTE, IccProfile
from printer_char.errors import InputError
from printer_char.files import PathLike
from printer_char.formats import limits
from printer_char.formats.channels import ink_name
from printer_char.formats.kinds.embedded import profile_tag
from printer_char.measurements.comparison import Comparison
from printer_char.measurements.patches import Device, Patches, Source
from printer_char.measurements.reading import read_measurements
from printer_char.references.reference import Reference

# Where things lie in a colorant table (ICC.1:2010, section 10.5).
_FIRST_COLORANT = 12
_COLORANT_BYTES = 38
_NAME_BYTES = 32
_DEVICES = {
    "RGB": Device(("RGB_R", "RGB_G", "RGB_B"), 255, additive=True),
    "CMYK": Device(("CMYK_C", "CMYK_M", "CMYK_Y", "CMYK_K"), 100),
    "CMY": Device(("CMY_C", "CMY_M", "CMY_Y"), 100),
    "GRAY": Device(("K",), 100),
}
_MOST_LISTED_RECIPES = 1500
_MOST_LEVELS = 11


def _device(profile: IccProfile) -> Device:
    if profile.space in _DEVICES:
        return _DEVICES[profile.space]
    count = profile.channels
    limits.check(count, limits.CHANNELS, "channels", profile.name)
    table = profile_tag(profile.data, profile.name, b"clrt")[_FIRST_COLORANT:]
    names = (table[at * _COLORANT_BYTES :][:_NAME_BYTES].partition(b"\0")[0] for at in range(count))
    inks = tuple(ink_name(name.decode("latin-1")) or "" for name in names)
    channels = tuple(f"{count}CLR_{number}" for number in range(1, count + 1))
    return Device(channels, 100, inks if any(inks) else ())


def _absolute_lab(profile: IccProfile, tonals: Floats) -> Floats:
    """A grey profile's value is light, not ink."""
    return profile.to_lab(1 - tonals if profile.space == "GRAY" else tonals, ABSOLUTE)


def _condition(path: PathLike) -> str | None:
    """That of the measurements that the profile carries, if it has them under just one."""
    try:
        return read_measurements(path).condition
    except InputError:
        return None


@dataclass(frozen=True, eq=False)
class ProfileReference(Reference):
    """Its own patches are an even grid."""

    profile: IccProfile

    def beside(self, sheet: Patches) -> Comparison:
        lab = _absolute_lab(self.profile, sheet.tonals)
        aims = replace(sheet, lab=lab, wavelengths=None, spectra=None, alpha=None)
        return Comparison(sheet, aims)


def profile_reference(path: PathLike) -> ProfileReference:
    profile = IccProfile.read(path)
    device = _device(profile)
    levels = min(int(_MOST_LISTED_RECIPES ** (1 / profile.channels)), _MOST_LEVELS)
    tonals = np.array(list(itertools.product(np.linspace(0, 1, levels), repeat=profile.channels)))
    source = Source(Path(path).name, hashlib.sha256(profile.data).hexdigest())
    patches = Patches(
        device=device,
        ids=tuple(map(str, range(1, len(tonals) + 1))),
        tonals=tonals,
        lab=_absolute_lab(profile, tonals),
        condition=_condition(path),
        sources=(source,),
    )
    return ProfileReference("profile", source.name, patches, profile)
