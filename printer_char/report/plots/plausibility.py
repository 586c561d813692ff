"""Pictures of a model's plausibility, and of the ladders that its training climbed."""

import numpy as np

from printer_char.arrays import Floats
from printer_char.model.model import Model
from printer_char.model.record import RelationAudit, Rung
from printer_char.model.relations import Monotonic, band_lightness
from printer_char.report.figures.plausibility import RAMP, ModelPair, held_channels, ramp_through
from printer_char.report.plots.drawing import (
    BLUE,
    GREEN,
    INK,
    MUTED,
    RED,
    THIRD,
    VIOLET,
    Key,
    Picture,
    drawing,
    logarithmic_x,
    trace,
)
from printer_char.training.escalation import ALLOWED_RISE

_GRID = np.linspace(0, 1, 49)


def _quantity(model: Model, monotonic: Monotonic | None, tonals: Floats) -> Floats:
    """What the relation is about; L* where there is none."""
    bands, alpha = model.ensemble.respond(tonals)
    if monotonic is None:
        return np.asarray(band_lightness(np, model.ensemble.weights, bands.T))
    sign = 1 if monotonic.relation.direction == "falls" else -1
    return np.asarray(sign * monotonic.falling(np, bands.T, alpha))


def _quantity_name(monotonic: Monotonic | None) -> str:
    quantity = monotonic.relation.quantity if monotonic else "lightness"
    return {"lightness": "L*"}.get(quantity, quantity.capitalize())


def _axis_label(model: Model, channel: int) -> str:
    return f"{model.profile.channels[channel]} ({model.device.channels[channel]})"


def _ramps(model: Model, monotonic: Monotonic, audit: RelationAudit) -> Picture:
    scale = model.device.scale
    channel = monotonic.channel
    name = _quantity_name(monotonic)
    note = "Ramps through the audit's steepest points (dots): those nearest to a reversal."
    picture = Picture(f"{name} along {monotonic.relation.channel}", note)
    searches = (audit["uniform"], BLUE), (audit["climb"], RED)
    with drawing(picture, _axis_label(model, channel), name) as axes:
        starts = [(np.array(search["worst_at"]) / scale, color) for search, color in searches]
        for at, color in [*starts, (0 * starts[0][0] + model.device.additive, MUTED)]:
            key = Key(held_channels(model, at, [channel]), color)
            if key.label in [shown.label for shown in picture.legend]:
                continue
            tonals = ramp_through(model, at, channel)
            marked = [] if color == MUTED else [int(np.abs(RAMP - at[channel]).argmin())]
            values = _quantity(model, monotonic, tonals)
            trace(picture, axes, scale * RAMP, values, key, marker="o", markevery=marked)
    return picture


def _contours(model: Model, monotonic: Monotonic | None, at: Floats) -> Picture:
    """Chen and Urban's Figure 2, which sets yellow against black."""
    inks = model.profile.channels
    name = _quantity_name(monotonic)
    along = monotonic.channel if monotonic else len(inks) - 1
    across = inks.index("yellow") if "yellow" in inks and inks[along] != "yellow" else along - 1
    across %= len(inks)
    tonals = np.tile(at, (len(_GRID), len(_GRID), 1))
    tonals[..., along], tonals[..., across] = np.meshgrid(_GRID, _GRID)
    values = _quantity(model, monotonic, tonals.reshape(-1, len(inks))).reshape(len(_GRID), -1)
    note = (
        f"With {held_channels(model, at, [along, across])}. Islands and kinks would print as bands."
    )
    picture = Picture(f"{name} over {inks[along]} and {inks[across]}", note)
    with drawing(picture, _axis_label(model, along), _axis_label(model, across)) as axes:
        grid = model.device.scale * _GRID
        bands = axes.contourf(grid, grid, values, levels=12, cmap="Blues_r", alpha=0.55)
        lines = axes.contour(bands, colors=INK, linewidths=0.6)
        axes.clabel(lines, fontsize=7.5, fmt="%g")
        axes.grid(False)
    return picture


def plausibility_pictures(model: Model) -> list[Picture]:
    pictures = []
    has_pairs = model.ensemble.channels > 1 and not model.mixture  # Two channels that vary freely.
    for monotonic, audit in zip(model.relations, model.record["audit"]["relations"], strict=True):
        pictures.append(_ramps(model, monotonic, audit))
        if has_pairs:
            at = np.array(audit["climb"]["worst_at"]) / model.device.scale
            pictures.append(_contours(model, monotonic, at))
    if has_pairs and not pictures:
        middle = np.full(model.ensemble.channels, 0.5 * model.device.additive)
        pictures.append(_contours(model, None, middle))
    return pictures


def overlaid_ramps(models: ModelPair, names: tuple[str, str]) -> list[Picture]:
    """Two models along one channel, as Chen and Urban set RPDL beside PDL."""
    pictures = []
    for ramp in models["ramps"]:
        picture = Picture(f"{ramp['quantity']} along {ramp['channel']}", f"With {ramp['others']}.")
        with drawing(picture, f"{ramp['channel']}, %", ramp["quantity"], THIRD) as axes:
            trace(picture, axes, 100 * RAMP, ramp["sheet"], Key(names[0], BLUE))
            trace(picture, axes, 100 * RAMP, ramp["reference"], Key(names[1], RED, "dashed"))
        pictures.append(picture)
    return pictures


def _ladder(name: str, rungs: list[Rung]) -> Picture:
    weights = [rung["weight"] for rung in rungs]
    errors = [rung["validation_de00"] for rung in rungs]
    kept = [rung for rung in rungs if rung["kept"]][-1:]
    outcome = f"Kept {kept[0]['weight']:.3g}" if kept else "None kept"
    picture = Picture(name, f"{outcome}. Stop: {rungs[-1]['stop'] or 'out of rounds'}.")
    with drawing(picture, "Weight", "Validation ΔE00", THIRD) as axes:
        logarithmic_x(axes)
        axes.plot(weights, errors, "o-", color=BLUE)
        axes.axhline(ALLOWED_RISE * min(errors), color=VIOLET, linestyle="--", linewidth=1.2)
        for rung in kept:
            at = rung["weight"], rung["validation_de00"]
            axes.plot(*at, "o", ms=10, mew=1.6, mec=GREEN, mfc="none")
        shown = sorted(set(weights))
        axes.set_xticks(ticks := shown[:: -(-len(shown) // 5)], [f"{x:.3g}" for x in ticks])
        axes.set_xlim(min(weights) / 2, max(weights) * 2)
        axes.set_ylim(0.97 * min(errors), 1.02 * max(*errors, ALLOWED_RISE * min(errors)))
    picture.legend = [Key("5 % line", VIOLET, "dashed"), Key("Kept", GREEN, "ring")]
    return picture


def is_repair(rung: Rung) -> bool:
    return rung.get("repair", False)


def ladder_pictures(escalation: list[Rung]) -> list[Picture]:
    """Repairs get none: their 5 % line comes from an error that is not among their rungs."""
    names = dict.fromkeys(rung["ladder"] for rung in escalation if not is_repair(rung))
    return [_ladder(name, [r for r in escalation if r["ladder"] == name]) for name in names]
