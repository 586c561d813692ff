"""From files to one measured chart."""

import hashlib
import io
import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from printer_char.errors import InputError
from printer_char.files import PathLike
from printer_char.formats.format import read_whole
from printer_char.formats.kinds import stored
from printer_char.formats.sources import open_stream, read_tables
from printer_char.measurements.arguments import require
from printer_char.measurements.lists import open_list
from printer_char.measurements.patches import Device, Patches, Source
from printer_char.measurements.sheets import joins, scales
from printer_char.measurements.sheets.averaging import averaged
from printer_char.measurements.sheets.corrections import with_new_readings, without
from printer_char.measurements.sheets.declarations import CONDITIONS
from printer_char.measurements.sheets.decoding import Given, read_sheets
from printer_char.measurements.sheets.merging import stack
from printer_char.measurements.sheets.sheet import Sheet


def _stored_sheet(path: Path) -> Sheet:
    """The patches that `ingest` wrote, or those that a model was trained on."""
    from printer_char.formats.hdf5 import open_archive
    from printer_char.measurements.stored import decode_patches

    with open_archive(path) as archive:
        return Sheet.of(decode_patches(archive), str(path))


def _table_sheets(data: bytes, name: str, given: Given) -> list[Sheet]:
    tables = []
    sheets = []
    for table in read_tables(io.BytesIO(data), name):
        tables.append(table)
        sheets += read_sheets(table, given)
    for sheet in sheets:
        sheet.warnings += (warning for table in tables for warning in table.warnings)
    return sheets


def _as_known(like: Patches | Device | None) -> Sheet | None:
    if isinstance(like, Patches):
        return Sheet.of(like, "the printer's chart")
    if like is not None and not isinstance(like, Device):
        raise InputError(f"`like` takes Patches or a Device, not {type(like).__name__}")
    return Sheet("the printer", 0, {}, like) if like else None


class _Reader:
    """Reads files with the same options, and remembers where they came from."""

    def __init__(self, condition: str | None, given: Given) -> None:
        self.condition = condition and condition.upper()
        if self.condition and self.condition not in CONDITIONS:
            raise InputError(f"`condition={condition}` is not one of M0, M1, M2 and M3")
        self.given = given
        self.sources: list[Source] = []
        self._paths: list[str] = []

    def sheets(self, path: PathLike, usual_condition: str | None = None) -> list[Sheet]:
        """A file with several conditions gives the one that was asked for, or else the usual."""
        with open_stream(path) as (stream, name):
            data = read_whole(stream, name)
        if data.startswith(stored.SIGNATURE):
            sheets = [_stored_sheet(Path(name))]
        else:
            sheets = _table_sheets(data, name, self.given)
        digest = hashlib.sha256(data).hexdigest()
        self.sources.append(Source(Path(name).name, digest, sheets[0].created))
        self._paths.append(name)
        return self._under_one_condition(sheets, name, usual_condition)

    def _under_one_condition(
        self, sheets: list[Sheet], name: str, usual: str | None
    ) -> list[Sheet]:
        found = sorted({s.condition for s in sheets if s.condition and s.lab is not None})
        listed = " and ".join(found)
        chosen = self.condition or (usual if usual in found else None)
        if not chosen:
            if len(found) > 1:
                raise InputError(f"{name} holds {listed} readings; choose one with `condition`")
            return sheets
        if found and chosen not in found:
            raise InputError(f"{name} holds {listed} readings, not `condition={chosen}`")
        kept = [s for s in sheets if s.lab is None or s.condition in (None, chosen)]
        for sheet in kept:
            sheet.condition = chosen
        return kept

    def reference(self, path: PathLike, known: Sheet | None) -> Sheet:
        sheets = [
            sheet for sheet in self.sheets(path, known.condition if known else None) if sheet.device
        ]
        if not sheets:
            raise InputError(f"`reference`: {path} has no device columns, such as CMYK_C or RGB_R")
        for sheet in sheets:  # Only its device values count.
            sheet.lab = sheet.spectra = sheet.reading_scale = None
        _settle(sheets, known)
        return stack(sheets)

    def notes(self, notes: list[str]) -> tuple[str, ...]:
        """Each once, and without the user's folders, since bundles and reports go to customers."""
        for path in sorted(self._paths, key=len, reverse=True):
            notes = [note.replace(path, Path(path).name) for note in notes]
        return tuple(dict.fromkeys(notes))


def _assurance(sheet: Sheet) -> tuple[bool, bool, float, int]:
    """How well a sheet can tell its own scales."""
    if not sheet.device or sheet.tonals is None:
        return False, not sheet.may_be_percent, 0, sheet.rows
    return True, not sheet.may_be_percent, sheet.device.scale or sheet.tonals.max(), sheet.rows


def _settle(sheets: list[Sheet], known: Sheet | None, chart: Sheet | None = None) -> None:
    """With nothing `known`, the surest sheet guides the others. `chart` has their device values."""
    for sheet in sorted(sheets, key=_assurance, reverse=True):
        scales.settle_device(sheet, known)
        if sheet.may_be_percent and chart:
            joins.lend_tonals(sheet, chart)
        scales.settle_readings(sheet, known)
        known = known or sheet


