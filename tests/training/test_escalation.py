import pytest

from printer_char.training.escalation import (
    DECAY,
    LAPLACIAN,
    Ladder,
    Loss,
    Trial,
    escalate,
    fewest_violations,
    kept_weights,
    last_allowed,
    lightest_of_the_best,
    smoothest_of_the_best,
)

RELATION = Loss("relation", "L* falls with black", 0)


def climb(errors, choose, violations=None, ceiling=100):
    """One ladder, whose rungs give these errors and violations in turn."""
    counts = violations or [0] * len(errors)
    trials = (Trial(error, [count], 0) for error, count in zip(errors, counts, strict=True))
    weights, rungs = escalate(
        [Ladder(RELATION, ceiling, choose)], {RELATION: 0.001}, lambda _: next(trials)
    )
    assert kept_weights([rung | {"ladder": "renamed"} for rung in rungs]) == weights
    return weights[RELATION], [rung["weight"] for rung in rungs], rungs[-1]["stop"]


def test_the_paper_keeps_the_last_rung_within_five_percent_of_the_lowest_error():
    # 0.95 is within 5 % of the first error and of the one before it, but not of the lowest.
    result = climb([1.0, 0.9, 0.94, 0.95, 0.5], last_allowed)
    assert result == (0.009, [0.001, 0.003, 0.009, 0.027], "5 % rule")


def test_the_default_gives_away_no_accuracy_for_smoothness():
    assert climb([1.0, 0.9, 0.94, 0.95], smoothest_of_the_best)[0] == 0.003


def test_a_level_ladder_keeps_its_smoothest_rung_whichever_was_lucky():
    for errors in ([1.0, 1.004, 1.003, 1.007, 1.03, 1.2], [1.004, 1.0, 1.007, 1.003, 1.03, 1.2]):
        assert climb(errors, smoothest_of_the_best)[0] == 0.027


def test_heavy_smoothing_must_gain_something():
    assert climb([1, 1, 0.998, 1.004, 1.003, 1.03, 1.2], smoothest_of_the_best)[0] == 0.027
    assert climb([1, 1, 0.998, 0.99, 0.95, 0.97, 1.2], smoothest_of_the_best)[0] == 0.081


def test_the_rung_before_a_steep_rise_is_not_trusted():
    assert climb([0.75, 0.74, 0.715, 0.88], smoothest_of_the_best)[0] == 0.003


@pytest.mark.parametrize(("second", "kept"), [(0.995, 0.001), (0.98, 0.003)])
def test_a_heavier_decay_must_gain_more_than_chance(second, kept):
    assert climb([1.0, second, 1.2], lightest_of_the_best)[0] == kept


def test_a_ladder_ends_below_its_ceiling():
    assert climb([1] * 9, last_allowed, ceiling=0.01) == (0.009, [0.001, 0.003, 0.009], "ceiling")


@pytest.mark.parametrize(
    ("errors", "kept", "stop"),
    [([1, 1.02, 1.04], 0.009, "no violations"), ([1, 1.02, 1.06], 0.003, "5 % rule")],
)
def test_the_default_pays_up_to_five_percent_for_fewer_violations(errors, kept, stop):
    weight, _, reason = climb(errors, fewest_violations, violations=[90, 20, 0])
    assert (weight, reason) == (kept, stop)


def test_one_ladder_does_not_stop_another():
    def attempt(weights):
        return Trial(2 if weights[DECAY] > 0.003 else 1, [], 0)

    ladders = [Ladder(DECAY, 1, last_allowed), Ladder(LAPLACIAN, 1, last_allowed)]
    weights, _ = escalate(ladders, {DECAY: 0.001, LAPLACIAN: 0.001}, attempt)
    assert weights == {DECAY: 0.003, LAPLACIAN: 0.729}
