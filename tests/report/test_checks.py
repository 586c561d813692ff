"""Verdicts on simulated sheets."""

from dataclasses import replace

import numpy as np
import pytest

from examples.simulator import SimulatedPrinter
from printer_char.measurements.reading import read_measurements
from printer_char.printer.profile import Tolerances
from printer_char.report.accuracy import accuracy_figures
from printer_char.report.checks import run_checks, value_and_limit
from printer_char.report.drift import common_shift
from printer_char.report.evidence import sheet_evidence

# The substrate, four steps of each ink, and three greys.
STRIP = np.r_[
    np.zeros((1, 4)),
    np.kron(np.eye(4), [[0.25], [0.5], [0.75], [1]]),
    np.outer([0.25, 0.5, 0.75], [1, 0.8, 0.8, 0]),
]
CYAN_SOLID, BLACK_HALF = 4, 14


@pytest.fixture
def measure(tmp_path):
    def sheet(tonals, drift=0.0, seed=1, channels="CMYK"):
        printer = SimulatedPrinter(channels, drift)
        path = printer.measure(tonals, tmp_path / "sheet.csv", seed=seed)
        return read_measurements(path, scale=printer.scale)

    return sheet


def judge(model, sheet, **limits):
    evidence = sheet_evidence(model, sheet)
    checks = run_checks(model, evidence, accuracy_figures(model, evidence), Tolerances(**limits))
    return {check["name"]: check for check in checks}


def moved(sheet, rows, by):
    lab = sheet.lab.copy()
    lab[rows] += by
    return replace(sheet, lab=lab)


def exact(model, sheet):
    """The sheet as the model predicts it."""
    return replace(sheet, lab=model.predict(sheet.tonals, scale=1).lab)


@pytest.mark.parametrize("patches", [5, 20, 200])
def test_fresh_sheets_pass_the_drift_check_and_drifted_ones_fail(trained, measure, patches):
    for seed in range(1, 6):
        tonals = SimulatedPrinter("CMYK").random_chart(patches, seed)
        assert judge(trained("CMYK"), measure(tonals, 0, seed))["drift"]["status"] == "pass"
        assert judge(trained("CMYK"), measure(tonals, 0.4, seed))["drift"]["status"] == "fail"


def test_a_strip_can_drift_inside_the_fixed_limits(trained, measure):
    fresh, drifted = (judge(trained("CMYK"), measure(STRIP, drift)) for drift in (0, 0.2))
    assert [name for name, check in fresh.items() if check["status"] != "pass"] == ["alpha_p95"]
    assert (drifted["mean"]["status"], drifted["drift"]["status"]) == ("pass", "fail")


def test_noise_alone_does_not_fail_a_very_accurate_model(trained, measure):
    model = trained("CMYK")
    tiny = model.record["cross_validation"] | {"de00": {"mean": 0.02, "p90": 100}}
    accurate = replace(model, record=model.record | {"cross_validation": tiny})
    noisy = moved(
        exact(model, measure(STRIP)), ..., np.random.default_rng(0).normal(0, 0.2, (20, 3))
    )
    assert judge(accurate, noisy)["drift"]["status"] == "pass"
    assert judge(accurate, noisy, drift_floor=0.02)["drift"]["status"] == "fail"


def test_one_misread_is_no_drift_but_a_failed_ink_is(trained, measure):
    model, sheet = trained("CMYK"), measure(STRIP)
    misread = moved(sheet, BLACK_HALF, [30, 0, 0])
    assert sheet_evidence(model, misread).suspects.measured.ids == (sheet.ids[BLACK_HALF],)
    assert judge(model, misread)["drift"]["status"] == "pass"
    assert judge(model, moved(sheet, STRIP[:, 3] > 0, [20, 0, 0]))["drift"]["status"] == "fail"


@pytest.mark.parametrize(
    ("row", "by", "name"),
    [
        (0, [0, 0, 5], "substrate"),
        (CYAN_SOLID, [5, 0, 0], "solids"),
        (BLACK_HALF, [0, 3, 3], "grey_max_dch"),
    ],
)
def test_a_patch_fails_its_own_check_only(trained, measure, row, by, name):
    checks = judge(trained("CMYK"), moved(exact(trained("CMYK"), measure(STRIP)), row, by))
    assert [check["name"] for check in checks.values() if check["status"] == "fail"] == [name]


def test_what_a_sheet_lacks_is_named(trained, measure):
    checks = judge(trained("CMYK"), measure(STRIP[1:5]))
    assert checks["solids"]["note"].endswith("not on the sheet: magenta, yellow, black")
    assert checks["substrate"]["status"] == checks["grey_mean_dch"]["status"] == "not applicable"
    assert checks["substrate"]["note"] == "The sheet has no unprinted patch"


def test_rgb_has_its_substrate_at_full_channels_and_no_relation(trained, measure):
    sheet = exact(trained("RGB"), measure(np.array([[1, 1, 1], [0, 1, 1.0]]), channels="RGB"))
    checks = judge(trained("RGB"), moved(sheet, 0, [-9, 0, 0]))
    statuses = [checks[name]["status"] for name in ("substrate", "solids", "violations")]
    assert statuses == ["fail", "pass", "not applicable"]
    assert "the worst is cyan" in checks["solids"]["note"]


def test_alpha_is_judged_where_it_was_measured(trained, simulated_patches):
    model, sheet = trained("CMYKT"), simulated_patches("CMYKT", 60, seed=1)
    alphas = sheet.alpha, sheet.alpha - 0.2, None
    statuses = [judge(model, replace(sheet, alpha=a))["alpha_p95"]["status"] for a in alphas]
    assert statuses == ["pass", "fail", "not applicable"]


def test_reversals_fail(trained, measure):
    model = trained("CMYK")
    audit = model.record["audit"] | {"violations": 3}
    reversing = replace(model, record=model.record | {"audit": audit})
    assert judge(reversing, measure(STRIP))["violations"]["status"] == "fail"


def test_shift_and_scatter_are_told_apart(trained, simulated_patches):
    model = trained("CMYK")
    sheet = exact(model, simulated_patches("CMYK", 500, seed=1))
    noise = np.random.default_rng(0).normal(0, 0.4, sheet.lab.shape)
    opposed = np.outer(sheet.tonals[:, 0] - sheet.tonals[:, 1], [4, 0, 0])  # Its mean is near 0.
    only_noise, only_shift, both = (
        sheet_evidence(model, moved(sheet, ..., by)).pairs
        for by in (noise, opposed, noise + opposed)
    )
    shift = common_shift(both)
    assert shift["de00"] == pytest.approx(only_shift.de00.mean(), rel=0.1)
    assert shift["scatter"] == pytest.approx(only_noise.de00.mean(), rel=0.1)
    assert common_shift(only_noise)["de00"] < 0.1
    darker = common_shift(sheet_evidence(model, moved(sheet, ..., [-2, 0, 1])).pairs)
    assert [darker[f"delta_{axis}"] for axis in "lab"] == pytest.approx([-2, 0, 1], abs=1e-3)


def test_a_narrow_failure_does_not_look_like_a_tie():
    assert value_and_limit({"name": "mean", "value": 2.5004, "limit": 2.5}) == ("2.5004", "2.5000")
