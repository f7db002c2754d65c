"""The speed of `AStarPlanner` beside goap-ai, goapauto and pyperplan."""
