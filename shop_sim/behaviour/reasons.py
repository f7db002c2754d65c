"""Why the shop's people want what they want, as clauses for the panel."""

from shop_sim.jobs import reasons
from shop_sim.jobs.job import Job
from shop_sim.people.customer import Customer
from shop_sim.people.employee import Employee
from shop_sim.people.status import SERVING_OUT

_COMPLAINTS = {
    "long queue": "the queue is too long",
    "long wait": "the wait was too long",
    "no help": "nobody came to help",
    "closing time": "the shop is closing",
    "sent away": "they were sent away",
}


def to_serve(employee: Employee) -> str:
    hall = employee.hall
    if employee.facts[SERVING_OUT]:
        return "the queue must be served or handed over before stopping"
    if employee.facts.get("has_customer") and not len(hall.queue):
        return "a customer is at the till"
    shopping = sum(isinstance(each, Customer) and bool(each.to_buy) for each in hall.customers)
    return reasons.for_a_till(len(hall.queue), shopping)


def to_clean(employee: Employee) -> str:
    return reasons.for_cleaning(len(employee.hall.sales_floor.spills))


def to_rest(employee: Employee) -> str | None:
    is_resting = employee.goal is not None and employee.goal.name == "rest"
    return "no work is waiting" if is_resting else None


def not_to_do(job: Job, all_is_well: str, employee: Employee) -> str:
    """`all_is_well` says why the job wants nobody."""
    if not employee.is_on_duty:
        return f"{employee.name} is off duty"
    if not employee.may_do(job):
        return f"it is not among {employee.name}'s roles"
    if any(worker is not employee for worker in job.workers):
        return "someone else is seeing to it"
    return f"nobody has asked {employee.name} to" if job.wanted else all_is_well


def to_make_do(customer: Customer) -> str | None:
    return None if customer.missing is None else reasons.for_a_refill(customer.missing)


def to_pay(customer: Customer) -> str | None:
    return None if customer.to_buy else "the shopping is done"


def not_to_pay(customer: Customer) -> str:
    if customer.facts.get("paid"):
        return "it is paid for"
    return _complaint(customer) or "the basket is empty"


def not_to_shop(customer: Customer) -> str:
    return _complaint(customer) or "nothing is left on the list"


def to_go_home(customer: Customer) -> str | None:
    if customer.facts.get("paid"):
        return "the shopping is paid for"
    is_done = not (customer.to_buy or customer.facts.get("has_goods"))
    return _complaint(customer) or ("there was nothing to buy" if is_done else None)


def _complaint(customer: Customer) -> str | None:
    return _COMPLAINTS.get(customer.complaint or "") if customer.facts.get("fed_up") else None
