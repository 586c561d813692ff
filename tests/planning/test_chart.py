import itertools
import shutil
import subprocess
from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.distance import cdist, pdist

from examples.simulator import WAVELENGTHS, SimulatedPrinter
from printer_char.colorimetry.cielab import xyz_to_lab
from printer_char.colorimetry.weights import tristimulus_weights
from printer_char.errors import InputError
from printer_char.measurements.mixtures import Mixture
from printer_char.measurements.patches import Device
from printer_char.model.accuracy import evaluate
from printer_char.planning.chart import selection as chart_selection
from printer_char.planning.chart.charts import (
    Chart,
    pick_chart,
    plan_chart,
    read_chart,
    write_chart,
)
from printer_char.planning.chart.designs import design_chart
from printer_char.printer.profile import PrinterProfile
from printer_char.printer.profile_file import load_profile


def recipes(tonals):
    return set(map(tuple, tonals.round(5)))


def primaries(chart):
    return {recipe for recipe in recipes(chart.tonals) if set(recipe) <= {0, 1}}


def test_a_chart_has_every_primary_within_the_limit_and_a_few_repeats():
    chart = plan_chart("cmyk", 150, ink_limit=280)
    assert chart.ids == tuple(map(str, range(1, 151)))
    assert primaries(chart) == {c for c in itertools.product((0, 1), repeat=4) if sum(c) <= 2}
    assert len(recipes(chart.tonals)) == 147
    assert 2.7 < chart.tonals.sum(axis=1).max() <= 2.8 + 1e-9
    assert 100 * chart.tonals == pytest.approx((100 * chart.tonals).round())


def test_primaries_of_many_inks_take_a_third_and_those_of_fewest_inks_come_first():
    found = primaries(plan_chart("cmykogv", 90))
    assert np.bincount([int(sum(primary)) for primary in found]).tolist() == [1, 7, 21, 1]


def test_a_large_chart_of_ten_inks_keeps_to_the_profiles_limit():
    profile = PrinterProfile("ten", tuple("abdefhijln"), ink_limit=300)
    chart = plan_chart(profile, 1500)
    assert (len(chart), len(recipes(chart.tonals))) == (1500, 1480)
    assert chart.tonals.sum(axis=1).max() <= 3 + 1e-9


def test_the_seed_decides_the_chart():
    first, again, other = (plan_chart("rgb", 30, seed=seed).tonals for seed in (0, 0, 1))
    assert np.array_equal(first, again)
    assert recipes(first) != recipes(other)


def test_each_pick_is_the_best_by_the_textbook_posterior():
    rng = np.random.default_rng(0)
    pool, known, importance = rng.random((80, 3)), rng.random((5, 3)), rng.uniform(1, 3, 80)
    kernel, noise = chart_selection._kernel, chart_selection._NOISE
    for pick in chart_selection.pick(pool, 12, known, importance):
        cross, inner = kernel(known, pool), kernel(known, known) + noise * np.eye(len(known))
        covariance = kernel(pool, pool) - cross.T @ np.linalg.solve(inner, cross)
        variance = np.diag(covariance) + noise
        worth = importance / np.sqrt(variance) @ covariance**2 / variance
        assert worth[pick] == pytest.approx(worth.max(), rel=1e-3)
        known = np.r_[known, pool[[pick]]]


def test_picks_beyond_the_greedy_ones_keep_their_distance(monkeypatch):
    monkeypatch.setattr(chart_selection, "_MOST_GREEDY", 10)
    pool = np.random.default_rng(0).random((300, 2))
    picks = chart_selection.pick(pool, 60, np.empty((0, 2)))
    assert len(set(picks)) == 60
    assert pdist(pool[picks]).min() > 4 * pdist(pool[:60]).min()


def test_picked_candidates_keep_their_labels_and_teach_more_than_random_ones(
    simulated_patches, quick_train
):
    measured, test = simulated_patches("CMYK", 1000), simulated_patches("CMYK", 500, seed=1)
    offered = Chart(measured.device, measured.ids, measured.tonals, measured.ids[::-1])
    chart = pick_chart(offered, 100)
    rows = np.array([measured.ids.index(label) for label in chart.ids])
    assert np.array_equal(chart.tonals, measured.tonals[rows])
    assert chart.names == tuple(offered.names[row] for row in rows)
    assert (len(recipes(chart.tonals)), len(primaries(chart))) == (100, 16)
    ours, random = (
        evaluate(quick_train(measured.take(chosen)), test)["de00"]["mean"]
        for chosen in (rows, np.arange(100))
    )
    assert ours < random


