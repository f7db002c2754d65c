import codecs
import csv

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from shop_sim.csv_files.staffing import ROTA_HEADINGS, read_rota
from shop_sim.reports.spreadsheet import Name, csv_output


def write(path, *rows, **options):
    with csv_output(path, **options) as write_row:
        for row in rows:
            write_row(row)
    return path


def cells_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


PIECES = [*"'\"=+-@#,;|.:/ 017eë牛", "Al", "Total", "sum", "```", "name", "TRUE"]
names = st.lists(st.sampled_from(PIECES), min_size=1, max_size=5).map(
    lambda pieces: " ".join("".join(pieces).split())
)


@given(st.lists(names.filter(bool), min_size=1, max_size=4))
@example(["=Zoë", "-Al", "'=Al", "''+1", "'t Hart", "Sum", "# 1", "007", "-5", "-", "a;b", "'"])
def test_a_rota_gives_back_the_names_that_were_written(tmp_path_factory, written):
    rows = [(Name(name), "mon", "09:00", "12:00", "", "", "12.50", "serve") for name in written]
    path = write(tmp_path_factory.getbasetemp() / "names.csv", ROTA_HEADINGS, *rows)
    assert [shift.name for shift in read_rota(path)] == written
    assert not any(row[0].startswith(("=", "+", "-", "@")) for row in cells_of(path))


def test_only_what_a_spreadsheet_would_change_is_marked_as_text(tmp_path):
    kept = [Name("Zoë"), Name("1001"), Name("'t Hart"), "-1.50", "09:00", "2018-02-01", -2.5]
    marked = [Name("007"), Name("3-4"), Name("1e5"), Name("-5"), "=A1", " @x"]
    assert cells_of(write(tmp_path / "a.csv", kept, marked)) == [
        list(map(str, kept)),
        [f"'{cell}" for cell in marked],
    ]


@pytest.mark.parametrize(
    ("last", "mark_ascii", "is_marked"),
    [("Zoe", True, True), ("Zoë", True, True), ("Zoe", False, False), ("Zoë", False, True)],
)
def test_the_byte_order_mark_is_there_even_if_the_accent_comes_last(
    tmp_path, last, mark_ascii, is_marked
):
    rows = [["x" * 1000]] * 1500 + [[last]]
    path = write(tmp_path / "a.csv", *rows, mark_ascii=mark_ascii)
    assert path.read_bytes().startswith(codecs.BOM_UTF8) == is_marked
    assert cells_of(path) == rows
