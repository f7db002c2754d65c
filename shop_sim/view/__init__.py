"""The shop in a window, or in a picture. Nothing here changes a run."""

from __future__ import annotations

import goap.view
from shop_sim.shop import Shop
from shop_sim.view.scene import ShopScene

__all__ = ["Photographer", "ShopScene", "watch"]


def watch(shop: Shop) -> None:
    """Run the shop in a window until that is closed. Raises `goap.view.NoDisplay`."""
    goap.view.show(lambda: ShopScene(shop))


class Photographer(goap.view.Photographer):
    """Make one before the run, so that the charts see all of it, and `save` at any time."""

    def __init__(self, shop: Shop, *, size: tuple[int, int] = (1600, 900)) -> None:
        super().__init__(ShopScene(shop), size=size)
