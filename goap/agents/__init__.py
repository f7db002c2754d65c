"""Agents that carry plans out in a changing world."""

from goap.agents.actions.task import ActionFailed, Task, action, as_task
from goap.agents.agent import Agent
from goap.agents.assignment import Offer, assign, plan_cost
from goap.agents.deciding.step_runner import StepHandle
from goap.agents.entity import Entity
from goap.agents.harness.interventions import Deed, Meddler
from goap.agents.harness.simulation import Simulation, keep_all
from goap.agents.knowledge.experience import Estimate, Experience
from goap.agents.knowledge.memory import MemoryList, Recollection
from goap.agents.knowledge.sensors import Sensor, sensor
from goap.agents.knowledge.sight import Sight
from goap.agents.movement.engine import EngineNavigator
from goap.agents.movement.navigation import GridNavigator, Journey, Navigator, Route
from goap.agents.runtime.clock import Timer
from goap.agents.runtime.trace import Trace
from goap.agents.snapshot import Snapshot
from goap.agents.world import World
from goap.memoised import memoised

__all__ = [
    "ActionFailed",
    "Agent",
    "Deed",
    "EngineNavigator",
    "Entity",
    "Estimate",
    "Experience",
    "GridNavigator",
    "Journey",
    "Meddler",
    "MemoryList",
    "Navigator",
    "Offer",
    "Recollection",
    "Route",
    "Sensor",
    "Sight",
    "Simulation",
    "Snapshot",
    "StepHandle",
    "Task",
    "Timer",
    "Trace",
    "World",
    "action",
    "as_task",
    "assign",
    "keep_all",
    "memoised",
    "plan_cost",
    "sensor",
]
