"""A pygame-ce game that moves its own sprite: `pip install pygame-ce`. Click to plant a flower.

The bee's plans know nothing of the glass. The game reports each bump, and the bee plans again.
"""

import pygame
from pygame import Vector2

from goap import Agent, EngineNavigator, Entity, Goal, Point, Task, World

GLASSHOUSE = pygame.Rect(230, 60, 140, 110)


class Sip(Task):
    target = "flower"
    effects = {"has_sipped": True}
    reach, duration, retry_after = 20, 0.5, 60

    def on_finish(self, agent: Agent, flower: Entity) -> None:
        agent.world.remove(flower)

    def on_abort(self, agent: Agent, flower: Entity, cause: str) -> None:
        print(f"gave up on {flower.name}: {cause}")


class Garden:
    def __init__(self) -> None:
        self.flights: dict[Agent, tuple[Vector2, float]] = {}
        self.world = World(navigator=EngineNavigator(move=self.move, stop=self.flights.pop))
        goal = Goal("forage", {"has_sipped": True}, repeat=True)
        self.bee = self.world.add(Agent("bee", (90, 110), actions=[Sip], goals=goal, speed=140))
        self.planted = 0
        for spot in (300, 115), (160, 310), (420, 290), (560, 200):
            self.plant(spot)

    def plant(self, spot: Point) -> None:
        self.planted += 1
        self.world.add(Entity(f"flower {self.planted}", spot, "flower"))

    def move(self, agent: Agent, goal: Point, reach: float) -> None:
        self.flights[agent] = Vector2(goal), reach

    def update(self, dt: float) -> None:
        for agent, (goal, reach) in list(self.flights.items()):
            ahead = Vector2(agent.position).move_towards(goal, agent.speed * dt)
            if GLASSHOUSE.inflate(24, 24).collidepoint(ahead):
                del self.flights[agent]
                agent.blocked("it hit the glass")
                continue
            agent.position = tuple(ahead)
            if ahead.distance_to(goal) <= reach:
                del self.flights[agent]
                agent.arrived()
        self.world.update(dt)

    def draw(self, screen: pygame.Surface, font: pygame.Font) -> None:
        screen.fill("darkseagreen4")
        pygame.draw.rect(screen, "lightblue", GLASSHOUSE, border_radius=6)
        for flower in self.world.tagged("flower"):
            for angle in range(0, 360, 72):
                petal = Vector2(0, 8).rotate(angle) + flower.position
                pygame.draw.circle(screen, "hotpink", petal, 6)
            pygame.draw.circle(screen, "white", flower.position, 4)
        if self.bee.path:
            pygame.draw.aalines(screen, "white", False, self.bee.path)
        pygame.draw.aacircle(screen, "gold", self.bee.position, 11)
        pygame.draw.aacircle(screen, "black", self.bee.position, 11, 2)
        screen.blit(font.render(str(self.bee.step or "resting"), True, "white"), (12, 12))


def main() -> None:
    pygame.init()
    screen, font = pygame.display.set_mode((640, 380)), pygame.Font(size=26)
    garden, clock = Garden(), pygame.Clock()
    while True:
        for event in pygame.event.get():
            if event.type == pygame.QUIT:
                return
            if event.type == pygame.MOUSEBUTTONDOWN:
                garden.plant(event.pos)
        garden.update(min(clock.tick(60) / 1000, 0.1))
        garden.draw(screen, font)
        pygame.display.flip()


if __name__ == "__main__":
    main()
