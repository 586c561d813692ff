import json

import numpy as np
import pytest

from printer_char.measurements.writing import write_patches
from tests.cli.shell import run
from tests.references.presses import STRIP, printed


def test_a_typed_ramp_of_one_ink_with_lightness_alone(tmp_path):
    tints = np.arange(0, 101, 10)
    lightness = 95 - 80 * (tints / 100) ** 0.7
    rows = "".join(f"{tint},{light:.2f}\n" for tint, light in zip(tints, lightness, strict=True))
    (ramp := tmp_path / "ramp.csv").write_text("K,L*\n" + rows)
    done = run("calibrate", ramp, "--aim", "linear", "-o", curves := tmp_path / "curves.csv")
    assert done.exit_code == 0, done.stderr
    assert "before" in done.stdout
    assert curves.read_text().startswith("INPUT,K\n")
    assert np.loadtxt(curves, delimiter=",", skiprows=1)[50] == pytest.approx([50, 37.15], abs=0.1)


def test_a_model_toward_a_reference_and_the_files_that_it_must_not_replace(bundle, tmp_path):
    write_patches(printed(STRIP, 0.06), aim := tmp_path / "aim.csv")
    words = ["calibrate", bundle("CMYK"), "--aim", aim, "--json", "-o"]
    outlook = json.loads(run(*words, tmp_path / "press.cal").stdout)
    assert outlook["colors"]["after"]["mean"] < outlook["colors"]["before"]["mean"] / 2
    write_patches(printed(STRIP), measured := tmp_path / "measured.csv")
    for output, message in [(aim, "also an input"), (measured, "--force"), ("a.txt", ".cal")]:
        done = run(*words, output)
        assert (done.exit_code, message in done.stderr) == (2, True), done.stderr
