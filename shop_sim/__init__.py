"""A shop whose employees and customers are all driven by plans."""

from goap.startup import lazy_names as _lazy_names

TYPE_CHECKING = False  # type checkers read it as true
if TYPE_CHECKING:
    from shop_sim.behaviour.employee_actions import FREE_HANDS
    from shop_sim.people.customer import Customer
    from shop_sim.people.employee import Employee
    from shop_sim.settings import load_shop
    from shop_sim.shop import Shop
else:
    __getattr__, __dir__ = _lazy_names(
        __name__,
        {
            "people.customer": "Customer",
            "people.employee": "Employee",
            "behaviour.employee_actions": "FREE_HANDS",
            "settings": "load_shop",
            "shop": "Shop",
        },
    )

__all__ = ["FREE_HANDS", "Customer", "Employee", "Shop", "load_shop"]
