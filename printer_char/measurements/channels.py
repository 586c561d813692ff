"""A table's device columns: their order, and how they pair with a known printer's channels."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from printer_char.errors import InputError
from printer_char.formats import limits
from printer_char.formats.channels import (
    INK_LETTERS,
    Channel,
    ink_name,
    named_inks,
    parse_channel,
    without_unit,
)
from printer_char.formats.labels import printable
from printer_char.formats.table import Table
from printer_char.measurements.patches import Device

RGB = ("red", "green", "blue")
_TRADE_ORDER = list(INK_LETTERS.values())


@dataclass(frozen=True)
class DeviceColumns:
    """Where a table keeps its channels, in the trade's order."""

    columns: tuple[int, ...]
    device: Device  # Its scale is 0 unless the file declares one.


def _parse(name: str) -> Channel:
    return parse_channel(name) or Channel("")


def _numbered_inks(table: Table) -> dict[int, str]:
    """The inks of numbered channels, by position from 1. `PLUS_n_COLOR` is not to be trusted."""
    inks = {}
    for name, value in table.keywords:
        if number := re.fullmatch(r"LGOMCCHANNEL(\d\d?)", name):
            if ink := re.search(r"InkName\s*=\s*'([^']*)'", value):
                inks[int(number[1])] = ink[1]
        elif name == "PROCESSCOLOR_ID" and (ink := re.match(r"(?:\d+\s+)?(\d\d?)\s+(.+)", value)):
            inks[int(ink[1])] = ink[2]
    return {at: ink_name(ink) or printable(ink).strip().lower() for at, ink in inks.items()}


def _ink_limit(table: Table) -> float | None:
    limit = re.fullmatch(r"([1-9]\d{1,3}(\.\d*)?) ?%?", table.keyword("TOTAL_INK_LIMIT"))
    return float(limit[1]) if limit else None


def _declared_scale(table: Table, columns: Sequence[int], additive: bool) -> float | None:
    """The value of a full channel, where the columns' units, the format or a keyword give it."""
    fixed = table.conventions.rgb_scale if additive else table.conventions.ink_scale
    stated = re.fullmatch(r"(?:0-)?([1-9]\d{0,9}(\.\d*)?)", table.keyword("DEVICE_SCALE"))
    return table.stated_scale(columns) or fixed or (float(stated[1]) if stated else None)


def _check_complete(found: Sequence[Channel], names: Sequence[str], source: str) -> None:
    listed = " ".join(names)
    limits.check(len(found), limits.CHANNELS, "channels", source)
    if len({(channel.ink, channel.position) for channel in found}) < len(found):
        raise InputError(f"{source}: a channel appears twice among {listed}; rename or remove one")
    inks = {channel.ink for channel in found if not channel.family}
    if inks >= {*RGB, "cyan", "magenta", "yellow"}:
        raise InputError(
            f"{source}: are all of {listed} inks? If so, name them {len(found)}CLR_1 and so on; "
            "if RGB is a preview, name it SRGB_R, SRGB_G and SRGB_B"
        )
    for channel in found:
        count = sum(other.family == channel.family for other in found)
        if channel.family_size not in (0, count):
            raise InputError(
                f"{source}: {channel.family} has {channel.family_size} channels, "
                f"but the columns are {listed}"
            )


def find_device(table: Table, columns: Sequence[int]) -> DeviceColumns:
    parsed = {column: _parse(table.columns[column]) for column in columns}
    _check_complete(list(parsed.values()), [table.columns[c] for c in columns], table.source)

    def rank(column: int) -> tuple[int, int]:
        ink = parsed[column].ink
        return _TRADE_ORDER.index(ink) if ink else len(_TRADE_ORDER), parsed[column].position

    ordered = tuple(sorted(columns, key=rank))
    declared = _numbered_inks(table)
    inks = tuple(declared.get(position, "") for position in range(1, len(ordered) + 1))
    device = Device(
        channels=tuple(without_unit(table.columns[column]) for column in ordered),
        scale=0,
        inks=inks if any(inks) else (),
        additive=tuple(parsed[column].ink for column in ordered) == RGB,
        ink_limit=_ink_limit(table),
    )
    scale = _declared_scale(table, ordered, device.additive) or 0
    return DeviceColumns(ordered, replace(device, scale=scale))


def match_channels(wanted: Device, given: Device) -> list[int] | None:
    """For each wanted channel, its index among those given. None if they are other channels."""
    if len(wanted.channels) != len(given.channels) or wanted.additive != given.additive:
        return None
    ours = named_inks(wanted)
    theirs = named_inks(given)
    if all(ours) and len(set(ours)) == len(ours) and sorted(ours) == sorted(theirs):
        return [theirs.index(ink) for ink in ours]
    # Numbered channels pair by position, unless both sides name the inks and disagree.
    if any(one and other and one != other for one, other in zip(ours, theirs, strict=True)):
        return None
    return list(range(len(ours)))
