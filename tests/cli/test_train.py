import json
import os
import subprocess

import pytest

from printer_char.measurements.splits import read_split
from printer_char.measurements.writing import write_patches
from printer_char.model.bundle import load_model
from printer_char.training.engine import load_engine
from printer_char.training.train import train as train_model
from tests.cli.shell import COMMAND, run

QUICK = """
name: quick
channels: [cyan, magenta, yellow, black]
relations: [{quantity: lightness, channel: black, direction: %s}]
training: {members: 3, steps: 300, rung_steps: 50}
"""


@pytest.fixture
def chart(simulated_patches, tmp_path):
    write_patches(simulated_patches("CMYK"), tmp_path / "chart.txt")
    return tmp_path / "chart.txt"


@pytest.fixture
def short_audit(monkeypatch):
    monkeypatch.setitem(train_model.__wrapped__.__kwdefaults__, "audit_samples", 10_000)


def train(chart, direction="falls"):
    (profile := chart.with_name("quick.yaml")).write_text(QUICK % direction)
    return run("train", chart, "-o", chart.with_name("press.h5"), "--profile", profile)


def test_train_says_what_it_did_and_keeps_stored_results(chart):
    trained, model = train(chart), chart.with_name("press.h5")
    assert (trained.exit_code, trained.stdout) == (0, "")
    for words in ("printer profile quick", "Training on", "dE00 at L* 25-50", "Escalation"):
        assert words in trained.stderr
    info = json.loads(run("info", model, "--json").stdout)
    assert f"mean {info['cross_validation']['de00']['mean']:.3f}" in trained.stderr
    assert info["audit"]["relations"][0]["uniform"]["samples"] == 1_000_000
    assert run("audit", model, "--samples", 1000, "--store").exit_code == 0
    assert "--force" in train(chart).stderr


@pytest.mark.usefixtures("short_audit")
def test_a_false_relation_is_said_and_fails_the_audit(chart):
    assert "the patches that contradict “L* rises with black”" in train(chart, "rises").stderr
    assert run("audit", chart.with_name("press.h5"), "--samples", 1000).exit_code == 1


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--method", "magic"], "--method magic is not one of"),
        (["--members", "0"], "--members 0 is too few"),
        (["--members", "1000000"], "--members 1000000 is too many"),
        (["--test", "300"], "--test 300 does not fit"),
        (["--profile", "rgb"], "the profile rgb"),
        (["--method", "density", "--device", "gpu"], "trains on the CPU"),
    ],
)
def test_bad_options_get_one_line_and_leave_no_file(chart, options, message):
    result = run("train", chart, "-o", chart.with_name("press.h5"), *options)
    assert (result.exit_code, result.stderr.count("\n")) == (2, 1)
    assert message in result.stderr
    assert list(chart.parent.iterdir()) == [chart]


def test_a_missing_gpu_is_one_line_with_no_chatter(chart):
    if load_engine().gpu:
        pytest.skip("this machine has a GPU")
    words = [*COMMAND, "train", chart, "-o", chart.with_name("press.h5"), "--device", "gpu"]
    result = subprocess.run(words, capture_output=True, text=True)
    assert (result.returncode, result.stderr.count("\n")) == (2, 1)
    assert "finds no GPU" in result.stderr


def test_a_bad_xla_flag_is_named(chart):
    words = [*COMMAND, "train", chart, "-o", chart.with_name("press.h5")]
    environment = os.environ | {"XLA_FLAGS": "--no_such_flag=1"}
    result = subprocess.run(words, capture_output=True, text=True, env=environment)
    assert (result.returncode, result.stderr.count("\n")) == (2, 2)
    assert "XLA_FLAGS=--no_such_flag=1; correct or unset" in result.stderr


@pytest.mark.usefixtures("short_audit")
def test_train_takes_the_folder_that_split_wrote(chart):
    folder, model = chart.with_name("split"), chart.with_name("press.h5")
    assert run("split", chart, "-o", folder, "--test", 30, "--folds", 3, "--seed", 7).exit_code == 0
    (profile := chart.with_name("quick.yaml")).write_text(QUICK % "falls")
    result = run("train", folder, "-o", model, "--profile", profile)
    assert (result.exit_code, "Test set" in result.stderr) == (0, True)
    split, trained = read_split(folder), load_model(model)
    assert trained.folds.tolist() == split.folds.tolist()
    assert trained.record["test_ids"] == list(split.test.ids)
    assert run("train", folder, "-o", folder / "folds.csv", "--force").exit_code == 2


@pytest.mark.usefixtures("short_audit")
def test_each_chart_gets_its_own_bundle_and_a_bad_one_stops_no_other(chart, simulated_patches):
    assert train(chart).exit_code == 0
    bad, other, models = (chart.with_name(name) for name in ("bad.csv", "other.csv", "models"))
    bad.write_text("nothing was measured\n")
    write_patches(simulated_patches("CMYK", seed=1), other)
    options = ("-o", models, "--profile", chart.with_name("quick.yaml"))
    result = run("train", "--each", bad, chart, other, *options)
    assert result.exit_code == 2
    assert f"no model of {bad}" in result.stderr
    assert sorted(path.name for path in models.glob("*.h5")) == ["chart.h5", "other.h5"]
    alone, among, unlike = (
        load_model(path).predict([10, 20, 30, 40]).lab
        for path in (chart.with_name("press.h5"), models / "chart.h5", models / "other.h5")
    )
    assert (alone == among).all()
    assert (alone != unlike).any()


def test_charts_of_one_name_are_refused_before_any_is_trained(chart):
    result = run("train", "--each", chart, chart.with_name("CHART.csv"), "-o", chart.parent / "all")
    assert (result.exit_code, list(chart.parent.iterdir())) == (2, [chart])
    assert "would share its bundle" in result.stderr
