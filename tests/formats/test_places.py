import h5py
import numpy as np
import pytest

from printer_char.formats.places import in_strips, parse_places, place_label
from printer_char.measurements.reading import read_measurements
from printer_char.measurements.writing import write_patches
from tests.cli.shell import run


@pytest.mark.parametrize("length", [1, 7, 33])
def test_labels_in_strips_come_back_as_their_places(length):
    rows = np.arange(900)
    assert (parse_places(in_strips(900, length)) == np.c_[0 * rows, *divmod(rows, length)]).all()


def test_letters_run_as_a_spreadsheets_columns_do():
    assert [place_label(strip, 0) for strip in (25, 26, 701, 702)] == ["Z1", "AA1", "ZZ1", "AAA1"]


@pytest.mark.parametrize(
    ("labels", "places"),
    [
        (["a1", " A 2", "B-01"], [[0, 0, 0], [0, 0, 1], [0, 1, 0]]),
        (["1A1", "1B1", "2A1"], [[0, 0, 0], [0, 1, 0], [1, 0, 0]]),
        (["A1", "Z1", "2A1"], [[0, 0, 0], [0, 25, 0], [0, 26, 0]]),
        (["A1", "A2", "A1"], [[0, 0, 0], [0, 0, 1], [1, 0, 0]]),
    ],
    ids=["as typed", "pages", "past Z", "a second sheet"],
)
def test_the_trades_labels(labels, places):
    assert parse_places(labels).tolist() == places


@pytest.mark.parametrize("labels", [["1", "2"], ["A1", "paper"], ["C100", "M50", "Y5"], []])
def test_other_labels_are_no_places(labels):
    assert parse_places(labels) is None


def cgats(keyword, column, labels):
    rows = "".join(
        f"{i}\t{label}\t{10 * i}\t{90 - 9 * i}\t0\t0\n" for i, label in enumerate(labels)
    )
    return (
        f"CGATS.17\n{keyword}\nBEGIN_DATA_FORMAT\nSAMPLE_ID\t{column}\tK\tLAB_L\tLAB_A\tLAB_B\n"
        f"END_DATA_FORMAT\nBEGIN_DATA\n{rows}END_DATA\n"
    )


@pytest.mark.parametrize(
    ("keyword", "column", "labels", "places"),
    [
        ("LGOROWLENGTH 3", "SAMPLE_LOC", "B2 A1 B1 A2", "B2 A1 B1 A2"),
        ("LGOROWLENGTH 3", "SAMPLE_NAME", "w x y z", "A1 A2 A3 B1"),
        ("LGOROWLENGTH 3", "SAMPLE_NAME", "B2 A1 B1 A2", ""),
        ("LGOROWLENGTH none", "SAMPLE_NAME", "w x y z", ""),
    ],
    ids=["a column", "a length", "names that are places already", "no length"],
)
@pytest.mark.parametrize("ending", ["csv", "txt", "ti3", "jsonl", "h5"])
def test_places_are_read_and_kept(tmp_path, keyword, column, labels, places, ending):
    (tmp_path / "given.txt").write_text(cgats(keyword, column, labels.split()))
    patches = read_measurements(tmp_path / "given.txt", scale=100)
    write_patches(patches, kept := tmp_path / f"kept.{ending}")
    again = read_measurements(kept, scale=100)
    assert patches.places == again.places == (tuple(places.split()) or None)


def test_cxf_locations(tmp_path):
    objects = "".join(
        f"<Object><ColorValues><ColorCIELab><L>{90 - black}</L><A>0</A><B>0</B></ColorCIELab>"
        "</ColorValues><DeviceColorValues><ColorCMYK><Cyan>0</Cyan><Magenta>0</Magenta>"
        f"<Yellow>0</Yellow><Black>{black}</Black></ColorCMYK></DeviceColorValues><TagCollection>"
        f'<Tag Name="Page" Value="{page}"/><Tag Name="Row" Value="{row}"/>'
        f'<Tag Name="Column" Value="{column}"/></TagCollection></Object>'
        for black, page, column, row in [(0, 1, 0, 0), (30, 1, 2, 11), (60, 2, 0, 1)]
    )
    (tmp_path / "chart.cxf").write_text(f"<CxF>{objects}</CxF>")
    assert read_measurements(tmp_path / "chart.cxf").places == ("1A1", "1C12", "2A2")


@pytest.mark.parametrize("ending", ["csv", "txt", "jsonl"])
def test_a_charts_places_reach_readings_that_lack_them(tmp_path, ending):
    chart, readings = tmp_path / f"chart.{ending}", tmp_path / "readings.csv"
    assert run("chart", "--patches", 20, "--strip-length", 8, "-o", chart).exit_code == 0
    rows = "".join(f"{number},50,0,0\n" for number in range(20, 0, -1))
    readings.write_text(f"SAMPLE_ID,LAB_L,LAB_A,LAB_B\n{rows}")
    assert read_measurements(readings, reference=chart).places[:5] == ("C4", "C3", "C2", "C1", "B8")
    assert "SAMPLE_LOC" not in run("chart", "--patches", 20, "--format", "ti1").stdout


def test_a_chart_in_hdf5_has_its_places(tmp_path):
    assert run("chart", "--patches", 20, "-o", tmp_path / "chart.h5").exit_code == 0
    with h5py.File(tmp_path / "chart.h5") as chart:
        assert chart["places"].asstr()[5] == "B1"
