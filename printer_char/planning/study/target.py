"""The patches that it takes to reach an error."""

import math
from typing import Literal, TypedDict

from printer_char.planning.study.law import LawFit

HORIZON = 8  # How far a chart can see, in multiples of itself.
_OPEN = 100  # A range that ends beyond this many times the count is left open.


class TargetAnswer(TypedDict):
    """The patches that a median dE00 takes, and their 90 % range. None means out of reach."""

    de00: float
    verdict: Literal["reached", "reachable", "below the floor"]  # "reached": by this chart.
    patches: int | None
    low: int | None
    high: int | None
    summary: str  # The answer as a sentence.


def _below_the_floor(de00: float, floor: float, low: int | None) -> TargetAnswer:
    outlook = (
        f"more patches are unlikely to reach it, and it would take at least {low:,}"
        if low
        else "more patches will not reach it"
    )
    summary = f"A median dE00 of {de00:g} lies below the floor of {floor:.3f}: {outlook}."
    return TargetAnswer(
        de00=de00, verdict="below the floor", patches=None, low=low, high=None, summary=summary
    )


def answer_target(fit: LawFit, de00: float, smallest: int, whole: int) -> TargetAnswer:
    """No count is less than `smallest`, below which the law was never tried."""

    def count(patches: float) -> int:
        return max(math.ceil(patches), smallest)

    needed = float(fit.best.patches_for(de00))
    fewest, most = fit.range_of(fit.drawn.patches_for(de00))
    if math.isinf(needed):
        low = count(fewest) if fewest < _OPEN * whole else None
        return _below_the_floor(de00, float(fit.best.floor), low)
    patches = count(needed)
    low = count(min(fewest, needed))
    high = count(max(most, needed)) if most < _OPEN * patches else None
    span = f"to {high:,}" if high else "or more, and perhaps none is enough"
    answer = f"about {patches:,} patches (90 % range: {low:,} {span})"
    if patches == smallest:
        answer = f"no more than {smallest:,} patches, the fewest that were tried"
        answer += "" if high == smallest else f" (90 % range: {low:,} {span})"
    elif patches > HORIZON * whole:
        answer += f", which is further than a chart of {whole:,} can forecast"
    return TargetAnswer(
        de00=de00,
        verdict="reached" if patches <= whole else "reachable",
        patches=patches,
        low=low,
        high=high,
        summary=f"A median dE00 of {de00:g} takes {answer}.",
    )
