"""The mixes of cyan, magenta and yellow that a reference prints as greys."""

import itertools

import numpy as np

from printer_char.arrays import Bools, Floats
from printer_char.references.ramps import coverage
from printer_char.references.reference import CMY, Reference

GREY_CHROMA = 5
_SEARCHES = ((0.5, 0.05), (0.05, 0.01))  # The reach and the step of a coarse and of a fine one.


def _cast(paper: Floats, lightness: Floats) -> Floats:
    """(..., 2) the a* and b* of the paper that a grey of that L* keeps."""
    return np.asarray(np.nan_to_num(paper[1:] * lightness[..., None] / paper[0]))


def is_grey(lab: Floats, paper: Floats) -> Bools:
    """(n,) true near the neutral axis, or near the axis from black to a tinted paper."""
    offsets = lab[:, 1:], lab[:, 1:] - _cast(paper, lab[:, 0])
    return np.asarray(np.linalg.norm(offsets, axis=2).min(axis=0) <= GREY_CHROMA)


def cmy_channels(reference: Reference) -> list[int] | None:
    inks = reference.inks
    return [inks.index(ink) for ink in CMY] if set(CMY) <= set(inks) else None


def is_cmy_mix(reference: Reference, tonals: Floats) -> Bools:
    """(n,) true where cyan, magenta and yellow all print, and nothing else does."""
    wanted = [ink in CMY for ink in reference.inks]
    return np.asarray(
        ((coverage(reference.device, tonals) > 0) == wanted).all(1) & (sum(wanted) == 3)
    )


def neutral_tonals(
    reference: Reference, cmy: list[int], cyans: Floats, *, tinted: bool = False
) -> Floats:
    """(levels, channels) each amount of cyan, with the magenta and yellow that make it neutral.

    With `tinted`, greys keep their share of the paper's cast. The reference must know all mixes.
    """
    inks = np.zeros((len(cyans), len(reference.inks)))
    inks[:, cmy] = 0.5
    inks[:, cmy[0]] = cyans
    paper = reference.paper * [1, tinted, tinted]
    for reach, step in _SEARCHES:
        moves = np.array(
            list(itertools.product(np.arange(-reach, reach + step / 2, step), repeat=2))
        )
        tried = np.repeat(inks[:, None], len(moves), axis=1)
        tried[..., cmy[1:]] = (tried[..., cmy[1:]] + moves).clip(0, 1)
        lab = reference.lab(coverage(reference.device, tried.reshape(-1, inks.shape[1])))
        chroma = np.linalg.norm(lab[:, 1:] - _cast(paper, lab[:, 0]), axis=1)
        inks = tried[np.arange(len(cyans)), chroma.reshape(len(cyans), -1).argmin(axis=1)]
    return coverage(reference.device, inks)
