"""An ICC output profile of a model."""

import io
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple, Unpack

from printer_char import __version__
from printer_char.colorimetry.lcms import IccProfile
from printer_char.files import PathLike
from printer_char.icc import tags
from printer_char.icc.channels import ProfileChannels
from printer_char.icc.file import NO_COPYRIGHT, check_version, write_profile
from printer_char.icc.forward import forward_tags
from printer_char.icc.grey import grey_tags
from printer_char.icc.inverse import colorimetric_tags, mapped_tags
from printer_char.measurements.patches import Patches
from printer_char.measurements.writing import write_patches
from printer_char.model.model import Model
from printer_char.outputs import check_output
from printer_char.rendering.destination import table_separator
from printer_char.rendering.source import ADOBE_RGB, RgbSpace
from printer_char.separation.limits import InkLimit
from printer_char.separation.separate import Inking
from printer_char.threads import one_blas_thread

_PERCEPTUAL_BLACK = {2: 0.0, 4: 3.1373}  # Its L* in each version's connection space.


class _Nodes(NamedTuple):
    """Along each axis of a table."""

    forward: Mapping[int, int]  # By the number of channels.
    colorimetric: int
    colorimetric_rgb: int  # A driver leaves no choice of recipe that could smooth a coarser one.
    mapped: int


_USUAL = _Nodes({2: 65, 3: 45, 4: 21, 5: 15, 6: 9, 7: 7, 8: 6}, 53, 57, 33)
_SMALL = _Nodes({2: 33, 3: 21, 4: 11, 5: 7, 6: 5, 7: 5, 8: 4}, 25, 29, 17)


@dataclass(frozen=True)
class WrittenProfile:
    space: str  # GRAY, RGB, CMYK, 7CLR...
    inks: tuple[str, ...]
    ink_limit: InkLimit


def _measurements_tag(patches: Patches, small: bool) -> bytes:
    text = io.BytesIO()
    kept = replace(patches, wavelengths=None, spectra=None) if small else patches
    write_patches(kept, text, "cgats")
    return tags.ascii_text(text.getvalue().decode())


def settings_tag(ink_limit: InkLimit, inking: Inking, **others: object) -> bytes:
    """What it would take to make the tables again."""
    settings = {"software": f"printer-char {__version__}", **others, **inking}
    settings["ink_limit"] = ink_limit.percent
    stated = {name: value for name, value in settings.items() if value not in (None, False, {})}
    return tags.dictionary({name: str(value) for name, value in stated.items()})


def _table_tags(
    channels: ProfileChannels, nodes: _Nodes, source: RgbSpace | None, black: float
) -> dict[bytes, bytes]:
    if channels.space == "GRAY":
        return grey_tags(channels, black)
    colorimetric = nodes.colorimetric_rgb if channels.space == "RGB" else nodes.colorimetric
    return {
        b"clrt": channels.colorant_table(),
        **forward_tags(channels, nodes.forward[len(channels.inks)], black),
        **colorimetric_tags(channels, colorimetric),
        **mapped_tags(channels, nodes.mapped, source, black),
    }


def write_icc(
    model: Model,
    output: PathLike,
    *,
    version: int = 2,
    description: str | None = None,
    copyright: str | None = None,
    source: PathLike | None = None,
    small: bool = False,
    force: bool = False,
    **inking: Unpack[Inking],
) -> WrittenProfile:
    """Write an ICC output profile of version 2 or 4, for one to eight channels.

    The description is by default the file's name. `source` is an RGB profile for the perceptual and
    saturation tables to suit. `small` makes the tables coarser, and leaves the spectra out of the
    measurements that the profile carries. `inking` takes the keys of `Inking`.
    """
    check_version(version)
    check_output(output, "icc", [source], force=force)
    space = RgbSpace.of_profile(IccProfile.read(source)) if source else None
    channels = ProfileChannels(table_separator(model, inking))
    channels.check_count()
    ink_limit = channels.separator.ink_limit
    with one_blas_thread():
        tables = _table_tags(
            channels, _SMALL if small else _USUAL, space, _PERCEPTUAL_BLACK[version]
        )
    about = {
        b"desc": tags.description(description or Path(output).stem, version),
        b"cprt": tags.text(copyright or NO_COPYRIGHT, version),
        b"wtpt": tags.xyz(channels.destination.inversion.press.substrate / 100),
        b"meta": settings_tag(ink_limit, inking, source=(space or ADOBE_RGB).name, small=small),
        b"targ": _measurements_tag(model.patches, small),
    }
    write_profile(output, about | tables, version, "prtr", channels.space, "Lab")
    return WrittenProfile(channels.space, channels.inks, ink_limit)
