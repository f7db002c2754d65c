"""Choosing a goal, planning for it and carrying the plan out. Start at `controller`."""
