"""Format 1: every key of a save, with its shape.

The keys are promised for ever. A `Field` names the attribute of the runtime that holds the value
today, so renaming that changes this file and no save. Times are in seconds, but for those of
timers, walks and work, which are in ticks.
"""

from __future__ import annotations

import math

from goap.agents.deciding.step_runner import Phase
from goap.agents.saving.attributes import ATTRIBUTES, FIELDS
from goap.agents.saving.route_format import ROUTES
from goap.agents.saving.shapes import (
    AMOUNT,
    COUNT,
    EXTENT,
    FLAG,
    NAME,
    NAMES,
    NUMBER,
    SHARE,
    TEXT,
    UNBOUNDED,
    WHOLE,
    ByName,
    Choice,
    Field,
    ListOf,
    Maybe,
    Number,
    Optional,
    Pairs,
    Record,
    Row,
)
from goap.agents.saving.terms import (
    ACTION,
    AGENT_NAME,
    ANY_POINT,
    CONDITION,
    CONDITIONS,
    DOOR_SET,
    EFFECTS,
    ENTITIES,
    ENTITY,
    FACT,
    GOAL,
    GROUND_CONDITION,
    GROUND_CONDITIONS,
    GROUP,
    NAME_SET,
    PAST_TICK,
    PAST_TIME,
    POINT,
    TASK,
    TIMER,
    TOPIC,
    TOPICS,
    TURN,
    in_fixed_order,
)
from goap.agents.saving.values import (
    EXPERIENCE,
    RANDOM_STATE,
    STEP_OF,
    VALUE,
    Lenient,
)
from goap.model import Reason

FORMAT = 1

_POSITIVE = Number(1e-12, math.inf)
_DIMENSIONS = Maybe(Number(2, 3, whole=True))
_FACTS = ByName(FACT)
_ALTERNATIVES = ListOf(CONDITIONS, least=1)

# Walking

ROUTE = Record(
    points=Field("points", ListOf(POINT, tuple, least=1)),
    speed=Field("_speed", _POSITIVE),
    factors=Field("_factors", ListOf(_POSITIVE, tuple)),
    length=Field("length", AMOUNT),
    seconds=Field("seconds", AMOUNT),
)
BODY = Record(
    facing=Field("_facing", NUMBER),
    spin=Field("_spin", Optional(Row(NUMBER, PAST_TICK))),
    is_paused=Field("is_paused", FLAG),
    is_waiting=Field("_is_waiting", FLAG),
    was_cut_short=Field("was_cut_short", FLAG),
    blocked_by=Field("blocked_by", Maybe(TEXT)),
    rested_at=Field("_rested_at", POINT),
    departed=Field("_departure", PAST_TICK),
    walk=Maybe(Row(POINT, EXTENT)),
    route=Maybe(ROUTE),
    sets_off_again=FLAG,
    looks_at_entity=Maybe(ENTITY),
    looks_at_point=Maybe(POINT),
)
DOORS = Record(
    needs_route=Field("_needs_route", FLAG), timer=Field("_timer", TIMER), is_watching=FLAG
)
APPROACH = Record(
    is_chasing=Field("is_chasing", FLAG),
    has_walked=Field("has_walked", FLAG),
    needs_route=Field("needs_route", FLAG),
    destination=Field("_goal", Maybe(POINT)),
    target_was=Field("_target_was", Maybe(POINT)),
    arrival=Field("_arrival", Maybe(Row(POINT, POINT))),
    progress=Field("_progress", Maybe(Row(PAST_TIME, EXTENT))),
    setbacks=Field("_setbacks", COUNT),
    is_on_its_walk=FLAG,
)

# Knowing

BELIEFS = Record(
    needs_as_of=Field("_needs_time", PAST_TIME),
    drift=Field("drift", ByName(NUMBER)),
    stands_at=Field("_stands_at", Maybe(Row(ENTITY, POINT))),
)
INVENTORY = Record(
    goods=Field("_goods", ListOf(NAME, dict.fromkeys)),
    things=Field("_things", Pairs(TEXT, Lenient(VALUE))),
    reserved=Field("_reserved", NAME_SET),
)
MEMORY = Record(forgotten=Field("_forgotten_at", Pairs(NAME, AMOUNT)), known=ENTITIES)
SENSOR = Record(name=TEXT, period=AMOUNT, due=Maybe(NUMBER), first=TIMER, repeat=TIMER)

