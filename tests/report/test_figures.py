import json
import shutil
from dataclasses import replace

import colour
import numpy as np
import pytest

from benchmarks.report import colverify
from printer_char.errors import InputError
from printer_char.measurements.mixtures import Mixture
from printer_char.measurements.patches import Source
from printer_char.model.accuracy import evaluate
from printer_char.report.figures.accuracy import spread
from printer_char.report.qa import qa_report
from printer_char.report.series import qa_series
from tests.references.presses import GRID, STRIP, moved, printed, ramps, row_of


@pytest.fixture(scope="module")
def on_sheet(trained, simulated_patches):
    return qa_report(trained("CMYK"), simulated_patches("CMYK", 105, seed=1, drift=0.1))


def test_the_model_alone_has_the_figures_that_training_recorded(trained):
    model = trained("CMYKT")
    figures, recorded = json.loads(qa_report(model).to_json()), model.record["cross_validation"]
    accuracy = figures["accuracy"]
    for error in ("de00", "spectral_rmse", "alpha"):
        assert {key: accuracy[error][key] for key in recorded[error]} == pytest.approx(
            recorded[error], rel=1e-4
        )
    assert accuracy["by_lightness"] == [
        pytest.approx(t, rel=1e-4) for t in recorded["by_lightness"]
    ]
    held_out = set(model.patches.take(model.folds >= 0).ids) - set(model.record["suspects"])
    assert len(accuracy["sample_ids"]) == recorded["patches"]
    assert set(accuracy["sample_ids"]) <= held_out
    assert figures["verdict"]["unchecked"] == [
        "max",
        "drift",
        "substrate",
        "solids",
        "solids_dh",
        "alpha_max",
    ]
    assert {patch["id"] for patch in figures["suspects"]} == set(model.record["suspects"])


@pytest.mark.skipif(not shutil.which("colverify"), reason="needs ArgyllCMS")
def test_statistics_agree_with_colverify(on_sheet, tmp_path):
    theirs, ours = colverify(on_sheet.evidence.pairs, tmp_path), on_sheet.figures["accuracy"]
    assert {name: ours["de00"][name] for name in theirs} == pytest.approx(theirs, abs=0.005)


def test_a_sheet_has_the_error_that_evaluate_gives_and_its_worst_patch_first(on_sheet):
    expected = evaluate(on_sheet.evidence.reference.model, on_sheet.evidence.pairs.measured)["de00"]
    assert on_sheet.figures["accuracy"]["de00"]["mean"] == pytest.approx(expected["mean"])
    assert on_sheet.figures["worst"][0]["de00"] == pytest.approx(expected["max"])


def test_the_error_under_tungsten_agrees_with_colour_science(on_sheet):
    pairs, shape = on_sheet.evidence.pairs, colour.SpectralShape(400, 700, 10)
    lamp = colour.SDS_ILLUMINANTS["A"].copy().align(shape)
    observer = colour.MSDS_CMFS["CIE 1931 2 Degree Standard Observer"].copy().align(shape)
    weights = lamp.values[:, None] * observer.values / (lamp.values @ observer.values[:, 1])
    labs = [
        colour.XYZ_to_Lab(patches.spectra @ weights, colour.XYZ_to_xy(weights.sum(axis=0)))
        for patches in (pairs.measured, pairs.predicted)
    ]
    ours = on_sheet.figures["accuracy"]["illuminants"]
    assert list(ours) == ["D65", "A", "F11"]
    assert ours["A"]["mean"] == pytest.approx(colour.delta_E(*labs).mean(), rel=0.01)


@pytest.mark.parametrize(("count", "best", "worst"), [(1, 1, 1), (3, 2, 3), (20, 9.5, 19.5)])
def test_best_and_worst_shares(count, best, worst):
    found = spread(np.arange(count, 0, -1.0))
    assert (found["best_90"], found["worst_10"]) == (best, worst)


def test_readings_that_were_trained_on_are_never_judged(trained, simulated_patches):
    model, chart = trained("CMYK"), simulated_patches("CMYK")
    with pytest.raises(InputError, match="trained on every reading in simulated"):
        qa_report(model, chart)
    reread = replace(chart, lab=chart.lab + 0.1 * (np.arange(len(chart)) < 40)[:, None])
    accuracy = qa_report(model, reread).figures["accuracy"]
    assert (accuracy["patches"], accuracy["familiar"], accuracy["left_out"]) == (40, 40, 260)


def test_the_substrate_and_solids_are_those_printed(on_sheet):
    chart, printer = on_sheet.evidence.reference.model.patches, on_sheet.figures["printer"]
    inks = [printer["substrate"], *printer["solids"]]
    for ink, tonals in zip(inks, np.eye(5, 4, -1), strict=True):
        assert ink["lab"] == pytest.approx(
            chart.lab[(chart.tonals == tonals).all(axis=1)][0], abs=2
        )
    assert [ink["name"] for ink in inks] == ["substrate", "cyan", "magenta", "yellow", "black"]


def test_patches_that_the_reference_lacks_are_counted_and_listed():
    figures = qa_report(printed(STRIP[:41]), printed(STRIP[::-1])).figures
    assert figures["unpaired"] == {"patches": 13, "sample_ids": [str(n) for n in range(1, 14)]}
    assert (figures["accuracy"]["patches"], figures["verdict"]["passed"]) == (41, True)
    with pytest.raises(InputError, match="none of the recipes"):
        qa_report(printed(STRIP[:41]), printed(STRIP[41:]))


