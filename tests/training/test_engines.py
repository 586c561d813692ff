import os
import subprocess

import pytest

from printer_char.colorimetry.difference import delta_e00
from printer_char.measurements.writing import write_patches
from printer_char.model.bundle import load_model
from printer_char.training import engine
from tests.cli.shell import COMMAND


def test_jax_and_tensorflow_train_alike(trained, tmp_path):
    pytest.importorskip("jax")
    ours, chart, profile = trained("RGB"), tmp_path / "chart.h5", tmp_path / "quick.yaml"
    write_patches(ours.patches, chart)
    profile.write_text(
        "name: quick\nkind: rgb\nchannels: [red, green, blue]\n"
        "training: {members: 3, steps: 600, rung_steps: 50}\n"
    )
    words = [*COMMAND, "train", chart, "-o", tmp_path / "jax.h5", "--profile", profile]
    subprocess.run(words, check=True, env=os.environ | {"KERAS_BACKEND": "jax"})
    theirs, tonals = load_model(tmp_path / "jax.h5"), ours.patches.tonals
    assert "jax" in theirs.record["versions"]
    assert delta_e00(ours.ensemble.lab(tonals), theirs.ensemble.lab(tonals)).mean() < 0.1


def test_a_users_xla_flags_come_after_ours(monkeypatch):
    monkeypatch.setattr(os, "environ", {"XLA_FLAGS": "--xla_gpu_autotune_level=4"})
    monkeypatch.setattr(engine, "_check_flags", lambda backend: None)
    engine._prepare.__wrapped__()
    flags = os.environ["XLA_FLAGS"].split()
    assert flags[-2:] == ["--xla_gpu_enable_triton_gemm=false", "--xla_gpu_autotune_level=4"]
