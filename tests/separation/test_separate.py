import itertools
from dataclasses import replace

import numpy as np
import pytest

from printer_char.colorimetry.cielab import lab_to_xyz
from printer_char.colorimetry.difference import delta_e00
from printer_char.colorimetry.oklab import oklab
from printer_char.errors import InputError
from printer_char.separation.separate import Separator, separate
from printer_char.separation.space import ink_space
from tests.training.faults import with_spectra

ANY_COLORS = np.random.default_rng(1).uniform([0, -80, -80], [100, 80, 80], (300, 3))
GREYS = np.linspace([85, 0, 0], [30, 0, 0], 12)


def printable(model, total=np.inf, count=300):
    """Predictions for random tonals, many of them on the faces of the cube."""
    tonals = np.random.default_rng(0).uniform(-0.2, 1.1, (20 * count, model.ensemble.channels))
    tonals = tonals.clip(0, 1)
    return model.predict(tonals[100 * tonals.sum(axis=1) <= total][:count], scale=1)


@pytest.mark.parametrize(("channels", "limit"), [("RGB", None), ("CMYK", 260), ("CMYKOGV", 300)])
def test_printable_colors_come_back(trained, channels, limit):
    model = trained(channels)
    wanted = printable(model, limit or np.inf).lab
    found = separate(model, wanted, ink_limit=limit)

    errors = delta_e00(wanted, model.predict(found.tonals).lab)
    assert errors.mean() < 0.05
    assert errors.max() < 0.5
    np.testing.assert_allclose(found.de00, errors, atol=1e-3)
    assert found.tonals.round(4).sum(axis=1).max() <= (limit or np.inf)


def test_alpha_is_matched_with_color(trained):
    model = trained("CMYKT")
    wanted = printable(model)
    found = separate(model, wanted.lab, alpha=wanted.alpha)

    assert found.de00.mean() < 0.1
    assert np.abs(model.predict(found.tonals).alpha - wanted.alpha).mean() < 0.003


def test_without_alpha_no_color_takes_clear(trained):
    assert separate(trained("CMYKT"), ANY_COLORS).tonals[:, 4].max() == 0
    assert (separate(trained("CMYKT"), GREYS, fix={"T": 51}).tonals[:, 4] == 51).all()


def test_the_weight_of_alpha_trades_it_against_color(trained):
    light = np.linspace([90, 0, 0], [70, 30, 30], 5)
    for_color, for_alpha = (
        separate(trained("CMYKT"), light, alpha=0, alpha_weight=weight) for weight in (2, 400)
    )
    assert for_color.de00.mean() < for_alpha.de00.mean() - 0.1
    assert for_alpha.alpha.mean() < for_color.alpha.mean()


def test_a_spectrum_finds_its_own_recipe(trained):
    model = trained("CMYK")
    wanted = printable(model, 260, 100)
    found = Separator(model, ink_limit=260).match_spectra(wanted.spectra)

    assert found.spectral_rmse.mean() < 1e-4
    assert np.median(np.abs(found.tonals - 100 * wanted.tonals).max(axis=1)) < 0.1


def test_an_answer_does_not_depend_on_its_neighbors(trained):
    separator = Separator(trained("CMYK"))
    together = separator.separate(np.tile(ANY_COLORS, (3, 1))).tonals[600:]

    np.testing.assert_allclose(
        separator.separate(ANY_COLORS[::-1]).tonals[::-1], together, atol=1e-6
    )
    for color, tonals in zip(ANY_COLORS[:5], together, strict=False):
        np.testing.assert_allclose(separator.separate(color).tonals[0], tonals, atol=1e-6)
    assert separator.separate(np.empty((0, 3))).tonals.shape == (0, 4)


def test_colors_out_of_gamut_keep_their_hue_and_land_near(trained):
    model, hues = trained("CMYK"), np.radians(np.arange(0, 360, 15))
    wanted = np.c_[np.full(len(hues), 55), 110 * np.cos(hues), 110 * np.sin(hues)]
    found = separate(model, wanted, ink_limit=300)

    paper = lab_to_xyz(model.predict([0, 0, 0, 0]).lab, np.ones(3))
    asked, reached = (
        oklab(lab_to_xyz(lab, np.ones(3)) / paper) @ [0, 1, 1j] for lab in (wanted, found.lab)
    )
    turn = np.angle(reached / asked, deg=True)
    nearest = delta_e00(wanted[:, None], printable(model, 300, 3000).lab).min(axis=1)
    assert np.abs(turn).max() < 5
    assert (found.de00 - nearest).mean() < 1


