"""The quick ways to weigh lookouts, note ground and play a dash, against the plain ones."""

import math
from itertools import count, pairwise, product
from types import SimpleNamespace

from hypothesis import given

from goap.agents import Route
from goap.grid import Grid, centre, visible_cells
from survival_sim.body.survey import Survey
from survival_sim.combat.battlefield import Battlefield
from survival_sim.combat.dash import Dashes, _towards
from survival_sim.config.combat import CHASE_SECONDS, MELEE_REACH, CombatRules
from survival_sim.config.terrain import SIDES, Terrain
from survival_sim.land.flood import Flood
from survival_sim.land.navigator import ApproximateNavigator
from survival_sim.land.rough_ways import cell_of
from survival_sim.land.waypoints import Waypoints
from tests.grid import brute_force as brute


def woods(rng):
    rows = ["".join(rng.choices(".T~", (10, 1, 1), k=23)) for _ in range(17)]
    return Terrain("\n".join(["." * 23, *rows]))


def steps_by_sets(grid, start):
    steps = {start: 0}
    for step in count(1):
        new = {(x + dx, y + dy) for (x, y), (dx, dy) in product(steps, SIDES)}
        if step % 2 == 0:
            beside = {(x + dx, y) for (x, y), dx in product(steps, (-1, 1))}
            new |= {(x, y + dy) for x, y in beside if not grid.is_blocked(x, y) for dy in (-1, 1)}
        new = {cell for cell in new if not grid.is_blocked(*cell) and cell not in steps}
        if not new:
            break
        steps |= dict.fromkeys(new, step)
    return steps


@given(rng=brute.randoms)
def test_a_flood_finds_the_steps_that_walls_add_and_a_new_wall_counts(rng):
    grid = brute.random_grid(rng)
    start = cell_of(brute.random_centre(rng, grid))
    grid.unblock(*start)
    in_the_open = steps_by_sets(Grid(grid.width, grid.height), start)
    cells, most = rng.sample(sorted(in_the_open), len(in_the_open)), rng.randint(0, 40)
    for wall in cells[:2]:
        flood, steps = Flood(grid, start, most), steps_by_sets(grid, start)
        for cell in cells:
            is_reached = steps.get(cell, math.inf) <= most
            assert flood.detour_to(cell) == (
                steps[cell] - in_the_open[cell] if is_reached else None
            )
        if wall != start:
            grid.block(*wall)


@given(rng=brute.randoms)
def test_a_floods_way_is_legal_and_no_longer_than_its_steps_anywhere_on_a_large_map(rng):
    patch, (left, top) = brute.random_grid(rng), (rng.randrange(70), rng.randrange(70))
    grid = Grid(left + patch.width, top + patch.height)
    for x, y in product(range(-1, patch.width), range(-1, patch.height)):
        if patch.is_blocked(x, y) and min(left + x, top + y) >= 0:
            grid.block(left + x, top + y)
    start, most = (left, top), rng.randint(0, 20)
    grid.unblock(*start)
    flood = Flood(grid, start, most)
    for cell, steps in steps_by_sets(grid, start).items():
        way = flood.way_from(cell)
        assert (way is None) == (steps > most)
        if way is not None:
            assert (way[0], way[-1]) == (cell, start)
            assert len(way) <= steps + 1
            assert all(brute.sees(grid, centre(a), centre(b)) for a, b in pairwise(way))


def test_a_flood_gives_up_on_a_very_long_walk():
    flood = Flood(Grid(100, 3, [(x, 1) for x in range(99)]), (0, 0), 128)
    assert flood.detour_to((90, 2)) > 0
    assert flood.detour_to((0, 2)) is None


@given(rng=brute.randoms)
def test_a_survey_notes_only_what_is_seen_and_going_where_it_says_misses_nothing(rng):
    terrain, radius = woods(rng), rng.choice((1, 5, 20))
    waypoints, seen = Waypoints(terrain), set()
    survey, every = Survey(waypoints), list(waypoints._by_square.values())
    while left := list(survey.unseen_among(every).values()):
        cell, facing = rng.choice(left).middle, rng.uniform(0, 360)
        view = visible_cells(terrain.sight, cell, radius, facing)
        survey.see(view, centre(cell), waypoints.ahead(centre(cell), facing, radius))
        assert survey.has_seen(cell)
        seen |= view
    assert all(cell in seen for cell in terrain.cells("grass") if survey.has_seen(cell))
    assert all(survey.has_seen(cell) for each in every for cell in waypoints.cells_of(each))


def test_a_cell_that_is_walled_up_need_not_be_seen():
    terrain = Terrain("....")
    waypoints = Waypoints(terrain)
    survey, every = Survey(waypoints), list(waypoints._by_square.values())
    survey.see({(0, 0), (1, 0), (2, 0)}, (0.5, 0.5), every)
    assert [part.middle for part in survey.unseen_among(every).values()] == [(3, 0)]
    terrain.build_wall((3, 0))
    assert not survey.unseen_among(every)


@given(rng=brute.randoms)
def test_the_waypoints_ahead_include_all_that_are_in_view_on_open_ground(rng):
    terrain = Terrain("\n".join(["." * 40] * 40))
    waypoints, radius = Waypoints(terrain), rng.uniform(1, 20)
    here, facing = brute.random_centre(rng, terrain.sight), rng.uniform(0, 360)
    view = visible_cells(terrain.sight, cell_of(here), radius, facing)
    assert view & set(waypoints._by_square.values()) <= set(waypoints.ahead(here, facing, radius))


def bites_at_every_step(field, route, speed, stay, predator):
    rules, walk, at, post = field.rules, Route(route, speed), predator.position, predator.post
    bites = chased = busy_until = now = 0
    while now < walk.seconds + stay + rules.predator_sight / speed:
        prey = walk.position(now)
        if (left_for := now - walk.seconds - stay) > 0:
            prey = _towards(route[-1], post or predator.position, -left_for * speed)
        gap = math.dist(at, prey)
        is_noticed = max(gap, math.dist(post or at, prey)) <= rules.predator_sight
        if now >= busy_until and is_noticed and field.sees(at, prey):
            if chased < CHASE_SECONDS:
                at = _towards(at, prey, min(gap, predator.speed / 4))
            if math.dist(at, prey) <= MELEE_REACH:
                bites, busy_until = bites + 1, now + rules.melee_seconds
        chased, now = chased + is_noticed / 4, now + 1 / 4
    return bites


@given(rng=brute.randoms)
def test_a_dash_costs_what_playing_every_step_gives_and_a_new_wall_counts(rng):
    terrain = woods(rng)
    field = Battlefield(CombatRules(melee_damage=1), terrain, ApproximateNavigator(terrain.walking))
    at, *route = (brute.random_centre(rng, terrain.walking) for _ in range(rng.randint(2, 5)))
    post, dashes = rng.choice((at, None)), Dashes(field)
    predator = SimpleNamespace(position=at, post=post, speed=rng.uniform(1, 4), strength=1)
    dash = tuple(route), rng.uniform(0.5, 4), rng.uniform(0, 15), predator
    for dx, dy in SIDES:
        assert dashes.wounds(*dash) == bites_at_every_step(field, *dash)
        if not terrain.walking.is_blocked(*(wall := cell_of((at[0] + dx, at[1] + dy)))):
            terrain.build_wall(wall)
