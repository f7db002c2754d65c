"""The keys under a save's `routes`: the route searches of a large map under a planning budget.

What has been found decides how long the next search takes, so it is state and not a cache. Cells
are given by index. A map is given by its place in `maps`, and a tree by its place in its map's.
"""

from __future__ import annotations

from collections import deque

from goap.agents.saving.packing import BYTES, Packed
from goap.agents.saving.shapes import (
    AMOUNT,
    COUNT,
    EXTENT,
    FLAG,
    NAMES,
    WHOLE,
    Choice,
    Field,
    ListOf,
    Maybe,
    Number,
    Pairs,
    Record,
    Row,
)
from goap.agents.saving.terms import AGENT_NAME, DOOR_SET, POINT, TIMER

_CELL, _COUNTS, _POINTS = Row(COUNT, COUNT), ListOf(COUNT), ListOf(POINT, tuple)
_FACTORS = Pairs(COUNT, AMOUNT)
_FOUND = Row(_POINTS, AMOUNT, COUNT, COUNT)
_LEG = Row(COUNT, POINT, POINT)
_FRINGE = ListOf(Row(AMOUNT, COUNT, AMOUNT, COUNT))

LABELLING = Record(
    walls=Field("walls", BYTES),
    starts=Field("starts", _COUNTS),
    ends=Field("_ends", _COUNTS),
    labels=Field("labels", _COUNTS),
    parents=Field("_parents", _COUNTS),
    row=Field("_row", COUNT),
    above=Field("_above", COUNT),
)
REGIONS = Record(
    is_ready=Field("is_ready", FLAG),
    changed=Field("_changed", Maybe(_COUNTS)),
    beside=Field("_beside", _COUNTS),
    large=Field("_large", ListOf(COUNT, set, sort_by=int)),
    walls=Field("_walls", BYTES),
    starts=Field("_starts", _COUNTS),
    labels=Field("_labels", _COUNTS),
    relabelled=Field("_relabelled", Pairs(COUNT, COUNT)),
    merged=Field("_merged", Pairs(COUNT, COUNT)),
    last_label=Field("_last_label", COUNT),
    labelling=Maybe(LABELLING),
)
TREE = Record(
    least_factor=Field("_least_factor", AMOUNT),
    reached_by=Field("_reached_by", BYTES),
    costs=Field("_costs", Pairs(COUNT, AMOUNT)),
    queue=Field("_queue", _FRINGE),
    unranked=Field("_unranked", _FRINGE),
    aim=Field("_aim", COUNT),
    weight=Field("_weight", AMOUNT),
    expanded=Field("_expanded", COUNT),
    waiting=Field("_waiting", ListOf(COUNT, deque)),
    old_factors=Maybe(_FACTORS),
)
MAP = Record(
    version=Field("_version", COUNT),
    has_costs=Field("_has_costs", FLAG),
    costs_changed_at=Field("_costs_changed_at", COUNT),
    navigator_of=Maybe(AGENT_NAME),
    opened=Maybe(DOOR_SET),
    clearance=AMOUNT,
    moves=Choice(four=4, eight=8),
    is_shared=FLAG,
    checksum=COUNT,
    changes_behind=WHOLE,
    old_ground=Maybe(Row(BYTES, _FACTORS)),
    walls=BYTES,
    revision=COUNT,
    changed=ListOf(_CELL),
    regions=REGIONS,
    found=Pairs(Row(POINT, POINT), _FOUND),
    trees=ListOf(TREE),
    roots=Pairs(_CELL, COUNT),
)
"""For one size of body and one set of open doors. `checksum` is of the ground as it now is."""
SMOOTHING = Record(
    ahead=Field("_ahead", ListOf(POINT, deque)),
    kept=Field("kept", ListOf(POINT, least=1)),
    costs=Field("_costs", ListOf(EXTENT)),
    cost=Field("_cost", Maybe(EXTENT)),
    is_priced=FLAG,
)
ROUTE_SEARCH = Record(
    changes=Field("changes", COUNT),
    wide_ends=Field("wide_ends", Maybe(Row(_POINTS, POINT))),
    leg=_LEG,
    stage=Choice(begin="_begin", set_out="_set_out", grow="_grow", smooth="_smooth", end="_end"),
    waiting_at=Maybe(Row(COUNT, COUNT)),
    growing=Maybe(Row(_CELL, _POINTS, _POINTS)),
    smoothing=Maybe(SMOOTHING),
    points=Maybe(_POINTS),
)
ROUTE_REQUEST = Record(
    is_open=Field("is_open", FLAG),
    searches=ListOf(ROUTE_SEARCH),
    found=Pairs(_LEG, _FOUND),
    place_in_queue=Maybe(COUNT),
    answer_timer=TIMER,
)
GUESSES = Record(
    here=POINT,
    path=_POINTS,
    opened=Maybe(DOOR_SET),
    answers=Pairs(COUNT, Pairs(Row(POINT, POINT), Row(Maybe(_POINTS), EXTENT, Maybe(_FOUND)))),
)
"""What a search for a plan has been told about walks, by map."""
MEASURING = Record(
    width=Field("_width", Number(1, 8, whole=True)),
    rounds=Field("_rounds", COUNT),
    one_by_one=Field("_one_by_one", NAMES),
    request=ROUTE_REQUEST,
)
WAYFINDER = Record(
    origin=Field("_origin", Maybe(POINT)),
    walked=Maybe(Row(_LEG, _FOUND)),
    measured=Pairs(_LEG, _FOUND),
    guesses=Maybe(GUESSES),
    measuring=Maybe(MEASURING),
    departure=Maybe(ROUTE_REQUEST),
    short_cut=Maybe(ROUTE_REQUEST),
)
ROUTES = Packed(
    Record(
        maps=ListOf(MAP),
        wayfinders=Pairs(AGENT_NAME, WAYFINDER),
        abandoned=ListOf(ROUTE_REQUEST),
        queue_length=COUNT,
    )
)
"""A request is `abandoned` if its agent has left. It still takes its turns."""
