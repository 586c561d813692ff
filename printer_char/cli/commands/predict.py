"""`printer-char predict`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from printer_char.cli import options
from printer_char.cli.console import note

Fields = Annotated[
    str | None,
    Option(
        metavar="LIST",
        help="Any of lab, xyz, srgb, alpha, spectrum, uncertainty and materials, separated by "
        "commas. By default lab, alpha and spectrum, as far as the model has them.",
    ),
]
Illuminant = Annotated[str | None, Option(metavar="NAME", help="D50, D65, A, F11, LED-B3...")]
Observer = Annotated[int | None, Option(metavar="2|10", help="The observer, in degrees.")]
Curves = Annotated[
    Path | None, Option(metavar="FILE", help="Print through these curves, as calibrate wrote them.")
]
Store = Annotated[str | None, Option(metavar="NAME", help="Also keep the rows in the bundle.")]


def predict(
    bundle: options.ModelFile,
    file: options.ListFile = options.STANDARD_INPUT,
    output: options.TableOutput = None,
    fields: Fields = None,
    format: options.TableFormat = None,
    scale: options.Scale = None,
    illuminant: Illuminant = None,
    observer: Observer = None,
    curves: Curves = None,
    store: Store = None,
    force: options.Force = False,
) -> None:
    """Predict spectra, Lab and alpha from a stream of tonals.

    The list names its channels in a header, or has none and the order C, M, Y, K, then the rest.

    \b
    Example:
      echo 20 40 0 10 | printer-char predict press.h5 --fields lab
    """
    from printer_char.colorimetry.weights import Viewing
    from printer_char.model.bundle import load_model
    from printer_char.outputs import check_output
    from printer_char.streaming.predict import predict_list

    model = load_model(bundle)
    check_output(output, "predictions", [bundle], force=True)  # The library checks the rest.
    own = model.profile.viewing
    viewing = Viewing(illuminant or own.illuminant, own.observer if observer is None else observer)
    predict_list(
        model,
        file,
        output,
        fields=fields,
        format=format,
        scale=scale,
        viewing=viewing,
        curves=curves,
        store=None if store is None else (bundle, store),
        force=force,
        notify=note,
    )
