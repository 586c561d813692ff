from dataclasses import replace

import numpy as np
import pytest

from printer_char.errors import InputError
from printer_char.measurements.conforming import lab_of_spectra
from printer_char.measurements.reading import read_measurements
from printer_char.measurements.writing import write_patches
from tests.measurements.charts import NM, save, simulated_chart

CHART = replace(simulated_chart("CM").take([*range(9), 0]), ids=tuple("abcdefghij"))


def average(folder, *sheets):
    for number, sheet in enumerate(sheets):
        write_patches(
            replace(sheet, lab=lab_of_spectra(sheet.spectra, NM)), folder / f"{number}.csv"
        )
    return read_measurements([folder / f"{n}.csv" for n in range(len(sheets))], average=True)


def test_sheets_in_any_order_give_their_mean_and_keep_the_charts_own_repeats(tmp_path):
    darker = replace(CHART, spectra=CHART.spectra * 0.96, ids=tuple("ABCDEFGHIJ"))
    mean = average(tmp_path, CHART, darker.take(np.arange(10)[::-1]))
    assert (mean.ids, mean.warnings) == (CHART.ids, ())
    np.testing.assert_allclose(mean.spectra, CHART.spectra * 0.98, atol=1e-5)


def test_lab_is_averaged_as_light_and_passes_in_one_file_count(tmp_path):
    path = save(tmp_path, "ID,K,L,a,b,ALPHA\n1,100,20,0,0,0.5\n1,100,22,0,0,\n")
    mean = read_measurements(path, average=True)
    expected = 116 * np.cbrt(((36 / 116) ** 3 + (38 / 116) ** 3) / 2) - 16
    assert (mean.lab[0, 0], mean.alpha[0]) == pytest.approx((expected, 0.5))


def test_a_misread_is_outvoted_by_two_sheets_and_named_beside_one(tmp_path):
    misread = replace(CHART, spectra=CHART.spectra[[8, *range(1, 10)]])
    (tmp_path / "two").mkdir()
    assert (
        "disagree, and were averaged all the same: 'a'"
        in average(tmp_path / "two", CHART, misread).warnings[0]
    )
    mean = average(tmp_path, CHART, misread, CHART.take(np.arange(9)))
    np.testing.assert_allclose(mean.spectra, CHART.spectra, atol=1e-5)
    assert [warning[-3:] for warning in mean.warnings] == ["'a'", "'j'"]


def test_one_sheet_is_refused(tmp_path):
    with pytest.raises(InputError, match="needs repeated sheets"):
        average(tmp_path, CHART)
