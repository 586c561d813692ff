"""Screening: short fits, which are thrown away, until the chart's faults are known."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from printer_char.arrays import Floats
from printer_char.model.ensemble import Ensemble
from printer_char.training.screening.findings import Findings, Step, Stretch
from printer_char.training.screening.misreads import Opinion
from printer_char.training.screening.refusals import (
    check_agreement,
    check_one_printer,
    hopeless_error,
)
from printer_char.training.screening.rough import polynomial_error, polynomial_lab
from printer_char.training.screening.steps import find_steps, learned
from printer_char.training.screening.stretches import find_stretches, lengthened
from printer_char.training.targets import Targets

ShortFit = Callable[[Targets, Sequence[Step]], Ensemble]

_MOST_REFITS = 3
_LEAST_MEMBERS = 5  # Fewer may agree by chance on a reading that they have all seen.
# See `stretches`. A rough model is often wrong about a whole ramp, so it needs more.
_ROUGH_EVIDENCE = 10
_FITTED_EVIDENCE = 5


def _findings(targets: Targets, opinion: Opinion, steps: tuple[Step, ...]) -> Findings:
    stretches = find_stretches(targets.patches.lab, opinion.expected, _FITTED_EVIDENCE)
    findings = Findings(np.zeros(len(targets.patches), bool), stretches, steps)
    chart = findings.mend(targets)
    check_one_printer(chart, opinion.expected)
    return replace(findings, misread=opinion.wrong(chart, steps))


def review(targets: Targets, ensemble: Ensemble) -> Findings:
    """The findings for an ensemble that has trained on every reading as it stood."""
    opinion = Opinion(targets, ensemble)
    findings = _findings(targets, opinion, ())
    check_agreement(findings.mend(targets), opinion.expected, weak=True)
    if ensemble.members < _LEAST_MEMBERS:
        return replace(findings, misread=np.zeros_like(findings.misread))
    return findings


def at_a_glance(targets: Targets, rough_lab: Floats) -> Findings:
    """The stretches that show even against a rough idea of each patch's color."""
    stretches = find_stretches(targets.patches.lab, rough_lab, _ROUGH_EVIDENCE)
    return Findings(np.zeros(len(rough_lab), bool), stretches)


def by_polynomial(targets: Targets) -> Findings:
    """The stretches that show against a polynomial, where no model of the printer is at hand.

    On a chart in regular order it bends to a long slip, of which only pieces then show. So a piece
    is made longer wherever that lets a polynomial fit better.
    """
    patches = targets.patches
    glance = at_a_glance(targets, polynomial_lab(patches.tonals, patches.lab))

    def error(stretches: tuple[Stretch, ...]) -> float:
        return polynomial_error(patches, replace(glance, stretches=stretches).readings)

    stretches = glance.stretches
    for toward in (0, len(patches) - 1):
        if longer := list(lengthened(stretches, toward)):
            stretches = min([stretches, *longer], key=error)
    return replace(glance, stretches=stretches)


def screen(targets: Targets, fit: ShortFit, glance: Findings) -> Findings:
    """Find misreads and tone steps, or refuse the chart. Without doubts, that takes one fit.

    A fit bends toward a wrong reading that it trains on, so those in doubt are judged by another
    fit that leaves them out. The first leaves out the primaries, which it would learn by heart.
    """
    patches = targets.patches
    none = np.zeros(len(patches), bool)
    trained = replace(glance, misread=patches.is_primary).mend(targets)
    opinion = Opinion(trained, fit(trained, ()))
    findings = _findings(targets, opinion, ())

    smooth = opinion.ensemble
    chart = replace(findings, misread=none).mend(targets)
    steps = find_steps(chart.patches.take(chart.used), smooth)
    left_out = opinion.doubtful(chart, steps)
    in_doubt = findings.suspects | (left_out & trained.used)
    if not (steps or in_doubt.any() or hopeless_error(chart, opinion.expected)):
        return findings

    for _ in range(_MOST_REFITS):
        earlier = replace(findings, misread=left_out)
        trained = earlier.mend(targets)
        opinion = Opinion(trained, fit(trained, steps))
        steps = tuple(s for s in steps if learned(s, smooth, opinion.ensemble, patches.tonals))
        findings = _findings(targets, opinion, steps)
        if (findings.readings != earlier.readings).any():
            left_out = opinion.doubtful(replace(findings, misread=none).mend(targets), steps)
        elif findings.misread.any() and (findings.misread != left_out).any():
            left_out = findings.misread  # Those that were cleared may yet speak for them.
        else:
            break
    check_agreement(findings.mend(targets), opinion.expected)
    return findings
