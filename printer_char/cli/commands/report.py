"""`printer-char report`."""

import io
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from printer_char.cli import options
from printer_char.cli.console import note, print_facts
from printer_char.cli.reading_options import Reading
from printer_char.cli.summaries import Facts
from printer_char.errors import InputError
from printer_char.outputs import check_output

if TYPE_CHECKING:
    from printer_char.measurements.patches import Patches
    from printer_char.references.reference import Reference
    from printer_char.report.checks.verdict import Check
    from printer_char.report.qa import Figures, Report
    from printer_char.report.series import Series

# These checks' notes only count the patches, or name the worst again.
_NOTES_ADD_NOTHING = ("mean", "p95", "max", "substrate", "grey_max_dch", "alpha_p95", "alpha_max")

ReferenceFile = Annotated[
    Path, Argument(metavar="REFERENCE", help="A model, measurements or an ICC profile.")
]
Sheets = Annotated[
    list[Path] | None,
    Argument(metavar="[SHEET...]", help="Measurements of each new print, or a second model."),
]
Output = Annotated[
    Path | None,
    Option("--output", "-o", metavar="OUT", help="A page (.html), .json, or each patch as .csv."),
]
AdaptPaper = Annotated[
    bool, Option("--adapt-paper", help="Carry the reference over to the print's paper first.")
]


@dataclass(frozen=True)
class Judging:
    """The options that decide a verdict."""

    tolerances: Annotated[
        str | None, Option(metavar="proof|press|FILE.yaml", help="The limits to judge by.")
    ] = None
    profile: Annotated[
        str | None,
        Option(metavar="NAME|FILE.yaml", help="Judge by this printer profile's tolerances."),
    ] = None
    adapt_paper: AdaptPaper = False
    join: Annotated[bool, Option("--join", help="The files are parts of one sheet.")] = False


def _outcome(passed: bool) -> str:
    return "PASS" if passed else "FAIL"


def _check_facts(check: "Check", indent: str = "") -> Facts:
    from printer_char.report.checks.verdict import blamed, value_and_limit

    if check["value"] is None:
        yield indent + check["title"], f"not applicable: {check['note']}"
        return
    line = "{}  {} (limit {})".format(check["status"].upper(), *value_and_limit(check))
    yield indent + check["title"], f"{line}: {blamed(check)}" if check["patches"] else line
    if check["status"] == "fail" and check["name"] not in _NOTES_ADD_NOTHING:
        yield "", f"      {check['note']}"


def _unjudged_facts(figures: "Figures") -> Facts:
    from printer_char.report.checks.verdict import counted, some_of

    if ids := figures["unpaired"]["sample_ids"]:
        yield "Not in the reference", f"{counted(len(ids))}, unjudged: {some_of(ids)}"
    if figures["subject"] == "sheet" and (copies := figures["accuracy"]["left_out"]):
        yield "Left out", f"{counted(copies)} that the model was trained on"


def _report_facts(report: "Report") -> Facts:
    from printer_char.report.checks.verdict import counted, shown_checks, some_of

    figures = report.figures
    for check in shown_checks(figures["checks"]):
        yield from _check_facts(check)
    yield from _unjudged_facts(figures)
    if suspects := [patch["id"] for patch in figures["suspects"]]:
        yield "Measure again", some_of(suspects)
    model = report.evidence.reference.model
    if model and figures["subject"] == "sheet" and (aside := model.record["suspects"]):
        yield "The model", f"set aside {counted(len(aside))} of its own chart"
    if shift := figures["shift"]:
        offset = "ΔL* {delta_l:+z.2f}, Δa* {delta_a:+z.2f}, Δb* {delta_b:+z.2f}".format(**shift)
        yield "Common shift", f"{shift['de00']:.2f} ({offset}); scatter {shift['scatter']:.2f}"
    yield "Verdict", _outcome(report.passed)


