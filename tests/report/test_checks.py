"""Verdicts on simulated sheets."""

import tracemalloc
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from examples.simulator import SimulatedPrinter
from printer_char.errors import InputError
from printer_char.measurements.comparison import Comparison
from printer_char.measurements.reading import read_measurements
from printer_char.printer.profile import Tolerances
from printer_char.references.loading import reference_of
from printer_char.report.checks.tolerances import NAMED, run_checks
from printer_char.report.checks.verdict import value_and_limit
from printer_char.report.evidence import held_out_evidence, sheet_evidence
from printer_char.report.figures.shift import common_shift
from printer_char.report.figures.tones import tone_figures
from tests.references.presses import GRID, STRIP, moved, printed, ramps, row_of

AIM = printed(np.r_[STRIP, GRID], name="aim.txt")


@pytest.fixture
def measure(tmp_path):
    def sheet(tonals, drift=0.0, seed=1, channels="CMYK"):
        printer = SimulatedPrinter(channels, drift)
        path = printer.measure(tonals, tmp_path / "sheet.csv", seed=seed)
        return read_measurements(path, scale=printer.scale)

    return sheet


def judge(reference, sheet=None, named=None, **limits):
    aim = reference_of(reference)
    evidence = held_out_evidence(aim) if sheet is None else sheet_evidence(aim, sheet)
    checks = run_checks(evidence, tone_figures(evidence), NAMED.get(named, Tolerances(**limits)))
    return {check["name"]: check for check in checks}


def failures(*args, **limits):
    checks = judge(*args, **limits)
    return {name: check["patches"] for name, check in checks.items() if check["status"] == "fail"}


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
    fresh, drifted = (judge(trained("CMYK"), measure(STRIP, drift)) for drift in (0, 0.22))
    assert {check["status"] for check in fresh.values()} == {"pass"}
    assert (drifted["mean"]["status"], drifted["drift"]["status"]) == ("pass", "fail")


def test_a_good_proof_passes_however_accurate_the_model(trained):
    model = trained("CMYK")
    tiny = model.record["cross_validation"] | {"de00": {"mean": 0.02, "p90": 100}}
    accurate = replace(model, record=model.record | {"cross_validation": tiny})
    noise = np.random.default_rng(0).normal(0, 0.55, (len(STRIP), 3))
    proof = moved(exact(model, printed(STRIP)), ..., noise)
    assert not failures(accurate, proof)
    assert list(failures(accurate, proof, drift=0.1)) == ["drift"]
    assert not failures(accurate, proof, drift=0.1, drift_floor=0.6)


def test_one_ruined_patch_fails_a_sheet_but_is_no_drift_as_a_failed_ink_is(trained, measure):
    model = trained("CMYK")
    sheet = measure(STRIP)
    ruined = moved(sheet, row := row_of(sheet, 50, 0, 0, 0), [-50, 0, 0])
    assert sheet_evidence(reference_of(model), ruined).suspects.measured.ids == (sheet.ids[row],)
    assert failures(model, ruined) == {"max": [sheet.ids[row]]}
    assert "drift" in failures(model, moved(sheet, STRIP[:, 3] > 0, [20, 0, 0]))


@pytest.mark.parametrize("named", [None, "proof", "press"])
def test_ruined_patches_fail_a_whole_chart_and_are_named_worst_first(named):
    rows = [row_of(AIM, 0, 100 / 3, 200 / 3, 0), row_of(AIM, 100 / 3, 0, 200 / 3, 0)]
    sheet = moved(AIM, rows, [[-20, 0, 0], [-40, 0, 0]])
    assert failures(AIM, sheet, named) == {"max": [AIM.ids[row] for row in rows[::-1]]}


def test_a_strips_worst_patch_has_a_tighter_limit_than_a_charts():
    sheet = moved(AIM, row_of(AIM, 0, 50, 0, 0), [-9, 0, 0])
    assert not failures(AIM, sheet, "proof")
    assert list(failures(AIM, sheet.take(np.arange(72)), "proof")) == ["max"]
    assert list(failures(AIM, sheet.take(np.arange(72)), max=4, strip_max=20)) == ["max"]


@pytest.mark.parametrize(
    ("recipe", "by", "named", "name"),
    [
        ((0, 0, 0, 0), [-5.5, 0, 0], "proof", "substrate"),
        ((100, 0, 0, 0), [4, 0, 0], "proof", "solids"),
        ((0, 0, 100, 0), [0, 3, 0], "proof", "solids_dh"),
        ((0, 0, 0, 50), [0, 0, 4], "proof", "grey_max_dch"),
        ((0, 0, 0, 100), [0, 0, 6.5], "press", "black_solid"),
        ((0, 0, 0, 30), [-6, 0, 0], "press", "tvi_midtones"),
        ((0, 0, 0, 20), [-3, 0, 0], "press", "tvi"),
    ],
)
def test_a_patch_fails_its_own_check_only(recipe, by, named, name):
    sheet = printed(STRIP)
    row = row_of(sheet, *recipe)
    assert failures(AIM, moved(sheet, row, by), named) == {name: [sheet.ids[row]]}


def test_a_press_may_gain_a_little_but_not_unevenly():
    even = printed(np.r_[STRIP, GRID], [-0.04, -0.04, -0.04, 0])
    assert not failures(even, printed(STRIP, [-0.03, -0.03, -0.03, 0]), "press")
    assert "tvi_midtones" in failures(even, printed(STRIP, 0.03), "press")
    checks = judge(even, printed(STRIP, [-0.1, -0.04, 0.05, 0]), "press")
    assert checks["midtone_spread"]["status"] == "fail"


