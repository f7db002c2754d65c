"""Running a whole simulation: its end, changes from outside, and replay."""
