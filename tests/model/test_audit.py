import numpy as np
import pytest

from printer_char.colorimetry.cielab import lab_to_xyz
from printer_char.colorimetry.weights import white_point
from printer_char.model.audit import audit_ensemble
from printer_char.model.ensemble import NETWORKS, Ensemble
from printer_char.model.relations import monotonics
from printer_char.printer.profile import PrinterProfile, Relation

PROFILE = PrinterProfile("test", ("a", "b", "c", "black"), (Relation("lightness", "black"),))


@pytest.fixture
def audit_of(monkeypatch):
    """Audits a grey printer whose L* is a known function of its four tonals."""

    def run(lightness, samples=40_000):
        def respond(xp, params, tonals):
            light = lightness(*tonals.astype(float))
            bands = lab_to_xyz(np.c_[light, 0 * light, 0 * light], np.ones(3))
            return bands.T[None], 0 * light[None]

        monkeypatch.setitem(NETWORKS, "known", respond)
        weights = np.diag(white_point())
        ensemble = Ensemble("known", 4, {"none": np.zeros(1)}, weights, np.ones(3), False)
        return audit_ensemble(ensemble, monotonics(PROFILE, weights, None), 100, samples)

    return run


def test_counts_slopes_and_laplacian_of_a_parabola(audit_of):
    audit = audit_of(lambda a, b, c, k: 30 + 40 * (k - 0.75) ** 2 - 10 * a**2)
    found = audit["relations"][0]
    assert found["uniform"]["violations"] == pytest.approx(10_000, rel=0.04)
    assert found["climb"]["worst_slope"] == pytest.approx(80 * (0.995 - 0.75), abs=0.01)
    assert found["climb"]["worst_at"][3] == 100
    assert audit["mean_laplacian"] == pytest.approx(80 - 20, abs=0.5)


def test_the_climb_finds_a_reversal_that_sampling_misses(audit_of):
    def lightness(a, b, c, k):
        return 90 + k * (0.02 - 60 * ((a - 0.3) ** 2 + (b - 0.6) ** 2 + (c - 0.4) ** 2))

    found = audit_of(lightness, samples=2000)["relations"][0]
    assert (found["uniform"]["violations"], found["faces"]["violations"]) == (0, 0)
    assert found["climb"]["violations"] > 0
    assert found["climb"]["worst_at"][:3] == pytest.approx([30, 60, 40], abs=1)


def test_a_flat_response_is_no_violation(audit_of):
    assert audit_of(lambda a, b, c, k: 90 - 50 * a + 0 * k)["violations"] == 0
