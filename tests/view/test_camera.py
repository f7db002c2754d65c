import pytest
from hypothesis import given
from hypothesis import strategies as st

from goap.view.render.layout import Rect, WindowLayout
from goap.view.scene.camera import Camera

VIEWPORT = Rect(0, 0, 900, 600)
sizes = st.tuples(st.integers(1, 2000), st.integers(1, 2000))


@given(sizes)
def test_at_first_the_whole_world_just_fits(size):
    camera = Camera(size, VIEWPORT)
    (left, top), (right, bottom) = camera.to_screen((0, 0)), camera.to_screen(size)
    assert VIEWPORT.contains((left, top)) and VIEWPORT.contains((right, bottom))
    assert max((right - left) / 900, (bottom - top) / 600) > 0.95


@given(st.floats(0, 30), st.floats(0, 20), st.floats(1, 100))
def test_zooming_keeps_the_point_under_the_pointer(x, y, factor):
    camera = Camera((30, 20), VIEWPORT)
    pixel = camera.to_screen((x, y))
    camera.zoom_about(pixel, factor)
    assert camera.to_world(pixel) == pytest.approx((x, y), abs=1e-6)
    assert camera.scale <= 100 + 1e-6


def test_zooming_out_ends_at_the_fit():
    camera = Camera((30, 20), VIEWPORT)
    camera.zoom_about((10, 10), 3)
    camera.zoom_about((800, 500), 0.1)
    assert (camera.zoom, camera.centre) == (1, (15, 10))


def test_the_world_cannot_be_dragged_out_of_sight():
    camera = Camera((30, 20), VIEWPORT)
    camera.pan(1e6, -1e6)
    assert camera.to_screen((0, 20)) == VIEWPORT.centre


@given(st.integers(0, 8000), st.integers(0, 5000))
def test_the_parts_of_the_window_tile_it(width, height):
    for has_bar in (False, True):
        window, *parts, _ = WindowLayout.of(width, height, has_bar=has_bar)
        world, bar, footer, panel = parts
        assert sum(part.width * part.height for part in parts) == window.width * window.height
        assert (world.bottom, bar.bottom, world.right) == (bar.top, footer.top, panel.left)
        assert (footer.bottom, panel.right) == (window.bottom, window.right)
        assert (bar.height > 0) == has_bar
        assert world.width * world.height > window.width * window.height / 2
