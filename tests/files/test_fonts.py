import sys

import pytest

from goap.files.fonts import load_font


@pytest.mark.parametrize(("bold", "style"), [(False, "Book"), (True, "Bold")])
def test_there_is_a_font_without_arcade(monkeypatch, bold, style):
    monkeypatch.setitem(sys.modules, "arcade", None)
    assert load_font(12, bold=bold).getname() == ("DejaVu Sans", style)
