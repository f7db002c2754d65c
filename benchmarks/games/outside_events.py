"""What a game may do to its agents and their targets."""

from __future__ import annotations

from typing import Any

from benchmarks.games.random_games import FLAGS, SHARED_FLAG, SIZE, RandomGame


def remove(game: RandomGame, thing: Any) -> None:
    game.world.remove(thing)


def put_back(game: RandomGame, thing: Any) -> None:
    game.world.remove(thing)
    game.world.add(thing)


def move(game: RandomGame, thing: Any) -> None:
    x, y = thing.position
    thing.position = game.place() if game.grid or game.chance(0.5) else (x + 0.05, y)


def change_attribute(game: RandomGame, thing: Any) -> None:
    attribute = game.random.choice(["is_open", "is_locked", "worth"])
    value = getattr(thing, attribute)
    setattr(thing, attribute, value % 3 + 1 if attribute == "worth" else not value)
    if game.chance(0.5):
        thing.touch()


def change_speed(game: RandomGame, agent: Any) -> None:
    agent.speed = game.random.choice([0, 0.5, 2, 8])


def change_fact(game: RandomGame, agent: Any) -> None:
    fact = game.random.choice([*FLAGS, SHARED_FLAG, "has_tool"])
    agent.set_fact(fact, fact != "has_tool" and game.chance(0.5))


def pause(game: RandomGame, agent: Any) -> None:
    agent.pause()
    if game.chance(0.8):
        game.world.after(game.random.uniform(0, 4), agent.resume)


def interrupt(game: RandomGame, agent: Any) -> None:
    agent.interrupt()


def reconsider(game: RandomGame, agent: Any) -> None:
    agent.reconsider()


def finish_step(game: RandomGame, agent: Any) -> None:
    agent.finish_step()


def add(game: RandomGame, _: Any) -> None:
    (game.add_thing if game.chance(0.7) else game.add_agent)()


def change_ground(game: RandomGame, _: Any) -> None:
    x, y = game.random.randrange(SIZE), game.random.randrange(SIZE)
    if game.grid is not None:
        (game.grid.unblock if game.grid.is_blocked(x, y) else game.grid.block)(x, y)
        game.world.ground_changed()


_TO_THINGS = (remove, put_back, move, move, *[change_attribute] * 4, add, change_ground)
_TO_AGENTS = (move, change_speed, change_fact, pause, interrupt, reconsider, finish_step)


def disturb(game: RandomGame) -> None:
    """Make one event happen, most often to something that a plan has to do with."""
    world, random = game.world, game.random
    agents = [agent for agent in world.agents if not agent.tags]
    if agents and game.chance(0.5):
        random.choice(_TO_AGENTS)(game, random.choice(agents))
        return
    planned = [step.target for agent in agents if agent.plan for step in agent.plan.steps]
    things = [*world.entities, *(thing for thing in planned if thing and thing.in_world)]
    if things:
        random.choice(_TO_THINGS)(game, random.choice(things))
