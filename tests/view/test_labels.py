from itertools import combinations

from hypothesis import given
from hypothesis import strategies as st

from goap.view.hud.label_placement import HOLD_FRAMES, LabelPlacer, LabelRequest
from goap.view.render.fonts import Fonts
from goap.view.render.layout import Rect
from tests.view.marks import squeezed

BOUNDS = Rect(0, 0, 300, 200)
FONT = Fonts().get(13)


@given(st.lists(st.tuples(st.integers(0, 300), st.integers(0, 200), st.integers(10, 150))))
def test_labels_never_overlap_or_leave_the_view(spots):
    requests = [LabelRequest(str(i), (x, y), width, 16) for i, (x, y, width) in enumerate(spots)]
    placed = LabelPlacer().place(requests, BOUNDS, radius=10)
    assert not any(a.overlaps(b) for a, b in combinations(placed.values(), 2))
    assert all(box.moved_into(BOUNDS) == box for box in placed.values())
    assert not requests or "0" in placed


def test_a_label_keeps_off_other_things_and_is_slow_to_move_back():
    placer, requests = LabelPlacer(), [LabelRequest("a", (100, 100), 40, 16)]
    assert placer.place(requests, BOUNDS, radius=10)["a"].bottom == 90
    below = placer.place(requests, BOUNDS, radius=10, avoid=[Rect(90, 70, 20, 20)])
    assert below["a"].top == 110
    assert all(placer.place(requests, BOUNDS, radius=10) == below for _ in range(HOLD_FRAMES))
    assert placer.place(requests, BOUNDS, radius=10)["a"].bottom == 90


def test_a_label_is_left_out_rather_than_laid_over_a_sign():
    requests = [LabelRequest("a", (100, 100), 40, 16)]
    assert LabelPlacer().place(requests, BOUNDS, radius=10, avoid=[BOUNDS])
    assert not LabelPlacer().place(requests, BOUNDS, radius=10, signs=[BOUNDS])


@given(st.text("iW _é", max_size=60), st.integers(30, 300), st.integers(1, 4))
def test_wrapped_text_fits_and_is_whole_unless_it_says_so(text, room, most):
    lines, is_cut = FONT.wrap(text, room, most)
    assert len(lines) <= most and all(FONT.width(line) <= room for line in lines)
    assert is_cut == (squeezed("".join(lines)) != squeezed(text)) == "".join(lines).endswith("…")


def test_a_word_is_broken_only_to_keep_to_the_lines_allowed():
    assert FONT.wrap("an enormous ox", 62).lines == ("an", "enormous", "ox")
    assert FONT.wrap("an enormous ox", 62, 2).lines == ("an enorm-", "ous ox")


@given(st.text(max_size=60), st.integers(-5, 300))
def test_elided_text_is_one_line_that_fits(text, room):
    line = FONT.elide(text, room)
    assert FONT.width(line) <= max(room, 0)
    assert line.isprintable()


def test_only_long_text_is_cut():
    assert FONT.elide("Zoë", 100) == "Zoë"
    cut = FONT.elide("Bartholomew " * 100_000, 100)
    assert cut.startswith("Bartholomew") and cut.endswith("…")
