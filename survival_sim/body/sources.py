"""Whether a survivor knows of a good source that takes more than one step to use.

Planners refuse a step that turns a need critical without relieving it, as queueing or gathering
may. A search hopes to relieve it, so would be chosen instead, were it not ruled out by these facts.
"""

from goap import Sensor
from survival_sim.body import costs
from survival_sim.body.provisions import in_hand, seconds_to
from survival_sim.body.resource_memory import KnownResource
from survival_sim.body.survivor import BODY_PERIOD, Survivor
from survival_sim.config.kinds import Kind
from survival_sim.config.levels import RESOURCE_TAGS
from survival_sim.config.needs import Drive


def knows_source(drive: Drive) -> str:
    """The fact, which is true only while the need is felt and not yet critical."""
    return f"knows_source_for_{drive.name}"


def takes_steps(kind: Kind) -> bool:
    return kind.capacity is not None or kind.cooked is not None


def _sense(survivor: Survivor) -> dict[str, bool]:
    changes, facts = {}, survivor.facts
    for drive in survivor.drives.values():
        is_pressing = bool(facts[drive.feeling]) and not survivor.is_critical(drive)
        knew = facts.get(fact := knows_source(drive))
        knows = is_pressing and (
            (knew and _is_on_its_way(survivor, drive)) or _has_source(survivor, drive)
        )
        if knows is not knew:
            changes[fact] = knows
    return changes


def _is_on_its_way(survivor: Survivor, drive: Drive) -> bool:
    """Its plan is then checked in any case, so the sources need not be weighed again."""
    goal = survivor.goal
    return goal is not None and goal.name == drive.goal and survivor.is_heading_for(*RESOURCE_TAGS)


def _has_source(survivor: Survivor, drive: Drive) -> bool:
    if drive.name == "hunger" and in_hand(survivor) and survivor.known("fire"):
        return True
    places = [each for each in survivor.remembered_resources() if takes_steps(each.kind)]
    return any(_beats_a_search(survivor, place, drive) for place in places)


def _beats_a_search(survivor: Survivor, place: KnownResource, drive: Drive) -> bool:
    kind = place.kind
    use, rate = kind.cooked or kind, abs(survivor.spec.rate_of(drive))
    return (
        use.relief(drive.name) >= costs.MEAGRE + rate * use.seconds
        and costs.is_wholesome(use)
        and (kind.cooked is None or bool(survivor.known("fire")))
        and survivor.speed > 0
        and kind.rated(costs.of_best_use) + seconds_to(survivor, place) < costs.SEARCH
    )


# In step with the feelings, so that the first plan for a need already knows of its sources.
SOURCE_SENSOR = Sensor(_sense, period=BODY_PERIOD)
