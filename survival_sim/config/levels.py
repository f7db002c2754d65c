"""The levels that every survivor has, and the sorts of resource that are meant for them."""

FULL = 100
"""The top of every level."""

HEALTH = "health"
NEED_MET_BY = {"food": "hunger", "drink": "thirst", "shelter": "tiredness"}
NEEDS = tuple(NEED_MET_BY.values())
LEVELS = (*NEEDS, HEALTH)
OTHER = "other resource"
"""The tag of the kinds whose `kind` is "other"."""
RESOURCE_TAGS = (*NEED_MET_BY, "fire", OTHER)
