"""`printer-char separate`."""

from typing import Annotated

from typer import Exit, Option

from printer_char.cli import options
from printer_char.cli.console import note
from printer_char.cli.reading_options import ReadingScale
from printer_char.cli.separation_options import InkOptions, SpotOptions

Match = Annotated[str, Option(metavar="lab|spectrum", help="What to bring closest.")]
Colors = Annotated[
    str | None,
    Option(
        metavar="lab|spectrum|xyz|lch|srgb|hex",
        help="How the list gives its colors, if its header does not say or offers several.",
    ),
]
SrgbScale = Annotated[
    float | None, Option("--scale", metavar="N", help="The value of sRGB's white, if not 255.")
]
Fields = Annotated[
    str | None,
    Option(metavar="LIST", help="What to say of each print, as in predict. By default lab, alpha."),
]
Tolerance = Annotated[
    float | None, Option(metavar="DE00", help="Exit with 1 if any color is missed by more.")
]


def separate(
    bundle: options.ModelFile,
    file: options.ListFile = options.STANDARD_INPUT,
    output: options.TableOutput = None,
    fields: Fields = None,
    format: options.TableFormat = None,
    tolerance: Tolerance = None,
    match: Match = "lab",
    colors: Colors = None,
    scale: SrgbScale = None,
    reading_scale: ReadingScale = None,
    *,
    inks: InkOptions,
    spots: SpotOptions,
    force: options.Force = False,
) -> None:
    """Find the tonals that print a list of colors, as a stream.

    The list has absolute Lab, LCh, XYZ or spectra, or else sRGB or hex codes, whose white is the
    substrate; and alpha if that is to be matched too. A color out of gamut gets the nearest
    printable one, and DE00 says how far that is.

    \b
    Example:
      echo 50 20 -30 | printer-char separate press.h5 --ink-limit 300
    """
    from printer_char.model.bundle import load_model
    from printer_char.outputs import check_output
    from printer_char.streaming.separate import MISSED, separate_list

    inking = inks.inking() | spots.inking()
    model = load_model(bundle)
    check_output(output, "separations", [bundle], force=True)  # The library checks the rest.
    done = separate_list(
        model,
        file,
        output,
        match=match,
        colors=colors,
        fields=fields,
        format=format,
        scale=scale,
        reading_scale=reading_scale,
        tolerance=MISSED if tolerance is None else tolerance,
        force=force,
        notify=note,
        **inking,
    )
    if tolerance is not None and done.missed_rows:
        raise Exit(1)
