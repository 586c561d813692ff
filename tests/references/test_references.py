from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from printer_char.colorimetry.cielab import PCS_WHITE, lab_to_xyz
from printer_char.colorimetry.weights import Viewing
from printer_char.errors import InputError
from printer_char.measurements.comparison import find_recipes, pair_by_recipe
from printer_char.measurements.patches import Device
from printer_char.measurements.reading import read_measurements
from printer_char.references.greys import is_grey
from printer_char.references.loading import reference_of
from printer_char.references.paper import on_paper_of
from printer_char.report.qa import qa_report
from tests.references.presses import GRID, STRIP, moved, printed


def test_recipes_pair_in_any_order_and_through_8_bits_but_no_further():
    known = np.array([[0, 0.5], [0.1, 0.3], [1, 1]])
    asked = np.array([[1, 1], [26 / 255, 77 / 255], [0, 127 / 255], [0, 0.505], [0.5, 0]])
    assert find_recipes(asked, known).tolist() == [2, 1, 0, -1, -1]


def test_a_references_repeats_are_averaged_and_what_it_lacks_is_nan():
    twice = printed(np.r_[STRIP[:5], STRIP[:5]])
    pairs = pair_by_recipe(sheet := printed(STRIP[3:7]), moved(twice, slice(5), [2, 0, 0]))
    np.testing.assert_allclose(pairs.predicted.lab[:2], sheet.lab[:2] + np.array([1, 0, 0]))
    assert np.isnan(pairs.de00).tolist() == [False, False, True, True]


def test_a_coarse_ramp_gives_the_tints_between_its_own():
    chart = read_measurements(Path(__file__).parents[2] / "examples" / "FOGRA39L.ti3")
    few = chart.take(np.isin(chart.tonals[:, 3].round(2), [0, 0.1, 0.2, 0.4, 0.7, 1]))
    coarse, fine = (reference_of(patches).ramp(3) for patches in (few, chart))
    between = coarse.tone_values_at(fine.nominal, "colorimetric")
    assert between == pytest.approx(fine.tone_values("colorimetric"), abs=0.004)


def test_on_another_paper_the_white_moves_and_the_darkest_stays():
    reference = reference_of(printed(GRID))
    sheet = reference_of(moved(printed(STRIP), 0, [-3, 1, 6]))
    before, after = (
        lab_to_xyz(r.lab(GRID), PCS_WHITE) for r in (reference, on_paper_of(sheet, reference))
    )
    assert after[0] == pytest.approx(lab_to_xyz(sheet.paper, PCS_WHITE))
    assert after.min(axis=0) == pytest.approx(before.min(axis=0))
    assert np.corrcoef(before[:, 2], after[:, 2])[0, 1] == pytest.approx(1)
    with pytest.raises(InputError, match="unprinted patch, and the sheet has none"):
        on_paper_of(reference_of(printed(STRIP[1:])), reference)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"condition": "M2"}, "M2.*M1"),
        ({"viewing": Viewing("D50", 10)}, "D50/10°.*D50/2°"),
        ({"device": Device(("CMYO_C", "CMYO_M", "CMYO_Y", "CMYO_O"), 100)}, "channels"),
    ],
)
def test_a_reference_of_other_inks_condition_or_observer_is_refused(change, message):
    reference = replace(printed(STRIP), condition="M1")
    with pytest.raises(InputError, match=message):
        qa_report(reference, replace(reference, **change))


def test_only_a_model_measurements_or_a_file_is_a_reference():
    with pytest.raises(InputError, match="a list is neither"):
        reference_of([1, 2])


def test_a_grey_is_neutral_or_keeps_its_share_of_the_papers_cast():
    lab = np.array([[80, 0, -7], [80, 0, 3], [20, 0, -7], [80, 7, 0.0]])
    assert is_grey(lab, np.array([95, 0, -8.0])).tolist() == [True, True, False, False]