def test_what_a_sheet_lacks_is_named():
    checks = judge(AIM, printed(STRIP[1:11]))
    assert checks["solids"]["note"].endswith("not compared: magenta, yellow, black")
    assert checks["substrate"]["status"] == checks["grey_mean_dch"]["status"] == "not applicable"


def test_nothing_passes_for_want_of_checks():
    with pytest.raises(InputError, match="none of the `tolerances` applies"):
        judge(AIM, printed(GRID[(GRID > 0).sum(axis=1) > 1]), "press")


def test_rgb_has_its_substrate_at_full_channels():
    aim = printed(1 - ramps(2, 3), channels="RGB")
    checks = judge(aim, moved(aim, [0, 2], [[-9, 0, 0], [1, 0, 0]]))
    assert [checks[name]["status"] for name in ("substrate", "solids")] == ["fail", "pass"]
    assert "the worst is cyan" in checks["solids"]["note"]


def test_alpha_is_judged_where_it_was_measured(trained, simulated_patches):
    model = trained("CMYKT")
    sheet = simulated_patches("CMYKT", 60, seed=1)
    alphas = sheet.alpha, sheet.alpha - 0.2, None
    statuses = [judge(model, replace(sheet, alpha=a))["alpha_p95"]["status"] for a in alphas]
    assert statuses == ["pass", "fail", "not applicable"]
    one_clear = replace(sheet, alpha=np.r_[0, np.nan, sheet.alpha[2:]])
    assert failures(model, one_clear) == {"alpha_max": [sheet.ids[0]]}


def test_reversals_fail_whichever_audit_found_them(trained, measure):
    model = trained("CMYK")
    clean = model.record["audit"]
    found = clean | {"violations": 3}
    assert not failures(replace(model, stored_audit=clean))
    for own, later in (found, None), (clean, found), (found, clean):
        reversing = replace(model, record=model.record | {"audit": own}, stored_audit=later)
        assert (
            list(failures(reversing)) == list(failures(reversing, measure(STRIP))) == ["violations"]
        )


@pytest.mark.parametrize(("count", "fails"), [(2, False), (20, True)])
def test_a_model_that_set_many_patches_aside_fails(trained, count, fails):
    model = trained("CMYK")
    rows = list(range(100, 100 + count))
    ids = [model.patches.ids[row] for row in rows]
    doubtful = replace(model, record=model.record | {"suspects": ids, "suspect_rows": rows})
    assert failures(doubtful) == ({"set_aside": ids} if fails else {})


def test_shift_and_scatter_are_told_apart():
    aim = printed(np.random.default_rng(1).random((500, 4)))
    noise = np.random.default_rng(0).normal(0, 0.4, aim.lab.shape)
    opposed = np.outer(aim.tonals[:, 0] - aim.tonals[:, 1], [4, 0, 0])  # Its mean is near 0.
    only_noise, only_shift, both, darker = (
        reference_of(aim).beside(moved(aim, ..., by))
        for by in (noise, opposed, noise + opposed, [-2, 0, 1])
    )
    shift = common_shift(both)
    assert shift["de00"] == pytest.approx(only_shift.de00.mean(), rel=0.1)
    assert shift["scatter"] == pytest.approx(only_noise.de00.mean(), rel=0.1)
    assert common_shift(only_noise)["de00"] < 0.1
    offset = [common_shift(darker)[f"delta_{axis}"] for axis in "lab"]
    assert offset == pytest.approx([-2, 0, 1], abs=1e-3)


def test_a_narrow_failure_does_not_look_like_a_tie():
    assert value_and_limit({"name": "mean", "value": 2.5004, "limit": 2.5}) == ("2.5004", "2.5000")


def test_the_spread_is_the_sheets_own_unless_the_reference_gains_unequally():
    fogra = read_measurements(Path(__file__).parents[2] / "examples" / "FOGRA39L.ti3")
    assert 1 < judge(fogra, fogra, "press")["midtone_spread"]["value"] < 2.5
    assert judge(AIM, AIM, "press")["midtone_spread"]["value"] == pytest.approx(0, abs=1e-9)


def test_a_small_sheet_may_err_more_by_chance(trained):
    sheet = exact(trained("CMYK"), printed(np.tile(STRIP[44:48], (25, 1))))
    small, large = (
        judge(trained("CMYK"), sheet.take(np.arange(count)), drift=0.01)["drift"]["limit"]
        for count in (4, 100)
    )
    assert small / large == pytest.approx((1.5 + 3 / 2) / (1.5 + 3 / 10), rel=1e-3)


def test_a_3d_printers_strip_has_the_limit_of_a_chart(trained, simulated_patches):
    assert judge(trained("CMYKT"), simulated_patches("CMYKT", 60, seed=1))["max"]["limit"] == 10


def test_the_shift_of_a_huge_sheet_takes_no_more_memory(monkeypatch):
    monkeypatch.setattr("printer_char.report.figures.shift._MOST_FITTED", 400)
    aim = printed(np.random.default_rng(1).random((20_000, 4)))
    pairs = Comparison(moved(aim, ..., [-2, 0, 0]), aim)
    tracemalloc.start()
    shift = common_shift(pairs)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (shift["patches"], peak < 20e6) == (20_000, True)
    assert shift["de00"] == pytest.approx(pairs.de00.mean(), rel=0.05)
