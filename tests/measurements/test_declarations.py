"""What a file says of its readings, wherever it says so."""

from dataclasses import replace

import numpy as np
import pytest

from printer_char.colorimetry.weights import Viewing
from printer_char.errors import InputError
from printer_char.measurements.conforming import conform
from printer_char.measurements.reading import read_measurements, read_recipes
from printer_char.measurements.sheets.declarations import moment
from tests.measurements.charts import cgats, save

FIELDS = ["SAMPLE_ID", "C", "M", "LAB_L", "LAB_A", "LAB_B"]
ROWS = [[1, 0, 0, 95, 0, -2], [2, 100, 0, 55, -37, -50]]


@pytest.mark.parametrize(
    ("text", "viewing"),
    [
        ("C,L* (D65/10),a* (D65/10),b* (D65/10)\n100,50,0,0", ("D65", 10)),
        ("C,L*(10°/F2),a*(10°/F2),b*(10°/F2)\n100,50,0,0", ("F2", 10)),
        ("C,X [A/2],Y [A/2],Z [A/2]\n100,50,40,10", ("A", 2)),
        ("C,L,a,b,Illuminant,Observer\n100,50,0,0,D65,10°\n0,90,0,0,,", ("D65", 10)),
        ("C,L,a,b,Illuminant/Observer\n100,50,0,0,D65/10", ("D65", 10)),
        ("C,L,a,b,Illuminant,Observer\n100,50,0,0,A,Maria", ("A", 2)),
        ("C,L,a,b\n%,D65/10,D65/10,D65/10\n100,50,0,0", ("D65", 10)),
        ("Illuminant: A\nObserver,10\nC,L,a,b\n100,50,0,0", ("A", 10)),
        ("Run 4, CIELAB D65/10°\nC,L,a,b\n100,50,0,0", ("D65", 10)),
        ("Press A at 10 °C\nC,L,a,b\n100,50,0,0", ("D50", 2)),
        (cgats(FIELDS, ROWS, 'ILLUMINANT_WHITE_POINT_XYZ "0.9642 1 0.8249"', "CTI3"), ("D50", 2)),
    ],
)
def test_the_viewing_conditions_are_found(tmp_path, text, viewing):
    assert read_measurements(save(tmp_path, text)).viewing == Viewing(*viewing)


HAND_HELD = (
    "C,L,a,b,Measurement Mode,Illuminant\n0,95,0,-2,M0,D50\n0,94,0,1,M2,D50\n100,55,0,0,M2,{}\n"
)


def test_rows_under_other_conditions_are_chosen_and_never_merged(tmp_path):
    path = save(tmp_path, HAND_HELD.format("D50"))
    with pytest.raises(InputError, match="M0 and M2 readings; choose"):
        read_measurements(path)
    m2 = read_measurements(path, condition="M2")
    assert m2.lab[:, 0].tolist() == read_measurements(path, like=m2).lab[:, 0].tolist() == [94, 55]
    with pytest.raises(InputError, match=r"D50/2°.*D65/2°"):
        read_measurements(save(tmp_path, HAND_HELD.format("D65")), condition="M2")


def test_readings_under_other_calibrations_are_neither_merged_nor_compared(tmp_path):
    paths = [save(tmp_path, cgats(FIELDS, ROWS, f"DEVCALSTD {n}"), n) for n in ("XRGA", "GMDI")]
    xrga, gmdi = map(read_measurements, paths)
    with pytest.raises(InputError, match=r"XRGA readings and .* GMDI readings"):
        read_measurements(paths)
    with pytest.raises(InputError, match="XRGA readings and"):
        read_measurements(paths[0], replace=paths[1])
    with pytest.raises(InputError, match="under GMDI, and the reference under XRGA"):
        conform(gmdi, xrga, "the reference")
    assert len(conform(replace(gmdi, calibration=None), xrga)) == 2


