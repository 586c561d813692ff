import json
from dataclasses import replace

import numpy as np
import pytest

from printer_char.colorimetry.difference import delta_e00
from printer_char.model.audit import draw_tonals
from printer_char.training.engine import load_engine
from printer_char.training.export import export_model
from tests.cli.shell import run
from tests.model.bundles import VERSION_1, old_model


@pytest.fixture
def tf():
    if load_engine("cpu").name != "tensorflow":
        pytest.skip("the engine is JAX here")
    return pytest.importorskip("tensorflow")


def with_tone_steps(model):
    ensemble = model.ensemble
    shape = (ensemble.members, ensemble.channels, 1)
    edges = np.tile(np.float32([0, 0.08, 0.1, 1]), shape)
    shifts = np.tile(np.float32([0, -0.07, 0, 0]), shape)
    params = ensemble.params | {"step_edges": edges, "step_shifts": shifts}
    return replace(model, ensemble=replace(ensemble, params=params))


@pytest.mark.parametrize("name", ["CMYKT", "rpdl-2022", "density"])
def test_a_saved_model_agrees_with_predict(tf, tmp_path, trained, name):
    model = with_tone_steps(trained(name)) if name.isupper() else old_model(name)
    export_model(model, tmp_path / "tf")
    shape = (2000, model.ensemble.channels)
    tonals = model.device.scale * draw_tonals(np.random.default_rng(0), shape, faces=True)
    printer = tf.saved_model.load(tmp_path / "tf")
    answer = printer.signatures["serving_default"](tonals=tf.constant(tonals))
    predicted = model.predict(tonals)
    assert delta_e00(answer.pop("lab").numpy().astype(float), predicted.lab).max() < 0.001
    assert ("spectra" in answer, "alpha" in answer) == (name != "rpdl-2022", name != "density")
    for quantity, values in answer.items():
        np.testing.assert_allclose(values, getattr(predicted, quantity), atol=1e-5)


def test_export_has_gradients_and_replaces_only_its_own_folder(tf, tmp_path):
    words = ["export", VERSION_1 / "rpdl.h5", "-o", folder := tmp_path / "tf"]
    assert [run(*words).exit_code, run(*words).exit_code] == [0, 0]
    assert list(tmp_path.iterdir()) == [folder]
    note = folder / "assets.extra/printer-char.json"
    assert json.loads(note.read_text())["channels"] == ["C", "K"]

    tonals = tf.Variable([[30.0, 40.0]])
    printer = tf.saved_model.load(folder)
    with tf.GradientTape() as tape:
        lightness = printer(tonals)["lab"][0, 0]
    light = old_model().predict([[30.5, 40], [30, 40.5], [29.5, 40], [30, 39.5]]).lab[:, 0]
    np.testing.assert_allclose(tape.gradient(lightness, tonals)[0], light[:2] - light[2:], 2e-3)

    note.unlink()
    assert "--force" in run(*words).stderr
    (folder / "thesis.tex").write_text("years of work")
    assert "holds other files, such as thesis.tex" in run(*words, "--force").stderr
