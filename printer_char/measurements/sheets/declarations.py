"""What a table declares, in keywords, in its columns' names or in columns of their own."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import astuple, dataclass
from datetime import datetime
from itertools import accumulate

import numpy as np

from printer_char.arrays import Ints
from printer_char.colorimetry.weights import ILLUMINANTS, OBSERVERS, Viewing, white_point
from printer_char.errors import InputError
from printer_char.formats.table import Keywords, Table, keyword

CONDITIONS = ("M0", "M1", "M2", "M3")
_CONDITION = re.compile(r"(?<![A-Za-z0-9])M[0-3](?![A-Za-z0-9])")
_CALIBRATION = re.compile(r"XRGA|GMDI|XRDI")
_ARGYLL_FILTERS = {"D50": "M1", "UVCUT": "M2", "POLARIZED": "M3"}
_ILLUMINANT = r"(?<![A-Z\d])(?:D\d\d|FL?\d\d?|LED-[BV]\d|[ABCE])(?![A-Z\d])"
_UNDECLARED = {"", "-", "UNKNOWN", "NONE", "N/A", "NA", "NO", "UNDEFINED", "DEFAULT"}
_DEGREES = {"2": 2, "1931": 2, "10": 10, "1964": 10}
_SAME_WHITE = 0.001  # In X and Z, with Y = 1. Programs integrate a white a little differently.
_SERIAL_NUMBER = re.compile(r"[\s,;]+(?:Serial|S/?N\b)", re.IGNORECASE)
_LONGEST_INSTRUMENT = 100


@dataclass(frozen=True)
class Declared:
    """How some readings were taken, and what their Lab and XYZ are for. None where nothing says."""

    condition: str | None = None
    calibration: str | None = None
    illuminant: str | None = None
    observer: str | None = None
    white: str | None = None  # The illuminant's XYZ, which is how Argyll declares it.

    def over(self, other: "Declared") -> "Declared":
        pairs = zip(astuple(self), astuple(other), strict=True)
        return Declared(*(own or theirs for own, theirs in pairs))

    def viewing(self, source: str) -> Viewing | None:
        try:
            if self.white:  # Argyll copies other keywords as they were, so they may be stale.
                return _viewing_with_white(self.white)
            if self.observer and self.observer not in _DEGREES:
                raise InputError(f"observer {self.observer!r} is neither 2 nor 10 degrees")
            if self.illuminant or self.observer:
                return Viewing(self.illuminant or "D50", _DEGREES[self.observer or "2"])
        except InputError as error:
            raise InputError(
                f"{source}: {error}; export spectra, or Lab for one of those"
            ) from error
        return None


def _viewing_with_white(white: str) -> Viewing:
    with suppress(ValueError, ZeroDivisionError):
        x, y, z = map(float, white.replace(",", ".").split())
        for illuminant in dict.fromkeys(
            ("D50", "D65", *ILLUMINANTS)
        ):  # Each takes time to compute.
            for viewing in (Viewing(illuminant, observer) for observer in OBSERVERS):
                if np.abs(white_point(viewing) / 100 - (x / y, 1, z / y)).max() < _SAME_WHITE:
                    return viewing
    raise InputError(f"the white point {white} is that of none of {' '.join(ILLUMINANTS)}")


def _condition(keywords: Keywords) -> str | None:
    """M0 to M3. `Illumination=D50` is about the Lab, and does not mean M1."""
    text = " ".join(f"{name}={value}" for name, value in keywords)
    if stated := re.search(r"(?:Condition|Mode)\s*[=:]?\s*(M[0-3])\b", text, re.IGNORECASE):
        return stated[1].upper()
    for name in ("MEASUREMENT_CONDITION", "MEASUREMENT_SOURCE", "FILTER", "INSTRUMENTATION"):
        if len(found := set(_CONDITION.findall(keyword(keywords, name)))) == 1:
            return str(found.pop())
    if re.search(r"\bFilter=UV(?! ?inc)|Condition=UV[ _-]?(cut|exc)", text, re.IGNORECASE):
        return "M2"
    if re.search(r"\bFilter=Pol|Condition=Pol(ar|\b)|\bPOLARIZATION=yes", text, re.IGNORECASE):
        return "M3"
    if keyword(keywords, "MEASUREMENT_SOURCE") == "A":
        return "M0"
    return _ARGYLL_FILTERS.get(keyword(keywords, "INSTRUMENT_FILTER").upper())


def _remarks(keywords: Keywords) -> str:
    """The keywords in which vendors and people describe the colorimetry in words."""
    names = "WEIGHTING_FUNCTION", "MEASUREMENT_SOURCE", "INSTRUMENTATION", "TITLE"
    return keyword(keywords, *names).upper()


def _illuminant(keywords: Keywords) -> str | None:
    named = keyword(keywords, "ILLUMINATION_NAME", "ILLUMINANT").upper().strip()
    if named not in _UNDECLARED:
        known = re.search(_ILLUMINANT, re.sub(r"\bD[ -](?=\d\d)", "D", named))
        return known[0] if known else named
    text = _remarks(keywords)
    mentioned = [
        *re.findall(_ILLUMINANT, keyword(keywords, "UNIT").upper()),
        *re.findall(r"ILLUMINA(?:NT(?:/OBSERVER)?[\s,.:;=]+|TION=)([A-Z\d-]+)", text),
        *re.findall(r"\bD\d\d\b", keyword(keywords, "INSTRUMENTATION")),
        *re.findall(r"\b(D\d\d) ?/ ?(?:2|10)\b", text),
    ]
    named_like_one = (
        name for name in mentioned if re.fullmatch(r"[ABCE]|[A-Z-]+\d+|9300|CUSTOM", name)
    )
    return next(named_like_one, None)


def _observer(keywords: Keywords) -> str | None:
    named = keyword(keywords, "OBSERVER_ANGLE", "OBSERVER").upper()
    text = _remarks(keywords)
    degrees = r"(?<![A-Z\d])(2|10)(?!\d)"
    mentioned = [
        *re.findall(r"(?<![A-Z\d.])[1-9]\d*|CUSTOM", named.replace("CIE", " ")),
        *re.findall(degrees, keyword(keywords, "UNIT", "ILLUMINATION_NAME", "ILLUMINANT").upper()),
        *re.findall(r"OBSERVER(?:ANGLE)?[\s,.:;=]+(\d+)", text),
        *re.findall(r"\b(2|10) ?(?:DEG|°(?! ?C\b))", text),
        *re.findall(rf"\b(?:D\d\d|F\d\d?|[AC]) ?/ ?{degrees}", text),
    ]
    return next(iter(mentioned), None)


def _declared(keywords: Keywords) -> Declared:
    calibration = _CALIBRATION.search(
        f"{keyword(keywords, 'DEVCALSTD').upper()} {_remarks(keywords)}"
    )
    return Declared(
        _condition(keywords),
        calibration[0] if calibration else None,
        _illuminant(keywords),
        _observer(keywords),
        keyword(keywords, "ILLUMINANT_WHITE_POINT_XYZ") or None,
    )


def of_table(table: Table) -> Declared:
    """A column named L* (D65/10) says more of itself than the keywords do."""
    layout = table.layout
    colors = layout.lab or layout.xyz or layout.lch or layout.lightness
    units = [("UNIT", table.units[column]) for column in colors]
    return _declared(units).over(_declared(table.keywords))


def _filled_down(cells: list[str]) -> Iterator[str]:
    """A spreadsheet's user leaves a cell empty where it repeats the one above."""
    return accumulate(cells, lambda above, cell: cell or above)


