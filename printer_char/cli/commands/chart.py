"""`printer-char chart`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from printer_char.cli import options
from printer_char.cli.console import note
from printer_char.errors import InputError
from printer_char.outputs import check_output

Count = Annotated[int | None, Option(metavar="N", help="How many; 400 by default.")]
InkLimit = Annotated[
    float | None, Option(metavar="PERCENT", help="The highest total ink, if not the profile's.")
]
Candidates = Annotated[Path | None, Option(metavar="FILE", help="Pick from this chart's patches.")]
Modelled = Annotated[
    Path | None, Option("--model", metavar="MODEL", help="Add to the patches that this model has.")
]
Design = Annotated[
    str | None,
    Option(
        metavar="strip|bcN|cmykt-4000",
        help="A control strip, a body cube of N levels, or the 4,000-patch chart for 3D printers.",
    ),
]
StripLength = Annotated[
    int | None, Option(metavar="N", help="Patches in a strip of the print, for their places.")
]
Format = Annotated[
    str | None, Option(metavar="csv|cgats|ti1", help="By default CSV, or what -o ends in.")
]


def chart(
    output: options.TableOutput = None,
    profile: options.Profile = None,
    patches: Count = None,
    ink_limit: InkLimit = None,
    candidates: Candidates = None,
    model: Modelled = None,
    design: Design = None,
    strip_length: StripLength = None,
    format: Format = None,
    scale: options.Scale = None,
    seed: options.Seed = 0,
    force: options.Force = False,
) -> None:
    """Choose the patches to print: those that teach a model most.

    Writes CSV, CGATS for i1Profiler (.txt), or a .ti1 for Argyll's printtarg.

    \b
    Example:
      printer-char chart --profile cmyk --patches 300 --ink-limit 320 -o chart.ti1
    """
    from printer_char.measurements.writing import choose_format
    from printer_char.model.bundle import load_model
    from printer_char.planning.chart import charts
    from printer_char.planning.chart.designs import design_chart

    if profile and model:
        raise InputError("a model has its own printer profile; give --model or --profile")
    if design and (candidates or patches is not None):
        raise InputError("--design fixes the patches; leave out --patches and --candidates")
    if scale is not None and not candidates:
        raise InputError("--scale says how to read --candidates, and there are none")
    format = choose_format(output, format, kind="chart")
    check_output(output, "chart", [candidates, model, profile], force=force)
    loaded = load_model(model) if model else None
    printer = loaded or profile
    count = charts.PATCHES if patches is None else patches
    if design:
        made = design_chart(design, printer or "cmyk", ink_limit=ink_limit, seed=seed)
    elif candidates:
        offered = charts.read_chart(candidates, scale, like=loaded.device if loaded else None)
        made = charts.pick_chart(offered, count, printer=printer, ink_limit=ink_limit, seed=seed)
    else:
        made = charts.plan_chart(printer or "cmyk", count, ink_limit=ink_limit, seed=seed)
    charts.write_chart(made, output, format, strip_length=strip_length, force=force)
    device = made.device
    if device.ink_limit:
        limit = f"an ink limit of {device.ink_limit:g} %"
    elif loaded and loaded.total_ink:
        limit = f"no more ink than the model's chart has, {loaded.total_ink:g} %"
    else:
        limit = "no ink limit"
    note(f"{len(made):,} patches of {' '.join(device.channels)}, with {limit}")
