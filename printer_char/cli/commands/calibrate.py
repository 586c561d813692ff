"""`printer-char calibrate`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from printer_char.cli import options
from printer_char.cli.commands.report import AdaptPaper
from printer_char.cli.console import note, print_facts, print_json
from printer_char.cli.reading_options import Reading
from printer_char.cli.summaries import Facts
from printer_char.errors import InputError
from printer_char.outputs import check_output

if TYPE_CHECKING:
    from printer_char.calibration.calibrate import Change, Outlook

_OTHER_PAPER = 1.5  # The ΔCh from the aim's paper at which light greys cannot follow it.

Printed = Annotated[
    list[Path],
    Argument(metavar="MODEL|SHEET...", help="A model, or ramps that were printed without curves."),
]
Aim = Annotated[
    str,
    Option(
        metavar="REFERENCE|linear", help="A model, measurements, an ICC profile, or linear SCTV."
    ),
]
Output = Annotated[
    Path, Option("--output", "-o", metavar="OUT", help="The curves: .cal for Argyll, or .csv.")
]
Grey = Annotated[
    bool, Option("--grey", help="Give cyan, magenta and yellow the reference's greys instead.")
]


def _change(change: "Change") -> str:
    errors = "{mean:.2f} (worst {max:.2f})"
    after = errors.format(**change["after"]) if change["after"] else "unknown, from a single tint"
    return f"{errors.format(**change['before'])} before, {after} after"


def _facts(outlook: "Outlook", grey: bool) -> Facts:
    yield "Aim", outlook["aim"]
    yield "Mean error", "of tone values, in percent"
    for ink, change in outlook["tone_value"].items():
        yield f"  {ink}", f"{_change(change)}; 50 % is sent as {change['output_at_50']:.1f}"
    for ink in outlook["left_alone"]:
        yield f"  {ink}", "left alone: it hardly shows on the substrate"
    if outlook["greys"]:
        yield "Greys, ΔCh", _change(outlook["greys"])
    if outlook["colors"]:
        yield "All colors, ΔE00", _change(outlook["colors"])
        yield "", f"as the model has them; its own mean error is {outlook['model_error']:.2f} ΔE00"
    if grey and (cast := outlook["paper_dch"] or 0) > _OTHER_PAPER:
        yield "Paper", f"{cast:.1f} ΔCh from the aim's; --adapt-paper aims for greys that suit it"


def calibrate(
    files: Printed,
    aim: Aim,
    output: Output,
    grey: Grey = False,
    adapt_paper: AdaptPaper = False,
    json: options.Json = False,
    force: options.Force = False,
    *,
    reading: Reading,
) -> None:
    """Write curves that bring each ink to a reference's tone values.

    \b
    Examples:
      printer-char calibrate ramps.txt --aim linear -o curves.csv
      printer-char calibrate press.h5 --aim FOGRA51.txt --grey -o press.cal
    """
    from printer_char.calibration.calibrate import LINEAR, calibrate as find_curves
    from printer_char.calibration.curves import curves_ending, write_curves
    from printer_char.model.bundle import load_model
    from printer_char.references.loading import is_bundle, load_reference

    check_output(output, "curves", [aim, *reading.inputs(files)], force=force)
    curves_ending(output)
    modeled = any(map(is_bundle, files))
    if modeled and (len(files) > 1 or reading != Reading(condition=reading.condition)):
        raise InputError(
            "a model is calibrated alone, without sheets or the options that read them"
        )
    wanted = LINEAR if aim.lower() == LINEAR else load_reference(aim, condition=reading.condition)
    printer = load_model(files[0]) if modeled else reading.read(files, lightness_only=True)
    made = find_curves(printer, wanted, grey=grey, adapt_paper=adapt_paper)
    write_curves(made.curves, output, force=force)
    if json:
        print_json(made.outlook)
    else:
        print_facts(_facts(made.outlook, grey))
    note(f"Wrote {output}")
