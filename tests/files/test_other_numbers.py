"""A table that takes numbers under keys of the user's choosing."""

import attrs
import pytest

from goap import InputError
from goap.files import other_numbers, structure


@attrs.frozen
class Diet:
    name: str = "plain"
    salt: float = 0
    rest: dict[str, float] = other_numbers(0, 10)  # noqa: RUF009


def test_unknown_numbers_are_gathered_and_known_keys_are_not():
    diet = structure({"salt": 50, "iron": 0, "zinc": 10.0}, Diet)
    assert diet == Diet(salt=50, rest={"iron": 0, "zinc": 10})
    assert structure({}, Diet).rest == {}


def test_it_reads_back_what_it_wrote_and_can_be_hashed():
    diet = structure({"iron": 3}, Diet)
    again = structure(attrs.asdict(diet), Diet)
    assert again == diet and hash(again) == hash(diet)


@pytest.mark.parametrize("value", [-1, 10.5, float("nan"), float("inf"), "3"])
def test_a_bad_number_is_refused_by_its_key(value):
    with pytest.raises(InputError, match="iron: ") as caught:
        structure({"iron": value}, Diet)
    assert "unknown key" not in str(caught.value)


@pytest.mark.parametrize("value", ["Ada", True, [1], {"a": 1}])
def test_anything_else_is_an_unknown_key(value):
    with pytest.raises(InputError, match="nmae: unknown key; did you mean"):
        structure({"nmae": value}, Diet)
