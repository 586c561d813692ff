"""The ×3 escalation of loss weights (Chen and Urban, section 5.2), with a ladder for each."""

import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from printer_char.model.record import LossKind, Rung

FIRST_WEIGHT = 0.001
FACTOR = 3
ALLOWED_RISE = 1.05
_STEEP = 1.03
_CARRY_OVER = 0.3
_CHANCE = 1.01
_MILD = 0.03  # More smoothing can round off a true corner, too slowly for a rung to show it.


@dataclass(frozen=True)
class Loss:
    """A term of the objective that has a weight of its own."""

    kind: LossKind
    label: str = field(compare=False)
    relation: int | None = None  # Its place among the profile's.


LAPLACIAN = Loss("laplacian", "Laplacian")
DECAY = Loss("weight_decay", "weight decay")

Weights = dict[Loss, float]
Choice = Callable[[list[Rung]], Rung]  # From a whole ladder.


def within_allowance(error: float, lowest: float) -> bool:
    return error <= ALLOWED_RISE * lowest


def lowest_error(rungs: list[Rung]) -> Rung:
    return min(rungs, key=lambda rung: rung["validation_de00"])


def _allowed(rungs: list[Rung]) -> list[Rung]:
    lowest = lowest_error(rungs)["validation_de00"]
    return [rung for rung in rungs if within_allowance(rung["validation_de00"], lowest)]


def last_allowed(rungs: list[Rung]) -> Rung:
    """The paper's choice. Under the others, a rung must buy something to be kept."""
    return _allowed(rungs)[-1]


def fewest_violations(rungs: list[Rung]) -> Rung:
    return min(_allowed(rungs), key=lambda rung: rung["violations"])


def lightest_of_the_best(rungs: list[Rung]) -> Rung:
    """A heavier rung must gain more than chance would give it."""
    lowest = lowest_error(rungs)["validation_de00"]
    return next(rung for rung in rungs if rung["validation_de00"] <= _CHANCE * lowest)


def smoothest_of_the_best(rungs: list[Rung]) -> Rung:
    """The best rung, or the heaviest mild one that is level with it.

    Smoothing goes on after a short trial, so a rung before a steep rise bears some of that rise.
    The last one only serves to show it.
    """
    errors = [rung["validation_de00"] for rung in rungs]
    lasting = [
        own + _CARRY_OVER * max(heavier - _STEEP * own, 0)
        for own, heavier in itertools.pairwise(errors)
    ]
    level = [
        rung
        for rung, error in zip(rungs[:-1], lasting, strict=True)
        if error == min(lasting) or (error <= _CHANCE * min(lasting) and rung["weight"] < _MILD)
    ]
    return level[-1]


class Trial(NamedTuple):
    """What came of training with some weights."""

    validation_de00: float
    violations: list[int]  # Of each relation.
    mean_laplacian: float


@dataclass(frozen=True)
class Ladder:
    loss: Loss
    ceiling: float
    choose: Choice


def next_weight(weight: float) -> float:
    return round(FACTOR * weight, 12)


def make_rung(loss: Loss, weights: Weights, trial: Trial, *, repair: bool = False) -> Rung:
    counts = trial.violations
    return Rung(
        loss=loss.kind,
        relation=loss.relation,
        repair=repair,
        ladder=f"{loss.label} (repair)" if repair else loss.label,
        weight=weights[loss],
        weights={each.label: weight for each, weight in weights.items()},
        validation_de00=trial.validation_de00,
        violations=sum(counts) if loss.relation is None else counts[loss.relation],
        mean_laplacian=trial.mean_laplacian,
        kept=False,
        stop=None,
    )


def kept_weights(rungs: Sequence[Rung]) -> Weights:
    """The weights that a record's ladders ended on."""
    kept = (rung for rung in rungs if rung["kept"])
    return {Loss(rung["loss"], rung["ladder"], rung["relation"]): rung["weight"] for rung in kept}


def _climb(ladder: Ladder, weights: Weights, attempt: Callable[[Weights], Trial]) -> list[Rung]:
    rungs: list[Rung] = []
    while True:
        rung = make_rung(ladder.loss, weights, attempt(weights))
        rungs.append(rung)
        weights = weights | {ladder.loss: next_weight(rung["weight"])}
        if not within_allowance(rung["validation_de00"], lowest_error(rungs)["validation_de00"]):
            rung["stop"] = "5 % rule"
        elif weights[ladder.loss] > ladder.ceiling:
            rung["stop"] = "ceiling"
        elif ladder.choose is fewest_violations and not rung["violations"]:
            rung["stop"] = "no violations"
        if rung["stop"]:
            return rungs


def escalate(
    ladders: Sequence[Ladder], weights: Weights, attempt: Callable[[Weights], Trial]
) -> tuple[Weights, list[Rung]]:
    """Climb each ladder in turn from the weights kept so far; give those, and every rung."""
    trials: dict[tuple[float, ...], Trial] = {}

    def attempt_once(weights: Weights) -> Trial:
        if (key := tuple(weights.values())) not in trials:
            trials[key] = attempt(weights)
        return trials[key]

    history = []
    for ladder in ladders:
        rungs = _climb(ladder, weights, attempt_once)
        kept = ladder.choose(rungs)
        kept["kept"] = True
        weights = weights | {ladder.loss: kept["weight"]}
        history += rungs
    return weights, history
