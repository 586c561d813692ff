"""`printer-char icc`."""

from typing import Annotated

from typer import Option

from printer_char.cli import options
from printer_char.cli.console import note
from printer_char.cli.outputs import check_output
from printer_char.cli.separation_options import InkOptions

Version = Annotated[
    int,
    Option("--icc-version", "--version", metavar="2|4", help="Most programs read version 2."),
]
Description = Annotated[
    str | None, Option(metavar="TEXT", help="The name in menus; by default the file's.")
]


def icc(
    bundle: options.ModelFile,
    output: options.Output,
    version: Version = 2,
    description: Description = None,
    *,
    inks: InkOptions,
    force: options.Force = False,
) -> None:
    """Write an ICC output profile, for RGB, CMYK or up to eight inks.

    A fixed channel other than C, M, Y and K is left out, so --fix T=0 makes a CMYK profile of a
    CMYKT printer.

    \b
    Example:
      printer-char icc press.h5 -o press.icc --ink-limit 300
    """
    from printer_char.icc.output_profile import write_icc
    from printer_char.model.bundle import load_model

    inking = inks.inking()
    model = load_model(bundle)
    check_output(output, "icc", [bundle], force=force)
    written = write_icc(model, output, version=version, description=description, **inking)
    note(f"ink limit: {written.ink_limit}")
    note(f"Wrote {output}: version {version}, {written.space} ({', '.join(written.inks)})")
