"""What the names of a table's columns mean."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from printer_char.formats import channels, limits

_LABELS = {
    "SAMPLE_ID": ["SAMPLEID", "PATCHID", "ID", "SAMPLENO", "SAMPLENUMBER", "PATCHNO", "PATCH"],
    "SAMPLE_NAME": ["SAMPLENAME", "PATCHNAME", "NAME", "COLORNAME", "LABEL", "SAMPLE"],
    "SAMPLE_LOC": ["SAMPLELOC", "LOCATION"],
}
# Columns that say for each row what other files say in a keyword.
_DECLARING = {
    "ILLUMINANT": ["ILLUMINANT", "ILLUMINANT/OBSERVER", "ILL/OBS", "ILLUMINATIONNAME"],
    "OBSERVER": ["OBSERVER", "OBSERVERANGLE", "ILLUMINANT/OBSERVER", "ILL/OBS"],
    "MEASUREMENT_CONDITION": [
        "MEASUREMENTCONDITION", "MEASUREMENTMODE", "SCANMODE", "CONDITION", "MODE", "FILTER",
    ],
    "DEVCALSTD": ["CALIBRATION", "CALIBRATIONSTANDARD", "DEVCALSTD"],
}  # fmt: skip
_DATE = ["DATE", "DATETIME", "DATESAVED", "TIMESTAMP", "CREATED"]
_HEX = ["HEX", "SRGBHEX", "HEXCODE", "HEXCOLOR", "HTML"]
_LAB = [("LABL", "LABA", "LABB"), ("CIEL", "CIEA", "CIEB"), ("L*", "A*", "B*"), ("L", "A", "B")]
_XYZ = [("XYZX", "XYZY", "XYZZ"), ("CIEX", "CIEY", "CIEZ"), ("X", "Y", "Z")]
_LCH = [("LCHL", "LCHC", "LCHH"), ("LABL", "LABC", "LABH"), ("L", "C", "H")]
_POLAR = re.compile(r"(?<=^[LCH])[*°]?((?<!L)AB)?$")  # C*ab and h° are C and H.
_SRGB = [("SRGBR", "SRGBG", "SRGBB")]
_BAND = re.compile(r"(?:SPECTRAL|SPECTRUM|SPEC|REFLECTANCE|R)?(?:NM)?(\d{3,4}(?:[.,]\d+)?)(?:NM)?")
_PAIRED = ("SPECTRALDEC", "SPECTRALVAL", "SPECTRALPCT")


@dataclass(frozen=True)
class Layout:
    """The column indices of each quantity in a table. Those that it lacks are empty."""

    labels: dict[str, int]  # By SAMPLE_ID, SAMPLE_NAME and SAMPLE_LOC.
    device: tuple[int, ...]  # In the file's order.
    lab: tuple[int, ...]
    lch: tuple[int, ...]
    lightness: tuple[int, ...]  # L*, with or without the rest of a color.
    xyz: tuple[int, ...]
    srgb: tuple[int, ...]
    hex: tuple[int, ...]
    alpha: tuple[int, ...]
    bands: tuple[int, ...]
    wavelengths: tuple[float, ...]  # One a band, where the names give them.
    wavelength_columns: tuple[int, ...]  # One a band, where the rows give them.
    declaring: tuple[tuple[str, int], ...]  # The keyword that each such column stands for.
    date: tuple[int, ...]

    @property
    def numbers(self) -> frozenset[int]:
        """The columns of numbers that we know."""
        colors = (*self.lab, *self.lch, *self.xyz, *self.srgb, *self.bands)
        return frozenset((*self.device, *colors, *self.alpha, *self.wavelength_columns))

    @property
    def known(self) -> int:
        """How many columns hold values that we know."""
        return len(self.numbers) + len(self.hex)


def key(name: str) -> str:
    """A column's name without case, spacing or a unit."""
    return re.sub(r"[\s_\-]", "", channels.without_unit(name).upper())


def _triple(keys: list[str], spellings: Sequence[tuple[str, ...]]) -> tuple[int, ...]:
    """Neighbours tell which Y is luminance and which B is b*."""
    for names in spellings:
        if all(name in keys for name in names):
            starts = (i for i in range(len(keys)) if tuple(keys[i : i + 3]) == names)
            if (start := next(starts, None)) is not None:
                return start, start + 1, start + 2
            inks = "C" in keys and "M" in keys and ("Y" in names or "C" in names)
            if not inks and all(keys.count(name) == 1 for name in names):
                return tuple(map(keys.index, names))
    return ()


def _named_bands(keys: list[str]) -> dict[int, float]:
    matches = {index: _BAND.fullmatch(name) for index, name in enumerate(keys)}
    found = {i: float(match[1].replace(",", ".")) for i, match in matches.items() if match}
    bands = {index: nm for index, nm in found.items() if 200 <= nm <= 2500}
    # A row of data may hold a few numbers that look like wavelengths.
    bare = all(keys[index][0].isdigit() and keys[index][-1].isdigit() for index in bands)
    return bands if len(set(bands.values())) > (limits.CHANNELS if bare else 2) else {}


def _first(keys: list[str], spellings: Sequence[str]) -> tuple[int, ...]:
    return tuple(keys.index(name) for name in spellings if name in keys)[:1]


def find_layout(names: Sequence[str]) -> Layout:
    keys = list(map(key, names))
    polar = [_POLAR.sub("", name) for name in keys]
    lab = _triple(keys, _LAB)
    lch = _triple(polar, _LCH)
    xyz = _triple(keys, _XYZ)
    bands = _named_bands(keys)
    pairs = [i for i in range(1, len(keys)) if keys[i - 1] == "SPECTRALNM" and keys[i] in _PAIRED]
    chroma = [i - 1 for i in range(1, len(keys)) if polar[i - 1 : i + 1] == ["C", "H"]]
    taken = {*lab, *lch, *xyz, *chroma}
    labels = {label: _first(keys, spellings) for label, spellings in _LABELS.items()}
    return Layout(
        labels={label: found[0] for label, found in labels.items() if found},
        device=channels.find_channels(["" if i in taken else n for i, n in enumerate(names)]),
        lab=lab,
        lch=lch,
        lightness=_first(keys, [spelling[0] for spelling in _LAB]),
        xyz=xyz,
        srgb=_triple(keys, _SRGB),
        hex=_first(keys, _HEX),
        alpha=_first(keys, ("ALPHA", "Α")),
        bands=tuple(pairs or bands),
        wavelengths=() if pairs else tuple(bands.values()),
        wavelength_columns=tuple(index - 1 for index in pairs),
        declaring=tuple(
            (keyword, keys.index(name))
            for keyword, spellings in _DECLARING.items()
            for name in spellings
            if name in keys
        ),
        date=_first(keys, _DATE),
    )


def count_named(cells: Sequence[str]) -> int:
    """How many known columns a row names, or 0 if it is rather a title or data."""
    if len(cells) > limits.COLUMNS:
        return 0
    layout = find_layout(cells)
    return layout.known if layout.known + bool(layout.labels) >= 2 else 0
