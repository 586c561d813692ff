"""CxF, workbooks and ICC profiles."""

import io
import struct
import zipfile
import zlib

import openpyxl
import pytest

from printer_char.errors import InputError
from printer_char.formats import limits
from printer_char.measurements.lists import open_list
from printer_char.measurements.reading import read_measurements
from printer_char.measurements.writing import write_patches
from tests.measurements.charts import CMYK, cgats, save, simulated_chart


def cxf_object(kind, row, content):
    tags = (
        f'<cc:TagCollection Name="Location"><cc:Tag Name="Row" Value="{row}"/></cc:TagCollection>'
    )
    return f'<cc:Object ObjectType="{kind}" Name="{kind}{row}">{content}{tags}</cc:Object>'


def target(row, black, spots=()):
    inks = {"Cyan": 0, "Magenta": 0, "Yellow": 0, "Black": black}
    values = "".join(f"<cc:{ink}>{value}</cc:{ink}>" for ink, value in inks.items()) + "".join(
        f"<cc:SpotColor><cc:Name>{name}</cc:Name><cc:Percentage>50</cc:Percentage></cc:SpotColor>"
        for name in spots
    )
    space = "cc:ColorCMYKPlusN" if spots else "cc:ColorCMYK"
    content = f"<cc:DeviceColorValues><{space}>{values}</{space}></cc:DeviceColorValues>"
    return cxf_object("Target", row, content)


def reading(row, level, condition="M1"):
    spectrum = '<cc:ReflectanceSpectrum StartWL="380" ColorSpecification="s">' + f"{level} " * 36
    content = f"<cc:ColorValues>{spectrum}</cc:ReflectanceSpectrum></cc:ColorValues>"
    return cxf_object(f"{condition}_Measurement", row, content)


def cxf(*objects, specification=""):
    return (
        '<?xml version="1.0"?><cc:CxF xmlns:cc="http://colorexchangeformat.com/CxF3-core">'
        f"<cc:Resources><cc:ObjectCollection>{''.join(objects)}</cc:ObjectCollection>"
        '<cc:ColorSpecificationCollection><cc:ColorSpecification Id="s"><cc:MeasurementSpec>'
        f'<cc:WavelengthRange StartWL="380" Increment="10"/>{specification}</cc:MeasurementSpec>'
        "</cc:ColorSpecification></cc:ColorSpecificationCollection></cc:Resources></cc:CxF>"
    )


CHART = cxf(reading(1, 0.02), reading(0, 0.9), target(0, 0), target(1, 100))
ROWS = [["SAMPLE_ID", *CMYK, "LAB_L", "LAB_A", "LAB_B"], ["007", 0, 0, 0, 100, 16, 0.5, 0]]


def profile(tags):
    start, table = 132 + 12 * len(tags), b""
    for name, content in tags.items():
        table += struct.pack(">4sII", name, start, len(content))
        start += len(content)
    return (
        b"acsp".rjust(40, b"\0").ljust(128, b"\0")
        + len(tags).to_bytes(4)
        + table
        + b"".join(tags.values())
    )


def text_tag(text):
    return b"text\0\0\0\0" + text.encode() + b"\0"


def workbook(sheets, formats=()):
    book, stream = openpyxl.Workbook(), io.BytesIO()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
        for cell, shape in dict(formats).items():
            sheet[cell].number_format = shape
    book.save(stream)
    return stream.getvalue()


def test_cxf_pairs_targets_and_readings_by_location(tmp_path):
    patches = read_measurements(save(tmp_path, CHART))
    assert (patches.device.channels, patches.condition) == (CMYK, "M1")
    assert (patches.tonals[:, 3].tolist(), patches.spectra[:, 0].tolist()) == ([1, 0], [0.02, 0.9])


def test_cxf_spot_colors_name_the_inks(tmp_path):
    patches = read_measurements(save(tmp_path, cxf(target(0, 0, ["Orange"]), reading(0, 0.5))))
    assert patches.device.inks == ("cyan", "magenta", "yellow", "black", "orange")
    assert patches.tonals.tolist() == [[0, 0, 0, 0, 0.5]]


def test_several_conditions_need_a_choice(tmp_path):
    path = save(tmp_path, cxf(target(0, 0), reading(0, 0.9, "M0"), reading(0, 0.8, "M2")))
    with pytest.raises(InputError, match="holds M0 and M2 readings; choose one with `condition`"):
        read_measurements(path)
    assert read_measurements(path, condition="m2").spectra[:, 0].tolist() == [0.8]


