"""`printer-char icc`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from printer_char.cli import options
from printer_char.cli.console import note
from printer_char.cli.separation_options import InkOptions, ProfileOptions, note_ink_limit

Source = Annotated[
    Path | None,
    Option(
        metavar="RGB.icc",
        help="The pictures' profile, for the perceptual and saturation tables to suit. By default "
        "they suit sRGB and Adobe RGB.",
    ),
]
Small = Annotated[bool, Option("--small", help="Coarser tables, in about a tenth of the size.")]


def icc(
    bundle: options.ModelFile,
    output: options.Output,
    source: Source = None,
    small: Small = False,
    *,
    naming: ProfileOptions,
    inks: InkOptions,
    force: options.Force = False,
) -> None:
    """Write an ICC output profile, for RGB, CMYK or one to eight inks.

    A fixed channel other than C, M, Y and K is left out, so --fix T=0 makes a CMYK profile of a
    CMYKT printer.

    \b
    Example:
      printer-char icc press.h5 -o press.icc --ink-limit 300
    """
    from printer_char.icc.output_profile import write_icc
    from printer_char.model.bundle import load_model
    from printer_char.outputs import check_output

    check_output(output, "icc", [bundle, source], force=force)
    model = load_model(bundle)
    written = write_icc(
        model, output, source=source, small=small, force=force, **vars(naming), **inks.inking()
    )
    note_ink_limit(model, written.ink_limit)
    note(f"Wrote {output}: version {naming.version}, {written.space} ({', '.join(written.inks)})")