def test_candidates_over_the_limit_are_not_picked():
    cube = design_chart("bc3")
    assert pick_chart(cube, 30, ink_limit=200).tonals.sum(axis=1).max() <= 2
    with pytest.raises(InputError, match="`patches=90` is more than the 61 recipes"):
        pick_chart(cube, 90, ink_limit=200)
    with pytest.raises(InputError, match="and the printer RGB_R"):
        pick_chart(cube, 30, printer="rgb")


def test_a_models_next_patches_fill_its_gaps_and_go_on_from_its_ids(trained):
    model = trained("CMYK")
    light = replace(model, patches=model.patches.take(model.patches.tonals[:, 3] < 0.5))
    chart = plan_chart(light, 20)
    assert int(chart.ids[0]) == 1 + max(map(int, light.patches.ids))
    assert cdist(chart.tonals, light.patches.tonals).min() > 0
    assert np.mean(chart.tonals[:, 3] > 0.5) >= 0.8


def test_a_models_next_patches_have_no_more_ink_than_its_chart(trained):
    model = trained("CMYK")
    lean = replace(model, patches=model.patches.take(model.patches.tonals.sum(axis=1) <= 2.4))
    chart = plan_chart(lean, 40)
    assert 2.3 < chart.tonals.sum(axis=1).max() <= 2.4
    assert chart.device.ink_limit is None  # A stated one would become that of separations.
    assert plan_chart(lean, 40, ink_limit=400).tonals.sum(axis=1).max() > 3


def simulated_colors(tonals):
    spectra, alpha = SimulatedPrinter("CMYKT").respond(tonals)
    weights = tristimulus_weights(WAVELENGTHS)
    return np.c_[xyz_to_lab(spectra @ weights, weights.sum(axis=0)), alpha]


def cells_met(tonals):
    return len(np.unique((simulated_colors(tonals) / [12, 20, 20, 0.25]).round(), axis=0))


def test_a_3d_chart_is_spread_over_color_and_alpha():
    even = plan_chart("cmykt", 300).tonals
    as_for_inks = plan_chart(replace(load_profile("cmykt"), kind="inks"), 300).tonals
    lightness = simulated_colors(even)[:, 0]
    assert np.histogram(lightness, [0, 35, 50, 65, 100])[0].min() > 0.15 * 300
    assert cells_met(even) > 1.3 * cells_met(as_for_inks)


def test_a_3d_models_next_patches_go_where_it_knows_rare_colors_to_be(trained):
    model = trained("CMYKT")
    flat = replace(model, profile=replace(model.profile, kind="inks"))
    even, as_for_inks = (simulated_colors(plan_chart(m, 100).tonals) for m in (model, flat))
    assert np.median(even[:, 0]) > np.median(as_for_inks[:, 0]) + 10
    assert np.mean(even[:, 3] < 0.7) > 0.2


def test_light_candidates_are_favored_for_a_3d_printer():
    offered = design_chart("cmykt-4000", "cmykt")
    flat = replace(load_profile("cmykt"), kind="inks")
    even, as_for_inks = (pick_chart(offered, 100, printer=p).tonals for p in (None, flat))
    assert simulated_colors(even)[:, 0].mean() > simulated_colors(as_for_inks)[:, 0].mean() + 3


def mixed(mixture, channels, count):
    tonals = mixture.draw(np.random.default_rng(0), (count, channels), faces=True).astype(float)
    return np.r_[np.eye(channels), tonals[channels:]]


@pytest.mark.parametrize("exact", [True, False])
def test_a_models_charts_keep_to_its_mixture(trained, exact):
    model = trained("CMYKT")
    patches = replace(model.patches, tonals=mixed(Mixture(1, exact), 5, len(model.patches)))
    mixer = replace(model, patches=patches)
    for chart in (plan_chart(mixer, 60), design_chart("strip", mixer), design_chart("bc3", mixer)):
        values = 255 * chart.tonals
        sums = values.sum(axis=1).round(6)
        assert len(recipes(values)) == len(chart) > 14
        assert (sums.max(), sums.min() == 255) == (255, exact)
    assert values.min() >= 0


