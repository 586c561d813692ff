"""How many patches a printer needs: Milder, Tarasov and Tyagunov's experiment, as a tool."""

import functools
import math
from dataclasses import replace
from typing import Any, TypedDict

import numpy as np

from printer_char.arrays import Floats
from printer_char.errors import InputError
from printer_char.files import PathLike
from printer_char.measurements.comparison import statistics
from printer_char.measurements.patches import Patches
from printer_char.planning.study.law import LawFit, fit_law
from printer_char.planning.study.target import HORIZON, TargetAnswer, answer_target
from printer_char.planning.study.trials import DRAWS, SIZES, PartModel, chart_sizes, run_trials
from printer_char.printer.profile import PrinterProfile, ResolvedProfile
from printer_char.printer.resolving import resolve_profile
from printer_char.training.methods import method_named
from printer_char.training.progress import Progress
from printer_char.training.train import retrain, train

_FORECASTS_PER_DOUBLING = 4


class Point(TypedDict):
    """One model's dE00 on patches that it never saw. Repeats of a recipe count as one patch."""

    patches: int  # Trained on.
    hidden_units: int | None  # For the density method; otherwise None.
    chosen: bool  # Whether `train` would take this hidden size. The laws follow these points.
    judged: int  # The readings behind the three figures.
    mean: float
    median: float
    p95: float


class Law(TypedDict):
    """dE00 = floor + scale / patches ** exponent."""

    floor: float
    scale: float
    exponent: float


class Forecast(TypedDict):
    """What the laws say of a chart. `low` and `high` are the median's 90 % range."""

    patches: int
    mean: float
    median: float
    p95: float
    low: float
    high: float


class Study(TypedDict):
    """What a study found, in dE00 and counts of recipes. These are the keys of its JSON."""

    sources: list[str]  # File names.
    channels: list[str]
    method: str
    seed: int
    patches: int  # Of the whole chart.
    suspects: list[str]  # Sample IDs of likely misreads, which are left out altogether.
    points: list[Point]  # By patches, then by hidden units.
    laws: dict[str, Law]  # For "mean", "median" and "p95".
    forecast: list[Forecast]  # From the smallest chart tried to several times the whole one.
    target: TargetAnswer | None


class _Repeated(Progress):
    """Shows several trainings as one."""

    def __init__(self, shown: Progress, trainings: int) -> None:
        self._shown = shown
        self._trainings = trainings
        self._started = 0

    def start(self, device: str, expected_steps: int) -> None:
        if not self._started:
            self._shown.start(device, self._trainings * expected_steps)
        self._started += 1

    def advance(self, stage: str, steps: int) -> None:
        self._shown.advance(f"Model {self._started} of {self._trainings}", steps)


def _profiles(profile: ResolvedProfile, method: str) -> dict[int | None, ResolvedProfile]:
    """What each chart is trained with, by hidden size."""
    given = profile.training
    chosen = method_named(method)
    if chosen.hidden_sizes:
        sizes = [given.hidden_units] if given.hidden_units else chosen.hidden_sizes
        return {n: replace(profile, training=replace(given, hidden_units=n)) for n in sizes}
    members = given.members or chosen.enough_members
    return {None: replace(profile, training=replace(given, members=members))}


def _points(size: int, trials: dict[int | None, list[PartModel]]) -> list[Point]:
    def validation_error(units: int | None) -> float:
        return sum(trial.settings["validation_de00"] for trial in trials[units])

    chosen = None if None in trials else min(trials, key=validation_error)
    points = []
    for units, drawn in trials.items():
        errors = np.concatenate([trial.errors for trial in drawn])
        found = statistics(errors)
        points.append(
            Point(
                patches=size,
                hidden_units=units,
                chosen=units == chosen,
                judged=len(errors),
                mean=found["mean"],
                median=found["median"],
                p95=found["p95"],
            )
        )
    return points


def _fit_laws(points: list[Point]) -> dict[str, LawFit]:
    rows = [(p["patches"], p["judged"], p["mean"], p["median"], p["p95"]) for p in points]
    patches, judged, *errors = np.array(rows)[[point["chosen"] for point in points]].T
    named = zip(("mean", "median", "p95"), errors, strict=True)
    return {name: fit_law(patches, values, judged) for name, values in named}


def _law(floor: Floats, scale: Floats, exponent: Floats) -> Law:
    return Law(floor=float(floor), scale=float(scale), exponent=float(exponent))


def _forecast(fits: dict[str, LawFit], smallest: int, whole: int) -> list[Forecast]:
    def at(patches: int) -> Forecast:
        mean, median, p95 = (float(fit.best.error_at(patches)) for fit in fits.values())
        low, high = fits["median"].range_of(fits["median"].drawn.error_at(patches))
        return Forecast(patches=patches, mean=mean, median=median, p95=p95, low=low, high=high)

    halvings = np.arange(0, np.log2(HORIZON * whole / smallest), 1 / _FORECASTS_PER_DOUBLING)
    sizes = {smallest, *(round(HORIZON * whole / 2**count) for count in halvings.tolist())}
    return [at(size) for size in sorted(sizes)]


def study(
    patches: Patches,
    *,
    profile: PrinterProfile | PathLike | None = None,
    method: str = "rpdl",
    target: float | None = None,
    seed: int = 0,
    device: str = "auto",
    progress: Progress | None = None,
) -> Study:
    """Train on parts of a chart, and fit the law of their errors on the rest.

    `target` is a median dE00. `profile` is as for `train`.
    """
    if target is not None and not 0 < target < math.inf:
        raise InputError(f"`target={target:g}` is not a dE00 above 0")
    chart_sizes(patches)  # Refuses a chart that is too small, before any training.
    profiles = _profiles(resolve_profile(patches, profile), method)
    shown = _Repeated(progress or Progress(), 1 + DRAWS * SIZES * len(profiles))
    options: dict[str, Any] = {
        "seed": seed,
        "device": device,
        "audit_samples": 1,
        "progress": shown,
    }
    # Only a full ensemble on the whole chart can tell a misread from a hard color.
    model = train(patches, profile=profile, method=method, distil=False, **options)
    record = model.record
    sound = patches.take(np.delete(np.arange(len(patches)), record["suspect_rows"]))
    sizes = chart_sizes(sound)
    points = []
    for size in sizes:
        trials = {
            units: run_trials(
                sound, size, seed, functools.partial(retrain, model, profile=each, **options)
            )
            for units, each in profiles.items()
        }
        points += _points(size, trials)
    fits = _fit_laws(points)
    whole = patches.recipe_count
    return Study(
        sources=[source.name for source in patches.sources],
        channels=list(patches.device.channels),
        method=method,
        seed=seed,
        patches=whole,
        suspects=record["suspects"],
        points=points,
        laws={name: _law(*fitted.best) for name, fitted in fits.items()},
        forecast=_forecast(fits, sizes[0], whole),
        target=None if target is None else answer_target(fits["median"], target, sizes[0], whole),
    )
