"""The amounts of shared numbers that agents' plans are counting on."""

from collections.abc import Hashable, Mapping

from goap.agents.runtime.events import Events


class Claims:
    def __init__(self, events: Events) -> None:
        self._events = events
        self.by_fact: dict[str, dict[Hashable, float]] = {}
        self._by_agent: dict[Hashable, Mapping[str, float]] = {}

    def set(self, agent: Hashable, amounts: Mapping[str, float]) -> None:
        """Claim these and no others. Whatever that frees is told as a change in its fact."""
        before = self._by_agent.pop(agent, {})
        if amounts:
            self._by_agent[agent] = amounts
        for fact, amount in amounts.items():
            self.by_fact.setdefault(fact, {})[agent] = amount
        for fact, amount in before.items():
            if fact not in amounts:
                del self.by_fact[fact][agent]
                if not self.by_fact[fact]:
                    del self.by_fact[fact]
            if amounts.get(fact, 0) < amount:
                self._events.send_fact(fact)

    def of_others(self, fact: str, agent: Hashable) -> float:
        claims = self.by_fact.get(fact, {})
        return sum(amount for holder, amount in claims.items() if holder is not agent)
