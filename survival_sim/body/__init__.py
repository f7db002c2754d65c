"""Creatures, and a survivor's needs, costs and exploring."""
