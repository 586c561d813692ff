import contextlib
import io

import pytest
from hypothesis import given, settings, strategies as st

from printer_char.errors import InputError
from printer_char.formats.sources import read_tables
from printer_char.formats.text import cells
from printer_char.measurements.sheets.decoding import Given, read_sheets

CSV = "SAMPLE_NAME,C,M,Y\nGrün blau,12.5,0,100\nÉté,1,2,3\n"
CGATS = (
    'CGATS.17\nORIGINATOR "a # b\tc" # comment\nBEGIN_DATA_FORMAT\nSAMPLE_NAME\tC\tM\tY\n'
    "END_DATA_FORMAT\nBEGIN_DATA\nGrün blau\t12.5\t0\t100\nÉté\t1\t2\t3\nEND_DATA\n"
)
QUOTED = CGATS.replace("Grün blau", '"Grün blau"')
JSON_LINES = '{"name":"Grün blau","C":12.5,"M":0,"Y":100}\n\n{"Y":3,"M":2,"C":1,"name":"Été"}'


class Trickle(io.BytesIO):
    """A pipe that gives a line at a time."""

    def read1(self, size=-1):
        return self.readline()


def contents(stream):
    table = next(read_tables(stream, "file"))
    blocks = list(table.blocks)
    names = [name for block in blocks for name in block.text(0)]
    return names, [row for block in blocks for row in block.numbers([1, 2, 3]).tolist()]


EXPECTED = ["Grün blau", "Été"], [[12.5, 0, 100], [1, 2, 3]]
DIALECTS = {
    "plain": CSV,
    "semicolons and decimal commas": CSV.replace(",", ";").replace(".", ","),
    "quoted decimal commas": CSV.replace("12.5", '"12,5"'),
    "a blank before a quote": CSV.replace("Grün blau", ' "Grün blau"'),
    "tabs": CSV.replace(",", "\t"),
    "blanks": CSV.replace("Grün blau", '"Grün blau"').replace(",", "  "),
    "titles": "Press 4, run of 2 May\nInks: C, M, Y\n,,,\n" + CSV,
    "a title like a hex code": "Job #104\n" + CSV,
    "Excel's separator line": "sep=;\n" + CSV.replace(",", ";"),
    "empty rows and comments": CSV.replace("\n", "\n\n,,,\n# note, of 9 May\n"),
    "a row of units": CSV.replace("Y\n", "Y\n,%,%,%\n"),
    "a row of dashes for units": CSV.replace("Y\n", "Y\n,-,-,-\n"),
    "a repeated header": CSV.replace("Été", "SAMPLE_NAME,C,M,Y\nÉté"),
    "percent signs": CSV.replace("12.5", "12.5 %"),
    "trailing separators": CSV.replace("\n", ",,\n"),
    "a line break in a name": CSV.replace("Grün blau", '"Grün\nblau"'),
    "no final newline": CSV.strip(),
    "CGATS": CGATS,
    "CGATS with spaces": QUOTED.replace("\t", " "),
    "CGATS with doubled tabs": CGATS.replace("\t", "\t\t"),
    "CGATS padded": CGATS.replace("\n", "\t\t\n"),
    "CGATS saved as CSV": CGATS.replace("\t", ",").replace("\n", ",,\n"),
    "CGATS records that span lines": QUOTED.replace("\t0", "\n0").replace("\tM", "\nM"),
    "CGATS comments": QUOTED.replace("100\n", "100 # full\n# next\n\n"),
    "JSON Lines": JSON_LINES,
}


@pytest.mark.parametrize("pipe", [io.BytesIO, Trickle])
@pytest.mark.parametrize("dialect", DIALECTS)
def test_every_dialect_gives_the_same_cells(dialect, pipe):
    assert contents(pipe(DIALECTS[dialect].encode())) == EXPECTED


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "latin-1"])
@pytest.mark.parametrize("newline", ["\r", "\r\n"])
@pytest.mark.parametrize("text", [CSV, CGATS])
def test_encodings_and_line_ends(text, newline, encoding):
    assert contents(io.BytesIO(text.replace("\n", newline).encode(encoding))) == EXPECTED


@pytest.mark.parametrize("rows_before", [0, 90_000])
@pytest.mark.parametrize(
    ("name", "encoding"),
    [("Baë Dérô-Feçlâgô", "utf-8"), ("Синий тёмный", "cp1251"), ("PANTONE® 185", "cp1252")],
)
def test_a_name_keeps_its_letters_however_late_it_comes(name, encoding, rows_before):
    text = "SAMPLE_NAME,C,M,Y\n" + "plain,1,2,3\n" * rows_before + f"{name},1,2,3\n"
    assert contents(io.BytesIO(text.encode(encoding)))[0][-1] == name


