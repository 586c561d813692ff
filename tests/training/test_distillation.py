from dataclasses import replace

import numpy as np
import pytest

from printer_char.colorimetry.difference import delta_e00
from printer_char.model.bundle import load_model, save_model
from printer_char.separation.separate import separate
from printer_char.training import distillation

TONALS = np.random.default_rng(4).uniform(-0.2, 1.2, (3000, 4)).clip(0, 1)


@pytest.fixture(scope="module")
def model(simulated_patches, quick_train):
    return quick_train(simulated_patches("CMYK"), settings={"members": 6})


def test_one_network_answers_as_the_members_do_together(model):
    members = [model.ensemble.member(index).respond(TONALS).bands for index in range(6)]
    together = model.ensemble.lab_of(np.mean(members, axis=0))
    departure = delta_e00(model.predict(TONALS, scale=1).lab, together).mean()
    assert 0 < departure < 0.03
    assert model.record["distilled_de00"] == pytest.approx(departure, rel=0.25)
    assert model.ensemble.served.members == 1


def test_the_bundle_keeps_it_and_separations_use_it(model, tmp_path):
    save_model(model, tmp_path / "press.h5")
    loaded = load_model(tmp_path / "press.h5")
    assert np.array_equal(loaded.ensemble.lab(TONALS), model.ensemble.lab(TONALS))
    found = separate(loaded, model.ensemble.lab(0.7 * TONALS[:200]))
    assert delta_e00(found.lab, model.predict(found.tonals).lab).max() < 0.002
    assert found.de00.max() < 0.5


def test_the_audit_is_of_the_network_that_answers(model):
    assert model.audit(5000)["violations"] == 0
    primaries = model.ensemble.distilled["log_primaries"][..., ::-1]  # Ink now lightens.
    backward = replace(
        model.ensemble, distilled=model.ensemble.distilled | {"log_primaries": primaries}
    )
    audit = replace(model, ensemble=backward).audit(5000)
    assert audit["relations"][0]["uniform"]["violations"] > 1000
    assert max(member["violations"][0] for member in audit["members"]) < 100


def test_a_network_that_strays_is_not_served(simulated_patches, quick_train, monkeypatch):
    monkeypatch.setattr(distillation, "STEPS", 50)
    model = quick_train(simulated_patches("CMYK"), settings={"members": 6, "steps": 200})
    assert (model.ensemble.distilled, model.record["distilled_de00"]) == (None, None)
