"""A shop can have as many products as the manual says, though ASCII has symbols for 36."""

import json

import pytest

from goap import InputError
from shop_sim import Shop, load_shop
from shop_sim.settings import MAX_PRODUCTS

SYMBOLS = [c for c in map(chr, range(0x500)) if c.isalnum() and (c.islower() or c.isdecimal())]


def shop_file(folder, symbols):
    width = len(symbols)
    rows = ["#" * width, "".join(symbols), "", "..CTQ++", "", ",S,R,B,M", "D"]
    rows = [f"#{row:.<{width}}#" for row in rows]
    products = {f"p{n}": {"symbol": s, "price": 2, "cost": 1} for n, s in enumerate(symbols)}
    path = folder / "shop.json"
    data = {"map": "\n".join(rows), "products": products}
    path.write_text(json.dumps(data, ensure_ascii=False), "utf-8")
    return path


def test_there_are_symbols_for_the_most_products(tmp_path):
    shop = Shop(load_shop(shop_file(tmp_path, SYMBOLS[:MAX_PRODUCTS])))
    assert len(shop.shelves) == MAX_PRODUCTS


def test_whoever_has_used_up_ascii_is_told_of_the_other_symbols(tmp_path):
    with pytest.raises(InputError, match=r"already the symbol of 'p0'; .* any alphabet"):
        load_shop(shop_file(tmp_path, [*SYMBOLS[:36], SYMBOLS[0]]))
