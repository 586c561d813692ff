"""`link` against ArgyllCMS's `collink -qh -G -f`, both read through Little CMS.

    python -m benchmarks.links SOURCE.icc DESTINATION.icc [--model MODEL] [--peer LINK.icc]

Both are CMYK profiles. The destination must carry its measurements, and its colorimetric table
stands in for the print. A model and Argyll's link are used again if they exist.
"""

import argparse
import tempfile
from collections.abc import Iterator
from pathlib import Path

import iccdev
import numpy as np

from benchmarks import argyll, harness, lcms
from printer_char import default_ink_limit, load_model, separate
from printer_char.colorimetry.difference import delta_e00
from printer_char.separation.press import Press

GRADIENTS, STEPS, COLORS = 300, 64, 4000


def _printed(cmyk: np.ndarray, link: Path, destination: Path) -> tuple[np.ndarray, np.ndarray]:
    inks = lcms.through_link(cmyk.reshape(-1, 4), link)
    lab = lcms.convert(inks, destination, "*Lab", lcms.RELATIVE)
    return inks.reshape(cmyk.shape), lab.reshape(*cmyk.shape[:-1], 3)


def _in_gamut(source: Path, bundle: Path) -> tuple[np.ndarray, np.ndarray]:
    """Source values whose colors, relative to the paper, the printer has; and those colors."""
    cmyk = np.random.default_rng(0).uniform(-20, 100, (COLORS, 4)).clip(0)
    model = load_model(bundle)
    press = Press.of(model)
    lab = lcms.convert(cmyk, source, "*Lab", lcms.RELATIVE)
    printable = separate(model, press.absolute_lab(lab)).de00 < 0.05
    return cmyk[printable], lab[printable]


def _figures(args: argparse.Namespace, link: Path) -> dict[str, float]:
    ends = np.random.default_rng(1).uniform(-20, 100, (2, GRADIENTS, 4)).clip(0)
    inks, lab = _printed(np.linspace(*ends, STEPS, axis=1), link, args.destination)
    cmyk, asked = _in_gamut(args.source, args.model)
    return {
        "Sharpest bend in ink along a gradient, %": np.abs(np.diff(inks, 2, axis=1))
        .max((1, 2))
        .mean(),
        "The same in Lab": np.linalg.norm(np.diff(lab, 2, axis=1), axis=2).max(axis=1).mean(),
        "Mean dE00 in gamut": delta_e00(asked, _printed(cmyk, link, args.destination)[1]).mean(),
    }


def _checks(args: argparse.Namespace, scratch: Path) -> Iterator[harness.Check]:
    if not args.model.exists():
        harness.command("train", args.destination, "-o", args.model)
    ours, relative = scratch / "link.icc", scratch / "relative.icc"
    took = harness.seconds(harness.command, "link", args.source, args.model, "-o", ours)
    harness.command("link", args.source, args.model, "-o", relative, "--intent", "relative")
    if args.peer.exists():
        yield "Seconds", f"{took:.1f}", "", True
    else:
        limit = f"-l{default_ink_limit(load_model(args.model)).percent:g}"
        words = "collink", "-qh", "-G", "-f", limit, args.source, args.destination, args.peer
        theirs = harness.seconds(argyll.run, *words)
        yield "Seconds, and `collink`'s", f"{took:.1f}, {theirs:.0f}", "1/20", took <= theirs / 20
    status = iccdev.validate_profile_file(ours).status
    yield "`iccdev`", status.name, "OK", status == 0
    by_default, colorimetric, peers = (_figures(args, link) for link in (ours, relative, args.peer))
    for name, peer in peers.items():
        figure = f"{by_default[name]:.2f}, {colorimetric[name]:.2f}, {peer:.2f}"
        holds = by_default[name] <= peer
        yield (
            f"{name}: ours, with `--intent relative`, and `collink`'s",
            figure,
            "no more by default",
            holds,
        )


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
        parser.add_argument("source", type=Path)
        parser.add_argument("destination", type=Path)
        parser.add_argument("--model", type=Path, default=Path(scratch, "model.h5"))
        parser.add_argument("--peer", type=Path, default=Path(scratch, "collink.icc"))
        harness.finish(_checks(parser.parse_args(), Path(scratch)))


if __name__ == "__main__":
    main()