@pytest.mark.parametrize("exact", [True, False])
def test_a_first_chart_keeps_to_a_declared_mixture_and_has_light_colors(exact):
    inks = ("cyan", "magenta", "yellow", "black", "white")[: 4 + exact]
    chart = plan_chart(PrinterProfile("filament", inks, mixture=Mixture(1, exact)), 100)
    values = chart.device.scale * chart.tonals
    sums = values.sum(axis=1).round(6)
    assert values == pytest.approx(values.round())
    assert (sums.max(), sums.min() == 100) == (100, exact)
    assert np.mean(values[:, :4].sum(axis=1) < 50) > 0.25


def test_candidates_that_are_mixtures_give_the_pure_materials_first():
    device = Device(tuple("CMYKW"), 100)
    offered = Chart(device, tuple(map(str, range(200))), mixed(Mixture(), 5, 200))
    assert pick_chart(offered, 30).tonals[:5].tolist() == np.eye(5).tolist()


@pytest.mark.parametrize("wrong", [{"patches": 10**12}, {"patches": 50.5}, {"seed": -1}])
def test_wrong_arguments_are_input_errors(wrong):
    with pytest.raises(InputError, match=next(iter(wrong))):
        plan_chart(**wrong)


@pytest.mark.parametrize(("levels", "size"), [(3, 97), (4, 337), (5, 881), (6, 1921)])
def test_body_cubes_have_a_grid_and_its_centers(levels, size):
    tonals = design_chart(f"bc{levels}").tonals
    assert len(recipes(tonals)) == size
    assert len(np.unique(tonals)) == 2 * levels - 1


def test_the_4000_patch_chart_is_as_the_paper_describes_it():
    values = 255 * design_chart("cmykt-4000", "cmykt").tonals
    assert values == pytest.approx(values.round())
    assert recipes(values[:1024]) == set(itertools.product((0, 85, 170, 255), repeat=5))
    assert len(np.unique(values[1024:2000, 4])) > 200
    assert values[2000:, 4].tolist() == [0] * 1500 + [255] * 500
    with pytest.raises(InputError, match="`profile=cmykt`"):
        design_chart("cmykt-4000")


def test_a_strip_has_the_substrate_solids_and_greys():
    inks = recipes(100 * design_chart("strip").tonals)
    assert inks >= {(0, 0, 0, 0), (100, 0, 0, 0), (0, 0, 0, 100), (50, 40, 40, 0), (0, 0, 0, 50)}
    lights = recipes(255 * design_chart("strip", "rgb").tonals)
    assert lights >= {(255, 255, 255), (0, 255, 255), (0, 0, 0), (128, 128, 128)}


@pytest.mark.parametrize("channels", ["CMYK", "RGB"])
def test_a_models_greys_are_neutral_on_its_printer(trained, channels):
    model = trained(channels)
    spectra, _ = SimulatedPrinter(channels).respond(design_chart("strip", model).tonals[-4:])
    assert np.hypot(*model.ensemble.lab_of(spectra)[:, 1:].T).max() < 2


@pytest.mark.parametrize("profile", ["cmyk", "rgb", "cmykt", "cmykogv"])
@pytest.mark.parametrize("ending", [".csv", ".txt"])
def test_a_written_chart_reads_back(tmp_path, profile, ending):
    write_chart(chart := design_chart("strip", profile), path := tmp_path / f"chart{ending}")
    back = read_chart(path)
    assert (back.ids, back.device.channels) == (chart.ids, chart.device.channels)
    assert back.tonals == pytest.approx(chart.tonals, abs=1e-6)


@pytest.mark.skipif(not shutil.which("printtarg"), reason="Argyll is not installed")
@pytest.mark.parametrize("profile", ["cmyk", "rgb", "cmykogv"])
def test_printtarg_lays_a_chart_out(tmp_path, profile):
    write_chart(chart := plan_chart(profile, 40), tmp_path / "chart.ti1")
    subprocess.run(["printtarg", "-ii1", "-pA4", tmp_path / "chart"], check=True)
    laid = read_chart(tmp_path / "chart.ti2")
    rows = [laid.ids.index(label) for label in chart.ids]
    assert laid.tonals[rows] == pytest.approx(chart.tonals, abs=1e-4)
