"""Tasks, and how they become a planner's actions."""
