"""`printer-char predict`."""

from contextlib import nullcontext
from typing import Annotated

from typer import Option

from printer_char.cli import options
from printer_char.cli.console import note
from printer_char.cli.outputs import check_output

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
    store: Store = None,
    force: options.Force = False,
) -> None:
    """Predict spectra, Lab and alpha from a stream of tonals.

    The list names its channels in a header, or has none and the order C, M, Y, K, then the rest.

    \b
    Example:
      echo 20 40 0 10 | printer-char predict press.h5 --fields lab
    """
    from tempfile import TemporaryFile

    from printer_char.colorimetry.weights import Viewing
    from printer_char.model import bundle as bundles
    from printer_char.streaming.predict import predict_list

    model = bundles.load_model(bundle)
    if output:
        check_output(output, "predictions", [bundle, options.list_input(file)], force=force)
    if store is not None:
        bundles.check_storable(bundle, store, force=force)
    own = model.profile.viewing
    viewing = Viewing(illuminant or own.illuminant, own.observer if observer is None else observer)
    with TemporaryFile() if store else nullcontext() as copy:
        streamed = predict_list(
            model,
            file,
            output,
            fields=None if fields is None else fields.split(","),
            format=format,
            scale=scale,
            viewing=viewing,
            csv_copy=copy,
            notify=note,
        )
        if store and copy:
            bundles.store_result(bundle, store, copy, model, force=force)
            note(f"stored {streamed.rows:,} rows in {bundle} as {store}")
    if streamed.far_rows:
        far = f"{streamed.far_rows:,} of {streamed.rows:,} rows"
        note(f"{far} lay far from any printed patch; --fields uncertainty says how sure they are")
