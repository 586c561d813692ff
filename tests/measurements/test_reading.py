import numpy as np
import pytest

from printer_char.colorimetry.weights import Viewing
from printer_char.errors import InputError
from printer_char.formats import limits
from printer_char.measurements.reading import read_measurements
from tests.measurements.charts import BANDS, CMYK, NM, cgats, save, simulated_spectra

PLAIN = "ID,C,M,Y,K,L,a,b\n1,0,0,0,0,95,0,-2\n2,100,0,0,0,55,-37,-50\n3,0,0,0,100,16,0,0\n"
LAB = ["LAB_L", "LAB_A", "LAB_B"]


def read(tmp_path, *texts, **options):
    for name in ("reference", "replace"):
        if name in options:
            options[name] = save(tmp_path, options[name], f"{name}.txt")
    paths = [save(tmp_path, text, f"{number}.txt") for number, text in enumerate(texts)]
    return read_measurements(paths, **options)


def with_values(channels, *rows, **parts):
    return cgats([*channels, *LAB], [[*row, 50, 0, 0] for row in rows], **parts)


@pytest.mark.parametrize(
    ("header", "channels"),
    [
        ("CMYK_K,CMYK_C,CMYK_M,CMYK_Y,L,a,b", "CMYK_C CMYK_M CMYK_Y CMYK_K"),
        ("Black,Cyan,Magenta,Yellow,L*,a*,b*", "Cyan Magenta Yellow Black"),
        ("K,C,M,Y,X,Y,Z", "C M Y K"),
        ("PC4_4,PC4_1,PC4_2,PC4_3,LAB_L,LAB_A,LAB_B", "PC4_1 PC4_2 PC4_3 PC4_4"),
        ("CMYc_c,CMYc_C,CMYc_M,CMYc_Y,lab_l,lab_a,lab_b", "CMYc_C CMYc_M CMYc_Y CMYc_c"),
    ],
)
def test_channels_come_out_in_the_trades_order(tmp_path, header, channels):
    patches = read(tmp_path, f"{header}\n100,10,20,30,50,40,30\n")
    assert patches.device.channels == tuple(channels.split())
    assert patches.tonals.tolist() == [[0.1, 0.2, 0.3, 1]]


def test_neighbors_tell_blue_from_b_star_and_other_columns_are_not_inks(tmp_path):
    patches = read(tmp_path, "LEFT,R,G,B,L,A,B,C,H,DE00\n7,255,0,51,50,1,-9,9,276,0.3\n")
    assert patches.device.additive
    assert (patches.tonals.tolist(), patches.lab.tolist()) == ([[1, 0, 0.2]], [[50, 1, -9]])


@pytest.mark.parametrize(
    ("text", "scale"),
    [
        (with_values("CMY", [0, 0.5, 1]), 1),
        (with_values(CMYK, [0, 1, 80, 0]), 100),
        (with_values("CMY", *[[0, 1, 80]] * 20), 100),
        (with_values("CMY", [100, 170, 255]), 255),
        (with_values("RGB", [0, 50, 100]), 100),
        (with_values("RGB", [0, 50, 240]), 255),
        (with_values("RGB", [0, 50, 65535]), 65535),
        (with_values("RGB", [0, 0.5, 1], identifier="CTI3"), 100),
        (with_values("CMY", ["0%", "0.5%", "1%"]), 100),
    ],
)
def test_the_device_scale_is_decided_and_stated(tmp_path, text, scale):
    patches = read(tmp_path, text)
    assert patches.device.scale == scale
    assert f"device values on 0-{scale}" in patches.decisions[0]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (with_values("CMY", [100, 100, 0], [0, 120, 0]), "line 8, column M: 120 is outside 0-100"),
        (with_values("CMY", [100, -5, 0]), "-5 is outside"),
        (with_values("CMY", [0, 500, 1000]), "reach 1000.*`scale"),
        (with_values(CMYK[:3], [0, 0, 100]), "CMYK has 4 channels"),
        (with_values(["C", "Cyan"], [0, 100]), "appears twice"),
        (with_values([f"11CLR_{n}" for n in range(1, 12)], [0] * 11), "more than 10 channels"),
        (with_values("RGB", [0, 0, 0], keywords='DEVICE_CLASS "DISPLAY"'), "DISPLAY"),
        ("ID,L,a,b\n1,50,0,0\n", "no device columns.*`reference`"),
        ("C,M,Y,L,a,b\n", "has no patches"),
        ("C,M,Y,L,a,b\n0,0,100,950,0,0\n", "950 is out of range for CIELAB"),
        ("C,M,nm400,nm500,nm600,nm700\n0,100,.1,.1,.1,.1\n", "between 400 and 500 nm"),
        ("C,M,nm400,nm410,nm420\n0,100,.1,.1,.1\n", "cover 400-420 nm"),
        ("1,2,3\n4,5,6\n", "no column has a known name"),
    ],
)
def test_what_cannot_be_right_is_refused(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, text)


