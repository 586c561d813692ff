"""`ingest` and `split`."""

import csv
import filecmp
import json
import shutil

import pytest

from printer_char.measurements.reading import read_measurements
from printer_char.measurements.writing import write_patches
from tests.cli.shell import run
from tests.measurements.charts import CMYK, simulated_chart


@pytest.fixture
def chart(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_patches(simulated_chart(condition="M1"), "chart.txt")
    return tmp_path / "chart.txt"


def test_ingest_says_what_the_chart_holds(chart):
    lines = run("ingest", chart.name, "--exclude", "3,2").stdout.splitlines()
    assert lines[:2] == ["Patches    79, of 79 recipes", f"Channels   {' '.join(CMYK)} on 0-100"]
    assert "Condition  M1" in lines
    assert "Primaries  15 of 16; missing 0,0,0,100" in lines
    assert "Decided    chart.txt: device values on 0-100" in lines


def test_ingest_prints_json_and_writes_a_table(chart):
    found = json.loads(run("ingest", chart, "--json", "-o", "out.csv").stdout)
    assert (found["patches"], found["device_scale"], found["warnings"]) == (81, 100, [])
    header = chart.with_name("out.csv").read_text().split("\n")[0].split(",")
    assert header[:9] == ["SAMPLE_ID", *CMYK, "LAB_L", "LAB_A", "LAB_B", "SPECTRAL_NM400"]


@pytest.mark.parametrize(
    "words", [["-o", "chart.txt"], ["-o", "out.png"], ["-o", "out.csv", "--scale", "50"]]
)
def test_a_refused_run_changes_nothing(chart, words):
    before = chart.read_bytes()
    result = run("ingest", chart, *words)
    assert (result.exit_code, result.stderr.count("\n")) == (2, 1)
    assert (list(chart.parent.iterdir()), chart.read_bytes()) == ([chart], before)


def test_split_writes_three_tables_and_never_over_its_input(chart):
    assert run("split", chart, "-o", "parts", "--test", 20, "--folds", 5).exit_code == 0
    train, test = read_measurements("parts/train.csv"), read_measurements("parts/test.csv")
    folds = list(csv.DictReader((chart.parent / "parts/folds.csv").read_text().splitlines()))
    assert (len(train), len(test)) == (61, 20)
    assert tuple(row["SAMPLE_ID"] for row in folds) == train.ids
    assert [row["FOLD"] == "" for row in folds] == train.is_primary.tolist()
    assert {row["FOLD"] for row in folds} == {"", *"01234"}
    assert "is also an input" in run("split", "parts/train.csv", "-o", "parts").stderr


def test_a_split_with_no_test_set_leaves_no_old_one(chart):
    run("split", chart, "-o", "parts", "--test", 20)
    assert "--force" in run("split", chart, "-o", "parts").stderr
    run("split", chart, "-o", "parts", "--force")
    assert (chart.parent / "parts/test.csv").read_text().count("\n") == 1


def test_a_sheet_is_not_lost_to_a_forgotten_output_name(chart):
    second = shutil.copy(chart, "second.txt")
    assert (run("ingest", "-o", second, chart).exit_code, filecmp.cmp(chart, second)) == (2, True)


def test_ingest_averages_repeated_sheets(chart):
    assert json.loads(run("ingest", chart, chart, "--average", "--json").stdout)["patches"] == 81
