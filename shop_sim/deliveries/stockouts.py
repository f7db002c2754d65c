"""How long a product was not to be had."""

from shop_sim.store.shelves import Shelf


class Stockouts:
    """One shelf's seconds with nothing on it, counted only while the doors are open."""

    saved = ("_bare", "_sold_out", "_since", "_state")

    def __init__(self, shelf: Shelf) -> None:
        self._shelf, self._timetable = shelf, shelf.zone.settings.timetable
        self._bare = self._sold_out = self._since = 0.0
        self._state = False, False
        shelf.on_change.append(self._follow)
        shelf.world.keep(f"stockouts of the {shelf.name}", self)

    @property
    def seconds(self) -> tuple[float, float]:
        """With a bare shelf; and of those, with nothing in the storeroom either."""
        is_bare, is_sold_out = self._state
        lately = self._timetable.seconds_open(self._since, self._shelf.world.time) if is_bare else 0
        return self._bare + lately, self._sold_out + lately * is_sold_out

    def _follow(self) -> None:
        shelf = self._shelf
        state = not shelf.stock, not (shelf.stock or shelf.pallet.stock)
        if state != self._state:
            self._bare, self._sold_out = self.seconds
            self._state, self._since = state, shelf.world.time
