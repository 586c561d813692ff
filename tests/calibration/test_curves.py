import shutil
import subprocess

import numpy as np
import pytest

from printer_char.calibration.curves import Curves, read_curves, write_curves
from printer_char.errors import InputError
from printer_char.measurements.patches import Device
from printer_char.planning.chart.charts import Chart, write_chart
from tests.references.presses import DEVICES

INKS = ("cyan", "magenta", "yellow", "black", "orange", "green", "violet")
PRINTERS = [
    *DEVICES.values(),
    Device(("K",), 100),
    Device(tuple(f"7CLR_{number}" for number in range(1, 8)), 100, INKS),
]


def bowed(device):
    inputs = np.linspace(0, 1, 101)
    return Curves(device, inputs, inputs[:, None] ** (1.2 + 0.1 * np.arange(len(device.channels))))


@pytest.mark.parametrize("device", PRINTERS)
@pytest.mark.parametrize("ending", [".cal", ".csv"])
def test_curves_read_back(tmp_path, device, ending):
    write_curves(curves := bowed(device), path := tmp_path / f"curves{ending}")
    write_curves(curves, path)
    assert read_curves(path, device).table(50) == pytest.approx(curves.table(50), abs=2e-4)


def test_csv_is_on_the_devices_scale(tmp_path):
    write_curves(bowed(DEVICES["RGB"]), path := tmp_path / "curves.csv")
    lines = path.read_text().splitlines()
    assert (lines[0], lines[-1], len(lines)) == ("INPUT,RGB_R,RGB_G,RGB_B", "255,255,255,255", 257)


def test_typed_curves_are_lined_up_by_name(tmp_path):
    (path := tmp_path / "a.csv").write_text(
        "K;Input;C;M;Y;Note\n0;0;0;0;0;a\n40;50;45,5;50;55;b\n100;100;100;100;100;c\n"
    )
    sent = read_curves(path, DEVICES["CMYK"]).apply(np.full((1, 4), 0.5))
    assert sent[0] == pytest.approx([0.455, 0.5, 0.55, 0.4])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("K,L\n0,90\n", "holds no curves"),
        ("INPUT,C\n0,0\n100,100\n", "has curves for C, and the printer has K"),
        ("INPUT,K\n0,0\n", "must start at 0 and rise"),
        ("INPUT,K\n0,0\n60,50\n50,60\n100,100\n", "must start at 0 and rise"),
        ("INPUT,K\n0,0\n50,40\n", "end at 50"),
        ("INPUT,K\n0,0\n100,255\n", "outside 0-100"),
    ],
)
def test_bad_curves_are_refused(tmp_path, text, message):
    (path := tmp_path / "a.csv").write_text(text)
    with pytest.raises(InputError, match=message):
        read_curves(path, Device(("K",), 100))


@pytest.mark.skipif(not shutil.which("printtarg"), reason="needs ArgyllCMS")
@pytest.mark.parametrize("device", PRINTERS)
def test_printtarg_prints_through_our_cal(tmp_path, device):
    import tifffile

    tonals = np.full((20, len(device.channels)), 0.6)
    write_chart(Chart(device, tuple(map(str, range(1, 21))), tonals), tmp_path / "chart.ti1")
    write_curves(curves := bowed(device), tmp_path / "press.cal")
    command = ["printtarg", "-ii1", "-pA4", "-T50", "-C", "-Kpress.cal", "chart"]
    subprocess.run(command, check=True, cwd=tmp_path, capture_output=True)
    pixels = tifffile.imread(tmp_path / "chart.tif").reshape(-1, len(device.channels)) / 65535
    sent = curves.apply(tonals[:1])
    # A TIFF of black alone holds lightness.
    nearest = min(np.abs(side - sent).max(axis=1).min() for side in (pixels, 1 - pixels))
    assert nearest < 0.002
