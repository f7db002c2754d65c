"""`world.near` gives the same answer however often it is asked, as things come, move and go."""

import math
from random import Random

from goap import Agent, Entity, World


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


def test_near_follows_walkers_in_and_out_of_the_places_that_are_asked_about():
    random, world = Random(2), World()

    def somewhere():
        return random.uniform(-30, 30), random.uniform(-30, 30)

    questions = [(somewhere(), random.choice([0, 2, 4, 11.5, 28, 29])) for _ in range(20)]
    for number in range(200):
        if number % 5 == 0:
            world.add(Agent(f"walker {number}", somewhere(), speed=random.uniform(1, 9)))
        elif number % 20 == 19:
            world.remove(random.choice(world.agents))
        elif number % 7 == 0:
            random.choice(world.agents).position = somewhere()
        elif number % 7 == 1:
            random.choice(world.agents).speed = random.uniform(1, 9)
        random.choice(world.agents).walk_to(somewhere())
        world.update(random.uniform(0, 1))
        for point, radius in questions:
            close = [e for e in world.entities if math.dist(point, e.position) <= radius]
            assert world.near(point, radius) == close


def test_near_is_right_when_asked_about_more_places_than_it_keeps():
    world = World()
    flag = world.add(Entity("flag", (0, 0)))
    for x in range(8, 40_000, 8):
        flag.position = 0, x % 80
        assert world.near((x, 0), 3) == []
        assert world.near((0, 0), 9) == ([flag] if x % 80 < 9 else [])
