from dataclasses import replace

import numpy as np
import pytest

from printer_char.errors import InputError
from printer_char.measurements.splits import (
    assign_folds,
    missing_primaries,
    read_split,
    split_patches,
    write_split,
)
from printer_char.measurements.summary import repeatability, summarize
from tests.measurements.charts import simulated_chart

GRID = simulated_chart("CMY", levels=5)
CHART = GRID.take(np.r_[0:125, 0:40])


def recipes(patches):
    return set(map(tuple, patches.tonals))


def test_folds_are_balanced_keep_repeats_together_and_leave_out_primaries():
    folds = assign_folds(CHART)
    assert (folds[:40] == folds[125:]).all()
    assert ((folds == -1) == CHART.is_primary).all()
    assert set(np.bincount(folds[:125][folds[:125] >= 0])) == {11, 12}


def test_the_seed_decides_the_folds():
    assert (assign_folds(CHART, seed=1) == assign_folds(CHART, seed=1)).all()
    assert (assign_folds(CHART, seed=1) != assign_folds(CHART, seed=2)).any()


def test_the_test_set_shares_no_recipe_with_training_and_has_no_primary():
    split = split_patches(CHART, test=30)
    assert len(recipes(split.test)) == 30
    assert not recipes(split.test) & recipes(split.train)
    assert not split.test.is_primary.any()
    assert len(split.train) + len(split.test) == len(CHART)


def test_a_fraction_keeps_the_primaries_and_the_test_set():
    small, large = (split_patches(CHART, test=17, fraction=share) for share in (0.2, 0.5))
    assert len(recipes(small.train)) == 8 + 20
    assert recipes(small.train) < recipes(large.train)
    assert small.test.ids == large.test.ids


@pytest.mark.parametrize(
    "options", [{"test": 110}, {"test": -1}, {"fraction": 0}, {"fraction": 0.01}, {"folds": 1}]
)
def test_impossible_splits_are_refused(options):
    with pytest.raises(InputError):
        split_patches(CHART, **options)


def test_missing_primaries():
    assert missing_primaries(GRID).shape == (0, 3)
    assert missing_primaries(GRID.take(np.arange(125) != 4)).tolist() == [[0, 0, 1]]


def test_repeatability_is_the_mean_difference_between_repeats():
    lab = np.array([[49.5, 0, 0], [50.5, 0, 0], [49, 0, 0], [51, 0, 0], [9, 9, 9]])
    assert repeatability(replace(GRID.take([1, 1, 2, 2, 3]), lab=lab)) == pytest.approx(1.5)
    assert repeatability(GRID) is None


def test_summary():
    found = summarize(CHART)
    assert (found.patches, found.recipes, found.repeated_recipes) == (165, 125, 40)
    assert (found.primaries, found.darkest_id, found.highest_total_ink) == (8, "125", 300)
    assert found.substrate_lab == pytest.approx([93.88, 0, 0], abs=0.01)


@pytest.mark.parametrize("test", [0, 3])
def test_a_split_is_read_back_with_its_folds(tmp_path, test):
    chart = replace(CHART, device=replace(CHART.device, scale=255), condition="M1")
    split = split_patches(chart, test=test, folds=4)
    write_split(split, tmp_path)
    again = read_split(tmp_path)
    assert (again.train.ids, again.folds.tolist()) == (split.train.ids, split.folds.tolist())
    assert (again.train.condition, again.test is None) == ("M1", not test)
    if test:
        np.testing.assert_allclose(again.test.tonals, split.test.tonals)


def test_folds_follow_their_patches_when_some_are_left_out(tmp_path):
    split = split_patches(GRID, test=3)
    write_split(split, tmp_path)
    header, _, *rows = (tmp_path / "train.csv").read_text().splitlines()
    (tmp_path / "train.csv").write_text("\n".join([header, *rows[::-1]]))
    again = read_split(tmp_path, exclude=[split.train.ids[1], split.test.ids[0]])
    assert (again.folds.tolist(), len(again.test)) == (split.folds[:1:-1].tolist(), 2)
    (tmp_path / "folds.csv").write_text("SAMPLE_ID,FOLD\n1,0\n")
    with pytest.raises(InputError, match="no single fold for patch"):
        read_split(tmp_path)
