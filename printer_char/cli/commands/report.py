"""`printer-char report`."""

import io
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from printer_char.cli import options
from printer_char.cli.console import note, print_facts
from printer_char.cli.outputs import check_output
from printer_char.cli.reading_options import Reading
from printer_char.cli.summaries import Facts
from printer_char.errors import InputError

if TYPE_CHECKING:
    from printer_char.report.figures import Figures


def _verdict_facts(figures: "Figures") -> Facts:
    from printer_char.report.checks import value_and_limit

    for check in figures["checks"]:
        outcome = f"not applicable: {check['note']}"
        if check["value"] is not None:
            outcome = "{}  {} (limit {})".format(check["status"].upper(), *value_and_limit(check))
        yield check["title"], outcome
    if shift := figures["shift"]:
        offset = "ΔL* {delta_l:+.2f}, Δa* {delta_a:+.2f}, Δb* {delta_b:+.2f}".format(**shift)
        yield "Common shift", f"{shift['de00']:.2f} ({offset}); scatter {shift['scatter']:.2f}"
    yield "Verdict", "PASS" if figures["verdict"]["passed"] else "FAIL"


def report(
    model: options.ModelFile,
    output: options.Output,
    files: Annotated[
        list[Path] | None, Argument(metavar="[FILE...]", help="Measurements of a new print.")
    ] = None,
    profile: Annotated[
        str | None,
        Option(metavar="NAME|FILE.yaml", help="Judge by this printer profile's tolerances."),
    ] = None,
    store: Annotated[bool, Option("--store", help="Keep the figures in the bundle.")] = False,
    force: options.Force = False,
    *,
    reading: Reading,
) -> None:
    """Write the QA report, as .html or .json. The exit status is 1 if a check fails.

    With measurements, it judges that print against the model. Without, it judges the model on
    patches that were held out of its training.

    \b
    Examples:
      printer-char report press.h5 -o qa.html
      printer-char report press.h5 todays-sheet.txt -o qa.json
    """
    from printer_char.model.bundle import check_storable, load_model, store_result
    from printer_char.report.qa import qa_report
    from printer_char.report.writing import report_format, write_report

    if not files and reading != Reading():
        given = next(name for name, value in vars(reading).items() if value is not None)
        raise InputError(f"--{given} is for the measurements of a new print, and none were given")
    check_output(output, "report", [model, profile, *reading.inputs(files or [])], force=force)
    report_format(output)
    loaded = load_model(model)
    if store:
        check_storable(model, "report", force=force)
    sheet = reading.read(files, like=loaded.patches) if files else None
    made = qa_report(loaded, sheet, profile=profile, name=model.name)
    write_report(made, output)
    if store:
        store_result(model, "report", io.BytesIO(made.to_json().encode()), loaded, force=force)
    print_facts(_verdict_facts(made.figures), say=note)
    note(f"Wrote {output}")
    raise Exit(0 if made.passed else 1)
