"""Strips that were read backward, and stretches whose readings slipped along the sheet."""

from collections.abc import Iterator, Sequence
from typing import Literal

import numpy as np

from printer_char.arrays import Floats, Ints
from printer_char.colorimetry.difference import delta_e00
from printer_char.neighbors import nearest
from printer_char.training.screening.findings import Stretch

_USUAL_SLIPS = (-2, -1, 1, 2)  # Always tried. Any other slip, and any reversal, needs votes.
_LOOKALIKES = 8
_LEAST_VOTES = 3
_MOST_GUESSES = 60  # Of each kind.
_MOST_VOTERS = 2000
_LEAST_PATCHES = 4
_LENGTHS = 24
_NOISE = 0.5  # dE00 that says nothing.
# A patch's evidence is the logarithm of how many times better its reading fits the other patch.
_HOPELESS = 7  # Times the usual error. A worse fit is no more wrong.
_MOST_EVIDENCE = 2.0  # Against.
_TOLL = 0.25  # Taken from each patch, so that a stretch does not grow by chance.

Guess = tuple[Literal["reversed", "slipped"], Ints]  # With each reading's owner, if it is right.


def _favorites(votes: Ints) -> Ints:
    values, counts = np.unique(votes, return_counts=True)
    best = np.argsort(-counts, kind="stable")[:_MOST_GUESSES]
    return values[best[counts[best] >= _LEAST_VOTES]]


def _guesses(lab: Floats, expected: Floats, errors: Floats, usual: float) -> Iterator[Guess]:
    """Each reading that fits badly votes for the patches that it looks like."""
    rows = np.arange(len(lab))
    voters = np.flatnonzero(errors > 3 * usual)[:_MOST_VOTERS, None]
    alike = nearest(lab[voters[:, 0]], expected, min(_LOOKALIKES, len(lab)))[1]
    fits = delta_e00(lab[voters], expected[alike]) < errors[voters] / 2
    for shift in np.union1d(_favorites((alike - voters)[fits]), _USUAL_SLIPS):
        yield "slipped", rows + shift
    for ends in _favorites((alike + voters)[fits]):
        yield "reversed", ends - rows


def _best_span(evidence: Floats) -> tuple[float, int, slice]:
    """The highest sum of neighbors in any row of `evidence`; that row; and those neighbors."""
    sums = np.pad(evidence.cumsum(axis=1), ((0, 0), (1, 0)))
    totals = sums - np.minimum.accumulate(sums, axis=1)
    guess, stop = divmod(int(totals.argmax()), sums.shape[1])
    return float(totals.max()), guess, slice(int(sums[guess, : stop + 1].argmin()), stop)


def find_stretches(lab: Floats, expected: Floats, least_evidence: float) -> tuple[Stretch, ...]:
    """Stretches whose readings `lab` fit the `expected` colors of other patches far better."""
    errors = delta_e00(lab, expected)
    usual = float(np.median(errors)) + _NOISE
    rows = np.arange(len(lab))
    guesses = list(_guesses(lab, expected, errors, usual))
    evidence = np.empty((len(guesses), len(lab)))
    misfit = np.minimum(errors, _HOPELESS * usual) + usual
    for own, (fault, owners) in zip(evidence, guesses, strict=True):
        partners = owners.clip(0, len(lab) - 1)
        gains = np.log(misfit / (delta_e00(lab, expected[partners]) + usual))
        own[:] = gains.clip(-_MOST_EVIDENCE) - _TOLL
        if fault == "reversed":  # Two patches trade readings, so they stand or fall together.
            own[:] = (own + own[partners]) / 2
        own[owners != partners] = -len(lab)

    found: list[Stretch] = []
    while True:
        total, guess, span = _best_span(evidence)
        if total < least_evidence:
            return tuple(sorted(found, key=lambda stretch: stretch.rows[0]))
        evidence[:, span] = -len(lab)
        fault, owners = guesses[guess]
        if len(rows[span]) >= _LEAST_PATCHES:
            found.append(Stretch(fault, rows[span], owners[span]))


def lengthened(stretches: Sequence[Stretch], toward: int) -> Iterator[tuple[Stretch, ...]]:
    """The stretches, with the longest usual slip going on for various ways toward a row."""
    slips = [s for s in stretches if s.shift in _USUAL_SLIPS]
    if not slips:
        return
    slip = max(slips, key=lambda slip: len(slip.rows))
    first, last = slip.rows[[0, -1]]
    last_end = toward - max(slip.shift, 0) if toward else -min(slip.shift, 0)
    for end in np.linspace(last if toward else first, last_end, _LENGTHS).astype(int)[1:]:
        rows = np.arange(min(first, end), max(last, end) + 1)
        others = (s for s in stretches if not np.isin(s.rows, rows).any())
        yield (*others, Stretch("slipped", rows, rows + slip.shift))
