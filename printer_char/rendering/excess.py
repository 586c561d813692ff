"""By how much, and in which direction, each color lies outside a printer's gamut."""

from dataclasses import dataclass, replace
from typing import Self

from printer_char.arrays import Floats
from printer_char.separation.grid import ColorGrid
from printer_char.separation.inversion import Inversion
from printer_char.separation.matching import Priorities, match_weights
from printer_char.separation.relaxation import blurred

# Pictures hold their hues more firmly than single colors do, and a lighter color must stay lighter.
_FOR_PICTURES = Priorities(dark_chroma=0.33, light_chroma=0.75, hue=1.55)
_HOLD_GROWTH = 0.1  # Looser than a separation's, so that those weights tell.
_STEPS = 4
# In nodes. A 3D printer's gamut is hollow where its white runs out, and the nearest color leaps
# across that. The coarser grid that has alpha smooths it enough.
_HOLLOWS_BLUR = 1.0


@dataclass(frozen=True, eq=False)
class Excess:
    """A smooth field: a color less the nearest printable one, and nothing deep inside the gamut."""

    grid: ColorGrid
    table: Floats  # (3, *nodes)

    @classmethod
    def of(cls, inversion: Inversion) -> Self:
        grid = inversion.guide.grid
        colors = grid.colors
        goal = replace(inversion.goal(colors), weights=match_weights(colors, _FOR_PICTURES))
        recipes = goal.anchor
        solver = inversion.table_solver.held(growth=_HOLD_GROWTH)
        tonals = solver.solve_all(goal.keeping_apart(inversion.space, recipes), recipes, _STEPS)
        excess = (colors - solver.press.values(tonals))[:3].reshape(3, *grid.shape)
        is_hollow = inversion.press.voxel and not inversion.press.alpha_weight
        return cls(grid, blurred(excess, _HOLLOWS_BLUR) if is_hollow else excess)

    def at(self, colors: Floats) -> Floats:
        """(3, n) for colors (k, n)."""
        return self.grid.interpolate(self.table, colors)
