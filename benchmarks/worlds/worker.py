"""Runs scenario files with whichever version is on the path, and prints each report as JSON.

It is run as a script, so that it does not import this version's `benchmarks` package.
"""

import json
import sys

from goap import AStarPlanner, NeedsPlanner
from survival_sim import Survival, load_scenario

PLANNERS = {"needs": NeedsPlanner, "astar": AStarPlanner}
MAX_NODES = 300  # as `survival-sim` sets it

if __name__ == "__main__":
    name, *files = sys.argv[1:]
    for file in files:
        planner = PLANNERS[name](max_nodes=MAX_NODES)
        print(json.dumps(Survival(load_scenario(file), seed=1, planner=planner).run()), flush=True)
