"""ICC profiles as references. The profiles are written here, byte by byte."""

import itertools
import re
import shutil
import struct
import subprocess
from dataclasses import replace

import numpy as np
import pytest

from printer_char.colorimetry.cielab import PCS_WHITE, lab_to_xyz, xyz_to_lab
from printer_char.errors import InputError
from printer_char.measurements.writing import write_patches
from printer_char.references.loading import load_reference
from printer_char.report.qa import qa_report
from tests.references.presses import STRIP, printed

PAPER = np.array([0.84, 0.87, 0.78])
SLOPES = np.random.default_rng(0).uniform([-12, -15, -15], [-5, 15, 15], (7, 3))


def relative_lab(tonals, space):
    """Straight in each ink, so that every way of interpolating gives the same."""
    inks = 1 - tonals if space in ("RGB", "GRAY") else tonals
    return np.array([100, 0, 0]) + inks @ SLOPES[: tonals.shape[1]]


def fixed(values):
    return np.rint(np.array(values) * 65536).astype(">i4").tobytes()


def write_profile(path, space, channels, **more):
    corners = np.array(list(itertools.product((0, 1), repeat=channels)))
    words = np.rint((relative_lab(corners, space) + np.array([0, 128, 128])) * [652.8, 256, 256])
    straight = struct.pack(">HH", 0, 65535)
    table = (
        b"mft2"
        + bytes([0, 0, 0, 0, channels, 3, 2, 0])
        + fixed(np.eye(3))
        + struct.pack(">HH", 2, 2)
    )
    table += straight * channels + words.astype(">u2").tobytes() + straight * 3
    tags = {"wtpt": b"XYZ " + bytes(4) + fixed(PAPER), "A2B0": table, "A2B1": table, **more}
    start = 132 + 12 * len(tags)
    listing = body = b""
    for name, content in tags.items():
        listing += struct.pack(">4sII", name.encode(), start + len(body), len(content))
        body += content + bytes(-len(content) % 4)
    head = struct.pack(
        ">I4xI4s4s4s", start + len(body), 0x2200000, b"prtr", space.ljust(4).encode(), b"Lab "
    )
    head += struct.pack(">6H4s28x", 2024, 1, 1, 0, 0, 0, b"acsp") + fixed(PCS_WHITE)
    path.write_bytes(head.ljust(128, b"\0") + struct.pack(">I", len(tags)) + listing + body)
    return path


@pytest.mark.parametrize(
    ("space", "channels"),
    [("GRAY", 1), ("2CLR", 2), ("RGB", 3), ("CMY", 3), ("CMYK", 4), ("7CLR", 7)],
)
def test_colors_are_absolute(tmp_path, space, channels):
    reference = load_reference(write_profile(tmp_path / "press.icc", space, channels))
    tonals = np.random.default_rng(1).random((20, channels))
    relative = relative_lab(1 - tonals if space == "GRAY" else tonals, space)
    assert reference.lab(tonals) == pytest.approx(
        xyz_to_lab(lab_to_xyz(relative, PAPER), PCS_WHITE), abs=0.02
    )


@pytest.mark.skipif(not shutil.which("profcheck"), reason="needs ArgyllCMS")
def test_errors_agree_with_profcheck(tmp_path):
    profile = write_profile(tmp_path / "press.icc", "CMYK", 4)
    noise = np.random.default_rng(0).normal(0, 1, (len(STRIP), 3))
    sheet = replace(printed(STRIP), lab=load_reference(profile).lab(STRIP) + noise)
    write_patches(sheet, measured := tmp_path / "sheet.ti3")
    said = subprocess.check_output(["profcheck", "-k", measured, profile], text=True)
    theirs = map(float, re.findall(r"max\. = ([\d.]+), avg\. = ([\d.]+)", said)[0])
    ours = qa_report(profile, sheet).figures["accuracy"]["de00"]
    assert (ours["max"], ours["mean"]) == pytest.approx(tuple(theirs), abs=0.01)


def test_a_profile_names_its_inks_and_keeps_the_condition_of_its_measurements(tmp_path):
    write_patches(replace(printed(STRIP), condition="M1"), chart := tmp_path / "chart.txt")
    names = b"".join(name.ljust(38, b"\0") for name in (b"Black", b"Cyan", b"Magenta", b"Yellow"))
    tags = {
        "targ": b"text" + bytes(4) + chart.read_bytes() + b"\0",
        "clrt": b"clrt" + struct.pack(">II", 0, 4) + names,
    }
    profile = write_profile(tmp_path / "press.icc", "4CLR", 4, **tags)
    sheet = replace(printed(STRIP), lab=load_reference(profile).lab(STRIP[:, [3, 0, 1, 2]]))
    assert qa_report(profile, sheet).figures["accuracy"]["de00"]["max"] < 0.001
    with pytest.raises(InputError, match=r"M2.*M1"):
        qa_report(profile, replace(sheet, condition="M2"))


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda data: data[:12] + b"link" + data[16:], "is a link"),
        (lambda data: data[:16] + b"Lab " + data[20:], "not of inks or RGB"),
        (lambda data: data[:250], "cannot read"),
    ],
)
def test_what_is_no_printers_profile_is_refused(tmp_path, damage, message):
    path = write_profile(tmp_path / "press.icc", "CMYK", 4)
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(InputError, match=message):
        load_reference(path)
