import io
import os
import resource
import signal
import subprocess
import sys
from dataclasses import asdict, replace
from pathlib import Path

import h5py
import numpy as np
import pytest

from printer_char.errors import InputError
from printer_char.formats import hdf5
from printer_char.model.bundle import (
    export_result,
    load_model,
    save_model,
    store_result,
    stored_results,
)

STORE = """
import io, os, sys
from printer_char.model.bundle import load_model, store_result
path, name, size = sys.argv[1:4]
if sys.argv[4:]:
    os.fsync = lambda _: os.kill(os.getpid(), 9)
store_result(path, name, io.BytesIO(name.encode() * int(size)), load_model(path))
"""


def storing(path, name, size, *kill, **options):
    words = [sys.executable, "-c", STORE, path, name, str(size), *kill]
    return subprocess.Popen(words, stderr=subprocess.PIPE, text=True, **options)


def store(path, name, text, **options):
    store_result(path, name, io.BytesIO(text), load_model(path), **options)


def test_a_model_comes_back_whole(trained, bundle):
    saved, loaded = trained("CMYKT"), load_model(bundle("CMYKT"))
    assert (loaded.profile, loaded.record) == (saved.profile, saved.record)
    for part in ("patches", "ensemble"):
        np.testing.assert_equal(asdict(getattr(loaded, part)), asdict(getattr(saved, part)))
    np.testing.assert_array_equal(loaded.folds, saved.folds)


@pytest.mark.parametrize("version", [1])
def test_a_bundle_of_each_format_version_predicts_what_it_stored(version):
    path = Path(__file__).with_name(f"version-{version}.h5")
    model, text = load_model(path), b"".join(export_result(path, "ramp"))
    stored = np.loadtxt(io.BytesIO(text), delimiter=",", skiprows=1)
    tonals, lab = np.split(stored, [model.ensemble.channels], axis=1)
    np.testing.assert_allclose(model.predict(tonals).lab, lab, atol=5e-4)


def test_stored_results_are_replaced_only_by_force(bundle):
    path = bundle("RGB")
    store(path, "one", b"first")
    store(path, "two", b"")
    with pytest.raises(InputError, match="force=True"):
        store(path, "one", b"second")
    with pytest.raises(InputError, match=r"stored results \(one, two\)"):
        save_model(load_model(path), path)
    store(path, "one", b"second", force=True)
    assert [b"".join(export_result(path, name)) for name in ("one", "two")] == [b"second", b""]


def test_a_result_is_not_stored_with_another_model(bundle):
    model = load_model(path := bundle("RGB"))
    save_model(replace(model, record=model.record | {"seed": 1}), path)
    with pytest.raises(InputError, match="replaced meanwhile"):
        store_result(path, "late", io.BytesIO(b"text"), model)


def test_stores_at_the_same_time_lose_nothing(bundle):
    path = bundle("RGB")
    runs = [storing(path, name, 5_000_000) for name in "abc"]
    assert [run.communicate()[1] for run in runs] == [""] * 3
    assert sorted(stored_results(path)) == ["a", "b", "c"]
    assert b"".join(export_result(path, "b")) == b"b" * 5_000_000


def test_a_killed_store_leaves_the_old_bundle_and_no_lock(bundle):
    before = (path := bundle("RGB")).read_bytes()
    assert storing(path, "a", 10, "kill").wait() == -signal.SIGKILL
    assert path.read_bytes() == before
    store(path, "a", b"now")


def test_a_full_disk_leaves_the_old_bundle(bundle):
    before = (path := bundle("RGB")).read_bytes()

    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (len(before) + 1000,) * 2)

    message = storing(path, "a", 1_000_000, preexec_fn=limit_files).communicate()[1]
    assert "InputError: cannot write" in message
    assert path.read_bytes() == before
    assert not list(path.parent.glob("*.part"))


def test_a_flipped_byte_is_noticed_or_harmless(bundle):
    whole = (path := bundle("RGB")).read_bytes()
    expected, refused = load_model(path).predict([9, 99, 199]).spectra, 0
    for at in [*range(0, 2048, 29), *np.random.default_rng(0).integers(len(whole), size=60)]:
        path.write_bytes(whole[:at] + bytes([whole[at] ^ 0x10]) + whole[at + 1 :])
        try:
            np.testing.assert_array_equal(load_model(path).predict([9, 99, 199]).spectra, expected)
        except InputError:
            refused += 1
    assert refused > 100


def test_cut_off_foreign_and_newer_files_are_told_apart(bundle, trained, monkeypatch):
    os.truncate(path := bundle("RGB"), 9000)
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
        save_model(trained("RGB"), path, force=True)
    with pytest.raises(InputError, match="format version 99"):
        load_model(path)


@pytest.mark.parametrize("kind", ["link", "external", "virtual", "vast"])
def test_a_bundle_cannot_reach_into_other_files(bundle, kind):
    path, other = bundle("RGB"), bundle("CMYK")
    with h5py.File(path, "r+") as file:
        del file["folds"]
        if kind == "link":
            file["folds"] = h5py.ExternalLink(other, "folds")
        elif kind == "external":
            file.create_dataset("folds", (8,), "u1", external=[(str(other), 0, 8)])
        elif kind == "virtual":
            layout = h5py.VirtualLayout((300,), "i8")
            layout[:] = h5py.VirtualSource(other, "folds", (300,))
            file.create_virtual_dataset("folds", layout)
        else:
            file.create_dataset("folds", (10**12,), "u1")
    with pytest.raises(InputError, match="is refused: folds"):
        load_model(path)
