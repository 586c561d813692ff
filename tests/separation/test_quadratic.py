import numpy as np
import pytest
from scipy import optimize

from printer_char.separation.quadratic import minimize


@pytest.mark.parametrize(("total", "exact"), [(0.8, False), (2.0, False), (1.0, True)])
def test_agrees_with_a_general_solver(total, exact):
    random, size, count = np.random.default_rng(0), 5, 40
    factors = random.normal(size=(count, 3, size))
    hessians = factors.swapaxes(1, 2) @ factors + 0.01 * np.eye(size)
    gradients = random.normal(-0.5, 2, (count, size))
    low, high = np.array([0, 0, 0.2, 0, 0]), np.array([1, 0.5, 0.2, 1, 1])

    start = low + exact * (total - low.sum()) * np.eye(size)[0]
    starts, lows, highs = (np.tile(column, (count, 1)).T for column in (start, low, high))
    gradients_there = gradients + hessians @ (start - low)
    found = minimize(hessians.T, gradients_there.T, starts, lows, highs, total, exact).T

    assert (found.sum(axis=1) <= total + 1e-9).all()
    assert np.isclose(found.sum(axis=1), total).sum() > 5
    for hessian, gradient, ours in zip(hessians, gradients, found, strict=True):
        theirs = optimize.minimize(
            lambda x, h, g: (x - low) @ (g + h @ (x - low) / 2),
            low,
            args=(hessian, gradient),
            method="SLSQP",
            bounds=optimize.Bounds(low, high),
            constraints=optimize.LinearConstraint(np.ones(size), total * exact, total),
            tol=1e-12,
        )
        np.testing.assert_allclose(ours, theirs.x, atol=1e-3)
