from fractions import Fraction
from itertools import product
from math import atan2, degrees, dist, gcd, inf, nan, sqrt
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from goap.errors import InputError
from goap.grid import Grid, line_of_sight, visible_cells
from goap.grid.vision import ViewCone
from tests.grid.brute_force import sees

facings = st.integers(-16, 24).map(lambda n: n * 45) | st.integers(-7200, 7200).map(lambda n: n / 7)
cones = st.sampled_from([0, 90, 136, 180, 270, 340, 360]) | st.integers(0, 360)
radii = st.sampled_from([inf, 20]) | st.integers(0, 40).map(lambda n: n / 2)


@st.composite
def scenes(draw, largest):
    rng = Random(draw(st.integers(0, 2**32)))
    width, height = rng.randint(1, largest), rng.randint(1, largest)
    density = rng.choice([0.05, 0.15, 0.3, 0.5])
    eye = rng.randrange(width), rng.randrange(height)
    cells = product(range(width), range(height))
    return Grid(width, height, [c for c in cells if c != eye and rng.random() < density]), eye


def cells_of(grid):
    return list(product(range(grid.width), range(grid.height)))


def centre(cell):
    return cell[0] + Fraction(1, 2), cell[1] + Fraction(1, 2)


def in_range(eye, cell, radius, facing, cone):
    bearing = degrees(atan2(cell[1] - eye[1], cell[0] - eye[0]))
    off_centre = abs((bearing - facing + 180) % 360 - 180)
    return cell == eye or (dist(eye, cell) <= radius and off_centre <= cone / 2 + 1e-9)


def walls_in_sight(grid, eye):
    """A view's edges pass through corners, so try where each ray to a corner meets a grid line."""
    ex, ey = centre(eye)
    corners = product(range(grid.width + 1), range(grid.height + 1))
    offsets = [(int(2 * (x - ex)), int(2 * (y - ey))) for x, y in corners]
    touched = set()
    for dx, dy in {(dx // gcd(dx, dy), dy // gcd(dx, dy)) for dx, dy in offsets}:
        times = {(x - ex) / dx for x in range(grid.width + 1)}
        times |= {(y - ey) / dy for y in range(grid.height + 1)}
        for time in sorted(time for time in times if time > 0):
            x, y = ex + dx * time, ey + dy * time
            if not line_of_sight(grid, (ex, ey), (x, y)):
                break
            touched.update(product({x // 1, -(-x // 1) - 1}, {y // 1, -(-y // 1) - 1}))
    return {cell for cell in cells_of(grid) if cell in touched and grid.is_blocked(*cell)}


@given(scenes(9))
def test_an_open_cell_is_seen_exactly_when_no_wall_hides_its_centre(scene):
    grid, eye = scene
    seen = visible_cells(grid, eye, cone=360)
    for cell in cells_of(grid):
        if not grid.is_blocked(*cell):
            assert (cell in seen) == sees(grid, centre(eye), centre(cell))


@given(scenes(9))
def test_a_wall_is_seen_exactly_when_some_of_its_outline_is(scene):
    grid, eye = scene
    seen = visible_cells(grid, eye, cone=360)
    assert {cell for cell in seen if grid.is_blocked(*cell)} == walls_in_sight(grid, eye)


@given(scenes(30), radii, facings, cones)
def test_the_radius_and_cone_only_crop_the_view(scene, radius, facing, cone):
    grid, eye = scene
    all_round = visible_cells(grid, eye, inf, cone=360)
    expected = {cell for cell in all_round if in_range(eye, cell, radius, facing, cone)}
    assert visible_cells(grid, eye, radius, facing, cone) == expected


@given(st.tuples(st.integers(1, 12), st.integers(1, 7)), radii, facings, cones)
def test_all_of_an_open_room_is_seen_with_its_walls(eye, radius, facing, cone):
    room = Grid.from_text("\n".join(["@" * 14, *["@" + "." * 12 + "@"] * 7, "@" * 14]))
    expected = {cell for cell in cells_of(room) if in_range(eye, cell, radius, facing, cone)}
    assert visible_cells(room, eye, radius, facing, cone) == expected


@given(scenes(20), radii, facings, cones)
def test_the_view_mirrors_and_turns_with_the_map(scene, radius, facing, cone):
    grid, eye = scene
    walls = [cell for cell in cells_of(grid) if grid.is_blocked(*cell)]
    seen = visible_cells(grid, eye, radius, facing, cone)
    for size, move, new_facing in [
        ((grid.width, grid.height), lambda c: (c[0], grid.height - 1 - c[1]), -facing),
        ((grid.height, grid.width), lambda c: (grid.height - 1 - c[1], c[0]), facing + 90),
    ]:
        moved = Grid(*size, map(move, walls))
        assert visible_cells(moved, move(eye), radius, new_facing, cone) == set(map(move, seen))


@given(scenes(24), radii, facings, cones)
def test_asking_about_given_cells_agrees(scene, radius, facing, cone):
    grid, eye = scene
    asked = list(product(range(-1, grid.width + 1), range(-1, grid.height + 1)))
    seen = visible_cells(grid, eye, radius, facing, cone)
    view = ViewCone(grid, radius, cone).view(eye, facing)
    assert [cell for cell in asked if cell in view] == sorted(seen)
    for dx, dy in product((0, 0.999), repeat=2):
        assert view.among({(x, y): (x + dx, y + dy) for x, y in asked}) == sorted(seen)


def test_a_diagonal_wall_has_no_gaps():
    grid = Grid(9, 9, [(x, 7 - x) for x in range(8)])
    seen = visible_cells(grid, (1, 1), cone=360)
    assert seen == {(x, y) for x, y in cells_of(grid) if x + y <= 7}


def test_a_view_may_be_deeper_than_pythons_stack():
    grid = Grid(2048, 3, [(x, y) for x in range(1, 2048, 2) for y in (0, 2)])
    assert (2047, 1) in visible_cells(grid, (0, 1), radius=10**400)


def test_a_radius_that_is_a_square_root_reaches_its_cell():
    assert (3, 2) in visible_cells(Grid(5, 5), (0, 0), radius=sqrt(13))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"origin": (1, 0)}, r"origin \(1, 0\) is inside a wall"),
        *[({"origin": cell}, "is off the map") for cell in [(-1, 0), (3, 0), (0, 2)]],
        *[({"origin": cell}, "two whole numbers") for cell in [(0.5, 0), (nan, 0), 3, "00"]],
        *[({"radius": value}, "the radius must be") for value in [-1, nan, "5", None]],
        *[({"facing": value}, "the facing must be") for value in [inf, nan, "north"]],
        *[({"cone": value}, "from 0 to 360") for value in [-1, 361, nan]],
    ],
)
def test_senseless_arguments_are_refused(arguments, message):
    grid, arguments = Grid(3, 2, [(1, 0)]), {"origin": (0, 0), **arguments}
    with pytest.raises(InputError, match=message):
        visible_cells(grid, **arguments)
