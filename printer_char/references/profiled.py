"""A printer's ICC profile as a reference, read through Little CMS."""

import hashlib
import itertools
import re
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from printer_char.arrays import Floats
from printer_char.errors import InputError
from printer_char.formats import limits
from printer_char.formats.channels import ink_name
from printer_char.formats.kinds.embedded import profile_tag
from printer_char.measurements.comparison import Comparison
from printer_char.measurements.patches import Device, Patches, Source
from printer_char.measurements.reading import read_measurements
from printer_char.references.reference import Reference

_ABSOLUTE_COLORIMETRIC = 3
# Where things lie in the header, and in a colorant table (ICC.1:2010, sections 7.2 and 10.5).
_CLASS = slice(12, 16)
_SPACE = slice(16, 20)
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


def _space(data: bytes) -> str:
    return data[_SPACE].decode("latin-1").strip()


def _device(data: bytes, source: str) -> Device:
    space = _space(data)
    if data[_CLASS] not in (b"prtr", b"mntr", b"spac"):
        raise InputError(f"{source} is a device link or an input profile, not a printer's profile")
    if space in _DEVICES:
        return _DEVICES[space]
    if not re.fullmatch("[1-9A-F]CLR", space):
        raise InputError(f"{source} is a profile of {space!r}, not of inks or RGB")
    count = int(space[0], 16)
    limits.check(count, limits.CHANNELS, "channels", source)
    table = profile_tag(data, source, b"clrt")[_FIRST_COLORANT:]
    names = (table[at * _COLORANT_BYTES :][:_NAME_BYTES].partition(b"\0")[0] for at in range(count))
    inks = tuple(ink_name(name.decode("latin-1")) or "" for name in names)
    channels = tuple(f"{count}CLR_{number}" for number in range(1, count + 1))
    return Device(channels, 100, inks if any(inks) else ())


def _absolute_lab(data: bytes, tonals: Floats, source: str) -> Floats:
    from imagecodecs import CMS, CmsError, _cms, cms_profile, cms_transform

    space = _space(data)
    channels = tonals.shape[1]
    # imagecodecs lists no formats for numbered inks, though Little CMS has them.
    _cms._CMS_FORMATS.setdefault(
        f"mch{channels}", (int(CMS.PT[f"MCH{channels}"]), channels, 0, 0, 0)
    )
    # As doubles, Little CMS takes CMY, CMYK and five or more inks in percent, and the rest on 0-1.
    values = 100 * tonals if space.startswith("CMY") or channels > 4 else tonals
    try:
        lab = cms_transform(
            np.ascontiguousarray(1 - values if space == "GRAY" else values, float)[None],
            data,
            cms_profile("lab4"),
            colorspace=space.lower() if space in _DEVICES else f"mch{channels}",
            outcolorspace="lab",
            outdtype=np.float64,
            intent=_ABSOLUTE_COLORIMETRIC,
        )
    except CmsError as error:
        raise InputError(f"{source}: Little CMS cannot read this profile's colors") from error
    return np.asarray(lab).reshape(-1, 3)


def _condition(path: Path) -> str | None:
    """That of the measurements that the profile carries, if it has them under just one."""
    try:
        return read_measurements(path).condition
    except InputError:
        return None


@dataclass(frozen=True, eq=False)
class ProfileReference(Reference):
    """Its own patches are an even grid."""

    data: bytes

    def beside(self, sheet: Patches) -> Comparison:
        lab = _absolute_lab(self.data, sheet.tonals, str(self.name))
        return Comparison(
            sheet, replace(sheet, lab=lab, wavelengths=None, spectra=None, alpha=None)
        )


def profile_reference(path: Path, data: bytes) -> ProfileReference:
    device = _device(data, str(path))
    channels = len(device.channels)
    levels = min(int(_MOST_LISTED_RECIPES ** (1 / channels)), 11)
    tonals = np.array(list(itertools.product(np.linspace(0, 1, levels), repeat=channels)))
    patches = Patches(
        device=device,
        ids=tuple(map(str, range(1, len(tonals) + 1))),
        tonals=tonals,
        lab=_absolute_lab(data, tonals, str(path)),
        condition=_condition(path),
        sources=(Source(path.name, hashlib.sha256(data).hexdigest()),),
    )
    return ProfileReference("profile", path.name, patches, data)