def test_tone_values_are_the_sheets_own_and_the_aim_is_the_references():
    def murray_davies(sheet):
        light = colour.Lab_to_XYZ(sheet.lab[[0, row_of(sheet, 0, 50, 0, 0), 20]])[:, 1]
        return 100 * (light[0] - light[1]) / (light[0] - light[2])

    sheet, aim = printed(STRIP, [0, 0.1, 0, 0]), printed(STRIP)
    figures = qa_report(aim, sheet).figures
    magenta = figures["tone_value"]["magenta"]
    assert magenta["nominal"] == list(range(0, 101, 10))
    assert [magenta["measured"][5], magenta["aim"][5]] == pytest.approx(
        [murray_davies(sheet), murray_davies(aim)]
    )
    increases = [figures["tone_value"][ink]["measured"][5] for ink in ("cyan", "magenta", "yellow")]
    assert figures["midtone_spread"] == pytest.approx(np.ptp(increases))


def test_the_grey_balance_has_the_three_color_greys_from_light_to_dark():
    aim = replace(
        printed(STRIP),
        lab=printed(STRIP).lab * np.where(STRIP[:, :3].all(1)[:, None], [1, 0, 0], 1),
    )
    greys = qa_report(aim, moved(aim, ..., [0, 3, -4]).take(np.arange(54)[::-1])).figures[
        "grey_balance"
    ]
    assert [grey["cyan"] for grey in greys] == list(range(10, 101, 10))
    assert {(grey["delta_a"], grey["delta_b"], grey["delta_ch"]) for grey in greys} == {(3, -4, 5)}


def test_solids_and_overprints_have_their_hue_differences():
    aim = printed(STRIP)
    row = row_of(aim, 0, 100, 100, 0)
    turned = complex(*aim.lab[row, 1:]) * np.exp(0.1j)
    sheet = moved(aim, row, [0, turned.real - aim.lab[row, 1], turned.imag - aim.lab[row, 2]])
    solids = qa_report(aim, sheet).figures["solids"]
    assert len(solids) == 9
    assert solids["red (M+Y)"]["delta_h"] == pytest.approx(2 * abs(turned) * np.sin(0.05))
    assert solids["red (M+Y)"]["delta_c"] == pytest.approx(0, abs=1e-9)


def test_two_gamuts_and_their_overlap():
    box = replace(printed(GRID), lab=np.array([80, -40, -40]) + GRID[:, :3] * [-60, 80, 80])
    gamuts = qa_report(box, moved(box, ..., [0, 20, 0])).figures["gamuts"]
    volume = 60 * 80 * 80
    expected = {"sheet": volume, "reference": volume, "shared": 0.75 * volume, "covered": 75}
    assert gamuts == pytest.approx(expected, rel=0.02)
    assert (
        qa_report(printed(ramps(30)[:31]), printed(np.tile(ramps(30)[:31], (4, 1)))).figures[
            "gamuts"
        ]
        is None
    )


def test_on_the_sheets_paper_a_print_that_differs_only_by_it_passes():
    aim = printed(np.r_[STRIP, GRID])
    xyz = colour.Lab_to_XYZ(aim.lab)
    sheet = replace(
        aim, lab=colour.XYZ_to_Lab(xyz.min(0) + (xyz - xyz.min(0)) * [0.95, 0.95, 0.85])
    )
    assert "substrate" in qa_report(aim, sheet).figures["verdict"]["failed"]
    adapted = qa_report(aim, sheet, adapt_paper=True).figures
    assert adapted["accuracy"]["de00"]["max"] < 0.001
    assert adapted["verdict"]["unchecked"] == ["substrate"]


def test_each_sheet_of_a_series_has_its_verdict_in_order_of_date():
    sheets = [
        replace(printed(STRIP, gain), sources=(Source("sheet.txt", "", f"2024-05-0{day}"),))
        for day, gain in [(3, 0.1), (1, 0), (2, 0.02)]
    ]
    figures = qa_series(printed(STRIP), sheets).figures
    points = figures["trend"]["points"]
    assert [point["passed"] for point in points] == [True, True, False]
    assert figures["verdict"] == {"passed": False, "failed": ["sheet.txt"]}
    assert points[0]["tone_value"]["cyan"] == 0 < points[1]["tone_value"]["cyan"]
    assert figures["trend"]["mean_per_sheet"] == pytest.approx(points[2]["mean"] / 2, abs=1e-3)
    undated = qa_series(printed(STRIP), [*sheets, printed(STRIP)]).figures["trend"]
    assert (undated["order"], undated["points"][0]["passed"]) == ("given", False)


def test_two_models_are_compared_along_the_same_ramps(trained):
    model = trained("CMYK")
    one = replace(model, ensemble=model.ensemble.member(0))
    figures = qa_report(model, one).figures
    black = np.outer(np.linspace(0, 1, 101), [0, 0, 0, 1])
    ramp = figures["models"]["ramps"][-1]
    assert (figures["subject"], ramp["channel"]) == ("models", "black")
    assert ramp["reference"] == pytest.approx(model.ensemble.lab(black)[:, 0])
    assert ramp["sheet"] == pytest.approx(one.ensemble.lab(black)[:, 0])
    assert 0.01 < figures["accuracy"]["de00"]["mean"] < 2
    assert 90 < figures["gamuts"]["covered"] <= 100


def test_a_sheet_that_breaks_a_models_mixture_has_those_patches_listed(trained):
    model = trained("CMYK")
    shares = Mixture(1, exact=False).draw(np.random.default_rng(0), (len(model.patches), 4))
    mixer = replace(model, patches=replace(model.patches, tonals=shares))
    figures = qa_report(mixer, printed(STRIP)).figures
    assert figures["unpaired"]["patches"] == (STRIP.sum(axis=1) > 1.02).sum()
