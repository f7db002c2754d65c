"""A world from a seed, as the data of a scenario file. It is drawn again until the witness wins."""

import math
from random import Random
from typing import Any

import attrs
import networkx as nx

from benchmarks.worlds import witness
from benchmarks.worlds.land import Land, Room, maze, open_land, tour

POISON, GUARD, SCARCITY, MAZE = HAZARDS = ("poison", "guarded water", "scarce food", "maze")
SECONDS = 300
LEVELS, RATES = (20, 60), (0.5, 0.8)  # so one who never eats, or never drinks, is dead by 260 s
HEALTH_TO_SPARE = 25
_ALSO = 0.25  # the chance of each hazard besides a world's main one
_NAMES = ("Ada", "Bo", "Cy", "Di")


def main_hazard(seed: int) -> str:
    return HAZARDS[seed % len(HAZARDS)]


def winnable_world(seed: int) -> dict[str, Any]:
    random = Random(seed)
    hazards = [each for each in HAZARDS if random.random() < _ALSO or each == main_hazard(seed)]
    # Chosen once, or drawing again would favour the answers that are easiest to win with.
    answer = random.choice(("go elsewhere", "brawl", *(() if MAZE in hazards else ("shoot",))))
    count = random.randint(2, 4) if GUARD in hazards else random.randint(1, 3)
    while True:
        draft = _Draft(random, (maze if MAZE in hazards else open_land)(random))
        draft.add_party(count)
        if GUARD in hazards and not draft.add_guard(answer):
            continue
        draft.add_supplies(is_scarce=SCARCITY in hazards)
        if POISON in hazards:
            draft.add_poison()
        scenario = {"name": ", ".join(hazards), "map": draft.land.text(), **draft.scenario}
        if draft.least_health() >= HEALTH_TO_SPARE:
            return scenario


@attrs.define
class _Draft:
    random: Random
    land: Land
    scenario: dict[str, Any] = attrs.field(init=False)
    camp: Room = attrs.field(init=False)
    toured: "nx.Graph[Room]" = attrs.field(init=False)
    guarded: list[Room] = attrs.Factory(list)
    wounds: float = 0
    rooms_of_objects: list[Room] = attrs.Factory(list)

    def __attrs_post_init__(self) -> None:
        self.scenario = {"seconds": SECONDS, "kinds": {}, "objects": [], "agents": []}
        self.camp, self.toured = self.random.choice(list(self.land.rooms)), self.land.rooms
        self._define("well", "drink", thirst=self.random.randint(60, 90))

    def add_party(self, count: int) -> None:
        random = self.random
        for name in _NAMES[:count]:
            agent = {
                "name": name,
                "position": random.choice(self.land.cells(self.camp)),
                "facing": random.randrange(360),
                "bravery": round(random.uniform(0.2, 0.9), 2),
                "rates": {need: round(random.uniform(*RATES), 2) for need in witness.NEEDS},
                **{need: random.randint(*LEVELS) for need in (*witness.NEEDS, "tiredness")},
            }
            self.scenario["agents"].append(agent)

    def add_guard(self, answer: str) -> bool:
        """A lion by a well. False if it leaves the camp no room."""
        random, agents = self.random, self.scenario["agents"]
        lair = random.choice(list(self.land.rooms))
        home = self.land.middle(lair)
        roams = 0 if answer == "shoot" else random.choice((0, 0, 2, 3))
        clear = self.land.beyond(home, roams + witness.PREDATOR_SIGHT + 1)
        if self.camp not in clear:
            return False
        strength = round(random.uniform(1.5, 3), 2)
        self._place("well", [lair])
        if answer == "go elsewhere":
            self.toured = clear.copy()
            self.toured.remove_nodes_from(
                set(clear) - nx.node_connected_component(clear, self.camp)
            )
            for agent in agents:
                agent["weapons"] = random.choice(([], ["melee"]))
        else:
            self.guarded = [room for room in self.land.rooms if room not in clear]
        if answer == "shoot":  # from two rooms away, beyond where it chases
            for agent in agents[: random.randint(1, len(agents))]:
                agent["weapons"] = random.choice((["ranged"], ["melee", "ranged"]))
        if answer == "brawl":
            strength = round(random.uniform(45, 70) / witness.wounds_of_brawl(len(agents), 1), 2)
            self.wounds = witness.wounds_of_brawl(len(agents), strength)
        lion = {"name": "lion", "position": home, "range": roams, "strength": strength}
        self.scenario["predators"] = [lion]
        return len(self.toured) > len(self.land.rooms) / 3

    def add_supplies(self, *, is_scarce: bool) -> None:
        random, rooms = self.random, list(self.toured)
        if not self.guarded:
            self._place("well", rooms)
        relief = random.randint(45, 70)
        berries = self._define("berries", "food", hunger=relief)
        bushes = random.randint(1, 2)
        if is_scarce:  # as much as keeps everyone from being hungry at the end, and none regrows
            berries["portions"] = random.randint(1, 2)
            appetite = sum(
                agent["hunger"] + agent["rates"]["hunger"] * SECONDS - witness.WANTING
                for agent in self.scenario["agents"]
            )
            bushes = math.ceil(appetite / relief / berries["portions"])
        self._place("berries", rooms, bushes)
        if random.random() < 0.5:
            self._define("hut", "shelter", tiredness=80)["seconds"] = 20
            self._place("hut", rooms)

    def add_poison(self) -> None:
        """More filling than what is wholesome, and near the camp. One to three helpings kill."""
        random = self.random
        near = list(nx.single_source_shortest_path_length(self.land.rooms, self.camp, 3))
        both = ("toadstool", "food", "hunger"), ("foul_pool", "drink", "thirst")
        for name, sort, need in random.sample(both, random.randint(1, 2)):
            kind = self._define(name, sort, **{need: random.randint(70, 100)})
            kind["harms"] = {"health": random.choice((35, 45, 60, 80, 95, 100))}
            self._place(name, near, random.randint(1, 6))

    def least_health(self) -> float:
        stops = [
            witness.Stop(
                [index for index, at in enumerate(self.rooms_of_objects) if at == room],
                room in self.guarded,
            )
            for room in tour(self.toured, self.camp)
        ]
        return witness.least_health(self.scenario, stops, self.land.pitch, self.wounds)

    def _define(self, name: str, sort: str, **benefits: int) -> dict[str, Any]:
        kind = {"kind": sort, "benefits": benefits, "seconds": self.random.randint(2, 6)}
        self.scenario["kinds"][name] = kind
        return kind

    def _place(self, kind: str, rooms: list[Room], count: int = 1) -> None:
        for room in self.random.choices(rooms, k=count):
            position = self.random.choice(self.land.cells(room))
            self.scenario["objects"].append({"kind": kind, "position": position})
            self.rooms_of_objects.append(room)
