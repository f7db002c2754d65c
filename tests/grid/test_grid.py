import pytest

from goap.errors import InputError
from goap.grid import Grid


@pytest.mark.parametrize(
    "saved",
    [
        b".@.\n..@",
        b"\xef\xbb\xbf.#.  \r\n\r\n..#\t\r\n\r\n",
        b"\n    .@.\n    ..@\n",
        ".@.\r\n..@\r\n".encode("utf-16"),
        b"type octile\nheight 2\nwidth 3\nmap\nGT.\n.SW\n",
    ],
)
def test_every_way_of_saving_a_map_reads_the_same(tmp_path, saved):
    (tmp_path / "a.map").write_bytes(saved)
    grid = Grid.load(tmp_path / "a.map")
    assert (grid.width, grid.height) == (3, 2)
    assert [(x, y) for y in (0, 1) for x in (0, 1, 2) if grid.is_blocked(x, y)] == [(1, 0), (2, 1)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("...\n\n..", "line 3, column 3: this row has 2 cells, but the first row has 3"),
        ("...\n .x.", "line 2, column 3: unknown map character 'x'"),
        (" \n", "the map has no rows"),
        ("height 2\nwidth 1\nmap\n.", "line 4: the header says height 2"),
        ("width 1\nmap\n..", "line 3, column 2: .* the header says width 1"),
        ("height tall\n.", "line 1: height must be a whole number"),
        pytest.param("." * 2049, "line 1: .* limit is 2,048", id="too wide"),
        pytest.param(".\n" * 2049, "line 2049: .* limit is 2,048", id="too tall"),
    ],
)
def test_a_bad_map_is_refused_with_its_file_and_place(tmp_path, text, message):
    (tmp_path / "a.map").write_text(text)
    with pytest.raises(InputError, match=f"a.map: {message}"):
        Grid.load(tmp_path / "a.map")


def test_outside_is_blocked_for_good():
    grid = Grid(2, 2)
    assert all(grid.is_blocked(*cell) for cell in [(-1, 0), (2, 0), (0, 2), (5, -9)])
    with pytest.raises(InputError, match="off the 2 x 2 map"):
        grid.unblock(2, 0)


@pytest.mark.parametrize("width", [0, 2049, 1.5])
def test_a_bad_size_is_refused(width):
    with pytest.raises(InputError, match="from 1 to 2048"):
        Grid(width, 1)


def test_a_copy_has_the_walls_and_costs_and_changes_apart():
    grid = Grid(3, 1, [(0, 0)], costs={(1, 0): 4})
    twin = grid.copy()
    assert twin.is_blocked(0, 0) and twin.cost(1, 0) == 4
    twin.block(2, 0)
    twin.set_cost(1, 0, 0.5)
    assert not grid.is_blocked(2, 0) and grid.cost(1, 0) == 4


def test_a_copy_may_have_more_walls():
    grid = Grid(3, 1, [(0, 0)])
    assert grid.copy(blocked=[(2, 0)]).wall_flags == Grid(3, 1, [(0, 0), (2, 0)]).wall_flags
    assert not grid.is_blocked(2, 0)
    with pytest.raises(InputError, match=r"cell \(3, 0\) is off the 3 x 1 map"):
        grid.copy(blocked=[(3, 0)])