@pytest.mark.parametrize("pipe", [io.BytesIO, Trickle])
@pytest.mark.parametrize("name", ["# 1", "#2", "#FF0000", "END_DATA", "BEGIN_DATA", "-", "%"])
@pytest.mark.parametrize("dialect", ["plain", "tabs", "semicolons and decimal commas", "CGATS"])
def test_no_name_makes_its_row_vanish(dialect, name, pipe):
    text = DIALECTS[dialect].replace("Grün blau", name)
    assert contents(pipe(text.encode())) == ([name, "Été"], EXPECTED[1])


def test_a_hash_among_blanks_starts_a_comment_unless_the_row_needs_it():
    text = "NAME C M Y\n#1 12.5 0 100 \n# 4 5 6\ntwo 1 2 3 # the last\n"
    assert contents(io.BytesIO(text.encode())) == (["#1", "two"], EXPECTED[1])


def test_the_count_tells_a_commented_out_patch_from_an_id_with_a_hash():
    text = CGATS.replace("SAMPLE_NAME", "SAMPLE_ID").replace("Grün blau", "#1")
    text = text.replace("BEGIN_DATA\n", "NUMBER_OF_SETS {}\nBEGIN_DATA\n")
    assert contents(io.BytesIO(text.format(1).encode()))[0] == ["Été"]
    with pytest.raises(InputError, match="line 8: is this a comment"):
        contents(io.BytesIO(text.format(2).encode()))


def test_an_empty_cell_in_cgats_never_shifts_the_others():
    text = CGATS.replace("\tY\n", "\tY\tNOTE\tK\n").replace("3\n", "3\tx\t5\n")
    table = next(read_tables(io.BytesIO(text.replace("100\n", "100\t\t4\n").encode()), "file"))
    assert next(table.blocks).numbers([1, 5]).tolist() == [[12.5, 4], [1, 5]]
    with pytest.raises(InputError, match="line 7: 7 values where 6"):
        contents(io.BytesIO(text.replace("100\n", "100\t\t4\t9\n").encode()))


@pytest.mark.parametrize("dialect", DIALECTS)
def test_the_short_cut_for_regular_lines_changes_nothing(dialect, monkeypatch):
    monkeypatch.setattr(cells, "regular_block", lambda *_: None)
    assert contents(io.BytesIO(DIALECTS[dialect].encode())) == EXPECTED


def test_wrong_counts_are_a_warning_with_both_numbers():
    text = CGATS.replace("BEGIN_DATA\n", "NUMBER_OF_SETS 7\nBEGIN_DATA\n")
    table = next(read_tables(io.BytesIO(text.encode()), "file"))
    assert sum(map(len, table.blocks)) == 2
    assert table.warnings == ["file: NUMBER_OF_SETS says 7, but there are 2"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        ("Dear reader,\nthere is nothing here.\n", "holds no table"),
        (CSV.replace("12.5", "12,5"), "line 2: 5 values where 4"),
        (CSV.replace("Grün", '"Grün').replace("Été", '"Été'), "line 2: a quotation mark"),
        (CSV.replace("\n", ",\n").replace("12.5,0,100,", "12,5,0,100"), "line 2: 5 values where 4"),
        (CSV + "unread,-,-,-\n", "line 4, column C: '-' is not a number"),
        (CSV + "# 3,1,2\n", "line 4: 3 values where 4"),
        ("ColorRIP\nBEGIN_DATA\n1 2 3\nEND_DATA\n", "no BEGIN_DATA_FORMAT"),
        (JSON_LINES[:-1], "line 3: .* is not one JSON object"),
    ],
)
def test_what_is_not_a_table_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        contents(io.BytesIO(text.encode()))


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(
    st.sampled_from(list(DIALECTS.values())),
    st.integers(0, 200),
    st.integers(0, 9),
    st.binary(max_size=4),
)
def test_damaged_text_raises_only_our_own_error(text, start, lost, junk):
    data = text.encode()
    with contextlib.suppress(InputError):
        for table in read_tables(io.BytesIO(data[:start] + junk + data[start + lost :]), "file"):
            assert read_sheets(table, Given())[0].rows > 0
