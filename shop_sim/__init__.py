"""A shop whose employees and customers are all driven by plans."""

from shop_sim.customer import Customer
from shop_sim.employee import Employee
from shop_sim.employee_actions import FREE_HANDS
from shop_sim.settings import load_shop
from shop_sim.shop import Shop

__all__ = ["FREE_HANDS", "Customer", "Employee", "Shop", "load_shop"]