@pytest.mark.parametrize(
    "tags",
    [
        {b"CxF ": b"ZXML".ljust(12, b"\0") + zlib.compress(CHART.encode() + b"\0")},
        {b"targ": text_tag(cgats(ROWS[0], ROWS[1:]))},
        {
            b"targ": text_tag("ICCHDAT FOGRA39"),
            b"DevD": text_tag(cgats(ROWS[0][:5], [ROWS[1][:5]])),
            b"CIED": text_tag(cgats(["SAMPLE_ID", *ROWS[0][5:]], [["007", *ROWS[1][5:]]])),
        },
    ],
)
def test_the_measurements_inside_a_profile(tmp_path, tags):
    patches = read_measurements(save(tmp_path, profile(tags)))
    assert patches.tonals[0].tolist() == [0, 0, 0, 1]
    assert patches.lab[0, 0] == pytest.approx(16, abs=0.6)


def test_a_workbooks_sheets_of_patches_are_merged_and_its_notes_are_not(tmp_path):
    pasted = [line.split() for line in cgats(ROWS[0], [["008", *ROWS[1][1:]]]).splitlines()]
    sheets = {"Notes": [["Printed on Monday"]], "One": [["Title"], [], *ROWS], "Two": pasted}
    patches = read_measurements(save(tmp_path, workbook(sheets)))
    assert (patches.ids, patches.lab.tolist()) == (("007", "008"), [[16, 0.5, 0]] * 2)


@pytest.mark.parametrize(
    ("value", "shape"),
    [(0.4, "0%"), (0.4, '0.0%" ink"'), (40, '0" %"'), (40, r"0\%"), (40, "0[$%]"), (40, "0_%")],
)
def test_a_cell_is_read_as_it_is_shown(tmp_path, value, shape):
    rows = [["C", "M", "L", "a", "b"], [100, value, 50, 0, 0]]
    patches = read_measurements(save(tmp_path, workbook({"One": rows}, {"B2": shape})))
    assert (patches.device.scale, patches.tonals.tolist()) == (100, [[1, 0.4]])


TOP = [["CGATS.17"], ["BEGIN_DATA_FORMAT"], ["ID", "C", "TV", "L", "a", "b"], ["END_DATA_FORMAT"]]


@pytest.mark.parametrize(
    "rows",
    [
        [TOP[2], ['a\t"b', 100, None, 55, -37, -50, "a note"]],
        [*TOP, ["BEGIN_DATA"], ["END_DATA", 100, None, 55, -37, -50, 0.07], ["END_DATA"]],
        [*TOP, ["BEGIN_DATA"], [1, None, 100, 9, 55, -37, -50], ["END_DATA"]],
        [*TOP, ["BEGIN_DATA"], ["1 100 9 55 -37 -50"], ["END_DATA"]],
    ],
    ids=["plain", "an empty and a stray cell", "a doubled tab", "a line in a cell"],
)
def test_a_workbooks_cells_stay_in_their_columns(tmp_path, rows):
    patches = read_measurements(save(tmp_path, workbook({"One": rows})))
    assert (patches.tonals.tolist(), patches.lab.tolist()) == ([[1]], [[55, -37, -50]])


def elements(**texts):
    return "".join(f"<cc:{tag}>{text}</cc:{tag}>" for tag, text in texts.items())


INKS = elements(Cyan=10, Magenta=20, Yellow=30, Black=40)


@pytest.mark.parametrize(
    ("spaces", "tonals"),
    [
        (elements(ColorRGB=elements(R=51, G=0, B=0)), [0.2, 0, 0]),
        (elements(ColorRGB=elements(MaxRange=1000, R=200, G=0, B=0)), [0.2, 0, 0]),
        (elements(ColorRGB=elements(R=9, G=9, B=9), ColorCMYK=INKS), [0.1, 0.2, 0.3, 0.4]),
        (
            elements(ColorCMYK=INKS, ColorPantoneHexachrome=INKS + elements(Orange=50, Green=60)),
            [0.1, 0.2, 0.3, 0.4, 0.5, 0.6],
        ),
    ],
    ids=["RGB", "MaxRange", "inks beside RGB", "Hexachrome"],
)
def test_cxf_device_colors(tmp_path, spaces, tonals):
    text = cxf(cxf_object("Target", 0, elements(DeviceColorValues=spaces)), reading(0, 0.5))
    assert read_measurements(save(tmp_path, text)).tonals.tolist() == [tonals]


@pytest.mark.parametrize(
    ("device", "condition"),
    [
        (elements(DeviceFilter="Filter_UVExcluded"), "M2"),
        (elements(DeviceFilter="Filter_UVExcluded", DevicePolarization="true"), "M3"),
        (elements(DeviceIllumination="M1_Daylight", DevicePolarization="false"), "M1"),
    ],
)
def test_cxf_conditions_and_calibration(tmp_path, device, condition):
    stated = elements(CalibrationStandard="GMDI", Device=device)
    text = cxf(target(0, 0), reading(0, 0.9, "Any"), specification=stated)
    patches = read_measurements(save(tmp_path, text))
    assert (patches.condition, patches.calibration) == (condition, "GMDI")


