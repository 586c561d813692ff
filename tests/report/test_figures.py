import json
import shutil
from dataclasses import replace
from pathlib import Path

import colour
import numpy as np
import pytest
from scipy.interpolate import make_interp_spline

from benchmarks.report import colverify
from printer_char.colorimetry.cielab import lab_to_xyz
from printer_char.colorimetry.weights import white_point
from printer_char.errors import InputError
from printer_char.measurements.comparison import Comparison
from printer_char.measurements.reading import read_measurements
from printer_char.model.accuracy import evaluate
from printer_char.report.accuracy import lch_differences, spread
from printer_char.report.printer import TONE_VALUES, tone_value_increase
from printer_char.report.qa import qa_report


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
    held_out = set(model.patches.take(model.folds >= 0).ids) - set(model.record["suspects"])
    assert len(accuracy["sample_ids"]) == recorded["patches"]
    assert set(accuracy["sample_ids"]) <= held_out
    assert figures["verdict"]["unchecked"] == ["drift", "substrate", "solids"]
    assert {patch["id"] for patch in figures["suspects"]} == set(model.record["suspects"])


@pytest.mark.skipif(not shutil.which("colverify"), reason="needs ArgyllCMS")
def test_statistics_agree_with_colverify(on_sheet, tmp_path):
    theirs, ours = colverify(on_sheet.evidence.pairs, tmp_path), on_sheet.figures["accuracy"]
    assert {name: ours["de00"][name] for name in theirs} == pytest.approx(theirs, abs=0.005)


def test_a_sheet_has_the_error_that_evaluate_gives_and_its_worst_patch_first(on_sheet):
    expected = evaluate(on_sheet.model, on_sheet.evidence.pairs.measured)["de00"]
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


def test_lightness_chroma_and_hue_differences_have_their_signs(on_sheet):
    two = on_sheet.evidence.pairs.measured.take(np.arange(2))
    measured, predicted = np.array([[[52, 0, 10], [50, 0, 0]], [[50, 10, 0], [51, 3, 4]]])
    differences = lch_differences(
        Comparison(replace(two, lab=measured), replace(two, lab=predicted))
    )
    np.testing.assert_allclose(differences.T, [[2, 0, 200**0.5], [-1, -5, 0]], atol=1e-12)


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


@pytest.mark.parametrize(
    ("channel", "ink", "at_40"), [(1, "magenta", 13), (2, "yellow", 13), (3, "black", 16)]
)
def test_fogra39_has_the_tone_value_increase_of_its_standard(channel, ink, at_40):
    chart = read_measurements(Path(__file__).parents[2] / "examples" / "FOGRA39L.ti3")
    alone = chart.take(chart.tonals.sum(axis=1) == chart.tonals[:, channel])
    tones, rows = np.unique(alone.tonals[:, channel], return_index=True)
    xyz = make_interp_spline(tones, lab_to_xyz(alone.lab[rows], white_point()), k=1)(TONE_VALUES)
    assert tone_value_increase(ink, xyz)[8] == pytest.approx(at_40, abs=1)


def test_the_substrate_and_solids_are_those_printed(on_sheet):
    chart, printer = on_sheet.model.patches, on_sheet.figures["printer"]
    inks = [printer["substrate"], *printer["solids"]]
    for ink, tonals in zip(inks, np.eye(5, 4, -1), strict=True):
        assert ink["lab"] == pytest.approx(
            chart.lab[(chart.tonals == tonals).all(axis=1)][0], abs=2
        )
    assert [ink["name"] for ink in inks] == ["substrate", "cyan", "magenta", "yellow", "black"]
