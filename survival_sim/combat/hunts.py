"""Clearing away a predator that bars the way to what someone needs, alone or together."""

import math
from collections.abc import Container, Iterable, Iterator
from enum import Enum, auto
from itertools import islice
from operator import attrgetter

import attrs

from goap import Point
from goap.grid import centre
from survival_sim.body import costs
from survival_sim.body.creature import CREATURE, Creature
from survival_sim.body.resource_memory import KnownResource
from survival_sim.body.survivor import Survivor
from survival_sim.combat.battlefield import Battlefield
from survival_sim.combat.estimates import (
    Danger,
    can_shoot_unhurt,
    health_to_spare,
    shot_rate,
    would_win,
)
from survival_sim.combat.threat import is_desperate, place_of, reach_of
from survival_sim.combat.trips import Trips, is_surely_there
from survival_sim.config.combat import MELEE, RANGED
from survival_sim.config.levels import HEALTH
from survival_sim.land.rough_ways import Way, cell_of

# Plain choices. `test_guards.py` checks what comes of them. Levels are on the scale of the needs.
SHOUT = 48.0  # cells that a call for help carries
PARTY = 5  # the most comrades that one call brings
_CALL_PERIOD = 2.0  # seconds between asking whether the way is barred
_MILD_LEVEL = 50  # of a need that does not kill: worth arrows, but not wounds
_BLIND_LEVEL = 70  # from which, with no source known, any guard may be hiding one
_CHARGE_LEVEL, _PER_BRAVERY = 75, 20  # from which it would fight hand to hand
_IMPATIENT_LEVEL = 85  # from which enough of a party do not wait for the rest
_LAST_STAND_LEVEL = 92  # from which they fight with no margin for bad luck
_RUSH_LEVEL = 75  # from which those who cannot fight it gather to dash together
_STAND_OFF = 2.0  # cells beyond a predator's reach at which to wait
_DIRECTIONS = 24


class Part(Enum):
    """What a member does in a hunt, for now."""

    SHOOT = auto()
    CHARGE = auto()
    DECOY = auto()
    """Stand next to it and take its bites, while others dash."""
    WAIT = auto()
    """For the rest of the party, or for others to clear the way."""


@attrs.frozen
class Barrier:
    """A need at `level` with no safe source. `way` leads to the least guarded, if any is known."""

    level: float
    predators: list[Danger]
    way: Way | None
    need: str


@attrs.define(eq=False)
class Member:
    """One survivor's share in a hunt, which is as urgent as a need at `level`."""

    quarry: Creature
    level: float
    until: float
    party: dict[Survivor, "Member"]
    barrier: Barrier | None = None
    """None for one that only helps."""
    part: Part | None = None
    stand: Point | None = None
    """Where it shoots from, or waits."""
    has_a_shot: bool = False
    decoy_until: float = -math.inf
    surveyed: object = None  # the dangers as they were when `stand` was chosen


