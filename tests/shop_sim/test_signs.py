from functools import cache
from itertools import combinations

import attrs
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from goap.view.hud.frame import FrameComposer
from goap.view.session.viewer import Viewer
from shop_sim import Shop, load_shop
from shop_sim.settings import Product
from shop_sim.view import ShopScene
from shop_sim.view.signs import Sign, place_signs
from tests.view.marks import assert_legible, squeezed, texts

TIGHT = """
######################
#S,S,R,,,,,,,,,,,,,,,#
#####,,###############
#....................#
#.abcdef..gh.ij..kkl.#
#.........gh.ij..kll.#
#m...................#
#n..rQ+++...opq......#
#.CT........opq......#
#################DDD##
"""
NAMES = [
    *("washing-up liquid", "tea", "Überlanges Knäckebrot mit Sesam", "eggs", "W" * 40, "milk"),
    *("semi-skimmed organic milk", "toilet_roll", "free-range eggs", "rice", "soap", "peas"),
    *("extra virgin olive oil from Crete 750 ml", "beer", "cheese", "chocolate", "juice", "ham"),
]


def shop_with(floor, names):
    symbols = sorted({mark for mark in floor if mark.islower()})
    products = {n: Product(symbol=s, price=1, cost=1) for n, s in zip(names, symbols, strict=False)}
    return Shop(attrs.evolve(load_shop(), map=floor, products=products))


@cache
def tight_scene():
    shop = shop_with(TIGHT, NAMES)
    for shelf in shop.shelves[::2]:
        shelf.take(shelf.stock)
    return ShopScene(shop)


@pytest.mark.parametrize("size", [(800, 450), (1280, 720), (2560, 1440)])
@pytest.mark.parametrize("zoom", [1, 1.4, 3])
def test_signs_are_never_cut_and_never_overprint(size, zoom):
    viewer = Viewer(tight_scene(), size)
    viewer.camera.zoom_about(viewer.camera.to_screen((6, 5)), zoom)
    ground, _ = FrameComposer(viewer).world()
    assert_legible(ground, viewer.layout.world.inset(-1e4))
    assert "tea" in texts(ground) and "…" not in "".join(texts(ground))


def test_a_name_too_small_to_read_is_shown_under_the_pointer_and_whole_on_a_large_screen():
    viewer = Viewer(tight_scene(), (800, 450))
    composer = FrameComposer(viewer)
    assert "Sesam" not in "".join(texts(composer.world()[0]))
    viewer.pointer = viewer.camera.to_screen((4.5, 5.2))
    assert "Sesam" in "".join(texts(composer.tooltip()))
    ground, _ = FrameComposer(Viewer(tight_scene(), (2560, 1440))).world()
    written = squeezed("".join(texts(ground)))
    assert [name for name in NAMES if squeezed(name) not in written] == []


@settings(max_examples=30)
@given(
    st.lists(st.tuples(st.integers(0, 3), st.integers(1, 4), st.booleans()), min_size=1, max_size=9)
)
def test_in_any_row_of_shelves_each_sign_is_by_its_own_and_covers_no_other(shelves):
    row = "".join(
        "." * gap + s * width for s, (gap, width, _) in zip("abcdefghi", shelves, strict=False)
    )
    rows = ["SR.Q.CT.D", "", row, row, ""]
    names = [str(n) + "long name " * 2 * is_long + "x" for n, (*_, is_long) in enumerate(shelves)]
    shop = shop_with("\n".join(row.ljust(70, ".") + "." for row in rows), names)
    signs = place_signs(shop.floor, shop.shelves, ())
    for one, other in combinations(signs.values(), 2):
        assert one.halves.isdisjoint(other.halves)
    for shelf, sign in signs.items():
        covered = [s for s in signs if any(sign.halves & Sign(*c, 1).halves for c in s.cells)]
        assert covered in ([shelf], [])
        assert shelf.cells[0][0] <= sign.middle <= shelf.cells[-1][0] + 1
