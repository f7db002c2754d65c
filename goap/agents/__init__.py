"""Agents that carry plans out in a changing world."""

from goap.agents.agent import Agent
from goap.agents.assignment import Offer, assign, plan_cost
from goap.agents.clock import Timer
from goap.agents.entity import Entity
from goap.agents.meddling import Deed, Meddler
from goap.agents.memory import MemoryList, Recollection
from goap.agents.navigation import GridNavigator, Journey, Navigator
from goap.agents.sensors import Sensor, sensor
from goap.agents.sight import Sight
from goap.agents.simulation import Simulation
from goap.agents.snapshot import Snapshot
from goap.agents.task import ActionFailed, Task, action, as_task
from goap.agents.trace import Trace
from goap.agents.world import World

__all__ = [
    "ActionFailed",
    "Agent",
    "Deed",
    "Entity",
    "GridNavigator",
    "Journey",
    "Meddler",
    "MemoryList",
    "Navigator",
    "Offer",
    "Recollection",
    "Sensor",
    "Sight",
    "Simulation",
    "Snapshot",
    "Task",
    "Timer",
    "Trace",
    "World",
    "action",
    "as_task",
    "assign",
    "plan_cost",
    "sensor",
]
