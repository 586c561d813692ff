"""Every format, in the order in which they are asked whether a file is theirs."""

from pathlib import Path

from printer_char.errors import InputError
from printer_char.formats.fields import Kind
from printer_char.formats.format import Destination, Format, is_file
from printer_char.formats.kinds import (
    argyll,
    cgats,
    cxf,
    delimited,
    embedded,
    foreign,
    jsonl,
    stored,
    workbook,
)

FORMATS = (
    foreign.FOREIGN,
    stored.HDF5,
    workbook.WORKBOOK,
    embedded.ICC_PROFILE,
    cxf.CXF,
    jsonl.JSON_LINES,
    argyll.TI1,
    argyll.TI3,
    cgats.CGATS,
    delimited.CSV,  # It takes any text, so it is asked last.
    delimited.TSV,
)


def output_format(output: Destination, name: str | None = None, kind: Kind | None = None) -> Format:
    """The format that was named, or else the one that the output's ending stands for."""
    writable = [format for format in FORMATS if format.write]
    fitting = [format for format in writable if kind in (None, *format.holds)]
    if name is not None:
        chosen = [format for format in writable if format.name == name.lower()]
        problem = f"`format={name}`"
        choices = "is not one of " + " ".join(format.name for format in fitting)
    else:
        ending = Path(output).suffix.lower() if is_file(output) else ""
        chosen = [format for format in writable if ending in format.endings]
        problem = f"cannot write {output}:"
        choices = "its ending is not one of " + " ".join(format.endings[0] for format in fitting)
    if not chosen:
        raise InputError(f"{problem} {choices}")
    if chosen[0] not in fitting:
        endings = " ".join(format.endings[0] for format in fitting)
        raise InputError(f"a {chosen[0].endings[0]} holds no {kind}; write one of {endings}")
    return chosen[0]