@pytest.mark.parametrize(
    ("cyan", "magenta", "total"),
    [([0, 0.4, 0.8], [0, 0.4, 0.8], 150), ([0, 0.5, 1], [0, 0.8, 1], 90)],
)
def test_an_ink_limit_behind_calibration_curves_holds_for_every_recipe(
    tmp_path, cyan, magenta, total
):
    curves = cgats(["CM_I", "CM_C", "CM_M"], np.c_[[0, 0.5, 1], cyan, magenta], identifier="CAL")
    text = cgats(FIELDS, ROWS, 'TOTAL_INK_LIMIT "120"', "CTI3")
    assert read_measurements(save(tmp_path, text)).device.ink_limit == 120
    assert read_measurements(save(tmp_path, text + curves)).device.ink_limit == total


@pytest.mark.parametrize("read_ids", [[2, 1], [1, 2, 0, 0], None])
def test_the_padding_of_a_ti2_need_not_be_read(tmp_path, read_ids):
    padded = cgats(FIELDS, [*ROWS, *[[0, 0, 0, 95, 0, 0]] * 2], identifier="CTI2")
    reference = save(tmp_path, padded, "chart.ti2")
    readings = "ID,L,a,b\n" + "".join(f"{n},{90 - n},0,0\n" for n in read_ids or ())
    path = save(tmp_path, readings if read_ids else "L,a,b\n89,0,0\n88,0,0\n")
    patches = read_measurements(path, reference=reference)
    assert patches.lab[patches.tonals[:, 0] == 1].tolist() == [[88, 0, 0]]
    assert read_recipes(reference).labels["SAMPLE_ID"] == ["1", "2"]


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("2025-06-09T00:24:42Z", "2025-06-09T00:24:42"),
        ("2025/06/09", "2025-06-09"),
        ("Sun Nov 09 00:12:14 2014", "2014-11-09T00:12:14"),
        ("9.6.2025", "2025-06-09"),
        ("6/19/2025", "2025-06-19"),
        ("6/9/2025", None),
        ("June 2025", None),
        ("by hand", None),
    ],
)
def test_a_date_counts_only_if_it_reads_one_way(text, found):
    assert moment(text) == found


def test_notes_name_files_without_the_users_folders(tmp_path):
    patches = read_measurements(
        save(tmp_path, cgats(FIELDS, ROWS, "NUMBER_OF_SETS 3\nCREATED 2025-06-09"))
    )
    assert {note.split(":")[0] for note in (*patches.decisions, *patches.warnings)} == {"chart.txt"}
    assert (len(patches.warnings), patches.sources[0].created) == (1, "2025-06-09")


def test_lch_is_a_reading_and_lightness_alone_is_if_asked_for(tmp_path):
    lch = read_measurements(save(tmp_path, "C,M,L*,C*ab,h°\n100,0,50,10,90\n"))
    np.testing.assert_allclose(np.c_[lch.tonals, lch.lab], [[1, 0, 50, 0, 10]], atol=1e-9)
    path = save(tmp_path, "K,LAB_L\n0,95\n100,16\n")
    assert read_measurements(path, lightness_only=True).lab.tolist() == [[95, 0, 0], [16, 0, 0]]
    with pytest.raises(InputError, match="no readings"):
        read_measurements(path)


def test_new_readings_are_taken_under_their_charts_condition(tmp_path):
    chart = save(tmp_path, cgats(FIELDS, ROWS, "FILTER M2"))
    again = save(tmp_path, "ID,L,a,b,Mode\n1,93,0,0,M0\n1,94,0,0,M2\n", "again.csv")
    assert read_measurements(chart, replace=again).lab[0, 0] == 94


@pytest.mark.parametrize(
    ("cell", "condition"), [("UV cut", "M2"), ("UV coated", None), ("polished", None)]
)
def test_a_column_named_condition_may_be_about_something_else(tmp_path, cell, condition):
    path = save(tmp_path, f"C,L,a,b,Condition\n100,50,0,0,{cell}\n")
    assert read_measurements(path).condition == condition
