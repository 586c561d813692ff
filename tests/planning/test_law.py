import numpy as np
import pytest

from printer_char.planning.study.law import Laws, fit_law
from printer_char.planning.study.target import answer_target

SIZES = np.array([60.0, 120, 240, 480, 960])
JUDGED = np.full(5, 600.0)
TRUTH = Laws(0.3, 20.0, 0.8)


def test_the_law_follows_the_papers_means():
    patches, medians = np.array([108.0, 360, 928, 1984]), np.array([4.13, 3.34, 2.85, 2.59])
    fitted = fit_law(patches, medians, np.full(4, 2790.0)).best
    assert fitted.error_at(patches) == pytest.approx(medians, rel=0.04)
    assert 0 < fitted.floor < 2.59


def test_a_known_law_is_found_and_inverted():
    fitted = fit_law(SIZES, TRUTH.error_at(SIZES), JUDGED).best
    assert fitted == pytest.approx(TRUTH, rel=0.3)
    assert fitted.error_at(4000) == pytest.approx(TRUTH.error_at(4000), rel=0.06)
    assert fitted.patches_for(fitted.error_at(777)) == pytest.approx(777)
    assert fitted.patches_for(fitted.floor) == np.inf


def test_the_range_holds_the_truth_about_nine_times_in_ten():
    rng, held = np.random.default_rng(0), 0
    for _ in range(60):
        exponent, floor = rng.uniform(0.6, 1.5), rng.uniform(0.25, 0.9)
        truth = Laws(floor, (1 - floor) * 960**exponent, exponent)
        fit = fit_law(SIZES, truth.error_at(SIZES) * rng.lognormal(0, 0.05, 5), JUDGED)
        low, high = fit.range_of(fit.drawn.error_at(3000))
        assert high < 2.5 * low
        held += low <= truth.error_at(3000) <= high
    assert held >= 49


def test_scattered_points_widen_the_range():
    def width(scatter):
        fit = fit_law(SIZES, TRUTH.error_at(SIZES) * scatter, JUDGED)
        return np.ptp(fit.range_of(fit.drawn.error_at(960)))

    assert width(np.array([1, 0.8, 1.25, 0.8, 1.1])) > 1.5 * width(1)


def test_errors_that_do_not_fall_are_all_floor():
    assert fit_law(SIZES, np.full(5, 0.5), JUDGED).best.floor == pytest.approx(0.5, rel=0.08)


@pytest.mark.parametrize(
    ("de00", "verdict", "words"),
    [
        (5, "reached", "no more than 60 patches, the fewest that were tried."),
        (0.5, "reached", "patches (90 % range: "),
        (0.34, "reachable", "or more, and perhaps none is enough"),
        (0.28, "below the floor", "unlikely to reach it"),
        (0.05, "below the floor", "will not reach it"),
    ],
)
def test_a_target_is_answered(de00, verdict, words):
    target = answer_target(fit_law(SIZES, TRUTH.error_at(SIZES), JUDGED), de00, 60, 1200)
    assert target["verdict"] == verdict
    assert words in target["summary"]
    assert (target["patches"] is None) == (verdict == "below the floor")
    if target["patches"]:
        assert target["low"] <= max(TRUTH.patches_for(de00), 60) <= (target["high"] or np.inf)


def test_a_count_far_beyond_the_chart_says_so():
    fit = fit_law(SIZES, TRUTH.error_at(SIZES), JUDGED)
    target = answer_target(fit, float(fit.best.error_at(20_000)), 60, 1200)
    assert "further than a chart of 1,200 can forecast" in target["summary"]