# Deciding

TIMING = Record(
    worked=Field("_banked", COUNT),
    working_since=Field("_since", Maybe(PAST_TICK)),
    end=Field("_end", Number(1, math.inf)),
    deadline=Field("_deadline", EXTENT),
    update_period=Field("_update_period", Number(1, math.inf)),
    next_update=Field("_next_update", EXTENT),
    updates=Field("_updates", COUNT),
    last_update=Field("_last_update", COUNT),
)
STEP_CONDITIONS = Record(
    start=Field("_start", POINT),
    facts_at_start=Field("_at_start", _FACTS),
    place_at_start=Field("_place_at_start", FACT),
    drift_at_start=Field("_drift_at_start", ByName(NUMBER)),
    action=ACTION,
    excused_facts=NAME_SET,
    is_check_excused=FLAG,
    is_offer_excused=FLAG,
)
PLANNED_STEP = Record(action=ACTION, cost=EXTENT, duration=EXTENT, walk=EXTENT)
TRIAL = Record(
    duration=Field("duration", AMOUNT),
    chance=Field("_chance", SHARE),
    charged=Field("charged", NUMBER),
)
STEP = Record(
    phase=Field(
        "phase", Choice(walking=Phase.WALKING, acting=Phase.ACTING, catching_up=Phase.CATCHING_UP)
    ),
    began=Field("_first_tick", PAST_TICK),
    is_held=Field("is_held", FLAG),
    is_told_to_finish=Field("_is_told_to_finish", FLAG),
    is_displaced=Field("_is_displaced", FLAG),
    walk_deadline=Field("_walk_deadline", EXTENT),
    reserved=Field("_reserved", ENTITIES),
    timing=Field("_timing", TIMING),
    timer=Field("_timer", TIMER),
    then=Choice(look="_look", set_off="_set_off", work="_work", end_wait="_end_wait"),
    planned=PLANNED_STEP,
    approach=APPROACH,
    conditions=STEP_CONDITIONS,
    until=Maybe(CONDITIONS),
    paused_at=PAST_TIME,
    trial=Maybe(TRIAL),
    is_being_given_up=FLAG,
)
PLAN = Record(
    done=Field("done", COUNT),
    is_in_doubt=Field("is_in_doubt", FLAG),
    vanished=Field("vanished", _FACTS),
    start=Field("_start", POINT),
    speed=Field("_speed", EXTENT),
    goal=GOAL,
    aim=Maybe(_ALTERNATIVES),
    steps=ListOf(PLANNED_STEP),
    cost=EXTENT,
    bound=EXTENT,
    draws=ListOf(Pairs(NAME, Row(NUMBER, FLAG))),
    is_cut_short=FLAG,
)
TRIGGERS = Record(
    alarm=Field("alarm", Maybe(TEXT)),
    changed=Field("_changed", TOPICS),
    external=Field("external", TOPICS),
    foreseen=Field("foreseen", TOPICS),
    deadbands=Field("_deadbands", Optional(ByName(Row(UNBOUNDED, UNBOUNDED)))),
    second_look=Field("_second_look", Maybe(TEXT)),
    next_second_look=Field("_next_second_look", EXTENT),
    back_off=Field("_back_off", COUNT),
    rethink_due=Field("_rethink_due", EXTENT),
    timer=Field("_rethink_timer", TIMER),
)
_SIGNATURE = ListOf(Row(NAME, Maybe(ListOf(GROUND_CONDITION, tuple))), tuple)
_CLASS = ListOf(Lenient(VALUE), tuple)
_GROUPS = ListOf(GROUP, tuple)
SELECTION = Record(
    here=Field("here", POINT),
    signature=Field("_signature", _SIGNATURE),
    named=Field("named", NAME_SET),
    horizons=Field("horizons", Pairs(Row(GROUP, _CLASS), EXTENT)),
    mentions=Field(
        "mentions",
        Record(
            keys=Field("keys", ListOf(NAME, dict.fromkeys)),
            facts=Field("facts", ListOf(NAME, dict.fromkeys)),
        ),
    ),
)
OUTLOOK = Record(
    selection=Field("_selection", SELECTION),
    groups=Field("groups", ListOf(GROUP, frozenset, sort_by=in_fixed_order)),
    parameters=Field("_params", ListOf(GROUP, set, sort_by=in_fixed_order)),
    reach=Field("_reach", AMOUNT),
    denied=Field("denied", ListOf(ENTITY, dict.fromkeys)),
    spare=Field("spare", ListOf(ENTITY, set, sort_by=in_fixed_order)),
    useless=Field("_useless", ListOf(Row(_CLASS, _GROUPS), set, sort_by=in_fixed_order)),
    seen=Field("_seen", Pairs(ENTITY, Row(_CLASS, _GROUPS, POINT, UNBOUNDED))),
)
NEWS = Record(
    is_blocked=Field("_is_blocked", FLAG),
    changed=Field("_changed", ListOf(ENTITY, dict.fromkeys)),
    timer=Field("_timer", TIMER),
    outlook=Maybe(OUTLOOK),
)
IDLE_WATCH = Record(
    timer=Field("_timer", TIMER),
    last_seen=Maybe(ListOf(Row(ACTION, Maybe(POINT), Maybe(FLAG)))),
)
BINDING = Record(
    actions=ListOf(ACTION),
    goals=ListOf(Row(GOAL, NUMBER, Maybe(_ALTERNATIVES))),
    denied=Pairs(TASK, ENTITIES),
    chosen=ENTITIES,
    lifted=Pairs(TASK, ListOf(Maybe(ENTITY))),
    passed_over=ListOf(ListOf(ACTION, least=1)),
    standing_for_more=NAME_SET,
    openings=TOPICS,
    has_outlook_of_news=FLAG,
    outlook=Maybe(OUTLOOK),
    considered=Optional(ListOf(TASK)),
)
_TO_TARGET = Row(Maybe(NAME), AMOUNT, TEXT)
WALKS = Record(
    distance=Pairs(Row(POINT, POINT), EXTENT),
    least_distance=Pairs(Row(POINT, POINT), EXTENT),
    seconds=Pairs(Row(POINT, _TO_TARGET), EXTENT),
    door_leeway=Pairs(Row(_TO_TARGET), Row(EXTENT, EXTENT)),
    doors_on_the_way=Pairs(Row(POINT, _TO_TARGET), DOOR_SET),
    among_doors=Pairs(Row(POINT, _TO_TARGET, DOOR_SET), Row(EXTENT, Maybe(POINT))),
)
"""The questions that a search has asked about walks, with the answers that it had."""
SEARCH = Record(
    width=Field("_width", Number(1, 8, whole=True)),
    rounds=Field("_rounds", COUNT),
    one_by_one=Field("_one_by_one", NAMES),
    facts=_FACTS,
    position=POINT,
    speed=EXTENT,
    positions=ByName(POINT),
    walks=WALKS,
    effort=Maybe(COUNT),
    is_improving=FLAG,
    has_answer=FLAG,
    offered=EXTENT,
    done_since=ListOf(ACTION),
)
"""A search under a budget: its start, and the effort to spend on it again. None is all of it."""
_RANKED = ListOf(Row(GOAL, UNBOUNDED, Maybe(GOAL)))
DECISION = Record(why=TEXT, goals=_RANKED, rivals=Maybe(_RANKED), is_second_look=FLAG)
THINKING = Record(
    why=Field("why", TEXT),
    timer=Field("_wake_timer", TIMER),
    joined_again_at=Field("_idle_tick", WHOLE),
    lost_chases=Field("_lost_chases", Pairs(Row(NAME, NAME), COUNT)),
    triggers=Field("triggers", TRIGGERS),
    listens_for=Field(
        "requests",
        Record(
            a_way=Field("unblocking_topics", TOPICS),
            a_cheaper_way=Field("cheapening_topics", TOPICS),
        ),
    ),
    has_first_turn=FLAG,
    blocked=Pairs(
        NAME, Choice(unreachable=Reason.UNREACHABLE, budget=Reason.BUDGET, gave_up=Reason.GAVE_UP)
    ),
    witnesses=ListOf(
        Record(goal=GOAL, entities=ENTITIES, unmet=ListOf(Row(NAME, CONDITION)), topics=TOPICS)
    ),
    news=NEWS,
    idle_watch=IDLE_WATCH,
    binding=BINDING,
    decision=Maybe(DECISION),
    search=Maybe(SEARCH),
)

