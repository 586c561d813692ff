"""`printer-char convert`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from printer_char.cli import options
from printer_char.cli.console import note
from printer_char.cli.separation_options import AlphaWeight, InkOptions, Intent, note_ink_limit

Image = Annotated[Path, Argument(metavar="IMAGE", help="A PNG or TIFF, of 8 or 16 bits.")]
Source = Annotated[
    Path | None,
    Option(metavar="RGB.icc", help="The picture's profile. By default its own, or else sRGB."),
]
Proof = Annotated[Path | None, Option(metavar="OUT.png", help="Also show how it will print.")]
_ALPHA = {
    "none": "",
    "translucency": ", with its alpha as translucency",
    "substrate": "; where it is transparent the substrate shows",
}


def convert(
    bundle: options.ModelFile,
    image: Image,
    output: options.Output,
    intent: Intent = "perceptual",
    source: Source = None,
    proof: Proof = None,
    alpha_weight: AlphaWeight = None,
    *,
    inks: InkOptions,
    force: options.Force = False,
) -> None:
    """Convert a picture or a texture to a 16-bit TIFF of tonals.

    \b
    Example:
      printer-char convert resin.h5 texture.png -o texture.tif --proof proof.png
    """
    from printer_char.cli.bar import progress_bar
    from printer_char.model.bundle import load_model
    from printer_char.outputs import check_output
    from printer_char.streaming.convert import convert_image

    for path in (output, proof):
        check_output(path, "image", [bundle, image, source], force=force)
    model = load_model(bundle)
    with progress_bar() as bar:
        task = bar.add_task("Separating", total=None)
        done = convert_image(
            model,
            image,
            output,
            intent=intent,
            source=source,
            proof=proof,
            force=force,
            progress=lambda share: bar.update(task, description="Pixels", completed=share, total=1),
            **inks.inking() | {"alpha_weight": alpha_weight},
        )
    note(f"Read {done.width} × {done.height} pixels in {done.source}{_ALPHA[done.alpha]}")
    note_ink_limit(model, done.ink_limit)
    note(f"Wrote {output}: {' '.join(model.device.channels)}" + f", and {proof}" * bool(proof))