def test_readings_are_never_clipped_and_one_typo_cannot_change_their_scale(tmp_path):
    row = [0, 0, 0, 30, 1.04, -0.002, *[0.5] * 29]
    assert read(tmp_path, cgats([*CMYK, *BANDS], [row])).spectra[0, :2].tolist() == [1.04, -0.002]
    with pytest.raises(InputError, match="column SPECTRAL_NM700: 50 is out of range"):
        read(tmp_path, cgats([*CMYK, *BANDS], [row, [*row[:-1], 50]]))


@pytest.mark.parametrize(
    ("step", "error"), [(1, 1e-9), (10 / 3, 1e-9), (4, 1e-4), (7.5, 5e-4), (20, 0.01)]
)
def test_any_band_spacing_comes_out_at_10_nm(tmp_path, step, error):
    nm, cyan = np.linspace(400, 700, round(300 / step) + 1), np.eye(4)[:1]
    fields = [*CMYK, *(f"SPEC_{w:.0f}" for w in nm)]
    patches = read(tmp_path, cgats(fields, np.c_[cyan * 100, simulated_spectra(cyan, nm)]))
    np.testing.assert_array_equal(patches.wavelengths, NM)
    np.testing.assert_allclose(patches.spectra, simulated_spectra(cyan), atol=error)


def test_wavelengths_and_values_in_pairs(tmp_path):
    fields = [*CMYK, *["SPECTRAL_NM", "SPECTRAL_PCT"] * len(NM)]
    row = [0, 0, 0, 100, *(cell for nm in NM for cell in (nm, "0,9"))]
    np.testing.assert_allclose(read(tmp_path, cgats(fields, [row])).spectra, 0.009)
    with pytest.raises(InputError, match="405 is not the first patch's wavelength"):
        read(tmp_path, cgats(fields, [row, [*row[:4], 405, *row[5:]]]))


def test_sheets_are_cut_to_the_bands_that_all_have_with_a_warning(tmp_path):
    wide, narrow = (cgats(["C", *BANDS[n:]], [[100, *NM[n:] / 1e4]]) for n in (0, 2))
    patches = read(tmp_path, wide, narrow)
    np.testing.assert_allclose(patches.spectra, [NM[2:] / 1e4] * 2)
    assert patches.warnings == ("the spectra were cut to 420-700 nm, which all files have",)


def test_spectra_win_over_the_files_own_lab_with_a_warning(tmp_path):
    text = cgats([*CMYK, *LAB, *BANDS], [[0, 0, 0, 100, 60, 0, 0, *[0.18419] * 31]])
    patches = read(tmp_path, text)
    assert patches.lab[0] == pytest.approx([50, 0, 0], abs=0.01)
    assert "the spectra are used" in patches.warnings[0]


@pytest.mark.parametrize(
    ("keywords", "condition"),
    [
        ('MEASUREMENT_SOURCE "MeasurementCondition=M2\tFilter=UVcut"', "M2"),
        ('BARBIERI_INFO_0 "Mode=Reflection,Measurement Condition=M1"', "M1"),
        ('FILTER "M1"', "M1"),
        ('MEASUREMENT_SOURCE "Illumination=D50 Filter=Pol"', "M3"),
        ('MEASUREMENT_SOURCE "Illumination=D50 Filter=No"', None),
    ],
)
def test_the_condition_is_found_where_vendors_put_it(tmp_path, keywords, condition):
    assert read(tmp_path, with_values("CM", [0, 100], keywords=keywords)).condition == condition


def test_lab_under_other_conditions_is_not_passed_off_as_d50(tmp_path):
    keywords = 'WEIGHTING_FUNCTION "ILLUMINANT, D65"\nWEIGHTING_FUNCTION "OBSERVER, 10 degree"'
    text = with_values("CM", [0, 100], keywords=keywords)
    assert read(tmp_path, text).viewing == Viewing("D65", 10)
    assert read(tmp_path, "C,L*(D65),a*(D65),b*(D65)\n100,50,0,0").viewing == Viewing("D65")
    with pytest.raises(InputError, match=r"D65/10°.*D50/2°"):
        read(tmp_path, text, with_values("CM", [100, 0]))


def test_other_conditions_and_channels_are_not_merged(tmp_path):
    m0, m1 = (with_values("CM", [0, 100], keywords=f"FILTER {name}") for name in ("M0", "M1"))
    with pytest.raises(InputError, match=r"M0 readings and .* M1 readings"):
        read(tmp_path, m0, m1)
    with pytest.raises(InputError, match="not `condition=M1`"):
        read(tmp_path, m0, condition="M1")
    with pytest.raises(InputError, match="has the channels C M, but"):
        read(tmp_path, m0, with_values("CK", [0, 100]))


def test_later_tables_of_a_cgats_file_are_more_patches_or_other_conditions(tmp_path):
    m0, m1 = (with_values("CM", [n, 100], keywords=f"FILTER M{n}") for n in (0, 1))
    assert len(read(tmp_path, m0 + m0 + "END_DATA\n")) == 2
    assert read(tmp_path, m0 + m1, condition="M1").tonals.tolist() == [[0.01, 1]]
    with pytest.raises(InputError, match="M0 and M1 readings; choose"):
        read(tmp_path, m0 + m1)
    assert "a table of other columns" in read(tmp_path, m0 + cgats(["TINT"], [[5]])).warnings[0]


