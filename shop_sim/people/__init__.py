"""The two kinds of agent: what they hold and remember."""
