"""Knowing an ink by the color of its solid."""

import math
from dataclasses import dataclass

import numpy as np

from printer_char.arrays import Bools, Floats
from printer_char.formats.channels import named_inks
from printer_char.measurements.patches import Patches

# Where the CIELAB hue of each solid starts, and how many degrees it spans.
_HUES = {
    "cyan": (205, 75), "blue": (280, 15), "violet": (295, 35), "magenta": (330, 50),
    "red": (20, 23), "orange": (43, 32), "yellow": (75, 40), "green": (115, 90),
}  # fmt: skip
_HUE_DOUBT = 15  # Degrees beyond its range before a solid contradicts a name.
_WITNESSES = 5  # The patches nearest to a solid, which check one another.


@dataclass(frozen=True)
class Solid:
    """The patch that comes closest to one full channel alone."""

    sample_id: str
    lightness: float
    chroma: float
    hue: float
    confirmed: bool  # Another patch bears it out.

    def _has_hue_of(self, ink: str, doubt: float = 0) -> bool:
        start, span = _HUES[ink]
        return (self.hue - start + doubt) % 360 < span + 2 * doubt

    @property
    def ink(self) -> str:
        """The ink that it looks like, or ""."""
        if self.chroma < 20:
            return "black" if self.lightness < 45 and self.chroma < 15 else ""
        return next(ink for ink in _HUES if self._has_hue_of(ink))

    def contradicts(self, ink: str) -> bool:
        if ink in _HUES:
            return self.chroma < 8 or not self._has_hue_of(ink, _HUE_DOUBT)
        if ink == "black":
            return self.chroma > 25 or self.lightness > 70
        return ink in ("clear", "white") and self.chroma > 30

    def __str__(self) -> str:
        color = f"L* {self.lightness:.0f}, C* {self.chroma:.0f}, h {self.hue:.0f}°"
        return f"patch {self.sample_id}: {color}"


def _confirmed(lab: Floats) -> Bools:
    """The colors that another bears out, by a like hue and no less lightness."""
    chroma = np.hypot(lab[:, 1], lab[:, 2])
    apart = np.linalg.norm(lab[:, None, 1:] - lab[:, 1:], axis=2)
    alike = apart < 10 + np.maximum.outer(chroma, chroma) / 2
    confirms = alike & (lab[:, :1] < lab[:, 0] + 10) & ~np.eye(len(lab), dtype=bool)
    return np.asarray(confirms.any(axis=1))


def find_solid(patches: Patches, channel: int) -> Solid | None:
    """None if no patch is mostly that channel. A misread solid gives way to the next best."""
    own = patches.tonals[:, channel]
    others = patches.tonals.sum(axis=1) - own
    rows = np.argsort(2 * others - own, kind="stable")[:_WITNESSES]
    rows = rows[(own[rows] >= 0.6) & (others[rows] <= 0.3 * own[rows])]
    if patches.device.additive or not len(rows):
        return None
    confirmed = _confirmed(patches.lab[rows])
    row = rows[confirmed.argmax()]
    lightness, a, b = patches.lab[row]
    hue = math.degrees(math.atan2(b, a)) % 360
    return Solid(patches.ids[row], lightness, math.hypot(a, b), hue, bool(confirmed.any()))


def identify_inks(patches: Patches) -> tuple[str, ...]:
    """Each channel's ink by its name, or else by its solid, or else its number. All differ."""
    inks = list(named_inks(patches.device))
    solids = {at: solid for at in range(len(inks)) if (solid := find_solid(patches, at))}
    for at, solid in solids.items():
        if solid.confirmed and solid.contradicts(inks[at]):
            inks[at] = ""
    for at in sorted(solids, key=lambda at: solids[at].lightness):  # Of two cyans, the darker.
        if not inks[at] and solids[at].ink not in inks:
            inks[at] = solids[at].ink
    return tuple(
        ink if ink and ink not in inks[:at] else f"channel {at + 1}" for at, ink in enumerate(inks)
    )
