import csv
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from motrellis.core import tables
from motrellis.core.errors import FileError
from motrellis.core.files import read_text
from motrellis.core.tables import Verbatim, read_table, write_table


@pytest.fixture
def table(tmp_path):
    def read(text, required=("name", "x_px"), **options):
        (tmp_path / "table.csv").write_bytes(text.encode())
        return read_table(tmp_path / "table.csv", required, **options)

    return read


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("text", ["", "é", "€", "x°\n", "ÀÉ", "“Müller”;1,5\r\n"])
def test_even_the_shortest_text_is_decoded_right(tmp_path, text, encoding):
    (tmp_path / "text").write_bytes(text.encode(encoding) if text else b"")
    assert read_text(tmp_path / "text") == text


@pytest.mark.parametrize(
    "text",
    [
        "name,x_px\na,1234.5\nb,-2\n",
        "\ufeffName;X (px)\r\na;1.234,5\r\nb;−2\r\n;\r\n",
        'sep=\t\n"My" title\n\nx px\tnote\tNAME\n1\u00a0234,5\t\ta\n   \n-2,0\t\tb',
        'name, x_px,\r# checked, twice\r a , "1,234.5",\rname,x_px,\rb,-2e0,\r',
        '"name";"x_px"\n"a";"1234.5"\n"b";"-2"\n',
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(table, text):
    assert [(row.text("name"), row.number("x_px")) for row in table(text)] == [("a", 1234.5), ("b", -2)]


def test_other_numbers_settle_whether_a_mark_is_decimal(table):
    assert table("name;x_px\na;1,234\nb;2,5\n").rows[0].number("x_px") == 1.234
    assert table("name;x_px\na;1,234\nb;2.5\n").rows[0].number("x_px") == 1234
    assert table("name;x_px\na;1.000\nb;2,5\n").rows[0].integer("x_px") == 1000
    assert table("name;x_px\na;1.234\n").rows[0].number("x_px") == 1.234


@pytest.mark.parametrize(
    ("cell", "cause"),
    [
        ('"1,234"', "decimals or thousands"),
        ("1.000", "decimals or thousands"),
        ("nan", "not a number"),
        ("1e999", "not a number"),
        ("12 px", "not a number"),
        ("", "x_px is empty"),
        ("2.5", "whole number"),
        ("12,5", "more cells than the header"),
        ('"3\nc,4', "check its quotes"),
    ],
)
def test_a_bad_cell_is_named_with_its_line(table, cell, cause):
    with pytest.raises(FileError, match=f"line 5: .*{cause}"):
        [row.integer("x_px") for row in table(f'title\nname,x_px\n"two\nlines",1\nb,{cell}\n')]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        ("name,y\n", "no column is called x_px;"),
        ("name,x_px,X_PX\n", "two columns are called x_px"),
        ("PK\3\4", "as CSV"),
    ],
)
def test_a_file_without_the_columns_says_what_it_needs(table, text, cause):
    with pytest.raises(FileError, match=cause):
        table(text)


def test_optional_columns_and_other_titles(table):
    found = table("label,x_px\na,1\n", optional=["note"], aliases={"name": ["label"]})
    assert found.columns == {"name": 0, "x_px": 1}
    assert found.rows[0].text("note") == ""


def test_a_spreadsheets_error_code_is_not_a_name(table):
    with pytest.raises(FileError, match=r"line 2: .*error code"):
        table("name,x_px\n#NAME?,1\n").rows[0].name("name")


def test_an_oversized_table_is_refused(table, monkeypatch):
    monkeypatch.setattr(tables, "MAX_TABLE_MB", 0)
    with pytest.raises(FileError, match="split it"):
        table("name,x_px\n")


def test_only_what_a_spreadsheet_would_change_is_guarded(tmp_path):
    changed = ["=1+1", "-ish", "@home", "1-2", "3/4", "007", "1e5", "May 5", "TRUE", "12:30"]
    same = ["02_01", "walk", "'tis", "-3.5", Verbatim("2 - 69"), -4]
    write_table(tmp_path / "out.csv", ["text"], [[cell] for cell in [*changed, *same]])
    cells = [row[0] for row in csv.reader((tmp_path / "out.csv").read_text().splitlines())]
    assert cells[1:] == [f"'{cell}" for cell in changed] + [str(cell) for cell in same]


@given(st.text(st.sampled_from("'=-1 #,;\"\n\taé/"), max_size=6) | st.text(st.characters(categories="LNPS")))
def test_text_reads_back_as_it_was_written(tmp_path_factory, text):
    text = unicodedata.normalize("NFC", text.strip())
    path = tmp_path_factory.getbasetemp() / "text.csv"
    write_table(path, ["text", "n"], [[text, 1]])
    assert [row.text("text") for row in read_table(path, ["text", "n"])] == [text]
