import io
import json
import os
import re
import resource
import signal
import subprocess
import sys
import tracemalloc
from dataclasses import asdict, replace
from pathlib import Path

import h5py
import numpy as np
import pytest

from printer_char.colorimetry.difference import delta_e00
from printer_char.errors import InputError
from printer_char.formats import hdf5
from printer_char.formats.hdf5_table import TableSpool
from printer_char.formats.rows import Field
from printer_char.measurements.mixtures import Mixture
from printer_char.model.bundle import (
    export_result,
    layout,
    load_model,
    save_model,
    store_predictions,
    store_result,
    stored_results,
)
from tests.cli.shell import run
from tests.model.bundles import exported, new_bundle, old_bundle, old_model, store

STORE = """
import io, os, sys
from printer_char.model.bundle import load_model, store_result
path, name, size = sys.argv[1:4]
if sys.argv[4:]:
    os.fsync = lambda _: os.kill(os.getpid(), int(sys.argv[4]))
store_result(path, name, io.BytesIO(name.encode() * int(size)), load_model(path))
"""


@pytest.fixture
def path(tmp_path):
    return new_bundle(tmp_path)


def storing(path, name, size, *kill, **options):
    words = [sys.executable, "-c", STORE, path, name, str(size), *map(str, kill)]
    return subprocess.Popen(words, stderr=subprocess.PIPE, text=True, **options)


def test_a_model_comes_back_whole(trained, bundle):
    np.testing.assert_equal(asdict(load_model(bundle("CMYKT"))), asdict(trained("CMYKT")))


def test_names_nested_settings_and_added_keys_come_back(path):
    model = old_model()
    patches = replace(model.patches, names=("Grün ✓", *[""] * (len(model.patches) - 1)))
    profile = replace(
        model.profile, material_curves={"cyan": (0, 0.4, 1)}, mixture=Mixture(1, False)
    )
    save_model(
        replace(model, patches=patches, profile=profile, record=model.record | {"new": [1]}), path
    )
    loaded = load_model(path)
    assert (loaded.patches.names, loaded.profile) == (patches.names, profile)
    assert loaded.record["new"] == [1]


def test_h5py_finds_the_figures_as_labelled_numbers(path):
    model = load_model(path)
    rungs = model.record["escalation"]
    faces = model.record["audit"]["relations"][0]["faces"]
    with h5py.File(path) as file:
        assert list(file["patches/ids"].asstr()) == list(model.patches.ids)
        assert list(file["ladders/validation_de00"]) == [r["validation_de00"] for r in rungs]
        assert list(file["ladders/loss"].asstr()) == [rung["loss"] for rung in rungs]
        worst = file["audit/worst_tonals"]
        assert [axis.label for axis in worst.dims] == ["relations", "searches", "channels"]
        assert list(worst.dims[1][0].asstr()) == ["uniform", "faces", "climb"]
        assert (worst[0, 1].tolist(), worst.attrs["units"]) == (faces["worst_at"], "0-100")
        assert file["audit/samples"][0, 1] == faces["samples"]
        assert file["cross_validation/de00"][0] == model.record["cross_validation"]["de00"]["mean"]
        held_out = file["held_out/de00"][()]
        assert json.loads(file["record"][()]) == model.record
    own = model.patches.take(model.folds == 1)
    unseen = delta_e00(model.ensemble.member(1).lab(own.tonals), own.lab)
    np.testing.assert_allclose(held_out[model.folds == 1], unseen, atol=1e-4)
    assert np.isnan(held_out[model.folds == -1]).all()


def test_the_h5py_lines_in_the_docs_run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    new_bundle(tmp_path).rename("press.h5")
    assert run("predict", "press.h5", "--store", "tints", stdin="C,K\n20,40\n").exit_code == 0
    assert run("audit", "press.h5", "--samples", 100, "--store").exit_code == 0
    page = (Path(__file__).parents[2] / "docs/bundle.md").read_text()
    program = re.search("```python\n(import h5py.*?)```", page, re.S)[1]
    assert len(program.strip().splitlines()) <= 10
    assert "printer_char" not in program
    exec(program, names := {})
    drawn = names["plt"].gca().lines[-1]
    np.testing.assert_allclose(drawn.get_ydata(), old_model().predict([20, 40]).spectra[0], 1e-5)
    assert capsys.readouterr().out.startswith("L* falls with black")


def test_stored_results_are_replaced_only_by_force(path):
    store(path, "one", b"first")
    store(path, "two", b"")
    with pytest.raises(InputError, match="force=True"):
        store(path, "one", b"second")
    with pytest.raises(InputError, match=r"stored results \(one, two\)"):
        save_model(load_model(path), path)
    store(path, "one", b"second\0", force=True)
    assert [exported(path, name) for name in ("one", "two")] == [b"second\0", b""]


@pytest.mark.parametrize("text", [b"bytes", io.StringIO("text")])
def test_a_result_must_be_a_file_of_bytes(path, text):
    with pytest.raises(InputError, match="seekable file of bytes"):
        store_result(path, "one", text, load_model(path))


def test_no_part_of_a_changed_result_is_exported(path):
    store(path, "long", b"a" * (hdf5.BLOCK_BYTES + 1))
    with h5py.File(path, "r+") as file:
        file["results/long/text"][-1] = 0
    with pytest.raises(InputError, match="results/long/text does not match its checksum"):
        next(export_result(path, "long"))


def test_what_a_user_added_to_a_bundle_outlives_a_store(path):
    with h5py.File(path, "r+") as file:
        file["notes/humidity"] = [55, 57]
    store(path, "one", b"first")
    with h5py.File(path) as file:
        assert list(file["notes/humidity"]) == [55, 57]


