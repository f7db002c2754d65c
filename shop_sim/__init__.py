"""A shop whose employees and customers are all driven by plans."""

from goap.startup import lazy_names as _lazy_names

TYPE_CHECKING = False  # type checkers read it as true
if TYPE_CHECKING:
    from shop_sim.customer import Customer
    from shop_sim.employee import Employee
    from shop_sim.employee_actions import FREE_HANDS
    from shop_sim.settings import load_shop
    from shop_sim.shop import Shop
else:
    __getattr__, __dir__ = _lazy_names(
        __name__,
        {
            "customer": "Customer",
            "employee": "Employee",
            "employee_actions": "FREE_HANDS",
            "settings": "load_shop",
            "shop": "Shop",
        },
    )

__all__ = ["FREE_HANDS", "Customer", "Employee", "Shop", "load_shop"]
