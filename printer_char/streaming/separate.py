"""Separating a list of colors as a stream, in constant memory."""

import heapq
import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from numbers import Real
from typing import Unpack

import numpy as np

from printer_char.arrays import Floats
from printer_char.errors import InputError
from printer_char.files import PathLike
from printer_char.formats import fields as columns
from printer_char.formats.catalog import output_format
from printer_char.formats.format import Destination
from printer_char.formats.table import shown
from printer_char.measurements.arguments import require
from printer_char.measurements.lists import Notify, open_list
from printer_char.measurements.sheets.decoding import Given
from printer_char.measurements.writing import open_table
from printer_char.model.model import Model
from printer_char.outputs import check_output
from printer_char.separation.separate import Inking, Separation, Separator
from printer_char.streaming import tables
from printer_char.streaming.tables import Streamed
from printer_char.streaming.targets import ColorRows, TargetReader
from printer_char.threads import one_blas_thread

MISSED = 1.0  # In dE00: about the least that shows, side by side.
_MOST_NAMED = 5


@dataclass
class Separated(Streamed):
    """Counts of the rows that were written, and the colors that were missed by most."""

    missed_rows: int = 0  # Those left more than the tolerance from their color.
    worst: list[tuple[float, str]] = field(default_factory=list)  # Each one's dE00 and name.

    def note_misses(self, targets: ColorRows, de00: Floats, tolerance: float) -> None:
        missed = np.flatnonzero(de00 > tolerance)
        self.missed_rows += len(missed)
        worst = missed[np.argsort(-de00[missed])[:_MOST_NAMED]]
        named = [(float(de00[row]), _name(targets, row)) for row in worst]
        self.worst = heapq.nlargest(_MOST_NAMED, [*self.worst, *named])


def _name(targets: ColorRows, row: int) -> str:
    labels = (texts[row] for texts in reversed(targets.labels.values()))
    label = next(filter(None, labels), "")
    return shown(label) if label else f"{targets.block.table.row_name} {targets.block.lines[row]}"


def _separated(
    answer: Callable[[Floats, Floats | None], Separation], targets: ColorRows
) -> Separation:
    """A color with no alpha gets the answer that it would in a list that has none."""
    if targets.alpha is None or np.isnan(targets.alpha).all():
        return answer(targets.values, None)
    asked = ~np.isnan(targets.alpha)
    found = answer(targets.values[asked], targets.alpha[asked])
    if asked.all():
        return found
    others = vars(answer(targets.values[~asked], None))
    order = np.argsort(np.argsort(~asked, kind="stable"))
    arrays = {name: own for name, own in vars(found).items() if own is not None}
    return replace(
        found, **{n: np.concatenate([own, others[n]])[order] for n, own in arrays.items()}
    )


def _values(model: Model, found: Separation, tonals: Floats, names: Sequence[str]) -> list[Floats]:
    """Lab and alpha are the solver's own, so that they agree with its errors to the last digit."""
    reached = {"lab": found.lab, "alpha": found.alpha}
    prediction = model.predict(tonals, scale=1)
    return [
        own if (own := reached.get(name)) is not None else tables.FIELDS[name].values(prediction)
        for name in names
    ]


def _errors(found: Separation, targets: ColorRows) -> list[Floats]:
    errors = [found.de00]
    if targets.alpha is not None and found.alpha is not None:
        errors.append(np.abs(found.alpha - targets.alpha))
    return errors if found.spectral_rmse is None else [*errors, found.spectral_rmse]


def _check(model: Model, match: str, colors: str | None, tolerance: float) -> None:
    if match not in ("lab", "spectrum"):
        raise InputError(f"`match={match}` is neither lab nor spectrum")
    if match == "spectrum" and model.wavelengths is None:
        raise InputError("the model was trained on Lab alone; leave out `match=spectrum`")
    if match == "spectrum" and colors not in (None, "spectrum"):
        raise InputError(f"`match=spectrum` needs spectra, not `colors={colors}`")
    if not 0 < tolerance < np.inf:
        raise InputError(f"`tolerance={tolerance:g}` is not a dE00 above 0")


@one_blas_thread()
def separate_list(
    model: Model,
    source: PathLike,
    output: Destination = None,
    *,
    match: str = "lab",
    colors: str | None = None,
    fields: Sequence[str] | str | None = None,
    format: str | None = None,
    scale: float | None = None,
    reading_scale: float | None = None,
    tolerance: float = MISSED,
    force: bool = False,
    notify: Notify = lambda _: None,
    **inking: Unpack[Inking],
) -> Separated:
    """Separate the colors in `source` ("-" is standard input), and write tonals and what they give.

    `match` is "lab" or "spectrum". `colors` says how the list gives them, where its header does
    not: lab, spectrum, xyz or lch, which are absolute, or srgb or hex, whose white is the
    substrate. `scale` is that of sRGB, by default 255, and `reading_scale` 1 or 100 for spectra and
    XYZ. A color that is left more than `tolerance` dE00 away counts as missed. The other arguments
    are those of `predict_list` and `Separator`.
    """
    require(Model, model=model)
    require(os.PathLike, source=source)
    require(Real, tolerance=tolerance)
    _check(model, match, colors, tolerance)
    spectral = match == "spectrum"
    given = Given(scale, reading_scale)
    chosen = output_format(output, format, "separations")
    usual = ["lab", *["alpha"] * model.has_alpha]
    names = tables.choose_fields(model, usual if fields is None else fields, chosen)
    check_output(output, "separations", [source], force=force, model=model)
    separator = Separator(model, **inking)
    answer = separator.match_spectra if spectral else separator.separate
    done = Separated()
    with open_list(source, notify, model.patches.condition) as listed:
        reader = TargetReader(listed, model, "spectrum" if spectral else colors, given, notify)
        notify(f"ink limit: {separator.ink_limit}")
        spec = tables.table_for(model, "separations", names, list(listed.labels))
        errors = [columns.DE00, *[columns.ALPHA_ERROR] * reader.has_alpha]
        spec = replace(
            spec,
            device=replace(spec.device, ink_limit=separator.ink_limit.percent),
            fields=[*spec.fields, *errors, *[columns.SPECTRAL_RMSE] * spectral],
        )
        with open_table(output, spec, chosen.name) as writer:
            for targets in reader.blocks(spectral=spectral):
                found = _separated(answer, targets)
                tonals = (found.tonals / model.device.scale).clip(0, 1)
                values = [*_values(model, found, tonals, names), *_errors(found, targets)]
                writer.write(targets.labels, tonals, values)
                done.add(Streamed.of(model, tonals))
                done.note_misses(targets, found.de00, tolerance)
    if done.missed_rows:
        worst = ", ".join(f"{name} by {de00:.1f}" for de00, name in done.worst)
        missed = f"{done.missed_rows:,} of {done.rows:,} colors"
        notify(f"{missed} are missed by over {tolerance:g} dE00: {worst}")
    for caution in done.cautions(model):
        notify(caution)
    return done
