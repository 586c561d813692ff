"""What is known of a fitted ensemble without a test set."""

from collections.abc import Iterator
from typing import Literal

import numpy as np

from printer_char.arrays import Bools, Ints
from printer_char.measurements.patches import Device, Patches
from printer_char.measurements.summary import repeatability
from printer_char.model.accuracy import pair_up
from printer_char.model.ensemble import Ensemble
from printer_char.model.model import Model
from printer_char.model.record import (
    Audit,
    Calibration,
    CrossValidation,
    MisreadRun,
    Rung,
    ToneStep,
)
from printer_char.model.uncertainty import calibrate
from printer_char.neighbors import nearest
from printer_char.training.screening.findings import Findings, Step
from printer_char.training.targets import Targets

_RELIABLE_RECIPES = 100
_NAMED_PATCHES = 8
_LEAST_RUN = 4
_GAP_IN_A_RUN = 3  # Rows. A misread patch may look right by chance.


def cross_validate(
    targets: Targets, ensemble: Ensemble, suspects: Bools, seed: int
) -> tuple[CrossValidation, Calibration]:
    """The error without the suspects, and the calibration of uncertainty."""
    patches = targets.patches
    pairs = pair_up(patches, patches, ensemble, ensemble.held_out(patches.tonals, targets.folds))
    validated = pairs.take(np.isfinite(pairs.de00) & ~suspects)
    recipes = validated.measured.recipe_count
    gain, calibration = calibrate(
        ensemble, patches.tonals, validated.measured, validated.de00, targets.mixture, seed
    )
    cross_validation = CrossValidation(
        **validated.accuracy(gain),
        ensemble_gain=gain,
        recipes=recipes,
        reliable=recipes >= _RELIABLE_RECIPES,
        repeatability=repeatability(patches.take(~suspects)),
        by_lightness=validated.by_lightness(gain),
    )
    return cross_validation, calibration


def contradictions(patches: Patches, audit: Audit, rungs: list[Rung]) -> dict[str, list[str]]:
    """For each relation that repairs could not enforce, the patches nearest its worst reversal."""

    def around(at: list[float]) -> list[str]:
        rows = nearest(np.array([at]) / patches.device.scale, patches.tonals, _NAMED_PATCHES)[1]
        return [patches.ids[row] for row in rows[0]]

    repaired = {rung["relation"] for rung in rungs if rung["repair"]}
    return {
        found["relation"]: around(found["climb"]["worst_at"])
        for index, found in enumerate(audit["relations"])
        if found["violations"] and index in repaired
    }


def misread_runs(patches: Patches, findings: Findings) -> Iterator[MisreadRun]:
    """The stretches that screening put right, and then any other suspects that lie side by side."""

    def run(fault: Literal["reversed", "slipped", "misread"], rows: Ints, shift: int) -> MisreadRun:
        first, last = (patches.ids[row] for row in rows[[0, -1]])
        return MisreadRun(fault=fault, first=first, last=last, patches=len(rows), shift=shift)

    unexplained = findings.misread.copy()
    for stretch in findings.stretches:
        unexplained[stretch.rows] = False
        yield run(stretch.fault, stretch.rows, stretch.shift)
    others = np.flatnonzero(unexplained)
    for rows in np.split(others, np.flatnonzero(np.diff(others) > _GAP_IN_A_RUN) + 1):
        if len(rows) >= _LEAST_RUN:
            yield run("misread", rows, 0)


def tone_steps(device: Device, findings: Findings) -> Iterator[ToneStep]:
    for channel, *levels in findings.steps:
        low, high = (round(level * device.scale, 2) for level in levels)
        yield ToneStep(channel=device.channels[channel], low=low, high=high)


def steps_of(model: Model) -> tuple[Step, ...]:
    """The reverse of `tone_steps`."""
    channels = model.device.channels
    scale = model.device.scale
    return tuple(
        Step(channels.index(step["channel"]), step["low"] / scale, step["high"] / scale)
        for step in model.record.get("tone_steps", [])
    )
