import csv
import ctypes
import ctypes.util
import re
import shutil
import subprocess
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import example, given, settings, strategies as st

from printer_char.colorimetry.weights import Viewing
from printer_char.errors import InputError
from printer_char.formats.fields import TableSpec
from printer_char.formats.kinds.argyll import family
from printer_char.measurements.conforming import viewed_under
from printer_char.measurements.lists import open_list, read_tonals
from printer_char.measurements.patches import Device
from printer_char.measurements.reading import read_measurements
from printer_char.measurements.writing import open_table, write_patches
from tests.measurements.charts import CMYK, simulated_chart

AWKWARD = ["=1+1", "<b>", "[red]", 'a "b", c', "'=x", "#1 # &quot;", "-", "END_DATA"]
LABELS = (
    st.text(st.sampled_from("aé1E0 '\"=+-@#,;|%\\."), min_size=1, max_size=6)
    .map(str.strip)
    .filter(bool)
)
needs_argyll = pytest.mark.skipif(not shutil.which("colprof"), reason="Argyll is not installed")


def run(folder, *words):
    done = subprocess.run(words, cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.mark.parametrize("ending", ["csv", "tsv", "txt", "ti3", "jsonl", "h5"])
@settings(max_examples=25, derandomize=True, deadline=None, database=None)
@given(labels=st.lists(LABELS, min_size=8, max_size=8), seed=st.integers(0, 99))
@example(labels=AWKWARD, seed=0)
def test_writing_then_reading_changes_nothing(tmp_path_factory, ending, labels, seed):
    rng, chart = np.random.default_rng(seed), simulated_chart("CMT", levels=2, scale=255)
    alpha = np.r_[0.5, rng.choice([np.nan, 0.12345, 1], 7)]
    tonals = np.r_[chart.tonals[4:], rng.random((4, 3))]
    chart = replace(chart, ids=tuple(labels), names=tuple(labels[::-1]), alpha=alpha, tonals=tonals)
    path = tmp_path_factory.getbasetemp() / f"again.{ending}"
    write_patches(chart, path, force=True)
    again = read_measurements(path)
    assert (again.ids, again.names, again.warnings) == (chart.ids, chart.names, ())
    np.testing.assert_allclose(again.tonals, chart.tonals, atol=1e-6)
    np.testing.assert_allclose(again.spectra, chart.spectra, atol=5.1e-6)
    np.testing.assert_array_equal(again.alpha, alpha)


def test_no_name_starts_a_formula_in_a_spreadsheet(tmp_path):
    names = ("=1+1", "+a", "-b", "@c")
    write_patches(simulated_chart("CM", levels=2, names=names), tmp_path / "out.csv")
    rows = csv.DictReader((tmp_path / "out.csv").read_text().splitlines())
    assert [row["SAMPLE_NAME"] for row in rows] == ["'" + name for name in names]


@pytest.mark.parametrize("ending", ["csv", "tsv", "jsonl", "txt", "h5"])
def test_what_a_chart_declares_of_its_readings_is_kept(tmp_path, ending):
    chart = simulated_chart("CM", condition="M1", calibration="GMDI", viewing=Viewing("F11", 10))
    write_patches(replace(chart, spectra=None, wavelengths=None), tmp_path / f"out.{ending}")
    again = read_measurements(tmp_path / f"out.{ending}")
    assert (again.condition, again.calibration, again.viewing) == ("M1", "GMDI", chart.viewing)


def test_csv_ends_in_only_the_declarations_that_are_not_the_default(tmp_path):
    chart = simulated_chart("CM", condition="M2", calibration="XRGA")
    write_patches(chart, tmp_path / "d50.csv")
    write_patches(replace(chart, viewing=Viewing("A")), tmp_path / "a.csv")
    assert "_NM700,CONDITION,CALIBRATION\n" in (tmp_path / "d50.csv").read_text()
    assert (tmp_path / "a.csv").read_text().endswith(",M2,XRGA,A,2\n")
    with pytest.raises(InputError, match="A/2°"):
        write_patches(replace(chart, viewing=Viewing("A")), tmp_path / "a.ti3")


@pytest.mark.parametrize(
    ("device", "written"),
    [
        (Device(("C", "M"), 1000, ink_limit=180), 1000),
        (Device(("2CLR_1", "2CLR_2"), 255, inks=("orange", "black"), ink_limit=180), 100),
        (Device(("RGB_R", "RGB_G", "RGB_B"), 100, additive=True), 255),
    ],
)
def test_cgats_has_the_scale_that_i1profiler_takes_its_columns_for(tmp_path, device, written):
    chart = replace(simulated_chart(device.channels), device=device)
    write_patches(chart, tmp_path / "out.txt")
    again = read_measurements(tmp_path / "out.txt")
    assert again.device == replace(device, scale=written)
    np.testing.assert_allclose(again.tonals, chart.tonals)


def test_readings_are_replaced_only_by_force(tmp_path):
    write_patches(simulated_chart("CM"), tmp_path / "out.csv")
    with pytest.raises(InputError, match="force=True"):
        write_patches(simulated_chart("CMY"), tmp_path / "out.csv")
    assert len(read_measurements(tmp_path / "out.csv")) == 9


@needs_argyll
def test_colprof_compensates_brighteners_for_the_instrument_that_the_chart_names(tmp_path):
    chart = simulated_chart("CMY", instrument="i1Pro 2 ; Serial number 1", calibration="XRGA")
    write_patches(chart, tmp_path / "chart.ti3")
    run(tmp_path, "colprof", "-ql", "-bn", "-f", "-al", "chart")
    again = read_measurements(tmp_path / "chart.icc")
    assert (again.instrument, again.calibration) == ("X-Rite i1 Pro 2", "XRGA")


@needs_argyll
def test_argylls_color_under_another_light_is_read_against_that_lights_white(tmp_path):
    write_patches(chart := simulated_chart("CMY"), tmp_path / "chart.ti3")
    run(tmp_path, "spec2cie", "-n", "-i", "D65", "-o", "1964_10", "chart.ti3", "d65.ti3")
    again = read_measurements(tmp_path / "d65.ti3")
    assert (again.viewing, again.spectra) == (Viewing("D65", 10), None)
    np.testing.assert_allclose(again.lab, viewed_under(chart, again.viewing).lab, atol=1)


@needs_argyll
def test_a_charts_spacers_keep_its_ink_limit_and_serve_a_dtp20(tmp_path):
    with open_table(tmp_path / "chart.ti1", TableSpec(Device(CMYK, 100, ink_limit=170))) as writer:
        writer.write({}, np.random.default_rng(0).random((30, 4)) * 0.4)
    spacers = (tmp_path / "chart.ti1").read_text().split("BEGIN_DATA\n")[2].split("END_DATA")[0]
    assert 169 < np.loadtxt(spacers.splitlines())[:, 1:5].sum(axis=1).max() <= 170
    run(tmp_path, "printtarg", "-i20", "-pA4", "chart")


@needs_argyll
def test_colprof_and_profcheck_take_our_ti3_with_the_right_values(tmp_path):
    chart = simulated_chart("CMY", levels=4, scale=255, names=tuple(AWKWARD * 8))
    write_patches(chart, tmp_path / "chart.ti3")
    run(tmp_path, "colprof", "-ql", "-bn", "chart")
    for from_spectra in ([], ["-i", "D50"]):
        report = run(tmp_path, "profcheck", "-k", *from_spectra, "chart.ti3", "chart.icc")
        assert float(re.search(r"avg\. = ([\d.]+)", report)[1]) < 1


@needs_argyll
@pytest.mark.parametrize(
    "device",
    [Device(CMYK, 100), Device(tuple("RGB"), 255, additive=True), Device(tuple("CMYKOGV"), 100)],
)
def test_printtarg_lays_out_our_ti1(tmp_path, device):
    tonals = np.random.default_rng(0).random((30, len(device.channels))).round(2)
    with open_table(tmp_path / "chart.ti1", TableSpec(device)) as writer:
        writer.write({}, tonals)
    run(tmp_path, "printtarg", "-ii1", "-pA4", "chart")
    with open_list(tmp_path / "chart.ti2") as listed:
        (rows,) = read_tonals(listed, replace(device, channels=family(device)[1]))
    np.testing.assert_allclose(rows.values, tonals)


@pytest.mark.skipif(not ctypes.util.find_library("lcms2"), reason="Little CMS is not installed")
@pytest.mark.parametrize(
    ("ending", "band", "factor"), [("txt", b"SPECTRAL_NM550", 1), ("ti3", b"SPEC_550", 100)]
)
def test_little_cms_reads_the_right_values(tmp_path, ending, band, factor):
    chart = simulated_chart(levels=2, names=("", *AWKWARD[1:], *AWKWARD), condition="M1")
    write_patches(chart, path := tmp_path / f"chart.{ending}")
    lcms = ctypes.CDLL(ctypes.util.find_library("lcms2"))
    lcms.cmsIT8LoadFromFile.restype, lcms.cmsIT8GetDataDbl.restype = (
        ctypes.c_void_p,
        ctypes.c_double,
    )
    table = ctypes.c_void_p(lcms.cmsIT8LoadFromFile(None, bytes(path)))
    assert table.value
    read = [lcms.cmsIT8GetDataDbl(table, b"10", name) for name in (b"CMYK_K", b"LAB_A", band)]
    lcms.cmsIT8Free(table)
    assert read == pytest.approx([100, chart.lab[9, 1], chart.spectra[9, 15] * factor], abs=1e-3)


def test_argyll_is_told_of_a_filter_in_its_own_words(tmp_path):
    write_patches(simulated_chart("CM", condition="M2"), tmp_path / "out.ti3")
    assert 'INSTRUMENT_FILTER "UVCUT"' in (tmp_path / "out.ti3").read_text()
