import numpy as np
import pytest

from printer_char.errors import InputError
from printer_char.measurements.lists import OpenList, open_list, read_tonals
from printer_char.measurements.patches import Device
from tests.measurements.charts import CMYK, cgats, save

PRESS = Device(CMYK, 100)


def tonals(tmp_path, text, device=PRESS, **options):
    with open_list(save(tmp_path, text)) as listed:
        return np.concatenate([rows.values for rows in read_tonals(listed, device, **options)])


@pytest.mark.parametrize(
    "text",
    [
        "10,20,30.5,100",
        "10, 20, 30.5, 100\n",
        " 10  20 30.5 100\n",
        "10 20 30,5 100\n",
        "10;20;30,5;100\n",
        "# from the RIP\n\n10\t20\t30.5\t100\n",
        "Job #104233\n10 20 30.5 100\n",
        "[10, 20, 30.5, 100]\n",
        "k,c,m,y,LAB_L\n100,10,20,30.5,7\n",
        "Cyan (%);Magenta (%);Yellow (%);Black (%)\n10;20;30,5;100\n",
        cgats([f"4CLR_{n}" for n in (2, 1, 3, 4)], [[20, 10, 30.5, 100]]),
    ],
)
def test_every_kind_of_list_gives_the_same_tonals(tmp_path, text):
    assert tonals(tmp_path, text).tolist() == [[0.1, 0.2, 0.305, 1]]


def test_a_list_goes_on_in_the_next_table(tmp_path):
    text = cgats(CMYK, [[0, 0, 0, 50]]) + cgats(CMYK, [[0, 0, 0, 100]])
    assert tonals(tmp_path, text)[:, 3].tolist() == [0.5, 1]


def test_a_list_with_no_header_is_told_its_order_and_scale(tmp_path):
    notes = []
    tonals(tmp_path, "0 0 0 50\n", notify=notes.append)
    assert notes == ["no header: reading CMYK_C CMYK_M CMYK_Y CMYK_K on 0-100"]


@pytest.mark.parametrize(
    ("text", "scale"),
    [
        ("R,G,B\n255,51,0\n", None),
        ("R,G,B\n100%,20%,0\n", None),
        (cgats("RGB", [[100, 20, 0]], identifier="CTI1"), None),
        ("1 0.2 0\n", 1),
        ("R (0-1),G (0-1),B (0-1)\n1,0.2,0\n", None),
        ("R,G,B\n%,%,%\n100,20,0\n", None),
    ],
)
def test_the_scale_is_the_models_unless_something_says_otherwise(tmp_path, text, scale):
    device = Device(("RGB_R", "RGB_G", "RGB_B"), 255, additive=True)
    assert tonals(tmp_path, text, device, scale=scale).tolist() == [[1, 0.2, 0]]


def test_small_values_are_held_back_until_a_larger_one_settles_the_scale(tmp_path):
    small, large = "1 0 0.5 0\n", "0 0 0 2\n"
    assert tonals(tmp_path, small * 999 + large)[0].tolist() == [0.01, 0, 0.005, 0]
    assert not tonals(tmp_path, "0 0 0 0\n" * 2000).any()
    for text in (small, small * 1000 + large):
        with pytest.raises(InputError, match="`scale=1`"):
            tonals(tmp_path, text)


def test_a_person_typing_small_values_is_told_at_once(tmp_path):
    with open_list(save(tmp_path, "1 0 0.5 0\n")) as listed:
        first = next(listed.table.blocks)
        listed.table.blocks = (first if row == 0 else pytest.fail("it waited") for row in (0, 1))
        with pytest.raises(InputError, match="`scale"):
            next(read_tonals(OpenList(listed.table, is_typed=True), PRESS))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("10,20,30\n", "3 values a row, but the model has 4"),
        ("CMYK_C,CMYK_M,CMYK_Y\n10,20,30\n", "no column CMYK_K"),
        ("C,M,Y,O\n10,20,30,40\n", "has C M Y O, but"),
        ("10,20,x,40\n10,20,30,40\n", "line 1, column 3: 'x' is not a number"),
        ("#DIV/0! 20 30 40\n10 20 30 40\n", "line 1, column 1: '#DIV/0!'"),
        ("x,x,x,40\n10,20,30,40\n", "line 1, column 1: 'x'"),
        ("C,M,Y,K\n\n0,0,101,0\n", "line 3, column Y: '101' is outside 0-100.*`scale"),
        ("10,20,30,40\n" * 30_000 + "10,20\n", "line 30001: 2 values"),
    ],
    ids=lambda text: text[:20],
)
def test_bad_lists_are_refused_with_the_place(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        tonals(tmp_path, text)


@pytest.mark.parametrize("separator", [" ", ",", "\t"])
@pytest.mark.parametrize(("cell", "problem"), [("nan", "is not a number"), ("101", "is outside")])
def test_a_fault_deep_in_a_plain_list_is_placed(tmp_path, separator, cell, problem):
    text = "10 20 30 40\n" * 60_000 + f"10 20 {cell} 40\n"
    with pytest.raises(InputError, match=f"line 60001, column 3: '{cell}' {problem}"):
        tonals(tmp_path, text.replace(" ", separator))


LONG = np.random.default_rng(0).integers(0, 10_001, (6000, 4)) / 100


def long_list(between, odd_line=None):
    lines = [between.join(map(str, row)) for row in LONG.tolist()]
    if odd_line is not None:
        lines.insert(5000, odd_line)
    return "\n".join(lines) + "\n"


@pytest.mark.parametrize("between", [" ", "\t", ",", ";", ", ", "   "])
@pytest.mark.parametrize("odd_line", [None, "", "# a comment"])
def test_a_long_list_is_read_as_a_short_one_is(tmp_path, between, odd_line):
    assert np.array_equal(tonals(tmp_path, long_list(between, odd_line)), LONG / 100)


@pytest.mark.parametrize("odd_line", ["1,2,3", "1,2,,4", "1,2,nan,4", "1,2,inf,4", "1,2,101,4"])
def test_a_fault_in_a_long_list_is_placed(tmp_path, odd_line):
    with pytest.raises(InputError, match="line 5001"):
        tonals(tmp_path, long_list(",", odd_line))
