"""Order a pizza, or bake one? The same actions give another plan as money and time change."""

from goap import Action, Goal, State, at_least, plan, subtract


def spend(name: str, money: int, minutes: int, *, needs: str = "", gives: str) -> Action:
    """An action that uses up money and time, and costs what both are worth just now."""

    def cost(state: State) -> float:
        return float(money + minutes * state["worth_of_a_minute"])

    return Action(
        name,
        pre={"money": at_least(money), "minutes": at_least(minutes), needs or "hungry": True},
        effects={"money": subtract(money), "minutes": subtract(minutes), gives: True},
        cost=cost,
        reads=["worth_of_a_minute"],
    )


ACTIONS = [
    spend("phone_pizzeria", 18, 2, gives="ordered"),
    spend("wait_for_delivery", 0, 28, needs="ordered", gives="has_pizza"),
    spend("buy_ingredients", 6, 20, gives="has_ingredients"),
    spend("make_dough", 0, 25, needs="has_ingredients", gives="has_dough"),
    spend("bake", 0, 15, needs="has_dough", gives="has_pizza"),
    Action("eat", pre={"has_pizza": True}, effects={"hungry": False}, cost=0),
]
FED = Goal("fed", {"hungry": False})

EVENINGS: dict[str, dict[str, float]] = {
    "A free evening": {"money": 30, "minutes": 120, "worth_of_a_minute": 0.1},
    "A busy evening": {"money": 30, "minutes": 120, "worth_of_a_minute": 1},
    "Busy but short of money": {"money": 10, "minutes": 120, "worth_of_a_minute": 1},
    "The film starts soon": {"money": 30, "minutes": 40, "worth_of_a_minute": 0.1},
    "Short of both": {"money": 10, "minutes": 40, "worth_of_a_minute": 0.1},
}


def main() -> None:
    for evening, facts in EVENINGS.items():
        found = plan({"hungry": True, **facts}, FED, ACTIONS)
        if found:
            steps = ", ".join(step.name for step in found.steps)
            print(f"{evening}: {steps} (cost {found.cost:g})")
        else:
            print(f"{evening}: no pizza")


if __name__ == "__main__":
    main()
