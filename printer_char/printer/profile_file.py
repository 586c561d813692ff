"""Reading and checking printer profiles and tolerances."""

import itertools
import os
from contextlib import suppress
from dataclasses import asdict, fields, replace
from importlib import resources
from pathlib import Path
from typing import Any, TypeVar

from printer_char.errors import InputError
from printer_char.files import PathLike
from printer_char.formats import limits
from printer_char.formats.channels import ink_name
from printer_char.formats.sources import open_stream
from printer_char.measurements.arguments import require
from printer_char.printer.profile import PrinterProfile, Tolerances

SHIPPED = ("cmyk", "cmykt", "cmykogv", "rgb")
_MOST_BYTES = 1 << 16
_LEAST_TOTAL = 10  # In percent. A lower total was meant as a count of full channels.

Section = TypeVar("Section", PrinterProfile, Tolerances)


def is_shipped(name_or_path: PathLike) -> bool:
    return isinstance(name_or_path, str) and name_or_path.lower() in SHIPPED


def _read(path: PathLike) -> Any:
    from printer_char.printer.yaml_text import parse_yaml

    with open_stream(path) as (stream, source):
        data = stream.read(_MOST_BYTES + 1)
    limits.check(len(data), _MOST_BYTES, "bytes in a printer profile (YAML, not ICC)", source)
    return parse_yaml(data, source)


def _validate(kind: type[Section], content: Any, source: str) -> Section:
    import pydantic

    try:
        return pydantic.TypeAdapter(kind).validate_python(content)
    except pydantic.ValidationError as error:
        faults = error.errors(include_input=False)
        unknown = [fault for fault in faults if fault["type"] == "unexpected_keyword_argument"]
        fault = (unknown or faults)[0]
        key = ".".join(map(str, fault["loc"])) or "the file"
        problem = f"unknown key {key}" if unknown else f"{key}: {fault['msg']}"
        raise InputError(f"{source}: {problem}") from error


def _with_our_ink_names(profile: PrinterProfile) -> PrinterProfile:
    def ours(name: str) -> str:
        return ink_name(name) or name.lower()

    curves = profile.material_curves
    return replace(
        profile,
        channels=tuple(map(ours, profile.channels)),
        relations=tuple(replace(r, channel=ours(r.channel)) for r in profile.relations),
        material_curves=curves and {ours(name): curve for name, curve in curves.items()},
    )


def _check(profile: PrinterProfile, source: str) -> None:
    channels = profile.channels
    curves = profile.material_curves or {}
    if len(set(channels)) < len(channels):
        raise InputError(f"{source}: channels names an ink twice")
    for name in (*(relation.channel for relation in profile.relations), *curves):
        if name not in channels:
            raise InputError(
                f"{source}: {name!r} is not one of its channels, {', '.join(channels)}"
            )
    for relation in profile.relations:
        if (relation.quantity == "reflectance") != (relation.bands is not None):
            raise InputError(f"{source}: '{relation}': bands go with reflectance, which needs them")
    for name, curve in curves.items():
        if len(curve) < 2 or any(a > b for a, b in itertools.pairwise((0, *curve, 1))):
            raise InputError(f"{source}: material_curves.{name} needs values that rise within 0-1")
    totals = {
        "ink_limit": profile.ink_limit,
        "mixture.total": 100 * profile.mixture.total if profile.mixture else None,
    }
    for key, total in totals.items():
        if total is not None and total < _LEAST_TOTAL:
            raise InputError(f"{source}: {key} is {total:g} %; give it in percent, such as 100")


def _profile(content: Any, source: str) -> PrinterProfile:
    profile = _with_our_ink_names(_validate(PrinterProfile, content, source))
    _check(profile, source)
    return profile


def checked(profile: PrinterProfile) -> PrinterProfile:
    """A profile that was built in Python, held to the rules of a file."""
    return _profile(asdict(profile), f"the profile {profile.name}")


def _total_as_fraction(content: Any) -> None:
    """A file gives a mixture's total in percent, as it does the ink limit."""
    mixture = content.get("mixture") if isinstance(content, dict) else None
    if isinstance(mixture, dict) and "total" in mixture:
        with suppress(ValueError, TypeError):  # Validation names what is not a number.
            mixture["total"] = float(mixture["total"]) / 100


def load_profile(name_or_path: PathLike) -> PrinterProfile:
    """A shipped profile by its name, or a YAML file. `resolve_profile` fits it to a chart.

    >>> load_profile("cmyk").channels
    ('cyan', 'magenta', 'yellow', 'black')
    """
    require(os.PathLike, profile=name_or_path)
    path = name_or_path
    if is_shipped(path):
        path = str(resources.files("printer_char.profiles") / f"{path}.yaml".lower())
    elif not Path(path).exists():
        raise InputError(f"`profile={path}` is neither a file nor one of {' '.join(SHIPPED)}")
    content = _read(path)
    _total_as_fraction(content)
    return _profile(content, str(name_or_path))


def load_tolerances(path: PathLike) -> Tolerances:
    """The limits at the top of a YAML file, or under `tolerances` as in a printer profile."""
    content = _read(path)
    if isinstance(content, dict) and "tolerances" in content:
        if strays := content.keys() - {field.name for field in fields(PrinterProfile)}:
            raise InputError(f"{path}: unknown key {min(strays)}")
        content = content["tolerances"]
    return _validate(Tolerances, content, str(path))