# Entities

AGENT = Record(
    speed=Field("_Agent__speed", EXTENT),
    margin=Field("margin", EXTENT),
    rethink_period=Field("rethink_period", EXTENT),
    phase=Field("_Agent__phase", Maybe(SHARE)),
    needs_timer=Field("_Agent__needs_timer", TIMER),
    inventory=Field("inventory", INVENTORY),
    needs=ListOf(Row(NAME, NUMBER, NUMBER, AMOUNT)),
    bounds=ByName(Row(UNBOUNDED, UNBOUNDED)),
    actions=ListOf(TASK),
    dropped_actions=NAMES,
    goals=ListOf(GOAL),
    dropped_goals=NAMES,
    pushed_goals=ListOf(Row(GOAL, Maybe(NAME))),
    facts_before_goals=ByName(_FACTS),
    sensors=ListOf(SENSOR),
    dropped_sensors=ListOf(TEXT),
    sensors_stopped_at=PAST_TIME,
    body=BODY,
    doors=DOORS,
    beliefs=BELIEFS,
    memory=MEMORY,
    experience=Maybe(EXPERIENCE),
    cooldowns=ListOf(Record(action=TASK, entities=ENTITIES, has_no_way=FLAG, timer=TIMER)),
    holds=ENTITIES,
    awaits=ENTITIES,
    claims=Pairs(NAME, AMOUNT),
    plan=Maybe(PLAN),
    step=Maybe(STEP),
    thinking=THINKING,
)
ENTITY_STATE = Record(
    name=NAME,
    tags=NAMES,
    position=POINT,
    capacity=UNBOUNDED,
    facts=_FACTS,
    deleted_facts=NAMES,
    shared_facts=ListOf(TEXT),
    offers=ListOf(TASK),
    dropped_offers=NAMES,
    attributes=ATTRIBUTES,
    agent=Maybe(AGENT),
)

