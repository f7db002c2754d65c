"""Random shops and survival worlds, run under both planners with every invariant checked."""
