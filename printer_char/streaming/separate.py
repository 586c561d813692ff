"""Separating a list of colors as a stream, in constant memory."""

from dataclasses import dataclass, replace
from typing import IO, Unpack

from printer_char.errors import InputError
from printer_char.files import PathLike
from printer_char.formats.rows import Field
from printer_char.measurements import fields
from printer_char.measurements.lists import Notify, open_list
from printer_char.measurements.writing import TableSpec, choose_format, open_table
from printer_char.model.coverage import far_from
from printer_char.model.model import Model
from printer_char.separation.separate import Inking, Separator
from printer_char.streaming.predict import device_with_inks
from printer_char.streaming.targets import read_targets
from printer_char.threads import one_blas_thread

MISSED = 1.0  # In dE00.
_SPECTRAL_RMSE = Field(("SPECTRAL_RMSE",), 5)


@dataclass
class Separated:
    rows: int = 0
    missed_rows: int = 0  # Those left more than `MISSED` from their color.
    far_rows: int = 0  # Those whose tonals are far from every printed patch.


@one_blas_thread()
def separate_list(
    model: Model,
    source: PathLike,
    output: PathLike | IO[bytes] | None = None,
    *,
    match: str = "lab",
    format: str | None = None,
    notify: Notify = lambda _: None,
    **inking: Unpack[Inking],
) -> Separated:
    """Separate the colors in `source` ("-" is standard input), and write tonals and what they give.

    `output` is standard output by default. `match` is "lab" or "spectrum".
    """
    if match not in ("lab", "spectrum"):
        raise InputError(f"--match {match} is neither lab nor spectrum")
    spectral = match == "spectrum"
    if spectral and model.wavelengths is None:
        raise InputError("the model was trained on Lab alone; leave out --match spectrum")
    format, separator = choose_format(output, format), Separator(model, **inking)
    if format == "ti1":
        raise InputError("a .ti1 holds no colors reached; write a .ti3")
    answer, counts = separator.match_spectra if spectral else separator.separate, Separated()
    with open_list(source, notify) as listed:
        blocks = read_targets(listed, model, spectral, notify)
        notify(f"ink limit: {separator.ink_limit}")
        alpha, rmse = [fields.ALPHA] * model.has_alpha, [_SPECTRAL_RMSE] * spectral
        spec = TableSpec(
            device=replace(device_with_inks(model), ink_limit=separator.ink_limit.percent),
            fields=[fields.LAB, *alpha, fields.DE00, *rmse],
            labels=list(listed.labels),
            viewing=model.profile.viewing,
            condition=model.patches.condition,
            description="Separations by a model, not measurements",
        )
        with open_table(output, spec, format) as writer:
            for targets in blocks:
                found = answer(targets.values, targets.alpha)
                tonals = found.tonals / model.device.scale
                values = found.lab, found.alpha, found.de00, found.spectral_rmse
                writer.write(targets.labels, tonals, [v for v in values if v is not None])
                counts.rows += len(tonals)
                counts.missed_rows += int((found.de00 > MISSED).sum())
                counts.far_rows += int(far_from(tonals, model.printed).sum())
    return counts
