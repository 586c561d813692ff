"""Write docs/rendering.png: a test picture, and its soft proofs on the FOGRA39L example.

    python docs/rendering.py [MODEL]

Needs ArgyllCMS and Little CMS. The model stands in for the print.
"""

import colorsys
import sys
import tempfile
from pathlib import Path

import numpy as np
from matplotlib import pyplot

sys.path.insert(0, str(ROOT := Path(__file__).parents[1]))

import printer_char
from benchmarks import argyll, lcms
from printer_char.rendering.black_point import with_black_at
from printer_char.rendering.source import lab_to_srgb
from printer_char.separation.press import Press

WIDTH = 300
ADOBE_RGB = "/usr/share/color/argyll/ref/ClayRGB1998.icm"
BARS = ["000000 ffffff", "0000ff ffffff", "000030 0000ff", "1040c0 b0d8ff", "301810 ffdcc0"]


def picture() -> np.ndarray:
    """A rainbow from white to black above some gradients, on 0-1."""
    rainbow = [
        [colorsys.hls_to_rgb(hue, light, 1) for hue in np.linspace(0, 1, WIDTH)]
        for light in np.linspace(1, 0, 200)
    ]
    ends = np.array([list(bytes.fromhex(bar)) for bar in BARS]).reshape(-1, 2, 3) / 255
    bars = np.linspace(ends[:, 0], ends[:, 1], WIDTH, axis=1).repeat(20, axis=0)
    return np.concatenate([rainbow, bars])


def proof(model: printer_char.Model, profile: Path, rgb: np.ndarray) -> np.ndarray:
    inks = lcms.convert(255 * rgb.reshape(-1, 3), "*sRGB", profile, lcms.PERCEPTUAL)
    lab = Press.of(model).relative_lab(inks / 100)
    return lab_to_srgb(with_black_at(lab, lab[:, 0].min(), 0)).reshape(rgb.shape)


def main() -> None:
    patches = printer_char.read_measurements(ROOT / "examples/FOGRA39L.ti3")
    model = printer_char.load_model(sys.argv[1]) if sys.argv[1:] else printer_char.train(patches)
    panels = {"sRGB": (rgb := picture())}
    with tempfile.TemporaryDirectory() as scratch:
        peer = argyll.colprof(patches, Path(scratch, "peer"), "-qm", "-l300", "-S", ADOBE_RGB)
        printer_char.write_icc(model, ours := Path(scratch, "ours.icc"), ink_limit=300)
        panels["colprof -qm -S AdobeRGB"] = proof(model, peer, rgb)
        panels["printer-char icc"] = proof(model, ours, rgb)
    figure, axes = pyplot.subplots(1, len(panels), figsize=(9.3, 3.4), layout="constrained")
    for axis, (title, panel) in zip(axes, panels.items(), strict=True):
        axis.imshow(panel)
        axis.set_title(title, fontsize=10)
        axis.set_axis_off()
    figure.savefig(ROOT / "docs/rendering.png", dpi=100, metadata={"Software": None})


if __name__ == "__main__":
    main()
