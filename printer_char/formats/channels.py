"""The names of device channels, and the inks that they stand for."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

# Argyll's letters, in the trade's order.
INK_LETTERS = {
    "C": "cyan", "M": "magenta", "Y": "yellow", "K": "black", "O": "orange", "R": "red",
    "G": "green", "B": "blue", "V": "violet", "W": "white", "c": "light cyan",
    "m": "light magenta", "y": "light yellow", "k": "light black", "2c": "medium cyan",
    "2m": "medium magenta", "2y": "medium yellow", "2k": "medium black",
    "1k": "light light black", "T": "clear",
}  # fmt: skip
_INK_WORDS = {ink.replace(" ", ""): ink for ink in INK_LETTERS.values()} | {
    "key": "black", "bk": "black", "photoblack": "black", "matteblack": "black",
    "transparent": "clear", "cl": "clear", "lc": "light cyan", "lm": "light magenta",
    "lk": "light black", "gray": "light black", "grey": "light black",
    "llk": "light light black", "purple": "violet",
}  # fmt: skip
_UNIT = re.compile(r"[(\[][^()\[\]]*[)\]]$|%$")
_LETTER = re.compile("|".join(INK_LETTERS))
_LETTERED = re.compile(rf"((?:{_LETTER.pattern})+)[_ \-]({_LETTER.pattern})")
_NUMBERED = re.compile(
    r"(?:([1-9A-F]|1\d)CLR|PC(\d\d?)|MCH([1-9A-F])|INK|CHANNEL|CH)[_ \-]?([1-9A-F]|[01]\d)"
)


@dataclass(frozen=True)
class Channel:
    """What a column's name says about a channel."""

    family: str  # CMYK, RGB, 7CLR..., or "" for plain letters and color words.
    ink: str = ""
    position: int = 0  # From 1, in a numbered family.
    family_size: int = 0  # Where the name tells.


@dataclass(frozen=True)
class Device:
    """How a printer's channels are named and scaled.

    >>> named_inks(Device(("CMYK_C", "CMYK_K"), scale=100))
    ('cyan', 'black')
    """

    channels: tuple[str, ...]  # The file's names, in the trade's order: CMYK then the rest; RGB.
    scale: float  # The device value of a full channel.
    inks: tuple[str, ...] = ()  # Declared ink names, one a channel ("" if unknown), or none.
    additive: bool = False  # RGB: full channels leave the substrate bare.
    ink_limit: float | None = None  # The total in percent, where the file declares one.


def without_unit(name: str) -> str:
    return _UNIT.sub("", name.strip()).strip(" _")


def unit_of(name: str) -> str:
    """What stands in brackets at the end of a column's name, or its percent sign."""
    return found[0].strip("()[] ") if (found := _UNIT.search(name.strip())) else ""


def ink_name(word: str) -> str:
    """Our name for an ink, or "" if it is none that we know."""
    word = re.sub(r"[\s_\-]|^process|^vero", "", word.lower())
    return INK_LETTERS.get(word.upper()) or _INK_WORDS.get(word, "")


def _count(digits: str | None) -> int:
    return int(digits, 10 if digits.isdigit() else 16) if digits else 0


def parse_channel(name: str) -> Channel | None:
    name = without_unit(name)
    if numbered := _NUMBERED.fullmatch(name.upper()):
        size = _count(numbered[1] or numbered[2] or numbered[3])
        return Channel(f"{size or 'n'}CLR", position=_count(numbered[4]), family_size=size)
    # Case tells light cyan from cyan only in a family that has both, such as CMYKcm.
    family = re.split(r"[_ \-]", name)[0]
    cased = not family.islower() and family.isascii() and not family.istitle()
    if lettered := _LETTERED.fullmatch(name if cased and not family.isupper() else name.upper()):
        letters = _LETTER.findall(lettered[1])
        if lettered[2] in letters:
            return Channel(lettered[1], INK_LETTERS[lettered[2]], family_size=len(letters))
    if name.upper() == "GRAY_K":
        return Channel("GRAY", "black", family_size=1)
    return Channel("", ink) if (ink := ink_name(name)) else None


def named_inks(device: Device) -> tuple[str, ...]:
    """Each channel's ink, as declared or as its name says, or ""."""
    declared = device.inks or ("",) * len(device.channels)
    parsed = (parse_channel(name) or Channel("") for name in device.channels)
    return tuple(ink or channel.ink for ink, channel in zip(declared, parsed, strict=True))


def is_in_percent_by_name(device: Device) -> bool:
    """Inks named as in CGATS, such as CMYK_C or 7CLR_1, which defines them in percent."""
    parsed = map(parse_channel, device.channels)
    return not device.additive and all(channel and channel.family_size for channel in parsed)


def find_channels(names: Sequence[str]) -> tuple[int, ...]:
    """The columns that hold device values. RGB beside a family of inks is only a preview."""
    found = {index: channel for index, name in enumerate(names) if (channel := parse_channel(name))}
    families = {channel.family for channel in found.values()}
    if families - {"", "RGB"}:
        return tuple(index for index, channel in found.items() if channel.family != "RGB")
    return tuple(found)
