"""`world.near` gives the same answer however often it is asked, as things come, move and go."""

import math
from random import Random

from goap import Entity, World


def test_near_agrees_with_measuring_everything():
    random, world = Random(1), World()

    def somewhere():
        return random.uniform(-20, 20), random.uniform(-20, 20)

    for number in range(60):
        world.add(Entity(f"thing {number}", somewhere()))
        if number % 3 == 1:
            random.choice(world.entities).position = somewhere()
        for _ in range(2):
            for _ in range(60):
                point, radius = somewhere(), random.choice([3, 11, math.inf])
                close = [e for e in world.entities if math.dist(point, e.position) <= radius]
                assert world.near(point, radius) == close
            if number % 5 == 4:
                world.remove(random.choice(world.entities))