@pytest.mark.parametrize(
    "stated", [{"Illuminant": "9300"}, {"Illuminant": "Custom"}, {"Observer": "Custom_CMF"}]
)
def test_cxf_lab_under_a_light_that_we_lack_is_refused_but_spectra_are_not(tmp_path, stated):
    lab = f'<cc:ColorCIELab ColorSpecification="s">{elements(L=50, A=0, B=0)}</cc:ColorCIELab>'
    measured = cxf_object("Measurement", 0, elements(ColorValues=lab))
    with pytest.raises(InputError, match=r"9300|CUSTOM"):
        read_measurements(
            save(tmp_path, cxf(target(0, 0), measured, specification=elements(**stated)))
        )
    spectral = cxf(target(0, 0), reading(0, 0.9), specification=elements(**stated))
    assert len(read_measurements(save(tmp_path, spectral))) == 1


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (cxf(target(0, 0), target(1, 9), reading(0, 0.9)), "2 targets but 1 readings"),
        (cxf(target(0, "x"), reading(0, 0.9)), "object 1, column CMYK_K: 'x' is not a number"),
        (CHART[:-20], "not XML that can be read"),
        (CHART.replace("?>", '?><!DOCTYPE a [<!ENTITY a "aaa">]>'), "not XML that can be read"),
        (cxf("<a>" * 200), "levels of XML"),
        ('<?xml version="1.0"?><svg/>', "not CxF3"),
        (profile({}), "does not carry its measurements"),
        (profile({b"targ": text_tag("x" * 50)})[:-9], "cut off"),
        (b"PK\x03\x04 and no more", "not an .xlsx workbook"),
        (b"\xd0\xcf\x11\xe0", "save it as .xlsx or CSV"),
    ],
    ids=lambda value: value[:12] if isinstance(value, str) else "",
)
def test_damaged_and_foreign_files_are_refused(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        read_measurements(save(tmp_path, content))


def test_files_that_expand_past_the_limit_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", 100_000)
    with zipfile.ZipFile(archive := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as book:
        book.writestr("xl/sharedStrings.xml", " " * 200_000)
    packed = profile({b"CxF ": b"ZXML".ljust(12, b"\0") + zlib.compress(b" " * 200_000)})
    for content in (archive.getvalue(), packed):
        with pytest.raises(InputError, match="100,000 bytes once unpacked"):
            read_measurements(save(tmp_path, content))


def test_a_cxf_library_gives_the_list_under_the_wanted_condition_or_its_srgb(tmp_path):
    both = save(tmp_path, cxf(reading(0, 0.9, "M0"), reading(0, 0.8, "M2")))
    for condition, level in [("M2", 0.8), ("M1", 0.9)]:
        with open_list(both, condition=condition) as listed:
            assert [rows.values[0, 0] for rows in listed.rows(listed.table.layout.bands)] == [level]
    srgb = elements(ColorValues=elements(ColorSRGB=elements(MaxRange=100, R=80, G=0, B=0)))
    with open_list(save(tmp_path, cxf(cxf_object("Standard", 0, srgb)))) as listed:
        assert listed.table.stated_scale(listed.table.layout.srgb) == 100


def test_a_profile_carries_our_cgats_whole(tmp_path):
    chart = simulated_chart(levels=2, condition="M1", calibration="XRGA", instrument="i1Pro")
    write_patches(chart, text := io.BytesIO(), "cgats")
    again = read_measurements(
        save(tmp_path, profile({b"targ": text_tag(text.getvalue().decode())}))
    )
    assert (again.ids, again.condition, again.instrument) == (chart.ids, "M1", "i1Pro")
    assert again.spectra == pytest.approx(chart.spectra, abs=1e-5)


def test_a_list_does_not_go_on_in_a_sheet_of_other_columns(tmp_path):
    path = save(tmp_path, workbook({"One": [["C", "M"], [1, 2]], "Two": [["M", "C"], [1, 2]]}))
    with pytest.raises(InputError, match="sheet Two has other columns"), open_list(path) as listed:
        list(listed.rows([0, 1]))


def test_of_one_reading_under_several_lights_cxf_gives_that_for_d50(tmp_path):
    lights = {"D65": 51, "D50": 50}
    labs = "".join(
        f'<cc:ColorCIELab ColorSpecification="{light}">{elements(L=L, A=0, B=0)}</cc:ColorCIELab>'
        for light, L in lights.items()
    )
    stated = "".join(
        f'<cc:ColorSpecification Id="{light}">{elements(Illuminant=light, Observer="2_Degree")}'
        "</cc:ColorSpecification>"
        for light in lights
    )
    text = cxf(target(0, 0), cxf_object("Measurement", 0, elements(ColorValues=labs)), stated)
    assert read_measurements(save(tmp_path, text)).lab.tolist() == [[50, 0, 0]]