# What is shared, and so is referred to by its row

ABSENT = Record(
    name=NAME,
    tags=NAMES,
    was_removed=FLAG,
    is_plain=FLAG,
    kept_as=Maybe(NAME),
    position=ANY_POINT,
    capacity=UNBOUNDED,
    facts=_FACTS,
    attributes=ATTRIBUTES,
)
"""An entity that is not in the world: it was removed, or a task's `targets` made it up."""
RECOLLECTION = Record(
    name=Field("name", NAME),
    position=Field("_position", POINT),
    capacity=Field("capacity", UNBOUNDED),
    is_forgotten=Field("removed", FLAG),
    owner=Field("owner", ENTITY),
    subject=Field("subject", ENTITY),
    seen_at=Field("seen_at", AMOUNT),
    in_sight=Field("in_sight", FLAG),
    notes=Field("_notes", FIELDS),
    tag=NAME,
    attributes=FIELDS,
)
TASK_ROW = Record(
    name=NAME,
    kept_as=Maybe(NAME),
    holder=Maybe(ENTITY),
    is_offered=FLAG,
    is_given=FLAG,
    digest=TEXT,
)
GOAL_ROW = Record(
    name=NAME,
    holder=Maybe(ENTITY),
    is_given=FLAG,
    kept_as=Maybe(NAME),
    has_function=FLAG,
    functions=Maybe(Lenient(Record(priority=VALUE, when=VALUE))),
    wording=Maybe(Lenient(ByName(VALUE))),
    alternatives=_ALTERNATIVES,
    priority=Maybe(NUMBER),
    repeat=FLAG,
    ways=Maybe(ListOf(NAME, tuple, least=1)),
    lead_only=Optional(FLAG),
    for_any=Pairs(NAME, NAME),
    for_all=Pairs(NAME, NAME),
)
ACTION_ROW = Record(
    task=TASK,
    target=Maybe(ENTITY),
    params=Pairs(NAME, ENTITY),
    pre=GROUND_CONDITIONS,
    effects=EFFECTS,
    cost=Maybe(AMOUNT),
    duration=Maybe(AMOUNT),
)
OBJECT = Record(kept_class=NAME, fields=FIELDS)
TABLES = {
    "absent": ABSENT,
    "recollections": RECOLLECTION,
    "tasks": TASK_ROW,
    "goals": GOAL_ROW,
    "actions": ACTION_ROW,
    "objects": OBJECT,
}

