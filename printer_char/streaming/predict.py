"""Predicting a list of tonals as a stream, in constant memory."""

from collections import deque
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import Future
from contextlib import ExitStack
from dataclasses import dataclass, replace
from typing import IO

import numpy as np

from printer_char.arrays import Floats
from printer_char.colorimetry.weights import Viewing
from printer_char.errors import InputError
from printer_char.files import PathLike
from printer_char.formats.rows import Field
from printer_char.measurements import fields as columns
from printer_char.measurements.channels import named_inks
from printer_char.measurements.lists import Notify, Rows, open_list, read_tonals
from printer_char.measurements.patches import Device
from printer_char.measurements.writing import TableSpec, TableWriter, choose_format, open_table
from printer_char.model.model import Model, Prediction
from printer_char.threads import THREADS, one_blas_thread, worker_pool

_WORKERS = min(THREADS, 3)
_PART_ROWS = 12_000  # With the workers, this bounds the memory however short the lines are.
_VALUES: dict[str, Callable[[Prediction], Floats]] = {
    "lab": lambda prediction: prediction.lab,
    "xyz": lambda prediction: prediction.xyz,
    "srgb": lambda prediction: prediction.srgb * 255,
    "alpha": lambda prediction: prediction.alpha,
    "spectrum": lambda prediction: prediction.spectra,
    "uncertainty": lambda prediction: prediction.uncertainty,
    "materials": lambda prediction: prediction.materials,
}


@dataclass(frozen=True)
class Streamed:
    rows: int
    far_rows: int  # Those far from every printed patch.


def device_with_inks(model: Model) -> Device:
    """The model's device, with the inks that training found for numbered channels."""
    if all(named_inks(model.device)):
        return model.device
    inks = tuple("" if ink.startswith("channel ") else ink for ink in model.profile.channels)
    return replace(model.device, inks=inks)


def _choose_fields(model: Model, asked: Sequence[str] | None, format: str) -> list[str]:
    if asked is None:
        return [
            "lab",
            *["alpha"] * model.has_alpha,
            *["spectrum"] * (model.wavelengths is not None),
        ]
    names = list(dict.fromkeys(name.strip().lower() for name in asked))
    for name in names:
        if name not in _VALUES:
            raise InputError(f"--fields: {name!r} is not one of {','.join(_VALUES)}")
    needs_color = format == "ti3" and not {"lab", "xyz"} & set(names)
    return ["lab", *names] if needs_color else names


def _columns(model: Model, name: str) -> Field:
    if name == "spectrum":
        assert model.wavelengths is not None
        return columns.spectrum(model.wavelengths)
    if name == "materials":
        return columns.materials(model.profile.channels)
    fixed = columns.LAB, columns.XYZ, columns.SRGB, columns.ALPHA, columns.UNCERTAINTY
    return dict(zip(("lab", "xyz", "srgb", "alpha", "uncertainty"), fixed, strict=True))[name]


def _pump(
    blocks: Iterable[Rows],
    predict: Callable[[Floats], Prediction],
    names: Sequence[str],
    writers: Sequence[TableWriter],
) -> Streamed:
    """This thread parses. Workers predict and format, and each writes as soon as it is its turn."""

    def answer(
        labels: Mapping[str, list[str]], tonals: Floats, first: int, earlier: Future[int] | None
    ) -> int:
        prediction = predict(tonals)
        values = [_VALUES[name](prediction) for name in names]
        texts = [writer.encode(labels, tonals, values, first) for writer in writers]
        far = int(prediction.far.sum()) + (earlier.result() if earlier else 0)
        for writer, text in zip(writers, texts, strict=True):
            writer.emit(text, len(tonals))
        return far

    count = 0
    pending: deque[Future[int]] = deque()
    with one_blas_thread(), worker_pool(_WORKERS) as workers:
        for labels, tonals in (part for rows in blocks for part in rows.parts(_PART_ROWS)):
            earlier = pending[-1] if pending else None
            pending.append(workers.submit(answer, labels, tonals, count, earlier))
            count += len(tonals)
            while len(pending) > _WORKERS or (len(pending) > 1 and pending[0].done()):
                pending.popleft().result()
        return Streamed(count, pending[-1].result() if pending else 0)


def predict_list(
    model: Model,
    source: PathLike,
    output: PathLike | IO[bytes] | None = None,
    *,
    fields: Sequence[str] | None = None,
    format: str | None = None,
    scale: float | None = None,
    viewing: Viewing | None = None,
    csv_copy: IO[bytes] | None = None,
    notify: Notify = lambda _: None,
) -> Streamed:
    """Predict the tonal list in `source` ("-" is standard input) and write a table.

    `output` is standard output by default, and `csv_copy` gets the same rows as CSV. `fields` are
    any of lab, xyz, srgb, alpha, spectrum, uncertainty and materials.
    """
    format = choose_format(output, format)
    if format == "ti1":
        raise InputError("a .ti1 holds no predictions; write a .ti3")
    names, device = _choose_fields(model, fields, format), device_with_inks(model)

    def predict(tonals: Floats) -> Prediction:
        return model.predict(tonals, scale=1, viewing=viewing)

    trial = predict(np.zeros((1, len(device.channels))))
    for name in names:
        _VALUES[name](trial)  # Refuses what the model lacks before anything is read or written.
    with ExitStack() as stack:
        listed = stack.enter_context(open_list(source, notify))
        blocks = read_tonals(listed, device, scale, notify)
        spec = TableSpec(
            device=device,
            fields=[_columns(model, name) for name in names],
            labels=list(listed.labels),
            viewing=viewing or model.profile.viewing,
            condition=model.patches.condition,
            description="Predictions of a model, not measurements",
        )
        writers = [stack.enter_context(open_table(output, spec, format))]
        if csv_copy:
            writers.append(stack.enter_context(open_table(csv_copy, spec, "csv")))
        return _pump(blocks, predict, names, writers)