def test_sheets_join_their_reference_by_id(tmp_path):
    reference = "ID,C,M\n1,0,0\n2,100,0\n3,0,100\n"
    first, second = "ID,L,a,b\n3,30,0,0\n1,10,0,0\n", "ID,L,a,b\n2,20,0,0\n"
    patches = read(tmp_path, first, second, reference=reference)
    assert (patches.ids, patches.tonals.tolist()) == (("3", "1", "2"), [[0, 1], [0, 0], [1, 0]])
    with pytest.raises(InputError, match=r"no reading for 1 of the 3 patches .*'2'"):
        read(tmp_path, first, reference=reference)
    with pytest.raises(InputError, match="lacks '9'"):
        read(tmp_path, first, second + "9,20,0,0\n", reference=reference)


def test_repeated_ids_join_row_by_row_only_if_all_labels_agree(tmp_path):
    reference = "ID,C,M\n1,0,0\n1,100,0\n2,0,100\n"
    readings = "ID,L,a,b\n{},90,0,0\n1,50,0,0\n{},40,0,0\n"
    assert read(tmp_path, readings.format(1, 2), reference=reference).tonals[1].tolist() == [1, 0]
    with pytest.raises(InputError, match="no unique key"):
        read(tmp_path, readings.format(2, 1), reference=reference)


def test_ids_and_names_that_pair_differently_are_refused(tmp_path):
    with pytest.raises(InputError, match="two different ways"):
        read(
            tmp_path,
            "ID,Name,L,a,b\n1,A2,90,0,0\n2,A1,50,0,0\n",
            reference="ID,Name,C,M\n1,A1,0,0\n2,A2,100,0\n",
        )


def test_alpha_joins_by_id_and_may_be_missing(tmp_path):
    patches = read(tmp_path, PLAIN, "ID,ALPHA\n3,0.9\n1,0.25\n")
    np.testing.assert_array_equal(patches.alpha, [0.25, np.nan, 0.9])
    inline = read(tmp_path, "C,T,L,a,b,alpha\n0,0,90,0,0,\n0,100,80,0,0,45%\n")
    np.testing.assert_array_equal(inline.alpha, [np.nan, 0.45])
    with pytest.raises(InputError, match="lacks '4'"):
        read(tmp_path, PLAIN, "ID,ALPHA\n4,0.9\n")
    with pytest.raises(InputError, match="a second alpha"):
        read(tmp_path, PLAIN, "ID,ALPHA\n3,0.9\n", "ID,ALPHA\n3,0.8\n")
    with pytest.raises(InputError, match="has other device values"):
        read(tmp_path, PLAIN, "ID,C,M,Y,K,ALPHA\n3,100,0,0,0,0.9\n")
    assert (
        read(tmp_path, PLAIN, "ID,ALPHA\n3,0.9\n", replace="ID,L,a,b\n3,17,0,0\n").alpha[2] == 0.9
    )


def test_exclude(tmp_path):
    assert read(tmp_path, PLAIN, exclude=["2"]).ids == ("1", "3")
    with pytest.raises(InputError, match="no patch has the sample ID '02'"):
        read(tmp_path, PLAIN, exclude=["02"])


def test_replace(tmp_path):
    for new in ("ID,L,a,b\n2,56,0,0\n", "ID,C,M,Y,K,L,a,b\n2,100,0,0,0,56,0,0\n"):
        assert read(tmp_path, PLAIN, replace=new).lab[:, 0].tolist() == [95, 56, 16]
    with pytest.raises(InputError, match=r"'2' of .* has other device values"):
        read(tmp_path, PLAIN, replace="ID,C,M,Y,K,L,a,b\n2,50,0,0,0,56,0,0\n")
    with pytest.raises(InputError, match=r"'7' of .* is not in"):
        read(tmp_path, PLAIN, replace="ID,L,a,b\n7,56,0,0\n")


def test_limits(tmp_path):
    with pytest.raises(InputError, match="more than 200,000 patches"):
        read(tmp_path, "C,L,a,b\n" + "0,9,0,0\n" * (limits.PATCHES + 1))
    with pytest.raises(InputError, match=r"line 2: more than .* characters in a line"):
        read(tmp_path, "C,L,a,b\n" + "0" * (2 * limits.LINE_CHARACTERS))
    bands = [f"nm{nm:.1f}" for nm in np.arange(300, 801, 0.5)]
    with pytest.raises(InputError, match="more than 1,000 bands"):
        read(tmp_path, cgats(["C", *bands], [[0] * (1 + len(bands))]))
    with (tmp_path / "huge.csv").open("wb") as huge:
        huge.truncate(limits.FILE_BYTES + 1)
    with pytest.raises(InputError, match=r"more than .* bytes"):
        read_measurements(huge.name)