class Hunts:
    """Who is after which creature. `call` is also how to order an attack."""

    saved = ("members", "_parties", "_asked_at")

    def __init__(self, field: Battlefield, trips: Trips) -> None:
        self._field, self._rules, self._trips = field, field.rules, trips
        self.members: dict[Survivor, Member] = {}
        self._parties: dict[tuple[str, Creature], dict[Survivor, Member]] = {}
        self._asked_at: dict[Survivor, float] = {}

    def on_restored(self) -> None:
        """Each member was saved with a copy of the party that they share."""
        for party in self._parties.values():
            for member in party.values():
                member.party = party

    def call(
        self, survivors: Iterable[Survivor], quarry: Creature, level: float, seconds: float
    ) -> None:
        """For `seconds`, have them attack it together, as urgently as a need at `level`.

        Each learns where it is. None goes into a fight with a predator that they expect to lose.
        """
        for survivor in survivors:
            member, until = self.members.get(survivor), survivor.world.time + seconds
            if member is not None and member.quarry is quarry:
                member.level, member.until = max(member.level, level), max(member.until, until)
            elif member is None or member.level + costs.MEAGRE < level:
                self.release(survivor)
                party = self._parties.setdefault((survivor.team, quarry), {})
                party[survivor] = self.members[survivor] = Member(quarry, level, until, party)
                if _recall(survivor, quarry) is None:
                    survivor.memory.notice(quarry)

    def release(self, survivor: Survivor) -> None:
        if (member := self.members.pop(survivor, None)) is not None:
            del member.party[survivor]

    def review(self, survivor: Survivor) -> Danger | None:
        """Call for help if its way is barred, and settle its part. Returns its quarry, if any."""
        quarry, member = self._settle_part(survivor), self.members.get(survivor)
        barrier = member.barrier if member and not quarry else None
        is_at_a_loss = barrier is not None and barrier.way is None and barrier.level >= _RUSH_LEVEL
        self._trips.review_search(survivor, is_at_a_loss=is_at_a_loss)
        return quarry

    def _settle_part(self, survivor: Survivor) -> Danger | None:
        now = survivor.world.time
        if now >= self._asked_at.get(survivor, -math.inf) + _CALL_PERIOD:
            self._asked_at[survivor] = now
            self._call_if_barred(survivor)
        if (member := self.members.get(survivor)) is None:
            return None
        quarry = _recall(survivor, member.quarry)
        if quarry is not None and not member.quarry.alive:  # the party hears of the kill
            survivor.memory.forget(quarry)
        if quarry is None or quarry.removed or now > member.until:
            self.release(survivor)
            self._asked_at.pop(survivor, None)
            return None
        for fallen in [other for other in member.party if not other.alive]:
            self.release(fallen)
        if not quarry.is_predator:
            member.part = Part.CHARGE if survivor.weapons else None
        else:
            self._choose_stand(survivor, member, quarry)
            member.part = self._part_of(survivor, member, quarry)
        return quarry if member.part else None

    def _call_if_barred(self, survivor: Survivor) -> None:
        barrier = max(self._barriers(survivor), key=attrgetter("level"), default=None)
        if barrier is None:
            if survivor in self.members:
                self.members[survivor].barrier = None
            return
        level, predators, here = barrier.level, barrier.predators, survivor.position
        hunted = [each for each in predators if self._parties.get((survivor.team, each.subject))]
        quarry = min(hunted or predators, key=lambda each: math.dist(here, each.position))
        comrades = []
        if len(self._parties.get((survivor.team, quarry.subject), ())) <= 2 * PARTY:
            comrades = survivor.teammates_within(SHOUT)
        comrades.sort(
            key=lambda o: (RANGED not in o.weapons, not o.weapons, math.dist(here, o.position))
        )
        called = islice((each for each in comrades if each.can_reach(here)), PARTY)
        self.call((survivor, *called), quarry.subject, level, 3 * _CALL_PERIOD)
        self.members[survivor].barrier = barrier

    def _barriers(self, survivor: Survivor) -> Iterator[Barrier]:
        facts, trips = survivor.facts, self._trips
        felt = [d for d in survivor.drives.values() if d.name != HEALTH and facts.get(d.feeling)]
        if not felt:
            return
        predators = [each for each in survivor.memory[CREATURE] if each.is_predator]
        known = list(filter(is_surely_there, predators))
        for drive in felt if predators else ():
            level = drive.severity(facts[drive.name]) if drive.kills else _MILD_LEVEL
            if not known and (level < _BLIND_LEVEL or any(_sources(survivor, drive.name))):
                continue  # which spares finding ways that nothing could bar
            found = []
            for place in _sources(survivor, drive.name):
                way = trips.way_to(survivor, place)
                passed = [each for each in trips.predators_along(survivor, way) if each in known]
                found.append(Barrier(level, passed, way, drive.name))
                if not passed:
                    break
            if not found and level >= _BLIND_LEVEL:
                # With all the safe ground searched, one that roams may be hiding it too.
                has_hope = trips.has_safe_ground_left(survivor)
                suspects = [each for each in predators if each.post or not has_hope]
                found = [Barrier(level, suspects, None, drive.name)]
            if found and found[-1].predators:
                yield min(found, key=lambda barrier: len(barrier.predators))

    def _choose_stand(self, survivor: Survivor, member: Member, quarry: Danger) -> None:
        """The nearest place that it can safely walk to: one with a clear shot if it can shoot."""
        field, rules, middle = self._field, self._rules, place_of(quarry)
        survey = [cell_of(place_of(each)) for each in survivor.memory[CREATURE]]
        if survey == member.surveyed:
            return
        member.surveyed, reach, here = survey, reach_of(rules, quarry), survivor.position
        shot = min(rules.shot_range, survivor.sight.radius) - 1
        rings = [(shot, True), ((shot + reach) / 2, True)] if shot_rate(rules, survivor) else []
        for radius, shoots in (*rings, (reach + _STAND_OFF, False)):
            places = sorted(self._ring(middle, radius), key=lambda place: math.dist(here, place))
            if shoots:
                places = [
                    place
                    for place in places
                    if field.can_shoot(place, middle)
                    and can_shoot_unhurt(rules, survivor, quarry, math.dist(place, middle))
                ]
            else:
                places.sort(key=lambda place: not field.sees(place, middle))
            for place in filter(survivor.can_reach, places):
                passed = self._trips.predators_along(survivor, self._trips.way_to(survivor, place))
                if not passed or (passed == [quarry] and radius < reach):
                    member.stand, member.has_a_shot = place, shoots
                    return
        member.stand, member.has_a_shot = None, False

    def _ring(self, middle: Point, radius: float) -> list[Point]:
        angles = [math.tau * turn / _DIRECTIONS for turn in range(_DIRECTIONS)]
        cells = [
            cell_of((middle[0] + radius * math.cos(angle), middle[1] + radius * math.sin(angle)))
            for angle in angles
        ]
        return [centre(cell) for cell in cells if not self._field.terrain.walking.is_blocked(*cell)]

    def _part_of(self, survivor: Survivor, member: Member, quarry: Danger) -> Part | None:
        rules, party = self._rules, member.party
        if self._trips.is_rushing(survivor):
            return None
        if survivor.world.time < member.decoy_until:
            return Part.DECOY if health_to_spare(rules, survivor, quarry) > 0 else None
        if member.has_a_shot:
            return Part.SHOOT
        can_wait = member.stand is not None and not is_desperate(survivor)
        onlooker = Part.WAIT if can_wait and member.barrier else None
        if any(share.has_a_shot for share in party.values()):
            return onlooker
        pack = [quarry] + [
            each
            for each in survivor.memory[CREATURE]
            if each is not quarry
            and math.dist(place_of(each), place_of(quarry)) < reach_of(rules, each) + 1
        ]
        willing, is_last = self._willing(party, quarry, is_last_stand=False), False
        if member.level >= _LAST_STAND_LEVEL and not would_win(rules, willing, pack):
            willing, is_last = self._willing(party, quarry, is_last_stand=True), True
        gathered = self._gathered(willing, quarry)
        if any(party[other].part is Part.CHARGE for other in willing):
            return Part.CHARGE if survivor in gathered else onlooker  # its wounds never mend
        if not would_win(rules, willing, pack, is_last_stand=is_last):
            return self._part_in_rush(survivor, member, quarry)
        if survivor not in willing:
            return onlooker
        is_time = gathered == willing or member.level >= _IMPATIENT_LEVEL
        if (
            survivor in gathered
            and is_time
            and would_win(rules, gathered, pack, is_last_stand=is_last)
        ):
            return Part.CHARGE
        return None if member.stand is None else Part.WAIT

    def _part_in_rush(self, survivor: Survivor, member: Member, quarry: Danger) -> Part | None:
        """A predator bites one at a time, so several may survive a dash that would kill one."""
        party, trips = member.party, self._trips
        barriers = {other: share.barrier for other, share in party.items() if share.barrier}
        ways = {other: barrier.way for other, barrier in barriers.items() if barrier.way}
        if not (ways and member.stand):
            return None
        level = max(barriers[other].level for other in ways)
        runner = survivor if survivor in ways else next(iter(ways))
        if level < _RUSH_LEVEL or not trips.is_deadly(runner, ways[runner]):
            return None
        spare = {other: max(0, health_to_spare(self._rules, other, quarry)) for other in party}
        going = [other for other in party if other.speed and (other in ways or spare[other])]
        wounds = trips.wounds(runner, ways[runner])
        if survivor not in going or len(going) < 2 or sum(map(spare.__getitem__, going)) < wounds:
            return None
        gathered = self._gathered(going, quarry)
        is_time = len(gathered) == len(going) or level >= _IMPATIENT_LEVEL
        is_enough = sum(map(spare.__getitem__, gathered)) >= wounds
        if is_time and is_enough and runner is survivor and survivor in gathered:
            self._start_rush(party, gathered, ways, ways[runner][-1])
            return None
        member.level = max(member.level, level)
        return Part.WAIT

    def _start_rush(
        self,
        party: dict[Survivor, Member],
        gathered: list[Survivor],
        needy: Container[Survivor],
        to: Point,
    ) -> None:
        """Those in need dash. The rest draw the bites for as long as that takes."""
        trips, decoys = self._trips, [other for other in gathered if other not in needy]
        end = max(
            trips.rush(other, trips.way_to(other, to), has_decoys=bool(decoys))
            for other in gathered
            if other in needy
        )
        for decoy in decoys:
            party[decoy].part, party[decoy].decoy_until = Part.DECOY, end
            party[decoy].until = max(party[decoy].until, end)

    def _willing(
        self, party: dict[Survivor, Member], quarry: Danger, *, is_last_stand: bool
    ) -> list[Survivor]:
        return [
            other
            for other, share in party.items()
            if MELEE in other.weapons
            and health_to_spare(self._rules, other, quarry, is_last_stand=is_last_stand) > 0
            and share.level >= _CHARGE_LEVEL - _PER_BRAVERY * other.bravery
        ]

    def _gathered(self, survivors: Iterable[Survivor], quarry: Danger) -> list[Survivor]:
        middle, radius = place_of(quarry), reach_of(self._rules, quarry) + _STAND_OFF + 1
        return [each for each in survivors if math.dist(each.position, middle) < radius]


def _recall(survivor: Survivor, creature: Creature) -> Danger | None:
    return next((each for each in survivor.memory[CREATURE] if each.subject is creature), None)


def _sources(survivor: Survivor, need: str) -> Iterator[Point]:
    """Where it knows of something that is enough for the need, and would not kill it.

    First comes any that it is heading for, and then the nearest, as their ways are soonest found.
    """
    here, target = survivor.position, survivor.step and survivor.step.target
    places = [place for place in survivor.remembered_resources() if _helps(place, need)]
    for place in sorted(places, key=lambda p: (p is not target, math.dist(here, p.position))):
        use = place.kind.cooked or place.kind
        if use.harms.health < survivor.facts[HEALTH] and survivor.can_reach(place.position):
            yield place.position


def _helps(place: KnownResource, need: str) -> bool:
    return (place.kind.cooked or place.kind).relief(need) >= costs.MEAGRE
