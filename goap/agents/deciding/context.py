"""The parts of one agent that its controller and its steps work with."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import AbstractContextManager

import attrs

from goap.agents.deciding.task_set import TaskSet
from goap.agents.knowledge.beliefs import Beliefs
from goap.agents.knowledge.inventory import Inventory
from goap.agents.movement.body import Body
from goap.agents.services import Runtime


@attrs.frozen(eq=False)
class StepContext:
    actor: object
    """The agent, which is only passed to hooks and named as the holder of reservations."""
    label: str
    runtime: Runtime
    beliefs: Beliefs
    inventory: Inventory
    body: Body
    tasks: TaskSet
    record: Callable[..., None]
    walk_to: Callable[..., bool]
    """The agent's own method, which a game may extend."""
    acting: AbstractContextManager[None]
    """Marks the changes made in a block as the actor's own."""
