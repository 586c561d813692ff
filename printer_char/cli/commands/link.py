"""`printer-char link`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from printer_char.cli import options
from printer_char.cli.console import note
from printer_char.cli.separation_options import InkOptions, Intent, ProfileOptions, note_ink_limit

Source = Annotated[Path, Argument(metavar="SOURCE.icc", help="The job's CMYK or RGB profile.")]
Pure = Annotated[
    bool, Option(help="Keep black text in black ink alone, and pure inks pure. Not for proofs.")
]
SaveInk = Annotated[bool, Option("--save-ink", help="Use the most black, and say what that saves.")]


def link(
    source: Source,
    bundle: options.ModelFile,
    output: options.Output,
    intent: Intent = "relative+bpc",
    pure: Pure = True,
    save_ink: SaveInk = False,
    *,
    naming: ProfileOptions,
    inks: InkOptions,
    force: options.Force = False,
) -> None:
    """Write an ICC device link from a CMYK or RGB profile to the printer.

    It follows a CMYK source's black generation, unless --black or --black-start is given.

    \b
    Example:
      printer-char link customer.icc press.h5 -o customer-to-press.icc
    """
    from printer_char.icc.link import write_link
    from printer_char.model.bundle import load_model
    from printer_char.outputs import check_output

    check_output(output, "icc", [source, bundle], force=force)
    model = load_model(bundle)
    written = write_link(
        source,
        model,
        output,
        intent=intent,
        pure=pure,
        save_ink=save_ink,
        force=force,
        **vars(naming),
        **inks.inking(),
    )
    note_ink_limit(model, written.ink_limit)
    if written.saved_ink is not None:
        percent = 100 * written.saved_ink
        note(f"It saves {percent:.0f} % of the ink, on colors spread evenly over sRGB")
    note(
        f"Wrote {output}: version {naming.version}, to {written.space} ({', '.join(written.inks)})"
    )
