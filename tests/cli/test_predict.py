import csv
import json
import shutil
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from printer_char.colorimetry.weights import Viewing, tristimulus_weights
from printer_char.measurements.reading import read_measurements
from printer_char.model.bundle import export_result, load_model, save_model
from printer_char.model.ensemble import Ensemble
from printer_char.model.model import Model
from printer_char.model.networks.anchored import CURVE_KNOTS
from printer_char.model.record import Record
from printer_char.printer.resolving import resolve_profile
from tests.cli.shell import COMMAND, run
from tests.measurements.charts import BANDS, NM, simulated_chart

LIST = 'Name,T,K,Y,M,C\n=1+1,0,0,0,0,255\n"a ""b"", c",12.5,20,30,40,50\n'
TONALS = [[255, 0, 0, 0, 0], [50, 40, 30, 20, 12.5]]
PIPES = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}


@pytest.fixture(scope="module")
def bundle(tmp_path_factory):
    """An untrained model that mixes the primaries of a simulated chart."""
    chart = simulated_chart("CMYKT", levels=2, scale=255, alpha=np.ones(32))
    primaries = chart.spectra[np.argsort(chart.tonals @ 2 ** np.arange(5))]
    member = {
        "input": np.zeros((2, 16)),
        "hidden": np.zeros((1, 2, 3)),
        "output": np.zeros((8 + len(NM), 3)),
        "curves": np.zeros((5, CURVE_KNOTS)),
        "log_exponent": np.zeros((1, 1)),
        "log_primaries": np.log(primaries.T),
        "primary_logits": np.linspace(1, -1, 32)[None],
    }
    params = {name: np.float32([value, value]) for name, value in member.items()}
    ensemble = Ensemble("anchored", 5, params, tristimulus_weights(NM), np.ones(len(NM)), True)
    record = dict.fromkeys(Record.__required_keys__) | {"calibration": {"scale": 2, "floor": 0.3}}
    path = tmp_path_factory.mktemp("model") / "model.h5"
    save_model(Model(ensemble, chart, np.full(32, -1), resolve_profile(chart), record), path)
    return path


def table(text):
    return list(csv.DictReader(text.splitlines()))


def test_the_default_table(bundle):
    rows = table(run("predict", bundle, stdin=LIST).stdout)
    assert list(rows[0]) == ["SAMPLE_NAME", *"CMYKT", "LAB_L", "LAB_A", "LAB_B", "ALPHA", *BANDS]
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
    assert (row["UNCERTAINTY"], row["MATERIAL_CYAN"], row["MATERIAL_WHITE"]) == (0.6, 0.2, 0.8)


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
    assert f"{load_model(bundle).predict(tonals).far.sum():,} of 30,000 rows" in result.stderr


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


def test_a_line_is_answered_at_once_and_a_closed_pipe_ends_the_run_quietly(bundle):
    with subprocess.Popen([*COMMAND, "predict", bundle], bufsize=0, **PIPES) as process:
        process.stdin.write(b"C,M,Y,K,T\n0,0,0,0,0\n")
        assert process.stdout.readline().startswith(b"C,M,Y,K,T,LAB_L")
        assert process.stdout.readline().startswith(b"0,0,0,0,0,93.8")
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
