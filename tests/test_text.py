import codecs

import pytest
from hypothesis import given
from hypothesis import strategies as st

from goap import InputError
from goap.text import composed, read_lines, read_text

TEXT = "name = “café”\nsize = 3\n"
UNICODE = ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"]
SAVINGS = [("utf-8", ""), *((encoding, "\ufeff") for encoding in UNICODE)]


@pytest.fixture
def saved(tmp_path):
    def save(data):
        (tmp_path / "file.txt").write_bytes(data)
        return tmp_path / "file.txt"

    return save


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r", "\r\r\n"])
@pytest.mark.parametrize(("encoding", "mark"), [("cp1252", ""), *SAVINGS])
def test_every_way_of_saving_reads_the_same(saved, encoding, mark, line_end):
    assert read_text(saved((mark + TEXT.replace("\n", line_end)).encode(encoding))) == TEXT


def lines_of(path):
    return list(read_lines(path, max_bytes=10_000, max_line=100))


@pytest.mark.parametrize(
    "text", ["", ".", "@.\n", ".@@..@.@@@@.@\n" * 2, '{"ÉÉ": "€5"}', "# coding: cp1252\né = 1"]
)
@pytest.mark.parametrize(("encoding", "mark"), SAVINGS)
def test_text_that_is_unlike_prose_is_read_whole_or_by_lines(saved, text, encoding, mark):
    path = saved((mark + text).encode(encoding))
    assert "\n".join(lines_of(path)) == text.rstrip("\n")
    assert read_text(path) == text


@given(st.text(st.characters(categories=["L", "N", "P", "S"])).map(composed))
def test_valid_utf_8_is_never_taken_for_another_encoding(tmp_path_factory, text):
    path = tmp_path_factory.getbasetemp() / "valid.txt"
    path.write_bytes(text.encode())
    assert read_text(path) == text


@pytest.mark.parametrize("text", [TEXT, "@.\n", ".@@..@.@@@@.@\n" * 2])
@pytest.mark.parametrize("encoding", UNICODE[1:])
def test_wide_text_needs_no_mark(saved, text, encoding):
    path = saved(text.encode(encoding))
    assert (read_text(path), lines_of(path)) == (text, text.splitlines())


@pytest.mark.parametrize("encoding", UNICODE[1:])
def test_wide_text_with_no_mark_may_open_in_another_script(saved, encoding):
    text = "время,покупатели\n08:00,12\n"
    assert read_text(saved(text.encode(encoding))) == text


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR", "binary"),
        (b"PK\x03\x04\x14\x00\x00\x00\x08\x00\x81\x8d\x90\xff", "binary"),
        (bytes(64), "binary"),
        (codecs.BOM_UTF8 + b"caf\xe9", "save it as UTF-8"),
        (codecs.BOM_UTF16_LE + b"a\x00b", "save it as UTF-8"),
    ],
)
def test_what_is_not_text_is_refused(saved, data, cause):
    with pytest.raises(InputError, match=cause):
        read_text(saved(data))


@pytest.mark.parametrize("end", [b"", b"\n"], ids=["one length", "the other"])
@pytest.mark.parametrize("line_end", [b"\n", b"\r\n", b"\r"])
@pytest.mark.parametrize("line", [2, 4])
def test_a_stray_zero_is_told_with_its_line(saved, line, line_end, end):
    rows = [b"time,customers", b"08:00,12", b"09:00,30", b"10:00,45", b"11:00,50"]
    rows[line - 1] += b"\0"
    with pytest.raises(InputError, match=rf"line {line}: there is a control character, U\+0000"):
        read_text(saved(line_end.join(rows) + end))


def test_a_missing_file_and_a_folder_are_named(tmp_path):
    with pytest.raises(InputError, match=r"gone\.txt: no such file"):
        read_text(tmp_path / "gone.txt")
    with pytest.raises(InputError, match="is a folder"):
        read_text(tmp_path)


def test_both_spellings_of_an_accent_read_the_same(saved):
    assert read_text(saved("cafe\u0301 caf\xe9".encode())) == "caf\xe9 caf\xe9"


def test_the_size_limit_is_exact(saved):
    assert read_text(saved(b"12345"), max_bytes=5) == "12345"
    with pytest.raises(InputError, match="limit of 5 bytes"):
        read_text(saved(b"123456"), max_bytes=5)


@given(st.binary(max_size=40))
def test_any_bytes_give_clean_text_or_an_input_error(tmp_path_factory, data):
    path = tmp_path_factory.getbasetemp() / "any.txt"
    path.write_bytes(data)
    try:
        assert not {"\r", "\0"} & set(read_text(path))
    except InputError as error:
        assert error.file == str(path)
