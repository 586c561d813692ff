"""What a press room looks at: tone value increase, the solids' hexagon and the grey balance."""

import numpy as np

from printer_char.report.figures.solids import GreyPatch, SolidPatch
from printer_char.report.figures.tones import InkTones
from printer_char.report.plots.drawing import (
    BLUE,
    GREEN,
    MUTED,
    RED,
    Key,
    Picture,
    css_color,
    drawing,
    trace,
)

_HEXAGON = ("cyan", "green (C+Y)", "yellow", "red (M+Y)", "magenta", "blue (C+M)")
_FEWEST_GREYS = 3
_MOST_MARKED_STEPS = 30


def _tone_picture(
    picture: Picture, tones: dict[str, InkTones], colors: dict[str, str], *, sctv: bool
) -> Picture:
    with drawing(picture, "Nominal tone value, %", "Increase, %") as axes:
        axes.axhline(0, color=MUTED, linewidth=0.6)
        for ink, own in tones.items():
            values = own["sctv"] if sctv else own
            nominal = np.array(own["nominal"])
            marker = "o" if len(nominal) <= _MOST_MARKED_STEPS else ""
            increase = values["measured"] - nominal
            trace(picture, axes, nominal, increase, Key(ink, colors[ink]), marker=marker, ms=3)
            if values["aim"]:
                axes.plot(nominal, values["aim"] - nominal, "--", color=colors[ink], linewidth=1)
        axes.set_xlim(0, 100)
    picture.legend.append(Key("reference", MUTED, "dashed"))
    return picture


def tone_pictures(tones: dict[str, InkTones], colors: dict[str, str]) -> list[Picture]:
    """`colors` has a line's color for each ink."""
    process = {ink: own for ink, own in tones.items() if own["method"] == "colorimetric"}
    pictures = []
    if process:
        picture = Picture("Tone value increase", "Colorimetric.")
        pictures.append(_tone_picture(picture, process, colors, sctv=False))
    if tones:
        picture = Picture("Spot color tone value (SCTV)", "An ink that is linear in it lies on 0.")
        pictures.append(_tone_picture(picture, tones, colors, sctv=True))
    return pictures


def hexagon_pictures(solids: dict[str, SolidPatch], names: tuple[str, str]) -> list[Picture]:
    """Empty if the sheet has fewer than three of its corners."""
    corners = [solids[name] for name in _HEXAGON if name in solids]
    if len(corners) < 3:
        return []
    picture = Picture("Solids and overprints")
    measured = np.array([patch["measured"] for patch in (*corners, corners[0])])
    aims = np.array([patch["predicted"] for patch in (*corners, corners[0])])
    with drawing(picture, "a*", "b*") as axes:
        trace(picture, axes, measured[:, 1], measured[:, 2], Key(names[0], BLUE), linewidth=1.2)
        trace(picture, axes, aims[:, 1], aims[:, 2], Key(names[1], RED, "dashed"), linewidth=1.2)
        faces = [css_color(lab) for lab in measured.tolist()]
        axes.scatter(measured[:, 1], measured[:, 2], s=36, c=faces, zorder=3)
        axes.set_aspect("equal", "datalim")
    return [picture]


def grey_pictures(greys: list[GreyPatch]) -> list[Picture]:
    if len(greys) < _FEWEST_GREYS:
        return []
    note = (
        "Greys of cyan, magenta and yellow. Above 0 is lighter, redder and yellower than the aim."
    )
    picture = Picture("Grey balance", note)
    cyan = [grey["cyan"] for grey in greys]
    differences = np.array([(g["delta_l"], g["delta_a"], g["delta_b"]) for g in greys])
    keys = Key("ΔL*", GREEN, "ring"), Key("Δa*", RED, "ring"), Key("Δb*", BLUE, "ring")
    with drawing(picture, "Cyan, %", "Difference") as axes:
        axes.axhline(0, color=MUTED, linewidth=0.8)
        for values, key in zip(differences.T, keys, strict=True):
            axes.plot(cyan, values, "o", mec=key.color, mfc="none", mew=1.2)
        reach = max(2.0, 1.15 * float(np.abs(differences).max()))
        axes.set(xlim=(0, 102), ylim=(-reach, reach))
    picture.legend += keys
    return [picture]