def _with_tonals(sheets: list[Sheet], reference: Sheet | None, known: Sheet | None) -> Sheet:
    """The readings among `sheets`, each with its device values. Every sheet is settled."""
    readings = [sheet for sheet in sheets if sheet.lab is not None]
    bare = [sheet for sheet in readings if not sheet.device]
    whole = [sheet for sheet in readings if sheet.device]
    lists = [sheet for sheet in sheets if sheet.lab is None and sheet.alpha is None]
    if not readings or (lists and (reference or not bare)):
        raise InputError(
            f"{(lists or sheets)[0].source} has no readings (spectra, Lab or XYZ); "
            "name the file that has them, and this one with `reference`"
        )
    if bare and not lists and not reference:
        raise InputError(
            f"{bare[0].source} has no device columns, such as CMYK_C or RGB_R; "
            "name the chart's file with `reference`"
        )
    _settle(lists, known)
    chart = stack(lists) if lists else reference
    _settle([sheet for sheet in sheets if sheet not in lists], known or reference, chart)
    if reference:
        return joins.with_reference(stack(readings), reference)
    return stack([*whole, joins.with_reference(stack(bare), chart)] if chart else whole)


def _number_unlabelled(chart: Sheet) -> None:
    """A patch with no ID gets its row number, marked if another patch has that ID."""
    ids = chart.labels.get("SAMPLE_ID", [""] * chart.rows)
    taken = set(ids)
    chart.labels["SAMPLE_ID"] = [
        label or (f"row{row}" if str(row) in taken else str(row))
        for row, label in enumerate(ids, 1)
    ]


def _patches(chart: Sheet, reader: _Reader) -> Patches:
    assert chart.device and chart.tonals is not None and chart.lab is not None  # noqa: PT018
    names = chart.labels.get("SAMPLE_NAME", ())
    return Patches(
        device=chart.device,
        ids=tuple(chart.labels["SAMPLE_ID"]),
        names=tuple(names) if any(names) else None,
        places=None if chart.places is None else tuple(chart.places.tolist()),
        tonals=chart.tonals,
        scale_is_guessed=chart.scale_is_guessed,
        lab=chart.lab,
        wavelengths=chart.wavelengths,
        spectra=chart.spectra,
        alpha=chart.alpha,
        condition=chart.condition,
        calibration=chart.calibration,
        instrument=chart.instrument,
        viewing=chart.viewing,
        sources=tuple(reader.sources),
        decisions=reader.notes(chart.decisions),
        warnings=reader.notes(chart.warnings),
    )


def read_measurements(
    paths: PathLike | Sequence[PathLike],
    *,
    reference: PathLike | None = None,
    condition: str | None = None,
    scale: float | None = None,
    reading_scale: float | None = None,
    exclude: Iterable[str] = (),
    replace: PathLike | None = None,
    like: Patches | Device | None = None,
    average: bool = False,
    lightness_only: bool = False,
) -> Patches:
    """Read, join and check the measurements of one chart.

    `paths` may be several sheets of the chart, and a file of alpha by sample ID. `reference` holds
    the device values if the readings lack them. `condition` picks M0 to M3. `exclude` lists sample
    IDs to leave out, and `replace` is a file of new readings for some IDs. `average` makes one set
    of repeated sheets. With `lightness_only`, L* alone is a reading, whose a* and b* are 0.

    `scale` is the device value of a full channel, and `reading_scale` is 1 or 100 for spectra and
    XYZ. Where neither they nor the files say, the scales come from `like`, such as a model's
    `patches`, before they are guessed.
    """
    files = list(paths) if isinstance(paths, Iterable) and not isinstance(paths, str) else [paths]
    if not files:
        raise InputError("no measurement file was named")
    for path in files:
        require(os.PathLike, paths=path)
    require(os.PathLike, reference=reference, replace=replace)
    require(str, condition=condition)
    reader = _Reader(condition, Given(scale, reading_scale, lightness_only))
    known = _as_known(like)
    sheets = [
        sheet for path in files for sheet in reader.sheets(path, known.condition if known else None)
    ]
    if len({source.sha256 for source in reader.sources}) < len(files):
        sheets[0].warnings.append("two of the files are identical, so their patches count twice")
    chart = _with_tonals(sheets, reader.reference(reference, known) if reference else None, known)
    if average:
        chart = averaged(chart)
    for sheet in sheets:
        if sheet.lab is None and sheet.alpha is not None:
            chart = joins.with_alpha(chart, sheet)
    _number_unlabelled(chart)
    if replace:
        chart = with_new_readings(chart, reader.sheets(replace, chart.condition))
    return without(_patches(chart, reader), exclude)


def read_recipes(
    path: PathLike, *, scale: float | None = None, like: Patches | Device | None = None
) -> Sheet:
    """The labels and the device values of a chart, measured or not."""
    with open_list(path) as listed:
        if not listed.table.layout.device:
            raise InputError(f"{path} has no device columns, such as CMYK_C or RGB_R")
        sheets = read_sheets(listed.table, Given(scale), readings=False)
    _settle(sheets, _as_known(like))
    return stack([sheet for sheet in sheets if sheet.condition == sheets[0].condition])
