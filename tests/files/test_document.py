import pytest

from goap import InputError
from goap.files import read_document


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.toml", "format = 1\nx = 1"),
        ("A.TOML", "x = 1"),
        ("a.Json", '{"x": 1, "format": 1}'),
        ("a.toml.txt", "x = 1"),
        ("no_extension", ' {"x": 1}'),
    ],
)
def test_the_language_is_found(saved, name, text):
    assert read_document(saved(text, name)) == {"x": 1}


TOML_FAULTS = [
    ("a = 1\nb = 1,5", "line 2, column 6: .*decimal point"),
    ("a = { b = 1,5 }", "line 1, .*decimal point"),
    ("a = “x”", "straight quotes"),
    ("a =\xa01", "non-breaking space"),
    ("```toml\na = 1\n```", "line 1, .*backticks"),
    ("a = True", "lower case"),
    ("a = forest", "needs quotes"),
    ("a: 1", "= in place of the colon"),
    ("a = 1\na = 2\n", "line 2: .*given twice"),
    ("[a]\n[a]", "line 2: .*given twice"),
    ("a = { b = 1, b = 2 }", "given twice"),
    ("a = [1,", "line 1, .*not valid TOML"),
    ("[a]\nb = [1, nan]", r"a\.b\[1\]: expected a finite number"),
    ("format = 2\nnew = 1", "format: this file is in format 2"),
    ('format = "1"', "without quotes"),
    ('{"a": 1}', "looks like JSON"),
    ("a = " + "[" * 5000, "nested more than"),
    ("a." * 50_000 + "a = 1", "nested more than"),
    ("a = " + "9" * 5000, "too many digits"),
    ("a = 0x" + "f" * 5000, "a: the number is too large"),
]
JSON_FAULTS = [
    ("", "empty"),
    ("[1]", "a table at the top"),
    ('{"a": {"b": 1, "b": 2}}', r"a\.b: this key is given twice"),
    ('{"a": NaN}', "a: expected a finite"),
    ('{"a": 1e999}', "a: expected a finite"),
    ('{\n"a": 1,5\n}', "line 2, .*decimal point"),
    ('{"a": 1,\n}', "remove the comma"),
    ("{'a': 1}", "double quotes"),
    ('{"a": 1 // one\n}', "no comments"),
    ('{"a":' * 40 + "1" + "}" * 40, "nested more than"),
    ("[" * 100_000, "nested more than"),
]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [("f.toml", *fault) for fault in TOML_FAULTS] + [("f.json", *fault) for fault in JSON_FAULTS],
    ids=lambda text: text[:20],
)
def test_a_fault_is_named_with_its_place(saved, name, text, message):
    path = saved(text, name)
    with pytest.raises(InputError, match=message) as caught:
        read_document(path)
    assert caught.value.file == str(path)
