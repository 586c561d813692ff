"""The colors of an ICC profile, read through Little CMS."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from printer_char.arrays import Floats
from printer_char.errors import InputError
from printer_char.files import PathLike

PERCEPTUAL, RELATIVE, SATURATION, ABSOLUTE = range(4)
# Where things lie in the header (ICC.1:2010, section 7.2).
_CLASS, _SPACE, _SIGNATURE = slice(12, 16), slice(16, 20), slice(36, 40)
_NAMED_SPACES = {"GRAY": 1, "RGB": 3, "CMY": 3, "CMYK": 4}
_MOST_BYTES = 1 << 28


def _numbered(channels: int) -> str:
    """imagecodecs lists no pixel formats for numbered inks, though Little CMS has them."""
    from imagecodecs import CMS, _cms

    name = f"mch{channels}"
    no_extras_or_swaps = (0, 0, 0)
    _cms._CMS_FORMATS.setdefault(name, (int(CMS.PT[name.upper()]), channels, *no_extras_or_swaps))
    return name


@dataclass(frozen=True)
class IccProfile:
    """A profile of a device or a color space. Its device values are on 0-1 here."""

    data: bytes
    name: str

    def __post_init__(self) -> None:
        if self.data[_SIGNATURE] != b"acsp":
            raise InputError(f"{self.name} is not an ICC profile")
        if self.data[_CLASS] not in (b"prtr", b"mntr", b"scnr", b"spac"):
            raise InputError(f"{self.name} is a link or a list of colors, not a device's profile")
        if self.space not in _NAMED_SPACES and not re.fullmatch("[1-9A-F]CLR", self.space):
            raise InputError(f"{self.name} is a profile of {self.space!r}, not of inks or RGB")

    @classmethod
    def read(cls, path: PathLike) -> Self:
        try:
            with Path(path).open("rb") as file:
                return cls(file.read(_MOST_BYTES), str(path))
        except OSError as error:
            raise InputError(f"cannot read {path}: {error.strerror}") from error

    @property
    def space(self) -> str:
        """GRAY, RGB, CMY, CMYK, or 7CLR and the like."""
        return self.data[_SPACE].decode("latin-1").strip()

    @property
    def channels(self) -> int:
        return _NAMED_SPACES.get(self.space) or int(self.space[0], 16)

    @property
    def _full(self) -> float:
        """As doubles, Little CMS has CMY, CMYK and five or more inks in percent."""
        return 100 if self.space.startswith("CMY") or self.channels > 4 else 1

    def _transform(self, values: Floats, intent: int, to_lab: bool) -> Floats:
        from imagecodecs import CmsError, cms_profile, cms_transform

        space = self.space.lower() if self.space in _NAMED_SPACES else _numbered(self.channels)
        ends = [(self.data, space), (cms_profile("lab4"), "lab")]
        (source, given), (target, wanted) = ends if to_lab else ends[::-1]
        try:
            converted = cms_transform(
                np.ascontiguousarray(values, float)[None],
                source,
                target,
                colorspace=given,
                outcolorspace=wanted,
                outdtype=np.float64,
                intent=intent,
            )
        except CmsError as error:
            raise InputError(f"{self.name}: Little CMS cannot read its colors") from error
        return np.asarray(converted).reshape(len(values), -1)

    def to_lab(self, values: Floats, intent: int = RELATIVE) -> Floats:
        """(n, 3) for device values (n, channels)."""
        return self._transform(values * self._full, intent, to_lab=True)

    def from_lab(self, lab: Floats, intent: int = RELATIVE) -> Floats:
        """(n, channels), clipped to 0-1, for Lab (n, 3)."""
        return (self._transform(lab, intent, to_lab=False) / self._full).clip(0, 1)
