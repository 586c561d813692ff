"""`printer-char lut`."""

from typing import Annotated

from typer import Option

from printer_char.cli import options
from printer_char.cli.console import note
from printer_char.cli.separation_options import AlphaWeight, InkOptions, Intent, note_ink_limit

Nodes = Annotated[int, Option(metavar="N", help="Along each of red, green and blue.")]
AlphaNodes = Annotated[
    int | None,
    Option(metavar="N", help="Along alpha: 11 if the model has it. With 1 the print is opaque."),
]
Materials = Annotated[bool, Option("--materials", help="Also write the materials' ratios.")]


def lut(
    bundle: options.ModelFile,
    output: options.Output,
    intent: Intent = "relative",
    nodes: Nodes = 33,
    alpha_nodes: AlphaNodes = None,
    materials: Materials = False,
    alpha_weight: AlphaWeight = None,
    *,
    inks: InkOptions,
    force: options.Force = False,
) -> None:
    """Write a driver's table from sRGB and alpha to tonals, as HDF5.

    \b
    Example:
      printer-char lut resin.h5 -o resin-table.h5 --materials
    """
    from printer_char.icc.lut import write_lut
    from printer_char.model.bundle import load_model
    from printer_char.outputs import check_output

    check_output(output, "lut", [bundle], force=force)
    model = load_model(bundle)
    ink_limit = write_lut(
        model,
        output,
        intent=intent,
        nodes=nodes,
        alpha_nodes=alpha_nodes,
        materials=materials,
        force=force,
        **inks.inking() | {"alpha_weight": alpha_weight},
    )
    note_ink_limit(model, ink_limit)
    note(f"Wrote {output}")