def test_black_runs_from_least_to_most(trained):
    found = [separate(trained("CMYK"), GREYS, black=black, ink_limit=300) for black in (0, 0.5, 1)]
    least, moderate, most = (separation.tonals for separation in found)

    assert max(separation.de00.max() for separation in found) < 0.1
    assert least[:6, 3].max() < 0.5
    assert (least[5:9, 3] + 2 < moderate[5:9, 3]).all()
    assert (moderate[:9, 3] + 2 < most[:9, 3]).all()
    assert most[:4, :3].min(axis=1).max() < 3


def test_with_the_most_black_a_tint_of_black_comes_back_alone(trained):
    model, tints = trained("CMYK"), np.outer([30, 60, 100], [0, 0, 0, 1])
    found = separate(model, model.predict(tints).lab, black=1)
    assert (found.tonals[:, :3] == 0).all()
    np.testing.assert_allclose(found.tonals[:, 3], tints[:, 3], atol=0.05)


@pytest.mark.parametrize("channels", ["CMYK", "CMYKOGV"])
def test_a_pure_tint_comes_back_without_other_inks_or_dust(trained, channels):
    model = trained(channels)
    tints = np.concatenate([np.eye(len(channels))[:3] * tone for tone in (10, 40, 70, 100)])
    found = separate(model, model.predict(tints).lab.round(3)).tonals
    assert (found[tints == 0] == 0).all()
    assert (found[tints == 100] == 100).all()
    np.testing.assert_allclose(found, tints, atol=0.1)


def test_black_start_keeps_black_out_of_light_colors(trained):
    early, late = (
        separate(trained("CMYK"), GREYS, black_start=start).tonals[:, 3] for start in (0, 50)
    )
    assert late[:5].max() < 0.5
    assert early[4] > 5


def test_a_gradient_has_no_steps(trained):
    shadow = trained("CMYK").predict([55, 92, 38, 50]).lab[0]  # At a full ink any recipe turns.
    gradient = np.linspace([85, -10, 20], shadow, 100)
    tonals = separate(trained("CMYK"), gradient).tonals
    assert np.abs(np.diff(tonals, 2, axis=0)).max() < 1


@pytest.mark.parametrize("channels", ["CMYK", "CMYKT"])
def test_no_gradient_jumps_in_gamut_or_out(trained, channels):
    """A jump stays as large when the steps are made smaller, and a slope does not."""
    model, ends = trained(channels), np.c_[ANY_COLORS, np.random.default_rng(2).random(300)]
    separator, first, last = Separator(model), ends[:12], ends[12:24]
    for _ in range(2):  # Each ramp, and then its steepest step alone.
        ramps = np.linspace(first, last, 129, axis=1)
        colors = ramps.reshape(-1, 4)
        found = separator.separate(colors[:, :3], colors[:, 3] if model.has_alpha else None)
        moves = np.abs(np.diff(found.tonals.reshape(12, 129, -1), axis=1)).max(axis=2)
        first, last = (ramps[range(12), moves.argmax(axis=1) + side] for side in (0, 1))
    assert moves.max() < 0.01 * model.device.scale


def test_few_inks_come_as_close_as_the_best_choice_of_them(trained):
    model, wanted = trained("CMYK"), printable(trained("CMYK"), 260, 20).lab
    found = separate(model, wanted, max_inks=2)
    pairs = np.indices((41, 41)).reshape(2, -1).T / 40
    recipes = [pairs @ np.eye(4)[list(inks)] for inks in itertools.combinations(range(4), 2)]
    best = delta_e00(wanted[:, None], model.ensemble.lab(np.concatenate(recipes))).min(axis=1)

    assert (found.tonals > 0).sum(axis=1).max() == 2
    assert (found.de00 - best).mean() < 0.5


def test_no_dot_is_smaller_than_asked(trained):
    model = trained("CMYKOGV")
    wanted = printable(model, 300, 100).lab
    usual, found = separate(model, wanted), separate(model, wanted, min_dot=8, max_inks=4)

    assert ((usual.tonals > 0) & (usual.tonals < 8)).any()
    assert found.tonals[found.tonals > 0].min() >= 8 - 1e-9
    assert (found.tonals > 0).sum(axis=1).max() <= 4
    assert found.tonals.sum(axis=1).max() <= 300
    assert np.median(found.de00) < 0.1


