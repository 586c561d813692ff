import csv
import io
import json
import re
import shutil
import subprocess
import sys
from dataclasses import replace

import h5py
import numpy as np
import pytest

from printer_char.colorimetry.weights import Viewing
from printer_char.errors import InputError
from printer_char.measurements.reading import read_measurements
from printer_char.model.bundle import export_result, load_model, save_model
from printer_char.streaming.predict import predict_list
from tests.cli.shell import COMMAND, run
from tests.measurements.charts import save

LIST = 'Name,T,K,Y,M,C\n=1+1,0,0,0,0,255\n"a ""b"", c",12.5,20,30,40,50\n'
TONALS = [[255, 0, 0, 0, 0], [50, 40, 30, 20, 12.5]]
PIPES = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}


@pytest.fixture(scope="module")
def bundle(trained, tmp_path_factory):
    save_model(trained("CMYKT"), path := tmp_path_factory.mktemp("model") / "model.h5")
    return path


def table(text):
    return list(csv.DictReader(text.splitlines()))


def test_the_default_table(bundle):
    rows = table(run("predict", bundle, stdin=LIST).stdout)
    bands = [f"SPECTRAL_NM{nm:g}" for nm in load_model(bundle).wavelengths]
    assert list(rows[0]) == ["SAMPLE_NAME", *"CMYKT", "LAB_L", "LAB_A", "LAB_B", "ALPHA", *bands]
    assert [row["SAMPLE_NAME"] for row in rows] == ["'=1+1", 'a "b", c']
    expected = load_model(bundle).predict(TONALS)
    np.testing.assert_allclose(
        [list(map(float, list(row.values())[1:])) for row in rows],
        np.c_[TONALS, expected.lab, expected.alpha, expected.spectra],
        atol=6e-5,
    )


def test_every_other_field_under_another_light(bundle):
    words = "--fields", "xyz,srgb,uncertainty,materials", "--illuminant", "a", "--observer", 10
    row = json.loads(run("predict", bundle, *words, "--format", "jsonl", stdin="51 0 0 0 0").stdout)
    expected = load_model(bundle).predict([51, 0, 0, 0, 0], viewing=Viewing("A", 10))
    assert row["XYZ_Z"] == pytest.approx(expected.xyz[0, 2], abs=1e-4)
    assert row["SRGB_R"] == pytest.approx(255 * expected.srgb[0, 0], abs=1e-3)
    assert row["UNCERTAINTY"] == pytest.approx(expected.uncertainty[0], abs=1e-4)
    assert (row["MATERIAL_CYAN"], row["MATERIAL_WHITE"]) == (0.2, 0.8)
    assert (row["ILLUMINANT"], row["OBSERVER"]) == ("A", "10")


@pytest.mark.parametrize("ending", ["csv", "tsv", "txt", "ti3", "jsonl"])
def test_each_format_reads_back_as_measurements_and_as_a_list(bundle, tmp_path, ending):
    output = tmp_path / f"out.{ending}"
    assert run("predict", bundle, "-o", output, stdin=LIST).stdout == ""
    patches = read_measurements(output)
    assert patches.names == ("=1+1", 'a "b", c')
    np.testing.assert_allclose(patches.lab, load_model(bundle).predict(TONALS).lab, atol=0.01)
    assert float(table(run("predict", bundle, output).stdout)[1]["T"]) == pytest.approx(
        12.5, abs=1e-3
    )


def test_many_blocks_keep_their_order_and_far_rows_are_counted(bundle):
    tonals = np.random.default_rng(0).integers(0, 256, (30_000, 5))
    listed = "\n".join(" ".join(map(str, row)) for row in tonals.tolist())
    result = run("predict", bundle, "--fields", "alpha", "--format", "cgats", stdin=listed)
    rows = np.loadtxt(result.stdout.split("BEGIN_DATA\n")[1].splitlines()[:-1])
    np.testing.assert_array_equal(rows[:, :6], np.c_[1:30_001, tonals])
    assert "NUMBER_OF_SETS 30000\n" in result.stdout
    counts = re.findall(r"([\d,]+) of 30,000 rows lie", result.stderr)
    far = load_model(bundle).predict(tonals).far.sum()
    assert sum(int(count.replace(",", "")) for count in counts) == far > 0


