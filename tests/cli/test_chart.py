import json
import re

import pytest

from examples.simulator import SimulatedPrinter
from printer_char.model.bundle import load_model
from printer_char.planning.chart.charts import read_chart
from tests.cli.shell import run


def test_a_chart_goes_to_standard_output_and_its_summary_does_not():
    done = run("chart", "--patches", 30, "--ink-limit", 300)
    assert done.stdout.splitlines()[0] == "SAMPLE_ID,SAMPLE_LOC,CMYK_C,CMYK_M,CMYK_Y,CMYK_K"
    assert len(done.stdout.splitlines()) == 31
    assert done.stderr == "30 patches of CMYK_C CMYK_M CMYK_Y CMYK_K, with an ink limit of 300 %\n"


def test_candidates_keep_their_rows_and_are_never_overwritten(tmp_path):
    run("chart", "--design", "bc3", "-o", cube := tmp_path / "cube.csv")
    picked = run("chart", "--candidates", cube, "--patches", 25).stdout.splitlines()
    assert len(picked) == 26
    offered = cube.read_text().splitlines()
    ours, theirs = (
        {re.sub(",[A-Z]+[0-9]+", "", row) for row in rows} for rows in (picked, offered)
    )
    assert ours < theirs  # But for their places, which are on a new sheet.
    assert "also an input" in run("chart", "--candidates", cube, "-o", cube).stderr


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--patches 5", "--patches 5 is not between 20 and 20,000"),
        ("--ink-limit 3", "--ink-limit 3 is not a total of 100 percent or more"),
        ("--ink-limit nan", "--ink-limit nan is not"),
        ("--profile rgb --ink-limit 250", "an RGB printer's driver"),
        ("--design bc4 --patches 100", "--design fixes the patches"),
        ("--design it8", "--design it8 is not strip"),
        ("--design bc9 --profile cmykogv", "more than 200,000 patches"),
        ("--model a.h5 --profile cmyk", "give --model or --profile"),
        ("--format ti3", "a .ti3 holds no chart"),
        ("--profile cmykt --design strip --format ti1", "printtarg does not know the inks"),
    ],
)
def test_bad_usage_is_refused(words, message):
    done = run("chart", *words.split())
    assert (done.exit_code, done.stdout) == (2, "")
    assert message in done.stderr


def test_a_chart_that_was_measured_updates_a_model(bundle, tmp_path):
    parent, chart, new = bundle("CMYK"), tmp_path / "chart.csv", tmp_path / "new.h5"
    run("chart", "--patches", 60, "-o", chart)
    sheet = SimulatedPrinter("CMYK", 0.2).measure(read_chart(chart).tonals, tmp_path / "sheet.csv")
    assert "also an input" in run("update", parent, sheet, "-o", parent).stderr
    done = run("update", parent, sheet, "-o", new, "--json")
    assert "use the update" in done.stderr
    assert json.loads(done.stdout) == load_model(new).record["update"]
    assert "Updated from" in run("info", new).stdout
