"""Color differences. CIEDE2000 (CIE 142:2001) has a finite gradient everywhere."""

from math import pi, radians

import numpy as np

from printer_char.arrays import Floats, Namespace, Tensor

# Keeps square roots and hue angles differentiable at zero error and zero chroma.
_TINY = 1e-12


def _vividness(chroma: Tensor, xp: Namespace) -> Tensor:
    seventh = (chroma / 25) ** 7
    return xp.sqrt(seventh / (seventh + 1) + _TINY)


def _chroma(a: Tensor, b: Tensor, xp: Namespace) -> Tensor:
    return xp.sqrt(a * a + b * b + _TINY)


def _hue(a: Tensor, b: Tensor, xp: Namespace) -> Tensor:
    hue = xp.arctan2(b, xp.where(a * a + b * b > _TINY, a, 1.0))
    return xp.where(hue < 0, hue + 2 * pi, hue)


def _stretch(chroma: Tensor, xp: Namespace) -> Tensor:
    """1 + G, by which a* grows near grey."""
    return 1.5 - _vividness(chroma, xp) / 2


def _tolerances(light: Tensor, chroma: Tensor, hue: Tensor, xp: Namespace) -> list[Tensor]:
    """SL, SC, SH and the rotation term RT."""
    from_middle = xp.square(light - 50)
    hue_weight = (
        1
        - 0.17 * xp.cos(hue - radians(30))
        + 0.24 * xp.cos(2 * hue)
        + 0.32 * xp.cos(3 * hue + radians(6))
        - 0.20 * xp.cos(4 * hue - radians(63))
    )
    blueness = xp.exp(-xp.square((hue - radians(275)) / radians(25)))
    return [
        1 + 0.015 * from_middle / xp.sqrt(20 + from_middle),
        1 + 0.045 * chroma,
        1 + 0.015 * chroma * hue_weight,
        -2 * _vividness(chroma, xp) * xp.sin(radians(60) * blueness),
    ]


def weighted_differences(first: Tensor, second: Tensor, xp: Namespace = np) -> list[Tensor]:
    """ΔL'/SL, ΔC'/SC, ΔH'/SH and the rotation term RT, for Lab arrays of shape (..., 3)."""
    l1, a1, b1 = xp.unstack(first, axis=-1)
    l2, a2, b2 = xp.unstack(second, axis=-1)
    stretch = _stretch((_chroma(a1, b1, xp) + _chroma(a2, b2, xp)) / 2, xp)
    c1, c2 = _chroma(a1 * stretch, b1, xp), _chroma(a2 * stretch, b2, xp)
    h1, h2 = _hue(a1 * stretch, b1, xp), _hue(a2 * stretch, b2, xp)

    wraps = xp.abs(h2 - h1) > pi + _TINY  # Exactly opposite hues do not, however they round.
    turn = xp.where(wraps, h2 - h1 - 2 * pi * xp.sign(h2 - h1), h2 - h1)
    hue = xp.mod(h1 + turn / 2, 2 * pi)
    for_light, for_chroma, for_hue, rotation = _tolerances((l1 + l2) / 2, (c1 + c2) / 2, hue, xp)
    hue_difference = 2 * xp.sqrt(c1 * c2) * xp.sin(turn / 2)
    return [(l2 - l1) / for_light, (c2 - c1) / for_chroma, hue_difference / for_hue, rotation]


def de00_metric(lab: Floats) -> Floats:
    """(n, 3, 3) for Lab (n, 3). Each turns a small step from its color into one of length dE00."""
    light, a, b = lab.T
    stretch = _stretch(_chroma(a, b, np), np)
    hue = _hue(a * stretch, b, np)
    chroma = _chroma(a * stretch, b, np)
    for_light, for_chroma, for_hue, rotation = _tolerances(light, chroma, hue, np)
    nothing = np.zeros(len(lab))
    lighter = np.array([1 / for_light, nothing, nothing])
    outward = np.array([nothing, stretch * np.cos(hue), np.sin(hue)]) / for_chroma
    around = np.array([nothing, -stretch * np.sin(hue), np.cos(hue)]) / for_hue
    # c² + h² + RT c h, with the square completed.
    rows = [lighter, outward + rotation / 2 * around, np.sqrt(1 - rotation**2 / 4) * around]
    return np.transpose(rows, (2, 0, 1))


def delta_e00(first: Tensor, second: Tensor, xp: Namespace = np) -> Tensor:
    """dE00 between Lab arrays of shape (..., 3)."""
    light, chroma, hue, rotation = weighted_differences(first, second, xp)
    return xp.sqrt(light * light + chroma * chroma + hue * hue + rotation * chroma * hue + _TINY)


def lch_differences(first: Floats, second: Floats) -> Floats:
    """(..., 3) CIE 1976 ΔL*, ΔC* and ΔH*, with their signs: the first Lab minus the second."""
    one, other = (lab[..., 1] + 1j * lab[..., 2] for lab in (first, second))
    turn = one * other.conj()
    hue = 2 * np.sqrt(np.abs(turn)) * np.sin(np.angle(turn) / 2)
    return np.stack([first[..., 0] - second[..., 0], np.abs(one) - np.abs(other), hue], axis=-1)


def delta_ch(first: Floats, second: Floats) -> Floats:
    """(...,) ΔCh, the distance in a* and b* by which greys are judged."""
    return np.asarray(np.linalg.norm(first[..., 1:] - second[..., 1:], axis=-1))
