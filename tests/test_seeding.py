import importlib
import sys

from hypothesis import strategies as st

from goap.testing.sampling import sample


def test_examples_do_not_depend_on_which_modules_are_loaded(tmp_path, monkeypatch):
    def drawn():
        return sample(st.lists(st.integers(0, 10**6), min_size=20), examples=20, seed=0)

    before = drawn()
    (tmp_path / "literals.py").write_text(f"NUMBERS = {list(range(5000, 5500))}", encoding="utf-8")
    monkeypatch.syspath_prepend(tmp_path)
    importlib.import_module("literals")
    try:
        assert drawn() == before
    finally:
        del sys.modules["literals"]
