"""What each person is doing, in a few words."""

from goap import Agent
from goap.view import Label
from shop_sim.manager import Manager
from shop_sim.people.customer import Customer
from shop_sim.people.employee import Employee
from shop_sim.view.palette import RED, UNIFORM, WHITE

# An action that is not here, such as a plugin's, is shown by its name.
_WORDS = {
    "call_customer": "next, please",
    "take_payment": "payment",
    "fetch_crate": "fetch {}",
    "load_trolley": "load {}",
    "fill_shelf": "restock {}",
    "lift_crate": "unload {}",
    "load_delivery": "unload {}",
    "stack_crate": "store {}",
    "stack_load": "store {}",
    "help_customer": "help",
    "go_on_break": "break",
    "pick": "get {}",
    "join_machine_queue": "self-checkout",
    "take_substitute": "{} instead",
    "wait_for_stock": "wait for {}",
    "go_without": "no {}",
}
# At a self-checkout a label would hide the machine, whose light says enough.
_UNLABELLED = ("wait_in_line", "wait_for_machine", "scan_goods", "wait_for_help", "pay_at_machine")


def caption(agent: Agent) -> Label | None:
    step = agent.step
    if step is None or step.name in _UNLABELLED:
        return None
    missing = agent.missing if isinstance(agent, Customer) else None
    product = getattr(step.target or missing, "product", "it").replace("_", " ")
    text = _WORDS[step.name].format(product) if step.name in _WORDS else step.name.replace("_", " ")
    if isinstance(agent, Employee):
        return Label(text, colour=UNIFORM, rank=2)
    if isinstance(agent, Customer) and agent.facts.get("fed_up") and step.name != "pay":
        return Label(f"gave up: {agent.complaint}", colour=RED, rank=1)
    return Label(text, colour=WHITE) if missing is None else Label(text, colour=RED, rank=1)


def describe(agent: Agent, manager: Manager) -> str:
    if isinstance(agent, Customer):
        to_find = sum(map(len, agent.to_buy.values()))
        if agent.facts.get("paid"):
            return f"Paid {agent.spent / 100:.2f}"
        return f"{agent.basket.total()} in the basket, {to_find} still to find"
    if not isinstance(agent, Employee):
        return ""
    if order := manager.order_for(agent):
        return f"Told by the manager to {order.job.name}"
    held = [] if agent.tool is None else [f"the {agent.tool.kind}"]
    if "till" in agent.inventory:
        return f"At {agent.till.name}"
    if agent.load:
        crates = "a crate" if len(agent.load) == 1 else f"{len(agent.load)} crates"
        held.append(f"{crates} of {agent.load[0][0].product}")
    return f"Has {' and '.join(held)}" if held else "Hands free"