def test_predictions_are_stored_and_exported_in_constant_memory(path):
    model = load_model(path)
    tonals = np.full((20_000, 2), 0.25)
    spectra = Field(tuple(f"SPECTRAL_NM{nm}" for nm in range(400, 710, 10)), 5)
    with TableSpool("CK", 100, [spectra], ["SAMPLE_ID"]) as spool:
        for _ in range(10):
            spool.write({"SAMPLE_ID": ["a"] * len(tonals)}, tonals, [np.zeros((len(tonals), 31))])
        tracemalloc.start()
        store_predictions(path, "many", spool, model)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
    assert peak < 12e6 < 50e6 < path.stat().st_size
    assert exported(path, "many").count(b"\na,25,25,0.00000,") == 200_000


def test_a_result_is_not_stored_with_another_model(path):
    model = load_model(path)
    save_model(replace(model, record=model.record | {"seed": 1}), path)
    with pytest.raises(InputError, match="replaced meanwhile"):
        store_result(path, "late", io.BytesIO(b"text"), model)


def test_stores_at_the_same_time_lose_nothing(tmp_path):
    path = old_bundle(tmp_path)
    runs = [storing(path, name, 5_000_000) for name in "abc"]
    assert [run.communicate()[1] for run in runs] == [""] * 3
    assert sorted(stored_results(path)) == ["a", "b", "c", "ramp"]
    assert exported(path, "b") == b"b" * 5_000_000


@pytest.mark.parametrize(("stop", "parts"), [(signal.SIGKILL, 1), (signal.SIGTERM, 0)])
def test_a_killed_store_leaves_the_old_bundle_and_no_lock(path, stop, parts):
    before = path.read_bytes()
    assert storing(path, "a", 10, int(stop)).wait() == -stop
    assert path.read_bytes() == before
    assert len(list(path.parent.glob(".*.part"))) == parts
    store(path, "a", b"now")


@pytest.mark.parametrize("make", [old_bundle, new_bundle])
def test_a_full_disk_leaves_the_old_bundle(tmp_path, make):
    before = (path := make(tmp_path)).read_bytes()

    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (len(before) + 1000,) * 2)

    message = storing(path, "a", 1_000_000, preexec_fn=limit_files).communicate()[1]
    assert "InputError: cannot write" in message
    assert path.read_bytes() == before
    assert not list(path.parent.glob(".*.part"))


def test_a_flipped_byte_is_noticed_or_harmless(path):
    whole = path.read_bytes()
    expected = asdict(load_model(path))
    refused = 0
    for at in [*range(0, 2048, 13), *np.random.default_rng(0).integers(len(whole), size=60)]:
        path.write_bytes(whole[:at] + bytes([whole[at] ^ 0x10]) + whole[at + 1 :])
        try:
            np.testing.assert_equal(asdict(load_model(path)), expected)
        except InputError:
            refused += 1
    assert refused > 100


def test_cut_off_foreign_and_newer_files_are_told_apart(path, monkeypatch):
    os.truncate(path, 9000)
    with pytest.raises(InputError, match="cut off or corrupted"):
        load_model(path)
    path.write_text("C,M,Y,K\n")
    with pytest.raises(InputError, match="not a printer-char file"):
        load_model(path)
    h5py.File(path, "w").close()
    with pytest.raises(InputError, match="did not write"):
        load_model(path)
    with monkeypatch.context() as patched:
        patched.setattr(hdf5, "FORMAT_VERSION", 99)
        save_model(old_model(), path, force=True)
    with pytest.raises(InputError, match="format version 99"):
        load_model(path)


@pytest.mark.parametrize("mode", ["r", "r+"])
def test_a_bundle_may_be_open_in_h5py(path, mode):
    with h5py.File(path, mode):
        store(path, "meanwhile", b"text")
    assert stored_results(path) == ["meanwhile"]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("network", '{"name": "later", "has_alpha": false}', "network 'later'.*upgrade"),
        ("network", '{"name": "pdl", "has_alpha": false}', "weights do not fit"),
        ("record", "[]", "malformed record"),
        ("profile", "{", "malformed profile"),
        ("patches/description", "{}", "malformed patches/description"),
        ("patches/lab", [[1.0, 2.0]], "patches/lab does not fit"),
    ],
)
def test_sound_files_with_other_contents_say_what_is_wrong(path, name, text, message):
    hdf5.write_archive(path, "model", layout.encode_model(old_model()) | {name: hdf5.Data(text)})
    with pytest.raises(InputError, match=message):
        load_model(path)


def test_a_fault_of_ours_is_not_blamed_on_the_file(path, monkeypatch):
    monkeypatch.setattr(layout, "Model", None)
    with pytest.raises(TypeError):
        load_model(path)


@pytest.mark.parametrize("kind", ["link", "external", "virtual", "vast", "compressed"])
def test_a_bundle_cannot_reach_into_other_files(path, kind):
    other = old_bundle(path.parent)
    with h5py.File(path, "r+") as file:
        del file["folds"]
        if kind == "link":
            file["folds"] = h5py.ExternalLink(other, "folds")
        elif kind == "external":
            file.create_dataset("folds", (8,), "u1", external=[(str(other), 0, 8)])
        elif kind == "virtual":
            virtual = h5py.VirtualLayout((40,), "i8")
            virtual[:] = h5py.VirtualSource(other, "folds", (40,))
            file.create_virtual_dataset("folds", virtual)
        elif kind == "vast":
            file.create_dataset("folds", (10**12,), "u1")
        else:
            file.create_dataset("folds", data=old_model().folds, compression="gzip")
    with pytest.raises(InputError, match="is refused: folds"):
        load_model(path)
