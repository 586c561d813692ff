"""Reading a printer profile from YAML."""

import itertools
from dataclasses import replace
from importlib import resources
from pathlib import Path

from printer_char.errors import InputError
from printer_char.files import PathLike
from printer_char.formats import limits
from printer_char.formats.channels import ink_name
from printer_char.formats.sources import open_stream
from printer_char.printer.profile import PrinterProfile

SHIPPED = ("cmyk", "cmykt", "cmykogv", "rgb")
_MOST_BYTES = 1 << 16


def is_shipped(name_or_path: PathLike) -> bool:
    return isinstance(name_or_path, str) and name_or_path.lower() in SHIPPED


def _read(name_or_path: PathLike) -> bytes:
    if is_shipped(name_or_path):
        name = f"{name_or_path}.yaml".lower()
        return resources.files("printer_char.profiles").joinpath(name).read_bytes()
    if not Path(name_or_path).exists():
        raise InputError(
            f"--profile {name_or_path} is neither a file nor one of {' '.join(SHIPPED)}"
        )
    with open_stream(name_or_path) as (stream, source):
        data = stream.read(_MOST_BYTES + 1)
    limits.check(len(data), _MOST_BYTES, "bytes in a printer profile (YAML, not ICC)", source)
    return data


def _validate(data: bytes, source: str) -> PrinterProfile:
    import pydantic
    import yaml

    try:
        return pydantic.TypeAdapter(PrinterProfile).validate_python(yaml.safe_load(data))
    except (yaml.YAMLError, RecursionError) as error:
        raise InputError(f"{source} is not YAML: {' '.join(str(error).split())}") from error
    except pydantic.ValidationError as error:
        faults = error.errors(include_input=False)
        unknown = [fault for fault in faults if fault["type"] == "unexpected_keyword_argument"]
        fault = (unknown or faults)[0]
        key = ".".join(map(str, fault["loc"])) or "the file"
        problem = f"unknown key {key}" if unknown else f"{key}: {fault['msg']}"
        raise InputError(f"{source}: {problem}") from error
    except ValueError as error:  # YAML's own, for a date or a number that cannot be.
        raise InputError(f"{source}: {error}") from error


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
    channels, curves = profile.channels, profile.material_curves or {}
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


def load_profile(name_or_path: PathLike) -> PrinterProfile:
    """A shipped profile by its name, or a YAML file."""
    profile = _with_our_ink_names(_validate(_read(name_or_path), str(name_or_path)))
    _check(profile, str(name_or_path))
    return profile