@pytest.mark.parametrize(
    ("words", "stdin", "message"),
    [
        (["--fields", "lch"], LIST, "'lch' is not one of lab,"),
        (["--format", "xml"], LIST, "--format xml"),
        (["--illuminant", "D51"], LIST, "'D51' is not one of"),
        (["--scale", "0"], LIST, "--scale 0"),
        ([], "0.5 0 0 0 0\n", "--scale 1"),
        ([], "9 9 9 9 9\n" * 20_000 + "9 9 9 9 256\n", "line 20001, column 5: '256'"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_input_leaves_no_output(bundle, tmp_path, words, stdin, message):
    result = run("predict", bundle, "-o", tmp_path / "out.csv", *words, stdin=stdin)
    assert (result.exit_code, list(tmp_path.iterdir())) == (2, [])
    assert message in result.stderr


def test_a_field_that_the_model_lacks_is_refused(bundle, tmp_path):
    model = load_model(bundle)
    save_model(replace(model, ensemble=replace(model.ensemble, has_alpha=False)), tmp_path / "m.h5")
    result = run("predict", tmp_path / "m.h5", "--fields", "alpha", stdin=LIST)
    assert (result.exit_code, result.stdout) == (2, "")


def test_a_stored_result_is_replaced_only_by_force(bundle, tmp_path):
    own = shutil.copy(bundle, tmp_path)
    printed = run("predict", own, "--store", "spots", stdin=LIST).stdout_bytes
    assert "--force" in run("predict", own, "--store", "spots", stdin="9 9 9 9 9").stderr
    assert "--force" in run("ingest", bundle, "-o", own).stderr
    assert b"".join(export_result(own, "spots")) == printed
    printed = run("predict", own, "--store", "spots", "--force", stdin="9 9 9 9 9").stdout_bytes
    assert b"".join(export_result(own, "spots")) == printed


def test_predictions_go_to_hdf5_and_their_tonals_come_back(bundle, tmp_path):
    output = tmp_path / "out.h5"
    for _ in range(2):  # Its own output is replaced without force.
        assert run("predict", bundle, "-o", output, stdin=LIST).exit_code == 0
    with h5py.File(output) as file:
        np.testing.assert_allclose(file["tonals"], TONALS)
        np.testing.assert_allclose(
            file["spectra"], load_model(bundle).predict(TONALS).spectra, atol=1e-6
        )
    assert run("predict", bundle, output).stdout == run("predict", bundle, stdin=LIST).stdout
    assert "standard output" in run("predict", bundle, "--format", "hdf5", stdin=LIST).stderr


def test_tonals_come_from_a_users_own_hdf5(bundle, tmp_path):
    with h5py.File(tmp_path / "own.h5", "w") as file:
        file["tonals"] = np.array(TONALS) / 255
        file["ids"] = ["a", "b"]
        file["tonals"].attrs["full_scale"] = 1
    rows = table(run("predict", bundle, tmp_path / "own.h5").stdout)
    assert [(row["SAMPLE_ID"], row["C"]) for row in rows] == [("a", "255"), ("b", "50")]


def test_rows_beyond_the_charts_ink_are_counted_and_those_off_a_mixture_refused(trained, tmp_path):
    model = trained("CMYK")
    light = replace(model, patches=model.patches.take(model.patches.tonals.sum(axis=1) <= 2))
    listed = save(tmp_path, "C,M,Y,K\n50,50,0,0\n100,100,100,0\n")
    notes = []
    assert predict_list(light, listed, io.BytesIO(), notify=notes.append).beyond_rows == 1
    assert notes[0].startswith("1 of 2 rows lie beyond the chart's total ink of 200 %")
    shares = np.random.default_rng(0).dirichlet(np.ones(4), len(model.patches))
    mixer = replace(model, patches=replace(model.patches, tonals=shares))
    with pytest.raises(InputError, match="line 3: the sum is 300 %, but on this printer"):
        predict_list(mixer, listed, io.BytesIO())


def test_curves_change_the_colors_and_not_the_tonals_written(bundle, tmp_path):
    curves = save(tmp_path, "INPUT,T,K,Y,M,C\n0,0,0,0,0,0\n255,255,255,255,255,102\n", "curves.csv")
    row = table(run("predict", bundle, "--curves", curves, stdin=LIST).stdout)[0]
    expected = load_model(bundle).predict([102, 0, 0, 0, 0]).lab[0, 0]
    assert (row["C"], float(row["LAB_L"])) == ("255", pytest.approx(expected, abs=1e-4))
    over_them = run("predict", bundle, "--curves", curves, "-o", curves, "--force", stdin=LIST)
    assert "is also an input" in over_them.stderr


def test_a_line_is_answered_at_once_and_a_closed_pipe_ends_the_run_quietly(bundle):
    with subprocess.Popen([*COMMAND, "predict", bundle], bufsize=0, **PIPES) as process:
        process.stdin.write(b"C,M,Y,K,T\n0,0,0,0,0\n")
        assert process.stdout.readline().startswith(b"C,M,Y,K,T,LAB_L")
        assert process.stdout.readline().startswith(b"0,0,0,0,0,")
        process.stdin.write(b"0,0,0,255,0\n")
        assert process.stdout.readline().startswith(b"0,0,0,255,0,")
        process.stdout.close()
        process.stdin.write(b"0,0,0,255,0\n")
        process.stdin.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)


def test_predict_imports_nothing_heavy(bundle):
    words = [sys.executable, "-X", "importtime", *COMMAND[1:], "predict", bundle]
    done = subprocess.run(words, input="9 9 9 9 9", capture_output=True, text=True, check=True)
    imported = {line.split("|")[-1].strip().split(".")[0] for line in done.stderr.splitlines()}
    assert "numpy" in imported
    assert not imported & {"scipy", "rich", "yaml", "colour", "tensorflow", "openpyxl"}
