import numpy as np
import pytest

from printer_char.colorimetry.cielab import lab_to_xyz
from printer_char.colorimetry.weights import white_point
from printer_char.errors import InputError
from printer_char.measurements.mixtures import Mixture
from printer_char.model.audit import audit_ensemble, with_grey_axis
from printer_char.model.ensemble import NETWORKS, Ensemble
from printer_char.model.relations import monotonics
from printer_char.printer.profile import PrinterProfile, Relation

PROFILE = PrinterProfile("test", ("a", "b", "c", "black"), (Relation("lightness", "black"),))
WEIGHTS = np.diag(white_point())


@pytest.fixture
def printer(monkeypatch):
    """A grey printer. Each member's L* is a known function of the tonals."""

    def make(*members, channels=4):
        def respond(xp, params, tonals):
            light = np.array([members[int(at)](*tonals.astype(float)) for at in params["which"]])
            bands = lab_to_xyz(np.stack([light, 0 * light, 0 * light], -1), np.ones(3))
            return bands.swapaxes(1, 2), 0 * light

        monkeypatch.setitem(NETWORKS, "known", respond)
        which = np.arange(len(members), dtype=float)
        return Ensemble("known", channels, {"which": which}, WEIGHTS, np.ones(3), False)

    return make


@pytest.fixture
def audit_of(printer):
    def run(*members, samples=40_000, mixture=None, **options):
        relations = monotonics(PROFILE, WEIGHTS, None, mixture)
        return audit_ensemble(
            printer(*members), relations, 100, samples, mixture=mixture, **options
        )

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


def test_members_may_reverse_where_their_mean_does_not(audit_of):
    def steep(a, b, c, k):
        return 80 - 60 * k + 5 * a**2

    def parabola(a, b, c, k):
        return 50 + 10 * (k - 0.75) ** 2

    audit = audit_of(steep, parabola, samples=300_000, members=True)
    first, second = audit["members"]
    assert (audit["violations"], first["violations"]) == (0, [0])
    assert second["samples"] == 100_000
    assert second["violations"] == pytest.approx([25_000], rel=0.02)
    assert [first["mean_laplacian"], second["mean_laplacian"]] == pytest.approx([10, 20], abs=0.2)
    assert audit["relations"] == audit_of(steep, parabola, samples=300_000)["relations"]


@pytest.mark.parametrize(("exact", "laplacian"), [(True, 15), (False, 20)])
def test_a_mixture_is_audited_only_where_it_can_print(audit_of, exact, laplacian):
    def lightness(a, b, c, k):
        total = a + b + c + k
        excess = abs(total - 1) if exact else np.maximum(total - 1, 0)
        return 70 - 40 * k + 10 * k**2 + 30 * k * np.minimum(10 * excess, 1)

    assert audit_of(lightness, samples=2000)["violations"] > 0
    audit = audit_of(lightness, samples=2000, mixture=Mixture(1.0, exact))
    assert audit["violations"] == 0
    assert sum(audit["relations"][0]["climb"]["worst_at"]) == pytest.approx(100, abs=0.1)
    assert audit["mean_laplacian"] == pytest.approx(laplacian, abs=0.3)


def test_a_dip_in_the_grey_axis_is_found(printer):
    def audit(lightness):
        ensemble = printer(lightness, channels=3)
        return with_grey_axis(audit_ensemble(ensemble, [], 255, 10), ensemble, 255)

    sound = audit(lambda r, g, b: 10 + 80 * g - 5 * r)  # Only along the axis must L* rise.
    assert (sound["checked"], sound["violations"]) == (True, 0)
    dipped = audit(lambda r, g, b: 10 + 80 * g - 8 * np.tanh((b - 0.4) / 0.05))
    assert dipped["violations"] == dipped["grey_axis"]["violations"] == pytest.approx(91, abs=3)
    assert dipped["grey_axis"]["worst_at"] == pytest.approx([0.395 * 255] * 3, abs=0.5)


@pytest.mark.parametrize("samples", [0, 10**12, 0.5e6])
def test_absurd_samples_are_refused(audit_of, samples):
    with pytest.raises(InputError, match=f"`samples={samples}` is not a count from 1 to"):
        audit_of(lambda a, b, c, k: 50 - k, samples=samples)
