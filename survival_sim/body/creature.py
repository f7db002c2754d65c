"""What survivors and predators have in common: fighting traits, health and death."""

from goap import Agent
from survival_sim.config.combat import COVER
from survival_sim.config.levels import RESOURCE_TAGS

CREATURE = "creature"
"""The tag of every creature, and so of a survivor's memory list of dangers."""
SCENERY = (COVER, *RESOURCE_TAGS)
"""The tags to ignore in a search for creatures."""


class Creature(Agent):
    saved: tuple[str, ...] = ("alive", "died_at", "cause_of_death")

    team: str | None
    strength: float
    aim: float
    weapons: tuple[str, ...]
    alive = True
    died_at: float | None = None
    cause_of_death: str | None = None

    def hurt(self, amount: float, cause: str) -> None:
        """Lose health. At none it dies of `cause` and leaves the world."""
        if not self.alive:
            return
        self.facts["health"] = max(0, self.facts["health"] - amount)
        if self.facts["health"] <= 0:
            self.alive, self.died_at, self.cause_of_death = False, self.world.time, cause
            self.record("death", cause=cause, at=[round(part, 2) for part in self.position])
            self.world.remove(self)
