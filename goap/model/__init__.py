"""The vocabulary of planning: immutable values, and no search."""

from goap.model.action import Action
from goap.model.action_set import ActionSet
from goap.model.conditions import (
    at_least,
    at_most,
    between,
    is_not,
    less_than,
    more_than,
    one_of,
    same_as,
)
from goap.model.effects import add, computed, only_if, subtract
from goap.model.game_wording import Wording
from goap.model.goal import Goal
from goap.model.need import Need
from goap.model.places import Point, Target
from goap.model.problem import Problem
from goap.model.result import NoPlan, Plan, Reason, Step
from goap.model.state import State

__all__ = [
    "Action",
    "ActionSet",
    "Goal",
    "Need",
    "NoPlan",
    "Plan",
    "Point",
    "Problem",
    "Reason",
    "State",
    "Step",
    "Target",
    "Wording",
    "add",
    "at_least",
    "at_most",
    "between",
    "computed",
    "is_not",
    "less_than",
    "more_than",
    "one_of",
    "only_if",
    "same_as",
    "subtract",
]
