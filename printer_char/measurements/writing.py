"""Writing tables of patches, in whichever format the output asks for."""

from contextlib import AbstractContextManager

from printer_char.files import PathLike, atomic_output
from printer_char.formats import fields
from printer_char.formats.catalog import output_format
from printer_char.formats.fields import Kind, TableSpec
from printer_char.formats.format import Destination, TableWriter, is_file
from printer_char.formats.kinds import stored
from printer_char.measurements.arguments import require
from printer_char.measurements.patches import Patches
from printer_char.outputs import check_output


def choose_format(output: Destination, name: str | None = None, kind: Kind | None = None) -> str:
    """The name of the output's format, which must be able to hold that kind of table."""
    return output_format(output, name, kind).name


def open_table(
    output: Destination, spec: TableSpec, format: str | None = None
) -> AbstractContextManager[TableWriter]:
    """A writer to a file, which appears whole or not at all, a binary stream or standard output."""
    write = output_format(output, format, spec.kind).write
    assert write
    return write(spec, output)


def _write_archive(patches: Patches, output: PathLike) -> None:
    from printer_char.formats.hdf5 import write_archive
    from printer_char.measurements.stored import encode_patches

    with atomic_output(output) as scratch:
        write_archive(scratch, "measurements", encode_patches(patches))


def write_patches(
    patches: Patches, output: Destination, format: str | None = None, *, force: bool = False
) -> None:
    """Write each patch's labels, device values, Lab, alpha and spectrum (on 0-1).

    `output` is a path or a binary stream. `format` is csv, tsv, jsonl, cgats, ti3 or hdf5; by
    default the ending tells. A file that exists may hold readings, so only `force` replaces it.
    """
    require(Patches, patches=patches)
    chosen = output_format(output, format, "measurements")
    check_output(output, "measurements", force=force)
    if chosen is stored.HDF5 and is_file(output):  # It keeps more of the patches than a table.
        _write_archive(patches, output)
        return
    labels = fields.labels(patches.ids, patches.names, patches.places)
    columns = {fields.LAB: patches.lab}
    if patches.alpha is not None:
        columns[fields.ALPHA] = patches.alpha
    if patches.wavelengths is not None and patches.spectra is not None:
        columns[fields.spectrum(patches.wavelengths)] = patches.spectra
    spec = TableSpec(
        patches.device,
        list(columns),
        list(labels),
        patches.viewing,
        patches.condition,
        patches.calibration,
        patches.instrument,
        kind="measurements",
    )
    with open_table(output, spec, chosen.name) as writer:
        writer.write(labels, patches.tonals, list(columns.values()))
