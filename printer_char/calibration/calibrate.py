"""Calibration curves for a printer, and the errors to expect with and without them."""

from dataclasses import dataclass
from typing import TypedDict

import numpy as np

from printer_char.arrays import Floats
from printer_char.calibration.curves import Curves
from printer_char.calibration.greys import balanced, grey_tonals
from printer_char.calibration.pairing import InkTask, ink_task, line_up
from printer_char.calibration.tones import curve_inputs, curve_toward, held_out_errors
from printer_char.colorimetry.difference import delta_ch, delta_e00
from printer_char.colorimetry.tone_value import ToneMethod
from printer_char.errors import InputError
from printer_char.measurements.comparison import Statistics, statistics
from printer_char.measurements.patches import Device, Patches
from printer_char.model.model import Model
from printer_char.references.greys import cmy_channels
from printer_char.references.loading import ReferenceLike, reference_of
from printer_char.references.paper import on_paper_of
from printer_char.references.reference import Reference

LINEAR = "linear"


class Change(TypedDict):
    """An error without the curves, and the one to expect with them."""

    before: Statistics
    after: Statistics | None  # None where a ramp's single tint cannot tell.


class InkChange(Change):
    """Of tone values from their aim, in percent."""

    method: ToneMethod
    output_at_50: float  # The coverage that is sent for 50 %, in percent.


class Outlook(TypedDict):
    """These are the keys of `calibrate --json`."""

    aim: str
    tone_value: dict[str, InkChange]  # By ink.
    left_alone: list[str]  # Inks that hardly show.
    greys: Change | None  # ΔCh. This and the next three need a model and a reference.
    colors: Change | None  # dE00 over the reference's patches.
    paper_dch: float | None  # From the aim's paper, which no curve can change.
    model_error: float | None  # The cross-validated mean dE00, which `greys` and `colors` lack.


@dataclass(frozen=True, eq=False)
class Calibrated:
    """The curves, and the figures that say what they will do."""

    curves: Curves
    outlook: Outlook


def _curves(device: Device, sent: Floats) -> Curves:
    """From the coverage to send for each coverage asked for."""
    return Curves(device, curve_inputs(), 1 - sent[::-1] if device.additive else sent)


def _model_doubt(task: InkTask, model_error: float) -> Floats:
    """At `curve_inputs`, the tone value that a model's mean dE00 is worth.

    On average, half of an error in any direction lies along the ramp.
    """
    ramp = task.ramp
    per_de00 = np.abs(np.diff(ramp.tone_values(task.method))) / delta_e00(
        ramp.lab[:-1], ramp.lab[1:]
    )
    return np.asarray(model_error / 2 * np.interp(curve_inputs(), ramp.nominal[1:], per_de00))


def _ink_change(task: InkTask, sent: Floats, model_error: float | None) -> InkChange:
    """For a sheet, what remains is the error of its ramp's fit at tints that were held out."""
    inputs = curve_inputs()
    if model_error is None:
        after = held_out_errors(task.ramp.nominal, task.ramp.tone_values(task.method))
    else:
        missed = np.interp(sent, inputs, task.printed) - task.aim
        after = np.hypot(missed, np.interp(sent, inputs, _model_doubt(task, model_error)))
    return InkChange(
        before=statistics(100 * np.abs(task.printed - task.aim)),
        after=statistics(100 * after) if len(after) else None,
        method=task.method,
        output_at_50=100 * float(np.interp(0.5, inputs, sent)),
    )


@dataclass(frozen=True, eq=False)
class _Match:
    """Recipes in the printer's order of channels, and the colors that the aim has for them."""

    printer: Reference
    tonals: Floats
    wanted: Floats

    def printed(self, sent: Floats) -> Floats:
        return self.printer.lab(_curves(self.printer.device, sent).apply(self.tonals))

    def change(self, sent: Floats, *, chroma_only: bool) -> Change:
        distance = delta_ch if chroma_only else delta_e00
        before = distance(self.printer.lab(self.tonals), self.wanted)
        after = distance(self.printed(sent), self.wanted)
        return Change(before=statistics(before), after=statistics(after))


def _greys(reference: Reference, *, needed: bool) -> Floats | None:
    try:
        return grey_tonals(reference)
    except InputError:
        if needed:
            raise
        return None


def _check(own: Reference, linear: bool, grey: bool, adapt_paper: bool) -> None:
    if own.model and own.model.mixture:
        raise InputError(f"curves would break this printer's mixture: {own.model.mixture}")
    if linear and (grey or adapt_paper):
        option = "`grey`" if grey else "`adapt_paper`"
        raise InputError(f"{option} needs a reference as `aim`; `aim=linear` has no colors")
    if grey and not own.model:
        raise InputError("`grey` is solved through a model; train one, and calibrate from that")


def calibrate(
    printer: Model | Patches,
    aim: ReferenceLike = LINEAR,
    *,
    grey: bool = False,
    adapt_paper: bool = False,
) -> Calibrated:
    """Rising curves that give each ink the tone values of `aim`: a reference, or "linear" SCTV.

    `printer` is a model, or a sheet with a ramp of each ink, printed without curves. With `grey`,
    a model's cyan, magenta and yellow follow the reference's greys instead. `adapt_paper` first
    carries the reference over to the printer's paper.
    """
    own = reference_of(printer)
    linear = isinstance(aim, str) and aim.lower() == LINEAR
    _check(own, linear, grey, adapt_paper)
    reference = None if linear else reference_of(aim)
    order = list(range(len(own.inks)))
    if reference:
        own, order = line_up(own, reference)
    tasks = [ink_task(own, channel, reference, theirs) for channel, theirs in enumerate(order)]
    if not any(tasks):
        raise InputError("no ink differs enough from the substrate to have tone values")
    sent = np.column_stack(
        [curve_toward(task.aim, task.printed) if task else curve_inputs() for task in tasks]
    )

    greys = colors = paper_dch = None
    if reference and own.model and len(order) == len(reference.inks):
        grey_recipes = _greys(reference, needed=grey)
        wanted = on_paper_of(own, reference) if adapt_paper else reference
        if grey_recipes is not None:
            match = _Match(own, grey_recipes[:, order], wanted.lab(grey_recipes))
            if grey and (cmy := cmy_channels(own)):
                sent = balanced(sent, cmy, lambda tried: match.printed(tried) - match.wanted)
            greys = match.change(sent, chroma_only=True)
        recipes = reference.patches.tonals
        colors = _Match(own, recipes[:, order], wanted.lab(recipes)).change(sent, chroma_only=False)
        paper_dch = float(delta_ch(own.paper, wanted.paper))
    elif grey:
        raise InputError("`grey` needs cyan, magenta and yellow")

    model_error = own.model.record["cross_validation"]["de00"]["mean"] if own.model else None
    outlook = Outlook(
        aim=(reference.name or "the reference") if reference else LINEAR,
        tone_value={
            ink: _ink_change(task, curve, model_error)
            for ink, task, curve in zip(own.inks, tasks, sent.T, strict=True)
            if task
        },
        left_alone=[ink for ink, task in zip(own.inks, tasks, strict=True) if not task],
        greys=greys,
        colors=colors,
        paper_dch=paper_dch,
        model_error=model_error,
    )
    return Calibrated(_curves(own.device, sent), outlook)
