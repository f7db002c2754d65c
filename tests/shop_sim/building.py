"""Small shops in which nothing happens until a test makes it."""

from goap.files import structure
from shop_sim.arrivals import Shopper
from shop_sim.invariants import violations
from shop_sim.settings import ShopSettings
from shop_sim.shop import Shop

SMALL_MAP = """
######################
#B,,S,S,S,,Y#M,#,R,R,#
#,,,,,,,,,,,#,,#,R,R,#
#########,,###,###,###
#....................#
#..mm....jj......bb..#
#..mm....jj......bb..#
#....................#
#.......Q+++++.......#
#....................#
#.CT..CT..CT.........#
#....................#
#################DD###
"""

PRODUCTS = {
    "milk": {"symbol": "m", "price": 2, "cost": 1, "substitute": "juice"},
    "juice": {"symbol": "j", "price": 3, "cost": 2},
    "bread": {"symbol": "b", "price": 2.5, "cost": 1.5},
}


def small_settings(*, employees=1, **changes):
    """Full shelves, no arrivals, no dirt, no manager and no till kept open, but for `changes`.

    A keyword is a setting, a table of settings to change, or a product's name with its changes.
    """
    products = {name: {**given, **changes.pop(name, {})} for name, given in PRODUCTS.items()}
    data = {
        "map": SMALL_MAP,
        "products": products,
        "minutes": 120,
        "staff": {"employees": employees},
        "customers": {"arrivals": [0]},
        "dirt": {"opening_spills": 0, "walk_per_spill": 1e9},
        "thresholds": {"min_cashiers": 0},
        "manager": {"on": False},
    }
    for key, value in changes.items():
        merges = isinstance(value, dict) and key != "products"
        data[key] = {**data.get(key, {}), **value} if merges else value
    return structure(data, ShopSettings)


class WatchedShop(Shop):
    """Keeps its whole trace, and checks the invariants as it is stepped."""

    def __init__(self, settings, **options):
        super().__init__(settings, **options)
        self.events, self.visits = [], []
        self.world.trace.listen(self.events.append)
        self.ledger.on_visit.append(self.visits.append)

    def run_until(self, condition, *, within=900, step=0.5):
        deadline = self.world.time + within
        while not condition():
            assert self.world.time < deadline and not self.is_over, "it never happened"
            self.update(step)
            assert violations(self) == []

    def run_for(self, seconds):
        end = self.world.time + seconds
        self.run_until(lambda: self.world.time >= end, within=seconds + 1, step=1)

    def done_by(self, agent):
        """The names of the actions that `agent` has finished, apart from resting."""
        finished = (e for e in self.events if e["event"] == "finish" and e["agent"] == agent.name)
        return [event["action"] for event in finished if event["action"] != "rest"]

    def send_in(self, *products, **traits):
        """A customer for one of each of `products`, by default patient and unfussy."""
        return self.admit(Shopper(items=tuple((product, 0) for product in products), **traits))


def small_shop(*, seed=0, **changes):
    return WatchedShop(small_settings(**changes), seed=seed)


def doing(agent):
    return agent.step and agent.step.name
