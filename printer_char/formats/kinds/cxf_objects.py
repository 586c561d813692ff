"""The objects of a CxF3 file, as tables."""

import io
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from xml.etree.ElementTree import Element, ParseError

from defusedxml import ElementTree

from printer_char.errors import InputError
from printer_char.formats import limits
from printer_char.formats.places import place_label
from printer_char.formats.table import Conventions, Keywords, Row, Table, keyword, shown

_CONVENTIONS = Conventions(ink_scale=100, rgb_scale=255, spectrum_scale=1, has_variants=True)
_DEEPEST = 100
_MOST_IN_OBJECT = 10_000
_MOST_TAGS = 25_000_000
_KINDS = 5  # Targets, and readings under each of M0 to M3.
_PROCESS = ("Cyan", "Magenta", "Yellow", "Black")
# The inks of each device space besides its spot colors. An object may have several: inks win.
_INKS = {
    "ColorCMYKPlusN": _PROCESS,
    "ColorPantoneHexachrome": (*_PROCESS, "Orange", "Green"),
    "ColorCustom": (),
    "ColorCMYK": _PROCESS,
}
_COLORS = {
    "ColorCIELab": {"L": "LAB_L", "A": "LAB_A", "B": "LAB_B"},
    "ColorCIEXYZ": {"X": "XYZ_X", "Y": "XYZ_Y", "Z": "XYZ_Z"},
    "ColorCIELCh": {"L": "LCH_L", "C": "LCH_C", "H": "LCH_H"},
}


@dataclass
class _Reading:
    specification: str
    colors: dict[str, str] = field(default_factory=dict)
    spectrum: str = ""
    start: str = ""


@dataclass
class _Patch:
    """One object of the file, with its device values, its readings or both."""

    number: int
    kind: str
    sample_id: str
    name: str
    location: tuple[str, ...]
    device: dict[str, str]
    readings: list[_Reading]
    srgb: list[_Reading]  # A preview, unless the file is a library of nothing else.
    created: str


@dataclass(frozen=True)
class _Specification:
    """How some readings were taken."""

    keywords: tuple[tuple[str, str], ...] = ()
    start: str = ""
    step: str = ""


def _elements(data: bytes, source: str) -> Iterator[Element]:
    """Each object and color specification, without namespaces. The rest is dropped as it comes."""
    path: list[Element] = []
    kept = None
    size = 0
    try:
        for event, element in ElementTree.iterparse(
            io.BytesIO(data), ("start", "end"), forbid_dtd=True
        ):
            if event == "start":
                element.tag = element.tag.rpartition("}")[2]
                if not path and element.tag != "CxF":
                    raise InputError(f"{source} is XML, but not CxF3")
                path.append(element)
                if kept is None and element.tag in ("Object", "ColorSpecification"):
                    kept = element
                    size = 0
                size += kept is not None
                limits.check(len(path), _DEEPEST, "levels of XML", source)
                limits.check(size, _MOST_IN_OBJECT, "elements in an object", source)
                continue
            if path.pop() is kept:
                yield element
                kept = None
            if kept is None and path:
                del path[-1][:]
    except InputError:
        raise
    except (ParseError, ValueError, LookupError) as error:
        raise InputError(f"{source} is not XML that can be read safely: {error}") from error


def _rgb(space: Element, family: str) -> dict[str, str]:
    """Each column's name carries its scale, which is 0-255 unless MaxRange says otherwise."""
    top = (space.findtext("MaxRange") or space.get("MaxRange") or "255").strip()
    return {f"{family}_{name} (0-{top})": space.findtext(name, "") for name in "RGB"}


def _device(values: Element | None) -> dict[str, str]:
    """Device values by ink, or by RGB_R and so on."""
    if values is None:
        return {}
    for name, process in _INKS.items():
        if (space := values.find(name)) is not None:
            inks = {ink: space.findtext(ink, "") for ink in process}
            for spot in space.iter("SpotColor"):
                ink = spot.findtext("Name", "")
                inks[f"{ink} {len(inks)}" if ink in inks else ink] = spot.findtext("Percentage", "")
            return inks
    rgb = values.find("ColorRGB")
    return {} if rgb is None else _rgb(rgb, "RGB")


def _readings(values: Element | None) -> list[_Reading]:
    """A reading for each spectrum. Other colors count only where there is none."""
    if values is None:
        return []

    def reading(found: Element, colors: dict[str, str]) -> _Reading:
        spectrum = "" if colors else found.text or ""
        return _Reading(
            found.get("ColorSpecification", ""), colors, spectrum, found.get("StartWL", "")
        )

    if spectra := values.findall("ReflectanceSpectrum"):
        return [reading(found, {}) for found in spectra]
    for space, names in _COLORS.items():
        if colors := values.findall(space):
            return [
                reading(found, {name: found.findtext(tag, "") for tag, name in names.items()})
                for found in colors
            ]
    return []


