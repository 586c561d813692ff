"""From files to one measured chart."""

import hashlib
import io
import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from printer_char.errors import InputError
from printer_char.files import PathLike
from printer_char.formats.sources import HDF5_SIGNATURE, open_stream, read_tables, read_whole
from printer_char.measurements import declarations, joins
from printer_char.measurements.corrections import with_new_readings, without
from printer_char.measurements.merging import stack
from printer_char.measurements.patches import Device, Patches, Source
from printer_char.measurements.scales import check_scale
from printer_char.measurements.sheet import Sheet, read_sheet


def _stored_sheet(path: Path) -> Sheet:
    """The patches that `ingest` wrote, or those that a model was trained on."""
    from printer_char.formats.hdf5 import open_archive
    from printer_char.measurements.stored import decode_patches

    with open_archive(path) as archive:
        patches = decode_patches(archive)
    return Sheet(
        source=str(path),
        rows=len(patches),
        labels={
            "SAMPLE_ID": list(patches.ids),
            "SAMPLE_NAME": list(patches.names or [""] * len(patches)),
        },
        device=patches.device,
        tonals=patches.tonals,
        lab=patches.lab,
        wavelengths=patches.wavelengths,
        spectra=patches.spectra,
        alpha=patches.alpha,
        condition=patches.condition,
        viewing=patches.viewing,
        decisions=list(patches.decisions),
    )


class _Reader:
    """Reads files with the same options, and remembers their checksums."""

    def __init__(self, condition: str | None, scale: float | None) -> None:
        check_scale(scale)
        self.condition, self.scale = condition and condition.upper(), scale
        if self.condition and self.condition not in declarations.CONDITIONS:
            raise InputError(f"--condition {condition} is not one of M0, M1, M2 and M3")
        self.sources: list[Source] = []

    def sheets(self, path: PathLike, like: Device | None = None) -> list[Sheet]:
        with open_stream(path) as (stream, name):
            data = read_whole(stream, name)
        self.sources.append(Source(Path(name).name, hashlib.sha256(data).hexdigest()))
        if data.startswith(HDF5_SIGNATURE):
            return self._under_one_condition([_stored_sheet(Path(name))], name)
        tables = read_tables(io.BytesIO(data), name)
        sheets = [read_sheet(table, self.scale, like) for table in tables]
        return self._under_one_condition(sheets, name)

    def _under_one_condition(self, sheets: list[Sheet], name: str) -> list[Sheet]:
        found = sorted({s.condition for s in sheets if s.condition and s.lab is not None})
        listed = " and ".join(found)
        if not self.condition:
            if len(found) > 1:
                raise InputError(f"{name} holds {listed} readings; choose one with --condition")
            return sheets
        if found and self.condition not in found:
            raise InputError(f"{name} holds {listed} readings, not --condition {self.condition}")
        kept = [s for s in sheets if s.lab is None or s.condition in (None, self.condition)]
        for sheet in kept:
            sheet.condition = self.condition
        return kept

    def reference(self, path: PathLike) -> Sheet:
        sheets = [sheet for sheet in self.sheets(path) if sheet.device]
        if not sheets:
            raise InputError(f"--reference: {path} has no device columns, such as CMYK_C or RGB_R")
        return stack(sheets)


def _with_tonals(sheets: list[Sheet], reference: Sheet | None) -> Sheet:
    """The readings among `sheets`, each with its device values."""
    readings = [sheet for sheet in sheets if sheet.lab is not None]
    bare = [sheet for sheet in readings if not sheet.device]
    lists = [sheet for sheet in sheets if sheet.lab is None and sheet.alpha is None]
    if not readings or (lists and (reference or not bare)):
        raise InputError(
            f"{(lists or sheets)[0].source} has no readings (spectra, Lab or XYZ); "
            "name the file that has them, and this one with --reference"
        )
    if reference:
        return joins.with_reference(stack(readings), reference)
    if bare and not lists:
        raise InputError(
            f"{bare[0].source} has no device columns, such as CMYK_C or RGB_R; "
            "name the chart's file with --reference"
        )
    joined = [joins.with_reference(stack(bare), stack(lists))] if bare else []
    return stack([*(sheet for sheet in readings if sheet.device), *joined])


def _number_unlabelled(chart: Sheet) -> None:
    """A patch with no ID gets its row number, marked if another patch has that ID."""
    ids = chart.labels.get("SAMPLE_ID", [""] * chart.rows)
    taken = set(ids)
    chart.labels["SAMPLE_ID"] = [
        label or (f"row{row}" if str(row) in taken else str(row))
        for row, label in enumerate(ids, 1)
    ]


def _patches(chart: Sheet, sources: list[Source]) -> Patches:
    assert chart.device and chart.tonals is not None and chart.lab is not None  # noqa: PT018
    names = chart.labels.get("SAMPLE_NAME", ())
    return Patches(
        device=chart.device,
        ids=tuple(chart.labels["SAMPLE_ID"]),
        names=tuple(names) if any(names) else None,
        tonals=chart.tonals,
        lab=chart.lab,
        wavelengths=chart.wavelengths,
        spectra=chart.spectra,
        alpha=chart.alpha,
        condition=chart.condition,
        viewing=chart.viewing,
        sources=tuple(sources),
        decisions=tuple(dict.fromkeys(chart.decisions)),
        warnings=tuple(dict.fromkeys(chart.warnings)),
    )


def read_measurements(
    paths: PathLike | Sequence[PathLike],
    *,
    reference: PathLike | None = None,
    condition: str | None = None,
    scale: float | None = None,
    exclude: Iterable[str] = (),
    replace: PathLike | None = None,
    like: Patches | None = None,
) -> Patches:
    """Read, join and check the measurements of one chart.

    `paths` may be several sheets of the chart, and a file of alpha by sample ID. `reference` holds
    the device values if the readings lack them, and `scale` is the device value of a full channel.
    `condition` picks M0 to M3. `exclude` lists sample IDs to leave out, and `replace` is a file of
    new readings for some IDs. `like` is a chart of the same printer, such as a model's patches,
    whose scale serves where the files declare none.
    """
    files = [paths] if isinstance(paths, str | os.PathLike) else list(paths)
    if not files:
        raise InputError("no measurement file was named")
    reader = _Reader(condition, scale)
    device = like.device if like else None
    sheets = [sheet for path in files for sheet in reader.sheets(path, device)]
    if len({source.sha256 for source in reader.sources}) < len(files):
        sheets[0].warnings.append("two of the files are identical, so their patches count twice")
    chart = _with_tonals(sheets, reader.reference(reference) if reference else None)
    for sheet in sheets:
        if sheet.lab is None and sheet.alpha is not None:
            chart = joins.with_alpha(chart, sheet)
    _number_unlabelled(chart)
    if replace:
        assert chart.device
        new = reader.sheets(replace, chart.device)  # A few patches cannot tell their scale.
        chart = with_new_readings(chart, stack(new))
    return without(_patches(chart, reader.sources), exclude)
