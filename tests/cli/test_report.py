import csv
import json
import subprocess
import sys

import pytest

from examples.simulator import SimulatedPrinter
from printer_char.measurements.writing import write_patches
from tests.cli.shell import run
from tests.references.presses import STRIP, moved, printed


def sheet(folder, drift):
    printer = SimulatedPrinter("CMYK", drift)
    return printer.measure(printer.random_chart(60, 1), folder / "sheet.csv", seed=1)


@pytest.mark.parametrize(("drift", "status", "verdict"), [(0, 0, "PASS"), (0.4, 1, "FAIL")])
def test_the_exit_status_is_the_verdict(bundle, tmp_path, drift, status, verdict):
    result = run("report", bundle("CMYK"), sheet(tmp_path, drift), "-o", tmp_path / "qa.json")
    figures = json.loads((tmp_path / "qa.json").read_text())
    assert (result.exit_code, result.stdout) == (status, "")
    assert result.stderr.splitlines()[-2].split() == ["Verdict", verdict]
    assert figures["verdict"]["passed"] == (status == 0)
    assert figures["provenance"]["sheet"]["files"][0]["name"] == "sheet.csv"


def test_the_page_and_the_stored_figures_agree(bundle, tmp_path):
    model, page = bundle("CMYK"), tmp_path / "qa.html"
    run("report", model, "-o", page, "--store")
    stored = json.loads(run("info", model, "--export", "report").stdout)
    assert f"<td>{stored['accuracy']['de00']['mean']:.2f}</td>" in page.read_text(encoding="utf-8")
    again = run("report", model, "-o", tmp_path / "qa.json", "--store")
    assert (again.exit_code, "--force" in again.stderr) == (2, True)
    assert not (tmp_path / "qa.json").exists()


def test_a_profile_gives_other_limits_without_training_again(bundle, tmp_path):
    profile, output = tmp_path / "strict.yaml", tmp_path / "qa.json"
    profile.write_text("name: strict\nchannels: [C, M, Y, K]\ntolerances: {mean: 0.01}\n")
    assert run("report", bundle("CMYK"), "-o", output, "--profile", profile).exit_code == 1
    figures = json.loads(output.read_text())
    assert "mean" in figures["verdict"]["failed"]
    assert figures["provenance"]["limits_from"] == "strict"


def test_bad_usage_writes_nothing(bundle, tmp_path):
    model, output = bundle("CMYK"), tmp_path / "qa.json"
    rgb = SimulatedPrinter("RGB")
    other = rgb.measure(rgb.random_chart(30), tmp_path / "rgb.csv")
    for words, message in [
        (["-o", tmp_path / "qa.pdf"], "in .html, .json or .csv"),
        (["-o", model], "is also an input"),
        (["-o", output, "--exclude", "7"], "--exclude is for the measurements of a new print"),
        ([model, other], "compare it in a report of its own"),
        (["--tolerances", "offset"], "--tolerances offset is neither a file nor proof or press"),
        (["--tolerances", "proof", "--profile", "cmyk"], "leave one out"),
        (["--adapt-paper"], "--adapt-paper is for a sheet"),
        ([other, "-o", output], "has the channels RGB_R RGB_G RGB_B"),
    ]:
        result = run("report", model, *words)
        assert (result.exit_code, message in result.stderr) == (2, True), result.stderr
    assert not list(tmp_path.glob("qa.*"))


@pytest.fixture
def written(tmp_path):
    def write(name, patches):
        write_patches(patches, tmp_path / name)
        return tmp_path / name

    return write


def test_failing_and_unpaired_patches_are_named_on_the_terminal_and_in_the_table(written, tmp_path):
    aim = written("aim.txt", printed(STRIP[:-2]))
    ruined = written("sheet.csv", moved(printed(STRIP), [4, 14], [-30, 0, 0]))
    done = run("report", aim, ruined, "--json", "-o", tmp_path / "differences.csv")
    assert (done.exit_code, json.loads(done.stdout)["verdict"]["failed"]) == (1, ["max"])
    assert "patches 5, 15" in done.stderr or "patches 15, 5" in done.stderr
    assert "2 patches, unjudged: 53, 54" in done.stderr
    rows = list(csv.DictReader((tmp_path / "differences.csv").read_text().splitlines()))
    assert [row["DELTA_L"] for row in (rows[4], rows[-1])] == ["-30.0000", ""]
    assert len(rows) == 54


def test_each_file_is_a_sheet_unless_they_are_joined(written, tmp_path):
    aim = written("aim.txt", printed(STRIP))
    sheets = written("good.csv", printed(STRIP)), written("heavy.csv", printed(STRIP, 0.1))
    done = run("report", aim, *sheets, "--tolerances", "press", "-o", tmp_path / "all.csv")
    verdicts = [line.split()[:2] for line in done.stderr.splitlines() if ".csv " in line]
    assert (done.exit_code, verdicts) == (1, [["good.csv", "PASS"], ["heavy.csv", "FAIL"]])
    assert (tmp_path / "all.csv").read_text().splitlines()[-1].startswith("heavy.csv,54,")
    joined = json.loads(run("report", aim, *sheets, "--join", "--json").stdout)
    assert joined["accuracy"]["patches"] == 108
    assert "nothing to judge" in run("report", aim).stderr
    assert "model's bundle" in run("report", aim, sheets[0], "--store").stderr


def test_limits_come_from_a_yaml_file(written, tmp_path):
    (limits := tmp_path / "shop.yaml").write_text("mean: 0.2\nsolids: null\n")
    sheets = written("aim.txt", printed(STRIP)), written("sheet.csv", printed(STRIP, 0.01))
    figures = json.loads(run("report", *sheets, "--tolerances", limits, "--json").stdout)
    assert figures["verdict"]["failed"] == ["mean"]
    assert "solids" not in [check["name"] for check in figures["checks"]]


def test_a_strip_is_judged_without_heavy_imports(bundle, tmp_path):
    words = ["report", bundle("CMYK"), sheet(tmp_path, 0), "--json"]
    command = [sys.executable, "-X", "importtime", "-m", "printer_char", *words]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "numpy" in imported
    assert not imported & {"scipy", "matplotlib", "colour", "tensorflow", "pydantic", "jinja2"}
