import itertools
import json
from dataclasses import replace

import numpy as np
import pytest

from printer_char.errors import InputError
from printer_char.model.accuracy import evaluate
from printer_char.planning.study.study import study
from printer_char.planning.study.trials import chart_sizes, parts
from printer_char.printer.profile import TrainingSettings
from printer_char.printer.resolving import resolve_profile
from printer_char.training.train import train


def profile_for(patches, **settings):
    return replace(resolve_profile(patches), training=TrainingSettings(**settings))


def test_parts_are_nested_and_keep_primaries_and_repeats_together(simulated_patches):
    patches = simulated_patches("CMYK").take(np.r_[:300, 100:150])
    recipes, sizes = patches.recipes, chart_sizes(patches)
    drawn = [list(parts(patches, size, 0)) for size in sizes]
    for size, pair in zip(sizes, drawn, strict=True):
        for rows in pair:
            assert len(set(recipes[rows])) == size
            assert rows[patches.is_primary].all()
            assert not set(recipes[rows]) & set(recipes[~rows])
    for smaller, larger in itertools.pairwise(drawn):
        assert (np.array(smaller) <= np.array(larger)).all()
    assert np.array_equal(drawn[0][0] & drawn[0][1], patches.is_primary)
    assert (drawn[-1][0] | drawn[-1][1]).all()


def test_the_smallest_chart_that_is_taken_spans_a_doubling(simulated_patches):
    patches = simulated_patches("CMYK")
    firsts = np.unique(patches.recipes, return_index=True)[1]
    distinct = patches.take(np.sort(firsts))
    sizes = chart_sizes(distinct.take(np.arange(86)))
    assert (sizes[0], sizes[-1]) == (36, 72)
    with pytest.raises(InputError, match="70 recipes besides the primaries, but there are 69"):
        study(distinct.take(np.arange(85)))


@pytest.mark.parametrize("target", [0, -1, float("nan"), float("inf")])
def test_a_target_must_be_an_error(simulated_patches, target):
    with pytest.raises(InputError, match="`target="):
        study(simulated_patches("CMYK"), target=target)


def test_the_default_method_errs_less_with_more_patches(simulated_patches, monkeypatch):
    monkeypatch.setattr("printer_char.planning.study.trials.SIZES", 3)
    patches = simulated_patches("CMYK")
    profile = profile_for(patches, members=3, steps=100, rung_steps=50)
    found = study(patches, profile=profile, target=100)
    assert json.loads(json.dumps(found, allow_nan=False)) == found
    first, *_, last = found["points"]
    assert last["median"] < 0.7 * first["median"]
    assert all(p["chosen"] and p["hidden_units"] is None for p in found["points"])
    assert all(row["low"] < row["median"] < row["high"] for row in found["forecast"])
    assert found["forecast"][0]["patches"] == first["patches"] == found["target"]["patches"]


def test_points_are_what_train_gives_on_the_patches_left_out(simulated_patches):
    patches = simulated_patches("CMYK", 120)
    profile = profile_for(patches, members=1, steps=8)
    found = study(patches, profile=profile, method="density", seed=3)
    sizes = chart_sizes(patches)
    listed = [(point["patches"], point["hidden_units"]) for point in found["points"]]
    assert listed == list(itertools.product(sizes, range(6, 16)))
    chosen = [point for point in found["points"] if point["chosen"]]
    assert [point["patches"] for point in chosen] == sizes

    point, total = chosen[2], 0
    profile = profile_for(patches, members=1, steps=8, hidden_units=point["hidden_units"])
    for rows in parts(patches, point["patches"], 3):
        model = train(
            patches.take(rows), profile=profile, method="density", seed=3, audit_samples=1
        )
        total += evaluate(model, patches.take(~rows))["de00"]["mean"] * (~rows).sum()
    assert point["mean"] == pytest.approx(total / point["judged"], rel=1e-4)


def test_a_misread_is_neither_trained_on_nor_judged(simulated_patches):
    patches, order = simulated_patches("CMYK"), np.arange(300)
    order[200] = np.abs(patches.lab - patches.lab[200]).sum(axis=1).argmax()
    misread = replace(patches, lab=patches.lab[order], spectra=patches.spectra[order])
    profile = profile_for(patches, members=5, steps=8, hidden_units=8)
    found = study(misread, profile=profile, method="density")
    assert found["suspects"] == [patches.ids[200]]
    without = study(patches.take(np.arange(300) != 200), profile=profile, method="density")
    assert found["points"] == without["points"]
