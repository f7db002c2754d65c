"""The shop as a scene for `goap.view`. Nothing here changes a run."""

from shop_sim.view.scene import ShopScene

__all__ = ["ShopScene"]