def of_rows(
    table: Table, columns: Sequence[tuple[str, list[str]]], count: int
) -> dict[Declared, Ints]:
    """The rows under each declaration. `columns` are keywords, with their value in each row."""
    common = of_table(table)
    if not columns:
        return {common: np.arange(count)}
    filled = (_filled_down(cells) for _, cells in columns)
    rows_with = defaultdict(list)
    for row, cells in enumerate(zip(*filled, strict=True)):
        rows_with[cells].append(row)
    rows_under: dict[Declared, list[int]] = defaultdict(list)
    for cells, rows in rows_with.items():
        stated = [(name, cell) for (name, _), cell in zip(columns, cells, strict=True)]
        rows_under[_declared(stated).over(common)] += rows
    return {declared: np.sort(rows) for declared, rows in rows_under.items()}


def instrument(table: Table) -> str | None:
    """Without its serial number, since bundles and profiles go to customers."""
    for name in ("TARGET_INSTRUMENT", "INSTRUMENTATION"):
        if (stated := table.keyword(name).strip()).upper() not in _UNDECLARED:
            return _SERIAL_NUMBER.split(stated)[0][:_LONGEST_INSTRUMENT]
    return None


def moment(text: str) -> str | None:
    """A date and any time of day in ISO 8601, or None if it is incomplete or reads two ways."""
    if not (text := text.strip()):
        return None
    try:
        found = {datetime.fromisoformat(text).replace(tzinfo=None)}
    except ValueError:
        found = _readings_of_date(text)
    return found.pop().isoformat().removesuffix("T00:00:00") if len(found) == 1 else None


def _readings_of_date(text: str) -> set[datetime]:
    from dateutil.parser import parse  # type: ignore[import-untyped]

    # What the text leaves out comes from a default, and then differs between the two.
    defaults = datetime(2000, 1, 1), datetime(2004, 3, 3)
    day_first = (
        (False, False) if re.match(r"\d{4}", text) else (bool(re.match(r"\d+\.", text)), True)
    )
    try:
        ways = zip(defaults, day_first, strict=True)
        return {parse(text[:60], default=d, dayfirst=first, ignoretz=True) for d, first in ways}
    except (ValueError, OverflowError):
        return set()
