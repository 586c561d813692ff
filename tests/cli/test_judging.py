"""`info`, `evaluate` and `audit`."""

import csv
import json
from dataclasses import replace

import h5py
import numpy as np
import pytest

from printer_char.measurements.writing import write_patches
from printer_char.model.bundle import load_model
from tests.cli.shell import run
from tests.model.bundles import VERSION_1, new_bundle, old_bundle, old_model


def facts(*words):
    return json.loads(run(*words, "--json").stdout)


def test_info_shows_several_bundles_as_a_table(tmp_path):
    paths = [VERSION_1 / "updated.h5", new_bundle(tmp_path, "pdl")]
    heading, updated, pdl = run("info", *paths).stdout.splitlines()
    record = old_model("pdl").record
    errors = {"Mean": record["cross_validation"], "Test": record["test"]}
    for column, accuracy in errors.items():
        assert pdl[heading.index(column) :].startswith(f"{accuracy['de00']['mean']:.3f} ")
    assert updated[heading.index("Method") :].startswith("rpdl, updated ")
    assert updated[heading.index("Stored") :].startswith("ramp, spot colors, audit")
    assert facts("info", *paths) == [facts("info", path) for path in paths]
    assert [each["format_version"] for each in facts("info", *paths)] == [1, 2]
    assert run("info", *paths, "--export", "ramp").exit_code == 2


def test_evaluate_tells_training_patches_and_names_the_worst(tmp_path):
    """Ten patches are as trained on, ten are printed again, and ten are new, one of them ruined."""
    model = old_model("pdl")
    known = model.patches.take(np.arange(10))
    new = np.random.default_rng(0).random((10, 2)).round(3)
    lab = np.r_[known.lab, known.lab + 0.1, model.predict(new, scale=1).lab]
    lab[25, 1] += 60
    ids = tuple(f"p{row}" for row in range(30))
    sheet = replace(known, ids=ids, tonals=np.r_[known.tonals, known.tonals, new], lab=lab)
    write_patches(sheet, tmp_path / "sheet.csv")
    words = ["evaluate", VERSION_1 / "pdl.h5", tmp_path / "sheet.csv", "-o", tmp_path / "e.csv"]

    said = run(*words)
    assert "warning: 10 of the 30 patches are training patches" in said.stderr
    assert f"patch p25  at {100 * new[5, 0]:g} {100 * new[5, 1]:g}" in said.stdout
    found = facts(*words)
    assert (found["training_patches"], found["training_recipes"]) == (10, 10)
    assert (found["worst"][0]["id"], found["worst"][0]["de00"]) == ("p25", found["de00"]["max"])

    rows = list(csv.DictReader((tmp_path / "e.csv").read_text().splitlines()))
    assert [row["TRAINED_ON"] for row in rows] == ["1"] * 10 + ["0"] * 20
    assert (rows[25]["SAMPLE_ID"], float(rows[25]["DELTA_A"])) == ("p25", pytest.approx(60, 1e-4))
    mean = np.mean([float(row["DE00"]) for row in rows])
    assert mean == pytest.approx(found["de00"]["mean"], abs=1e-4)

    assert "end its name in .csv" in run(*words[:-1], tmp_path / "e.ti3").stderr

    write_patches(sheet.take(np.arange(10, 30)), tmp_path / "fair.csv")
    assert run(*words[:2], tmp_path / "fair.csv").stderr == ""


def test_audit_checks_another_profile_and_stores_what_it_finds(tmp_path):
    path = old_bundle(tmp_path)
    own = run("audit", path, "--samples", 500)
    assert (own.exit_code, own.stdout.count("single members")) == (0, 2)

    (profile := tmp_path / "other.yaml").write_text(
        "name: other\nchannels: [black, cyan]\n"
        "relations: [{quantity: reflectance, bands: [600, 650], channel: cyan, direction: rises}]"
    )
    other = run("audit", path, "--samples", 500, "--profile", profile, "--json", "--store")
    audit = json.loads(other.stdout)
    (relation,) = audit["relations"]
    assert (other.exit_code, relation["relation"]) == (
        1,
        "reflectance at 600-650 nm rises with cyan",
    )
    assert relation["uniform"]["violations"] > 400
    assert load_model(path).stored_audit == audit
    assert run("info", path, "--export", "audit").stdout == other.stdout
    with h5py.File(path) as file:
        members = file["results/audit/member_violations"][()].tolist()
    assert members == [member["violations"] for member in audit["members"]]
    assert "--force" in run("audit", path, "--store").stderr


def test_an_rgb_printers_grey_axis_is_audited(bundle):
    audit = run("audit", bundle("RGB"), "--samples", 100, "--store")
    assert audit.exit_code == 0
    assert "L* rises along the grey axis  0 of 1,024" in audit.stdout


def test_without_a_relation_nothing_is_claimed(tmp_path):
    (profile := tmp_path / "none.yaml").write_text("name: none\nchannels: [cyan, black]")
    audit = run("audit", old_bundle(tmp_path), "--samples", 100, "--profile", profile, "--store")
    assert (audit.exit_code, "not checked" in audit.stdout) == (0, True)
