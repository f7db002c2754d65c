"""A small file with entities, which reads as a problem and as a domain."""

YARD = """
position = [0, 0]
[entities.log]
tags = ["item"]
position = [2, 0]
facts = { kind = "wood", loose = true }
[entities.woodpile]
tags = ["pile"]
position = [4, 0]
facts = { takes = "wood", count = 0 }
[actions.pick_up]
target = "item"
pre = { "{target}.loose" = true, carrying = { none = true } }
effects = { "{target}.loose" = false, carrying = "{target}" }
[actions.store]
target = "pile"
params = { item = "item" }
pre = { carrying = "{item}", "{target}.takes" = { same_as = "{item}.kind" } }
effects = { carrying = { none = true }, "{target}.count" = { add = 1 } }
[goals.stocked]
conditions = { woodpile.count = { at_least = 1 } }
"""
