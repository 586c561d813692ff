import io
import json
from dataclasses import asdict

import h5py
import numpy as np
import pytest

from printer_char.measurements.reading import read_measurements
from printer_char.model.bundle import format_version, load_model, stored_results
from printer_char.model.bundle.version_1 import upgraded_record
from tests.model.bundles import MODELS, VERSION_1, exported, old_bundle, old_model, store


def as_written(name):
    """The stored results, read without printer-char."""
    with h5py.File(VERSION_1 / f"{name}.h5") as file:
        return {result: data[()].tobytes() for result, data in file["results"].items()}


@pytest.mark.parametrize("name", MODELS)
def test_it_predicts_what_it_stored(name):
    stored = np.loadtxt(io.BytesIO(as_written(name)["ramp"]), delimiter=",", skiprows=1)
    predicted = old_model(name).predict(stored[:, :2]).lab
    np.testing.assert_allclose(predicted, stored[:, 2:5], atol=5e-4)


@pytest.mark.parametrize("name", MODELS)
def test_storing_converts_it_whole(tmp_path, name):
    path = old_bundle(tmp_path, name)
    assert {result: exported(path, result) for result in stored_results(path)} == as_written(name)
    assert format_version(path) == 1
    store(path, "new", b"text")
    assert format_version(path) == 2
    results = {result: exported(path, result) for result in stored_results(path)}
    assert results == as_written(name) | {"new": b"text"}
    np.testing.assert_equal(asdict(load_model(path)), asdict(old_model(name)))


def test_its_results_become_numbers(tmp_path):
    store(path := old_bundle(tmp_path, "updated"), "bytes", b"replaced", force=True)
    audit = json.loads(as_written("updated")["audit"])
    with h5py.File(path) as file:
        spots = file["results/spot colors"]
        assert list(spots["names"].asstr()) == ['Grün, "dunkel"', "=1+1", ""]
        assert spots["tonals"][0].tolist() == [7, 33.3333]
        assert spots["spectra"].shape == (3, 31)
        assert "illuminant" not in spots["lab"].attrs  # It was F11, which was not recorded.
        worst = file["results/audit/worst_slope"][0, 2]
        assert worst == audit["relations"][0]["climb"]["worst_slope"]
    assert load_model(path).stored_audit == old_model("updated").stored_audit == audit
    assert exported(path, "bytes") == b"replaced"


def test_its_users_folders_are_left_behind(tmp_path):
    path = old_bundle(tmp_path, "density")
    assert b"acme ltd" in path.read_bytes()
    store(path, "new", b"text")
    assert b"acme" not in path.read_bytes()
    assert load_model(path).patches.decisions[0] == "sheet.csv: device values on 0-100"


def test_its_measurements_open():
    patches, trained_on = read_measurements(VERSION_1 / "measurements.h5"), old_model("density")
    assert patches.ids == trained_on.patches.ids
    np.testing.assert_array_equal(patches.spectra, trained_on.patches.spectra)


def test_its_ladders_get_their_keys():
    names = ["weight decay", "Laplacian", "alpha falls with clear", "L* falls with black (repair)"]
    relations = [{"relation": "L* falls with black"}, {"relation": "alpha falls with clear"}]
    record = {"audit": {"relations": relations}, "escalation": [{"ladder": n} for n in names]}
    rungs = upgraded_record(record)["escalation"]
    assert [(rung["loss"], rung["relation"], rung["repair"]) for rung in rungs] == [
        ("weight_decay", None, False),
        ("laplacian", None, False),
        ("relation", 1, False),
        ("relation", 0, True),
    ]
    assert old_model().record["escalation"][0]["loss"] == "weight_decay"
