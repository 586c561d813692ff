"""`printer-char separate`."""

from typing import Annotated

from typer import Option

from printer_char.cli import options
from printer_char.cli.console import note
from printer_char.cli.outputs import check_output
from printer_char.cli.separation_options import InkOptions

Match = Annotated[str, Option(metavar="lab|spectrum", help="What to bring closest.")]


def separate(
    bundle: options.ModelFile,
    file: options.ListFile = options.STANDARD_INPUT,
    output: options.TableOutput = None,
    format: options.TableFormat = None,
    match: Match = "lab",
    *,
    inks: InkOptions,
    force: options.Force = False,
) -> None:
    """Find the tonals that print a list of colors, as a stream.

    The list has absolute Lab or spectra, and alpha if that is to be matched too. A color out of
    gamut gets the nearest printable one, and DE00 says how far that is.

    \b
    Example:
      echo 50 20 -30 | printer-char separate press.h5 --ink-limit 300
    """
    from printer_char.model.bundle import load_model
    from printer_char.streaming.separate import MISSED, separate_list

    inking = inks.inking()
    model = load_model(bundle)
    if output:
        check_output(output, "separations", [bundle, options.list_input(file)], force=force)
    done = separate_list(model, file, output, match=match, format=format, notify=note, **inking)
    if done.missed_rows:
        note(f"{done.missed_rows:,} of {done.rows:,} colors are missed by over {MISSED:g} dE00")
    if done.far_rows:
        note(f"{done.far_rows:,} of {done.rows:,} recipes lie far from any printed patch")
