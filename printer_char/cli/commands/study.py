"""`printer-char study`."""

from collections.abc import Iterator
from json import dumps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from printer_char.cli import options
from printer_char.cli.console import note, print_json
from printer_char.cli.reading_options import Reading
from printer_char.errors import InputError
from printer_char.outputs import check_output

if TYPE_CHECKING:
    from printer_char.planning.study.study import Forecast, Point, Study

_HEADING = "Patches    Mean  Median     p95"


def _figures(row: "Point | Forecast") -> str:
    return f"{row['patches']:7}{row['mean']:8.3f}{row['median']:8.3f}{row['p95']:8.3f}"


def _lines(found: "Study") -> Iterator[str]:
    sized = any(point["hidden_units"] for point in found["points"])
    yield "dE00 on patches that were left out"
    yield f"{_HEADING}  Judged" + "  Hidden units (* is what train takes)" * sized
    for point in found["points"]:
        units = f"{point['hidden_units']:4}" + " *" * point["chosen"] if sized else ""
        yield f"{_figures(point)}{point['judged']:8}{units}"
    if found["suspects"]:
        yield f"Suspected misreads, left out: {len(found['suspects'])} (train names them)"
    law = found["laws"]["median"]
    yield "\nMedian dE00 = {floor:.3f} + {scale:.4g} / patches^{exponent:.3f}".format(**law)
    yield f"{_HEADING}  Median's 90 % range"
    for row in found["forecast"]:
        charts, rest = divmod(row["patches"], found["patches"])
        if not rest and charts.bit_count() == 1:
            this = "  (this chart)" * (charts == 1)
            yield f"{_figures(row)}  {row['low']:.3f} to {row['high']:.3f}{this}"
    if found["target"]:
        yield f"\n{found['target']['summary']}"


def _is_json(output: Path) -> bool:
    if (ending := output.suffix.lower()) not in (".html", ".htm", ".json"):
        raise InputError(f"cannot write {output}: end a study's name in .html or .json")
    return ending == ".json"


def _write(found: "Study", output: Path) -> None:
    from printer_char.files import write_text
    from printer_char.report.study_page import study_page

    text = dumps(found, indent=2) + "\n" if _is_json(output) else study_page(found)
    write_text(output, text)
    note(f"Wrote {output}")


def study(
    files: options.MeasurementFiles,
    target: Annotated[
        float | None, Option(metavar="DE", help="Say how many patches this median dE00 takes.")
    ] = None,
    method: options.Method = "rpdl",
    json: options.Json = False,
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="OUT", help="Write .html or .json.")
    ] = None,
    profile: options.Profile = None,
    seed: options.Seed = 0,
    device: options.Device = "auto",
    force: options.Force = False,
    *,
    reading: Reading,
) -> None:
    """Find how the error falls as the chart grows.

    Trains on parts of the chart and judges each on the rest. With --method density, it also
    tries each hidden size.

    \b
    Example:
      printer-char study chart.txt --target 0.5 -o study.html
    """
    from printer_char.cli.progress import shown_progress
    from printer_char.planning.study.study import study as run_study
    from printer_char.printer.resolving import resolve_profile

    if output:
        check_output(output, "report", [*reading.inputs(files), profile], force=force)
        _is_json(output)
    patches = reading.read(files)
    resolved = resolve_profile(patches, profile)
    with shown_progress(f"Read {len(patches)} patches; printer profile {resolved.name}") as shown:
        found = run_study(
            patches,
            profile=profile,
            method=method,
            target=target,
            seed=seed,
            device=device,
            progress=shown,
        )
    if output:
        _write(found, output)
    if json:
        print_json(found)
    else:
        print(*_lines(found), sep="\n")