def _series_facts(series: "Series") -> Facts:
    trend = series.figures["trend"]
    for point in trend["points"]:
        errors = "mean ΔE00 {mean:.2f}, worst {max:.2f}".format(**point)
        when = f", measured {point['created']}" if point["created"] else ""
        yield point["sheet"], f"{_outcome(point['passed'])}  {errors}{when}"
        figures = series.reports[point["sheet"]].figures
        for check in figures["checks"]:
            if check["status"] == "fail":
                yield from _check_facts(check, indent="  ")
        yield from ((f"  {label}", text) for label, text in _unjudged_facts(figures))
    order = "by date" if trend["order"] == "time" else "in the order given"
    yield "Trend", f"{trend['mean_per_sheet']:+z.2f} mean ΔE00 a sheet, {order}"
    yield "Verdict", _outcome(series.passed)


def _each_sheet(files: list[Path], reading: Reading, like: "Patches | None") -> Iterator["Patches"]:
    hint = "if the files are parts of one sheet, add --join"
    if reading.replace:
        raise InputError(f"--replace is for one sheet, and {len(files)} were given; {hint}")
    for file in files:
        try:
            yield reading.read([file], like=like)
        except InputError as error:
            raise InputError(f"{error}\n{hint}") from error


def _judge(
    aim: "Reference", files: list[Path], judging: Judging, reading: Reading
) -> "Report | Series":
    from printer_char.references.loading import is_bundle, load_reference
    from printer_char.report.qa import qa_report
    from printer_char.report.series import qa_series

    limits = {name: value for name, value in vars(judging).items() if name != "join"}
    # RGB files come on 0-100 and on 0-255, so there only a model's scale says anything.
    like = aim.patches if aim.model or not aim.device.additive else None
    models = [file for file in files if is_bundle(file)]
    if models and len(files) > 1:
        raise InputError(f"{models[0]} is a model; compare it in a report of its own")
    if (models or not files) and reading != Reading():
        given = next(name for name, value in vars(reading).items() if value is not None)
        raise InputError(f"`{given}` is for the measurements of a new print, and none were given")
    if models or not files:
        return qa_report(aim, load_reference(models[0]) if models else None, **limits)
    if len(files) == 1 or judging.join:
        return qa_report(aim, reading.read(files, like=like), **limits)
    return qa_series(aim, _each_sheet(files, reading, like), **limits)


def report(
    aim: ReferenceFile,
    files: Sheets = None,
    output: Output = None,
    json: options.Json = False,
    store: Annotated[bool, Option("--store", help="Keep the figures in the bundle.")] = False,
    force: options.Force = False,
    *,
    judging: Judging,
    reading: Reading,
) -> None:
    """Sign off prints against a reference. The exit status is 1 if a check fails.

    Each sheet gets its own verdict. A model alone is judged on patches that were held out of its
    training, and a second model is compared with the first.

    \b
    Examples:
      printer-char report press.h5 -o qa.html
      printer-char report FOGRA51.txt strip.txt --tolerances proof --json
      printer-char report customer.icc monday.txt tuesday.txt --tolerances press -o week.html
    """
    from printer_char.model.bundle import check_storable, store_result
    from printer_char.references.loading import load_reference
    from printer_char.report.series import Series
    from printer_char.report.writing import report_ending, write_report

    files = files or []
    if output:
        inputs = [aim, judging.profile, judging.tolerances, *reading.inputs(files)]
        check_output(output, "report", inputs, force=force)
        report_ending(output)
    reference = load_reference(aim, condition=reading.condition)
    if store and not reference.model:
        raise InputError(f"--store keeps the figures in a model's bundle, and {aim} is none")
    if store:
        check_storable(aim, "report", force=force)
    made = _judge(reference, files, judging, reading)
    if output:
        write_report(made, output, force=force)
    if store and reference.model:
        store_result(
            aim, "report", io.BytesIO(made.to_json().encode()), reference.model, force=force
        )
    if json:
        print(made.to_json(), end="")
    print_facts(_series_facts(made) if isinstance(made, Series) else _report_facts(made), say=note)
    if output:
        note(f"Wrote {output}")
    raise Exit(0 if made.passed else 1)
