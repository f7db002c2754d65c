"""Needs: what `[body]` and `[needs.NAME]` say, and the drives that are made of them."""

from collections.abc import Mapping
from typing import Literal

import attrs

from goap.files import MAX_NAME, require, within
from survival_sim.config.levels import FULL, HEALTH, LEVELS

MAX_NEEDS = 8
"""Beyond the built-in ones. The panel has room for this many."""
TALKING, EXPLORING = "talking", "exploring"
_START = 20
# Plain choices. `test_survivor.py` and `test_foresight.py` check what comes of them.
_DEADLY_WEIGHT, _THIRST_WEIGHT, _MILD_WEIGHT = 1.0, 1.1, 0.6
_HIGHER_WEIGHT = 0.05  # below the least fear
_TAKEN_NAMES = frozenset(
    (
        *("fed", "watered", "rested", "healed", "curious", "safety", "victory"),  # goals
        *("at", "hungry", "thirsty", "tired", "injured", "looked_about", "turn_at"),  # facts
        *("clear_way", "way_barred"),
        *("threatened", "cornered", "fear", "wary", "enemy_at_large", "in_position"),
        *("at_ease", "stocked_with_food", "stocked_with_drink", "carrying"),
        *("food", "drink", "alive", "died_at", "cause_of_death", "consumed", "actions"),  # report
        *("name", "team", "position", "facing", "rates", "speed", "sight"),  # an agent's keys
        *("own", "bravery", "strength", "aim", "weapons", "uses_cover"),
    )
)


@attrs.frozen(kw_only=True)
class BodySettings:
    """What needs do to every survivor."""

    sated: float = within(1, FULL, 30)
    """A need's goal is to bring it below this."""
    wanting: float = within(1, FULL, 50)
    """From here a need becomes a goal."""
    critical: float = within(1, FULL, 80)
    starving: float = within(0, FULL, 1)
    """Health lost a second, for each need that kills and is at its worst."""
    mending: float = within(0, FULL, 0.25)
    """Health gained a second, while no need of the body is critical."""

    def __attrs_post_init__(self) -> None:
        cause = f"must be above sated ({self.sated}) and at most critical ({self.critical})"
        require(self.sated < self.wanting <= self.critical, "wanting", cause)


@attrs.frozen(kw_only=True)
class NeedSpec:
    """A user's own need. It rises as hunger does or, with a `rate` below 0, falls."""

    rate: float = within(-FULL, FULL)
    critical: float | None = within(0, FULL, None)
    kills: bool = False
    start: float | None = within(0, FULL, None)
    weight: float | None = within(0.01, 100, None)
    higher: bool = False
    """A higher need is a goal only while no other is."""
    met_by: Literal["talking", "exploring"] | None = None
    """What meets it, besides any objects that help. Such a need is a higher one."""

    @property
    def is_higher(self) -> bool:
        return self.higher or self.met_by is not None

    def __attrs_post_init__(self) -> None:
        cause = "a higher need waits for all the others, so it cannot kill"
        require(not (self.kills and self.is_higher), "kills", cause)
        best, moves = (FULL, "falls") if self.rate < 0 else (0, "rises")
        cause = f"this need {moves}, so it is at its best at {best}, and cannot be critical there"
        require(self.critical is None or abs(self.critical - best) >= 1, "critical", cause)


@attrs.frozen(kw_only=True)
class Drive:
    """A level that a survivor tries to keep good.

    Its thresholds are severities, which run from 0 at its best to 100 at its worst.
    """

    name: str
    goal: str
    feeling: str
    """The fact that is true from `wanting` until `sated`."""
    sated: float
    wanting: float
    critical: float
    weight: float
    falls: bool = False
    kills: bool = False
    is_higher: bool = False
    met_by: str | None = None
    rate: float = 0
    start: float = _START
    """This and `rate` hold for those who have none of their own."""
    quantised: str = attrs.field(init=False)
    """The fact that holds its rounded severity, which no step of a plan changes.

    Costs read this. One that read the level itself would depend on the time taken by every
    earlier step, and A* could then prune none of them.
    """

    @quantised.default
    def _name_the_quantised_fact(self) -> str:
        return f"{self.name}_pang"

    @property
    def is_own(self) -> bool:
        return self.name not in LEVELS

    def severity(self, level: float) -> float:
        return FULL - level if self.falls else level

    level_at = severity  # it is its own inverse


def drives_of(body: BodySettings, own: Mapping[str, NeedSpec]) -> dict[str, Drive]:
    def usual(name: str, goal: str, feeling: str, weight: float, kills: bool = False) -> Drive:
        return Drive(
            name=name,
            goal=goal,
            feeling=feeling,
            sated=body.sated,
            wanting=body.wanting,
            critical=body.critical,
            weight=weight,
            kills=kills,
            falls=name == HEALTH,
        )

    drives = [
        usual("hunger", "fed", "hungry", _DEADLY_WEIGHT, kills=True),
        usual("thirst", "watered", "thirsty", _THIRST_WEIGHT, kills=True),
        usual("tiredness", "rested", "tired", _MILD_WEIGHT),
        usual(HEALTH, "healed", "injured", _MILD_WEIGHT),
        *(own_drive(name, spec, body) for name, spec in own.items()),
    ]
    return {drive.name: drive for drive in drives}


def own_drive(name: str, spec: NeedSpec, body: BodySettings) -> Drive:
    """It becomes a goal, and is met, at the same shares of its critical level as hunger."""
    falls, critical = spec.rate < 0, body.critical
    if spec.critical is not None:
        critical = FULL - spec.critical if falls else spec.critical
    share = critical / body.critical
    start = FULL - _START * share if falls else _START * share
    usual = _DEADLY_WEIGHT if spec.kills else _HIGHER_WEIGHT if spec.is_higher else _MILD_WEIGHT
    return Drive(
        name=name,
        goal=name,
        feeling=f"wants_{name}",
        sated=body.sated * share,
        wanting=body.wanting * share,
        critical=critical,
        weight=spec.weight or usual,
        falls=falls,
        kills=spec.kills,
        is_higher=spec.is_higher,
        met_by=spec.met_by,
        rate=spec.rate,
        start=min(FULL, max(0, start)) if spec.start is None else spec.start,
    )


def require_need_name(name: str, place: str) -> None:
    is_word = len(name) <= MAX_NAME and name.replace("-", "_").replace(" ", "_").isidentifier()
    require(is_word, place, f"a need's name is a word or two, not {name[:MAX_NAME]!r}")
    cause = f"{name!r} is built in; change it with [body], and with an agent's rates"
    require(name not in LEVELS, place, cause)
    is_derived = name.startswith(("has_", "wants_", "packed_")) or name.endswith("_pang")
    cause = f"the simulation uses the name {name!r} itself; choose another"
    require(name not in _TAKEN_NAMES and not is_derived, place, cause)
