"""Crafting with quantities. An axe is worth making only if there is enough to chop."""

from collections import Counter

from goap import Action, Goal, add, at_least, plan, subtract


def recipe(name: str, uses: dict[str, int], makes: dict[str, int], seconds: float) -> Action:
    used = {item: subtract(count) for item, count in uses.items()}
    made = {item: add(count) for item, count in makes.items()}
    pre = {item: at_least(count) for item, count in uses.items()}
    return Action(name, pre=pre, effects={**used, **made}, cost=seconds)


ACTIONS = [
    recipe("gather_log", {}, {"logs": 1}, 10),
    recipe("saw_planks", {"logs": 1}, {"planks": 4}, 2),
    recipe("make_axe", {"planks": 3}, {"axes": 1}, 12),
    recipe("make_fence", {"planks": 6}, {"fences": 1}, 3),
    Action("chop_log", pre={"axes": at_least(1)}, effects={"logs": add(1)}, cost=3),
]


def main() -> None:
    for fences in (1, 4):
        found = plan({}, Goal("fenced", {"fences": at_least(fences)}), ACTIONS)
        if found:
            counts = Counter(step.name for step in found.steps)
            steps = ", ".join(f"{name} x{count}" for name, count in sorted(counts.items()))
            print(f"{fences} of fence in {found.cost:g} s: {steps}")


if __name__ == "__main__":
    main()