def _patch(element: Element, number: int) -> _Patch:
    tags = {tag.get("Name", ""): tag.get("Value", "") for tag in element.iter("Tag")}
    sample_id = tags.get("SampleID", "")
    return _Patch(
        number=number,
        kind=element.get("ObjectType", ""),
        sample_id="" if sample_id == "-1" else sample_id,
        name=tags.get("SampleName", element.get("Name", "")),
        location=tuple(tags.get(axis, "") for axis in ("Page", "Row", "Column")),
        device=_device(element.find("DeviceColorValues")),
        readings=_readings(element.find("ColorValues")),
        srgb=[_Reading("", _rgb(c, "SRGB")) for c in element.findall("ColorValues/ColorSRGB")[:1]],
        created=element.findtext("CreationDate", ""),
    )


def _condition_in(text: str) -> str:
    return "".join(re.findall(r"(?<![A-Za-z0-9])M[0-3](?!\d)", text)[:1])


def _specification(element: Element) -> _Specification:
    def text(tag: str) -> str:
        return element.findtext(f".//{tag}", "").strip()

    # A filter takes away what the lamp gives, so it has the last word.
    if text("DevicePolarization") in ("true", "1"):
        condition = "M3"
    else:
        lamp = _condition_in(f"{text('DeviceIllumination')} {element.get('Id')}")
        condition = "M2" if text("DeviceFilter") == "Filter_UVExcluded" and lamp != "M3" else lamp
    keywords = {
        "MEASUREMENT_CONDITION": condition,
        "ILLUMINATION_NAME": text("Illuminant"),
        "OBSERVER_ANGLE": text("Observer"),
        "DEVCALSTD": text("CalibrationStandard"),
        "INSTRUMENTATION": text("Model"),
    }
    grid = next((found.attrib for found in element.iter("WavelengthRange")), {})
    return _Specification(
        tuple(keywords.items()), grid.get("StartWL", ""), grid.get("Increment", "")
    )


def _bands(reading: _Reading, specification: _Specification, source: str) -> list[str]:
    if not (count := len(reading.spectrum.split(None, limits.BANDS))):
        return []
    limits.check(count, limits.BANDS, "bands", source)
    start = reading.start or specification.start
    step = specification.step
    if not all(re.fullmatch(r"[0-9]{1,4}(\.[0-9]*)?", text) for text in (start, step)):
        raise InputError(
            f"{source}: the color specification {shown(reading.specification)} gives no "
            "WavelengthRange with StartWL and Increment"
        )
    return [f"SPECTRAL_NM{float(start) + band * float(step):g}" for band in range(count)]


def _targets_for(measured: list[_Patch], targets: list[_Patch], source: str) -> list[_Patch]:
    """i1Profiler keeps targets and readings apart. They pair by location or order, not by Id."""
    if all(patch.device for patch in measured) or not targets:
        return measured
    if len(measured) != len(targets):
        raise InputError(
            f"{source} has {len(targets)} targets but {len(measured)} readings; "
            "was the chart only partly read?"
        )
    places = {target.location: target for target in targets}
    if len(places) == len(targets) and places.keys() == {patch.location for patch in measured}:
        return [places[patch.location] for patch in measured]
    return targets


def _places(patches: list[_Patch]) -> list[str] | None:
    """i1Profiler counts pages from 1, and rows and columns from 0."""
    locations = [patch.location for patch in patches]
    counted = all(re.fullmatch(r"[0-9]{1,3}", part) for parts in locations for part in parts)
    if not counted or len(set(locations)) < len(locations):
        return None
    has_pages = len({page for page, _, _ in locations}) > 1
    return [
        place_label(int(column), int(row), int(page) - 1 if has_pages else None)
        for page, row, column in locations
    ]


def _device_columns(inks: list[str]) -> tuple[list[str], Keywords]:
    if not inks or inks[0].startswith("RGB_R ("):
        return inks, []
    if tuple(inks) == _PROCESS:
        return [f"CMYK_{letter}" for letter in "CMYK"], []
    names = [(f"LGOMCCHANNEL{at:02}", f"InkName = '{ink}'") for at, ink in enumerate(inks, 1)]
    return [f"{len(inks)}CLR_{at}" for at in range(1, len(inks) + 1)], names


