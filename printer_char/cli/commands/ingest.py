"""`printer-char ingest`."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from printer_char.cli import options
from printer_char.cli.console import print_facts, print_json
from printer_char.cli.reading_options import Reading

if TYPE_CHECKING:
    from printer_char.measurements.summary import Summary


def _lab(lab: Sequence[float]) -> str:
    return "L* {:.2f}  a* {:.2f}  b* {:.2f}".format(*lab)


def _readings(found: "Summary") -> str:
    color = "spectra {:g}-{:g} nm".format(*found.wavelengths) if found.wavelengths else "Lab only"
    alpha = f", alpha for {found.alpha_patches} patches" if found.alpha_patches else ""
    return f"{color}{alpha}; Lab under {found.viewing}"


def _repeats(found: "Summary") -> str:
    if found.repeat_mean is None:
        return "none"
    spread = f"{found.repeat_mean:.2f} dE00 apart on average, {found.repeat_max:.2f} at most"
    return f"{found.repeated_recipes} recipes, {spread}"


def _primaries(found: "Summary") -> str:
    missing = [",".join(f"{value:g}" for value in row) for row in found.missing_primaries]
    listed = f"; missing {'  '.join(missing[:3])}{' ...' * (len(missing) > 3)}" if missing else ""
    return f"{found.primaries} of {found.primaries + len(missing)}{listed}"


def _facts(found: "Summary") -> Iterator[tuple[str, str]]:
    yield "Patches", f"{found.patches}, of {found.recipes} recipes"
    yield "Channels", f"{' '.join(found.channels)} on 0-{found.device_scale:g}"
    if any(found.inks):
        yield "Inks", ", ".join(ink or "unnamed" for ink in found.inks)
    yield "Readings", _readings(found)
    yield "Condition", found.condition or "not declared"
    if found.calibration:
        yield "Standard", found.calibration
    yield "Repeats", _repeats(found)
    yield "Primaries", _primaries(found)
    yield "Substrate", _lab(found.substrate_lab) if found.substrate_lab else "not measured"
    yield "Darkest", f"{_lab(found.darkest_lab)}  (patch {found.darkest_id})"
    if found.highest_total_ink is not None:
        yield "Total ink", f"{found.highest_total_ink:g} % at most"
    for index, decision in enumerate(found.decisions):
        yield "" if index else "Decided", decision


def ingest(
    files: options.MeasurementFiles,
    output: Annotated[
        Path | None,
        Option("--output", "-o", metavar="OUT", help="Write .h5, .csv, .ti3 or .txt (CGATS)."),
    ] = None,
    as_json: options.Json = False,
    average: Annotated[bool, Option("--average", help="Make one set of repeated sheets.")] = False,
    *,
    reading: Reading,
    force: options.Force = False,
) -> None:
    """Read, join and check measurements, and say what they hold.

    \b
    Example:
      printer-char ingest sheet1.txt sheet2.txt --reference chart.txt -o press.csv
    """
    from printer_char.measurements.summary import summarize
    from printer_char.measurements.writing import choose_format, write_patches
    from printer_char.outputs import check_output

    choose_format(output, kind="measurements")
    check_output(output, "measurements", reading.inputs(files), force=force)
    patches = reading.read(files, average=average)
    if output:
        write_patches(patches, output, force=force)
    if as_json:
        print_json(summarize(patches))
    else:
        print_facts(_facts(summarize(patches)))
