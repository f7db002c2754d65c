"""The protocol's methods, for one client."""

from collections.abc import Callable, Mapping
from itertools import count
from typing import Any

import attrs

from goap.analysis.reasons import why
from goap.errors import did_you_mean
from goap.files.problem import given_problem
from goap.files.validation import ValidationError, shown, under
from goap.planners import Planner
from goap.serve import messages, saves
from goap.serve.frame_check import names_of
from goap.serve.game import Game
from goap.serve.messages import read
from goap.serve.plans import result_as_json
from goap.serve.rpc import Code, Json, Method, RpcError
from goap.version import VERSION

PROTOCOL = 1


class Session:
    """`planners` makes each planner that a message may name."""

    def __init__(self, planners: Mapping[str, Callable[..., Planner]]) -> None:
        self._planners = planners
        self._game: Game | None = None
        self._ids = count(1)
        self.methods: dict[str, Method] = {
            "hello": self._hello,
            "plan": self._plan,
            "load": self._load,
            "frame": self._frame,
            "why": self._why,
            "inspect": self._inspect,
            "save": self._save,
            "restore": self._restore,
        }

    @property
    def game(self) -> Game:
        if self._game is None:
            raise RpcError(Code.NOT_LOADED, "no domain is loaded; call load first")
        return self._game

    def _hello(self, params: Json) -> Json:
        if (spoken := read(messages.Hello, params).protocol) not in (None, PROTOCOL):
            cause = f"goap-toolkit {VERSION} speaks protocol {PROTOCOL}, not {spoken}"
            raise ValidationError(cause, "protocol")
        return {"protocol": PROTOCOL, "version": VERSION}

    def _plan(self, params: Json) -> Json:
        query = read(messages.PlanQuery, params, "problem")
        planner = self._planner(query.planner, max_nodes=query.max_nodes, timeout=query.timeout)
        problem = given_problem(query.problem, "problem")
        return result_as_json(problem, planner.plan(problem))

    def _load(self, params: Json) -> Json:
        game = self._new_game(read(messages.Load, params, "domain"))
        game.add_domain_entities()
        self._game = game
        actions, goals = names_of(game.domain.actions), names_of(game.domain.goals)
        loaded = {"actions": actions, "goals": goals, "entities": list(game.added)}
        return loaded | {"warnings": game.warnings} if game.warnings else loaded

    def _frame(self, params: Json) -> Callable[[], Json]:
        """Sent as a notification, it keeps its orders for the next reply."""
        game, frame = self.game, read(messages.Frame, params, "positions", "update")
        game.apply(frame)
        game.advance(frame.dt)
        return game.take_news

    def _why(self, params: Json) -> Json:
        game, name = self.game, read(messages.Why, params).agent
        agent = under("agent", game.world.__getitem__, name)
        if not game.added[name].agent:
            raise ValidationError(f"{shown(name)} is not an agent", "agent")
        reasons = why(agent)
        return {"text": str(reasons), **attrs.asdict(reasons)}

    def _inspect(self, params: Json) -> Json:
        world, name = self.game.world, read(messages.Inspect, params).name
        if name is None:
            names = {"entities": names_of(world.entities), "agents": names_of(world.agents)}
            return {"time": world.time, "facts": dict(world.facts), **names}
        entity = under("name", world.__getitem__, name)
        found = {"position": entity.position, "tags": entity.tags, "facts": dict(entity.facts)}
        if self.game.added[name].agent:
            mind = entity.snapshot()
            found.update(goal=mind.goal, steps=[str(step) for step in mind.steps], done=mind.done)
        return found

    def _save(self, params: Json) -> Json:
        read(messages.Nothing, params)
        return {"save": saves.save(self.game)}

    def _restore(self, params: Json) -> Callable[[], Json]:
        """Onto a new world, which takes the place of the old only once all has gone well."""
        game = self._new_game(self.game.settings)
        given = read(messages.Restore, params, "save").save
        misfits = under("save", saves.restore, game, given)
        self._game = game
        positions = {entity.name: entity.position for entity in game.world.entities}
        return lambda: {**game.take_news(), "positions": positions, "misfits": misfits}

    def _new_game(self, settings: messages.Load) -> Game:
        return Game(settings, self._planner(settings.planner), self._ids)

    def _planner(self, name: str, **limits: Any) -> Planner:
        if name not in self._planners:
            hint = did_you_mean(name, self._planners) or f"; they are {', '.join(self._planners)}"
            raise ValidationError(f"there is no planner {shown(name)}{hint}", "planner")
        return self._planners[name](**{k: v for k, v in limits.items() if v is not None})
