"""Predicting a list of tonals as a stream, in constant memory."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import ExitStack
from dataclasses import replace

import numpy as np

from printer_char.arrays import Floats
from printer_char.calibration.curves import Curves, read_curves
from printer_char.colorimetry.weights import Viewing
from printer_char.errors import InputError
from printer_char.files import PathLike
from printer_char.formats.catalog import output_format
from printer_char.formats.format import Destination, Part, TableWriter
from printer_char.formats.kinds.stored import spooled
from printer_char.measurements.arguments import require
from printer_char.measurements.channels import match_channels
from printer_char.measurements.lists import Notify, Rows, open_list, read_tonals
from printer_char.measurements.mixtures import Mixture
from printer_char.measurements.writing import open_table
from printer_char.model.bundle import check_storable, store_predictions
from printer_char.model.model import Model, Prediction
from printer_char.outputs import check_output
from printer_char.streaming import tables
from printer_char.streaming.tables import Streamed
from printer_char.threads import one_blas_thread, thread_count, worker_pool

_MOST_WORKERS = 3  # One thread parses, and cannot feed more.
_PART_ROWS = 12_000  # With the workers, this bounds the memory however short the lines are.


def _sending(model: Model, curves: Curves | PathLike | None) -> Callable[[Floats], Floats]:
    """From the tonals that are asked for to those that the printer is sent."""
    if curves is None:
        return lambda tonals: tonals
    if not isinstance(curves, Curves):
        return read_curves(curves, model.device).apply
    if match_channels(model.device, curves.device) != list(range(len(model.device.channels))):
        raise InputError(f"`curves` are for {' '.join(curves.device.channels)}, unlike the model")
    return curves.apply


def _within(
    mixture: Mixture, blocks: Iterable[Rows], send: Callable[[Floats], Floats]
) -> Iterator[Rows]:
    for rows in blocks:
        sent = send(rows.values)
        for row in np.flatnonzero(~mixture.holds(sent))[:1]:
            place = rows.block.table.place(rows.block.lines[row])
            total = 100 * sent[row].sum()
            raise InputError(f"{place}: the sum is {total:g} %, but on this printer {mixture}")
        yield rows


def _pump(
    blocks: Iterable[Rows],
    predict: Callable[[Floats], Prediction],
    names: Sequence[str],
    writers: Sequence[TableWriter],
) -> Streamed:
    """This thread parses. Workers predict and format, and each writes as soon as it is its turn."""
    streamed = Streamed()

    def answer(part: Part, earlier: Future[None] | None) -> None:
        prediction = predict(part.tonals)
        part = replace(part, values=[tables.FIELDS[name].values(prediction) for name in names])
        encoded = [writer.encode(part) for writer in writers]
        counts = Streamed.of(prediction.model, prediction.tonals)
        if earlier:
            earlier.result()
        for writer, content in zip(writers, encoded, strict=True):
            writer.emit(content, len(part.tonals))
        streamed.add(counts)

    first = 0
    pending: deque[Future[None]] = deque()
    worker_count = min(thread_count(), _MOST_WORKERS)
    with one_blas_thread(), worker_pool(worker_count) as workers:
        for labels, tonals in (part for rows in blocks for part in rows.parts(_PART_ROWS)):
            earlier = pending[-1] if pending else None
            pending.append(workers.submit(answer, Part(labels, tonals, (), first), earlier))
            first += len(tonals)
            while len(pending) > worker_count or (len(pending) > 1 and pending[0].done()):
                pending.popleft().result()
        if pending:
            pending[-1].result()
    return streamed


def predict_list(
    model: Model,
    source: PathLike,
    output: Destination = None,
    *,
    fields: Sequence[str] | str | None = None,
    format: str | None = None,
    scale: float | None = None,
    viewing: Viewing | None = None,
    curves: Curves | PathLike | None = None,
    store: tuple[PathLike, str] | None = None,
    force: bool = False,
    notify: Notify = lambda _: None,
) -> Streamed:
    """Predict the tonal list in `source` ("-" is standard input) and write a table.

    `output` is a path or a binary stream, and standard output by default. `fields` are any of lab,
    xyz, srgb, alpha, spectrum, uncertainty and materials. `scale` is the list's value of a full
    channel, if not the model's. With `curves`, the tonals are written as asked and predicted as the
    curves send them. `store` is the model's bundle and a name to keep the rows under. `force`
    replaces a stored result, or a file that does not hold this model's predictions.
    """
    require(Model, model=model)
    require(os.PathLike, source=source)
    require(Viewing, viewing=viewing)
    chosen = output_format(output, format, "predictions")
    if fields is None:
        fields = ["lab", *["alpha"] * model.has_alpha]
        fields += ["spectrum"] * (model.wavelengths is not None)
    names = tables.choose_fields(model, fields, chosen, viewing)
    inputs = [source, None if isinstance(curves, Curves) else curves]
    check_output(output, "predictions", inputs, force=force, model=model)
    if store:
        check_storable(*store, force=force)

    send = _sending(model, curves)

    def predict(tonals: Floats) -> Prediction:
        return model.predict(send(tonals), scale=1, viewing=viewing)

    with ExitStack() as stack:
        listed = stack.enter_context(open_list(source, notify))
        spec = tables.table_for(model, "predictions", names, list(listed.labels))
        spec = replace(spec, viewing=viewing or spec.viewing)
        blocks = read_tonals(listed, spec.device, scale, notify)
        if model.mixture:
            blocks = _within(model.mixture, blocks, send)
        writer = stack.enter_context(open_table(output, spec, chosen.name))
        copy = stack.enter_context(spooled(spec)) if store else None
        streamed = _pump(blocks, predict, names, [writer, copy] if copy else [writer])
        if store and copy:
            store_predictions(*store, copy.spool, model, force=force)
            notify(f"stored {streamed.rows:,} rows in {store[0]} as {store[1]}")
    for caution in streamed.cautions(model):
        notify(caution)
    return streamed