def _table(
    source: str, targets: list[_Patch], readings: list[_Reading], specification: _Specification
) -> Table:
    first = readings[0]
    inks = list(targets[0].device)
    limits.check(len(inks), limits.CHANNELS, "channels", source)
    channels, ink_names = _device_columns(inks)
    bands = _bands(first, specification, source)
    columns = ("SAMPLE_ID", "SAMPLE_NAME", *channels, *first.colors, *bands)
    keywords = [*specification.keywords, *ink_names]
    table = Table(source, columns, keywords, _CONVENTIONS, row_name="object")

    def rows() -> Iterator[Row]:
        for row, (target, reading) in enumerate(zip(targets, readings, strict=True), 1):
            spectrum = reading.spectrum.split(None, limits.BANDS)
            shape = set(target.device), reading.colors.keys(), reading.start, len(spectrum)
            if shape != (set(inks), first.colors.keys(), first.start, len(bands)):
                raise InputError(
                    f"{table.place(target.number)}: its channels or bands are not the first one's"
                )
            labels = target.sample_id or str(row), target.name
            values = *map(target.device.__getitem__, inks), *reading.colors.values()
            yield target.number, [*labels, *values, *spectrum]

    table.blocks = table.gather(rows())
    return table


def _for_kind(specification: _Specification, kind: str) -> _Specification:
    """i1Profiler names the condition in each object's type, such as M1_Measurement."""
    if not (condition := _condition_in(kind)):
        return specification
    keywords = dict(specification.keywords) | {"MEASUREMENT_CONDITION": condition}
    return replace(specification, keywords=tuple(keywords.items()))


def _one_viewing(readings: list[_Reading], known: dict[str, _Specification]) -> list[_Reading]:
    """An object may give one reading under several illuminants: D50 and 2° if it can."""
    if len(readings) < 2 or not readings[0].colors:
        return readings

    def stated(reading: _Reading, *names: str) -> str:
        return keyword(list(known.get(reading.specification, _Specification()).keywords), *names)

    by_condition: dict[str, _Reading] = {}
    for reading in readings:
        condition = stated(reading, "MEASUREMENT_CONDITION")
        is_d50 = stated(reading, "ILLUMINATION_NAME", "OBSERVER_ANGLE") == "D50 2_Degree"
        if is_d50 or condition not in by_condition:
            by_condition[condition] = reading
    return list(by_condition.values())


def _tables(patches: list[_Patch], known: dict[str, _Specification], source: str) -> list[Table]:
    # Beside real readings, a target's own color is only an aim.
    apart = any(patch.readings and not patch.device for patch in patches)
    targets = [
        p for p in patches if p.device and (not p.readings or (apart and p.kind == "Target"))
    ]
    aims = {target.number for target in targets}
    groups: dict[tuple[str, _Specification], list[tuple[_Patch, _Reading]]] = defaultdict(list)
    for patch in patches:
        for reading in () if patch.number in aims else _one_viewing(patch.readings, known):
            specification = known.get(reading.specification, _Specification())
            groups[patch.kind, specification].append((patch, reading))
    tables = []
    for (kind, specification), group in groups.items():
        measured = [patch for patch, _ in group]
        paired = _targets_for(measured, targets, source)
        table = _table(source, paired, [r for _, r in group], _for_kind(specification, kind))
        table.places = _places(measured)
        table.keywords.append(("CREATED", measured[0].created))
        tables.append(table)
    if not tables and not targets:
        raise InputError(f"{source} has no CxF3 objects with device values or readings")
    return tables or [_table(source, targets, [_Reading("")] * len(targets), _Specification())]


def read_cxf(data: bytes, source: str) -> list[Table]:
    """A table for each kind of reading, or one of the targets alone if nothing was read."""
    # Counting bytes takes a second, where parsing them would take minutes.
    limits.check(data.count(b"Object "), _KINDS * limits.PATCHES, "objects", source)
    for count in Counter(re.findall(rb'ObjectType="\w*"', data)).values():
        limits.check(count, limits.PATCHES, "patches", source)
    limits.check(data.count(b"<"), _MOST_TAGS, "XML tags", source)
    if not data.startswith(b"\xff\xfe"):  # In UTF-16 the last NUL is half a character.
        data = data.rstrip(b"\0")  # An ICC tag ends in one.
    specifications: dict[str, _Specification] = {}
    patches: list[_Patch] = []
    for element in _elements(data, source):
        if element.tag == "Object":
            patches.append(_patch(element, len(patches) + 1))
        else:
            specifications[element.get("Id", "")] = _specification(element)
            limits.check(len(specifications), limits.PATCHES, "color specifications", source)
    if not any(patch.readings or patch.device for patch in patches):
        patches = [replace(patch, readings=patch.srgb) for patch in patches]
    return _tables(patches, specifications, source)