# The world

GAME_TIMER = Record(
    name=TEXT,
    nth_in_level=Maybe(COUNT),
    turn=TURN,
    call=Maybe(Lenient(VALUE)),
    set_by=Maybe(STEP_OF),
)
RESERVATION = Record(
    entity=ENTITY,
    holders=Pairs(Lenient(VALUE), Number(1, whole=True)),
    queue=Pairs(AGENT_NAME, TIMER),
)
BUDGET = Record(
    nodes_left=Field("_left", WHOLE),
    nodes_left_for_polls=Field("_left_for_polls", NUMBER),
    as_of=Field("_as_of", PAST_TICK),
    slices_owed=Field("_slices_owed", WHOLE),
    improved_at=Field("_improved_at", PAST_TICK),
    timer=Field("timer", TIMER),
    searches=ListOf(Maybe(AGENT_NAME)),
    improving=ListOf(Maybe(AGENT_NAME)),
    turns=ListOf(AGENT_NAME),
    polls=ListOf(AGENT_NAME),
)
THROTTLE = Record(timer=TIMER, queue=ListOf(AGENT_NAME))
LISTENER = Row(AGENT_NAME, Choice(plan="plan", news="news", doors="doors", step="step"))
WORLD = Record(
    format=COUNT,
    seed=VALUE,
    tick=COUNT,
    part_of_tick=Number(-1, 1),
    dimensions=_DIMENSIONS,
    random=RANDOM_STATE,
    streams=Pairs(Row(TEXT, COUNT), RANDOM_STATE),
    facts=_FACTS,
    deleted_facts=NAMES,
    entities=ListOf(ENTITY_STATE),
    removed_entities=NAMES,
    attributes=ATTRIBUTES,
    kept=ByName(ATTRIBUTES),
    kept_randoms=ByName(RANDOM_STATE),
    kept_experiences=ByName(EXPERIENCE),
    reservations=ListOf(RESERVATION),
    offers=Pairs(TASK, ListOf(NAME, dict.fromkeys)),
    offerers=Pairs(TASK, ENTITIES),
    classes=ListOf(Record(group=GROUP, signature=_SIGNATURE, order=ENTITIES)),
    timers=ListOf(GAME_TIMER),
    level_timers=ListOf(TEXT),
    aborts=ListOf(Record(agent=AGENT_NAME, cause=TEXT, has_failed=FLAG, timer=TIMER)),
    listeners=ListOf(Row(TOPIC, ListOf(LISTENER))),
    news_readers=ListOf(AGENT_NAME),
    next_phase=SHARE,
    budget=Maybe(BUDGET),
    throttle=Maybe(THROTTLE),
    routes=Optional(ROUTES),
)
"""A save is this, with a list for each of the `TABLES`."""

OUTLINE = Record(
    tick=COUNT,
    dimensions=_DIMENSIONS,
    entities=ListOf(Record(name=NAME, tags=NAMES, agent=Maybe(Record()))),
    absent=ListOf(Record(name=NAME, tags=NAMES, was_removed=FLAG, kept_as=Maybe(NAME))),
    removed_entities=NAMES,
    timers=ListOf(Record(name=TEXT, nth_in_level=Maybe(COUNT))),
    **{table: ListOf(Record()) for table in TABLES if table != "absent"},
)
"""The keys that are read first, as the rest refer to them."""
