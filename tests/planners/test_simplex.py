from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from goap.planners.budget import BudgetExceeded
from goap.planners.simplex import Limit, Simplex

amounts = st.sampled_from([Fraction(n, 2) for n in range(-5, 6)])


def best_corner(gains, limits, box):
    """The best of all the points where two edges cross, in a square of side `box`."""
    edges = [*limits, (-1, 0, 0), (0, -1, 0), (1, 0, box), (0, 1, box)]
    corners = [
        (Fraction(c * e - b * f) / cross, Fraction(a * f - c * d) / cross)
        for a, b, c in edges
        for d, e, f in edges
        if (cross := a * e - b * d)
    ]
    inside = [(x, y) for x, y in corners if all(a * x + b * y <= c for a, b, c in edges)]
    return max(gains[0] * x + gains[1] * y for x, y in inside)


@settings(max_examples=40)
@given(
    st.tuples(amounts, amounts), st.lists(st.tuples(amounts, amounts, amounts.map(abs)), max_size=4)
)
def test_it_agrees_with_trying_every_corner(gains, limits):
    rows = [Limit({0: a, 1: b}, most) for a, b, most in limits]
    best = Simplex(10_000).maximise(dict(enumerate(gains)), rows)
    near = best_corner(gains, limits, 10**6)
    if best is None:
        assert best_corner(gains, limits, 10**7) > near
    else:
        assert best.value == near == best_corner(gains, [limits[n] for n in best.binding], 10**6)


def test_work_is_shared_by_all_its_programmes():
    simplex, question = Simplex(12), ({0: 1}, [Limit({0: 2}, 3)])
    assert simplex.maximise(*question) == (Fraction(3, 2), [0])
    with pytest.raises(BudgetExceeded):
        simplex.maximise(*question)
