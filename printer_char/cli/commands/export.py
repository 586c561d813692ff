"""`printer-char export`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from printer_char.cli import options
from printer_char.cli.console import note
from printer_char.outputs import check_output

Folder = Annotated[Path, Option("--output", "-o", metavar="DIR", help="The folder to write.")]


def export(model: options.ModelFile, output: Folder, force: options.Force = False) -> None:
    """Write the model as a TensorFlow SavedModel, for your own optimizer.

    It takes tonals on the device's scale, and gives Lab and, if the model has them, spectra and
    alpha, with their gradients.

    \b
    Example:
      printer-char export press.h5 -o press-tf
    """
    from printer_char.model.bundle import load_model
    from printer_char.training.export import export_model

    check_output(output, "saved model", force=force)
    loaded = load_model(model)
    export_model(loaded, output, force=force)
    device = loaded.device
    note(f"Wrote {output}: it takes {' '.join(device.channels)} on 0-{device.scale:g}")