def test_shares_of_a_mixture_sum_to_the_whole(trained):
    shares = np.random.default_rng(0).dirichlet(np.full(4, 0.5), len(trained("CMYK").patches))
    model = replace(trained("CMYK"), patches=replace(trained("CMYK").patches, tonals=shares))
    found = separate(model, np.r_[model.ensemble.lab(shares[:50]), ANY_COLORS])

    np.testing.assert_allclose(found.tonals.sum(axis=1), 100, atol=1e-6)
    assert found.de00[:50].mean() < 0.05
    with pytest.raises(InputError, match="sum to 100 %"):
        separate(model, GREYS, fix={"C": 60, "M": 60})


def test_fixed_and_highest_values_hold_for_any_color(trained):
    found = separate(
        trained("CMYK"), ANY_COLORS, ink_limit=180, fix={"K": 20}, max_ink={"yellow": 70}
    )
    np.testing.assert_allclose(found.tonals[:, 3], 20)
    assert found.tonals[:, 2].max() == pytest.approx(70)
    assert 179.9 < found.tonals.sum(axis=1).max() <= 180


def test_inks_that_were_never_printed_together_stay_apart(trained):
    model = trained("CMYK")
    chart = model.patches.take(model.patches.tonals[:, :2].min(axis=1) < 0.1)
    model = replace(model, patches=chart)

    assert ink_space(model).ink_sets.tolist() == [[1, 0, 1, 1], [0, 1, 1, 1]]
    assert separate(model, ANY_COLORS).tonals[:, :2].min(axis=1).max() == 0
    assert separate(model, ANY_COLORS, extrapolate=True).tonals[:, :2].min(axis=1).max() > 50
    with pytest.raises(InputError, match="`extrapolate=True`"):
        separate(model, GREYS, fix={"C": 50, "M": 50})


@pytest.mark.parametrize(
    ("channels", "options", "message"),
    [
        ("CMYK", {"black": 50}, "`black=50` is outside 0-1"),
        ("CMYK", {"black_start": -1}, "black_start"),
        ("CMYK", {"ink_limit": 3}, "in percent"),
        ("CMYK", {"ink_limit": float("nan")}, "in percent"),
        ("CMYK", {"fix": {"T": 0}}, "no such channel"),
        ("CMYK", {"fix": {"K": 101}}, "outside 0-100"),
        ("CMYK", {"fix": {"K": 0, "black": 1}}, "twice"),
        ("CMYK", {"fix": {"K": 90}, "max_ink": {"K": 80}}, "above its `max_ink`"),
        ("CMYK", {"fix": {"K": 90, "C": 90}, "ink_limit": 150}, "raise `ink_limit`"),
        ("CMYK", {"fix": dict.fromkeys("CMYK", 0)}, "no channel free"),
        ("CMYK", {"alpha": 1}, "no alpha"),
        ("CMYKT", {"alpha": 50}, "0-1"),
        ("RGB", {"ink_limit": 200}, "leave out `ink_limit`"),
        ("CMYK", {"max_inks": 0}, "from 1 up"),
        ("CMYK", {"max_inks": 1, "fix": {"C": 5, "M": 5}}, "from 2 up"),
        ("CMYK", {"min_dot": 60}, "outside 0-50"),
        ("CMYK", {"alpha_weight": 10}, "no alpha"),
        ("CMYK", {"inklimit": 300}, "inklimit is not one of"),
        ("RGB", {"max_inks": 2}, "picks its inks"),
        ("RGB", {"black": 1}, "no black ink"),
    ],
)
def test_impossible_options_are_refused(trained, channels, options, message):
    with pytest.raises(InputError, match=message):
        separate(trained(channels), GREYS, **options)


@pytest.mark.parametrize("lab", [[50, 0], [50, np.nan, 0], "red"])
def test_what_is_no_color_is_refused(trained, lab):
    with pytest.raises(InputError, match="lab"):
        separate(trained("CMYK"), lab)


def test_a_black_that_more_ink_lightens_is_found(simulated_patches, quick_train):
    patches = simulated_patches("CMYK", 600)
    colored, black = patches.tonals[:, :3].mean(axis=1, keepdims=True), patches.tonals[:, 3:]
    haze = 0.012 * black * np.sin(0.85 * np.pi * colored) + 0.012 * colored
    model = quick_train(with_spectra(patches, patches.spectra + haze), relations=())
    found = separate(model, model.predict([0, 0, 0, 100]).lab)
    assert found.de00[0] < 0.2
    assert found.tonals[0, :3].max() < 15
