"""The levels that a survivor has, and the sorts of resource that change them."""

FULL = 100
"""The top of every level."""

NEED_MET_BY = {"food": "hunger", "drink": "thirst", "shelter": "tiredness"}
NEEDS = tuple(NEED_MET_BY.values())
LEVELS = (*NEEDS, "health")
RESOURCE_TAGS = (*NEED_MET_BY, "fire")
