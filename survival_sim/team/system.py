"""Assembles the led teams of one world. A team with no leader has nothing added."""

from collections.abc import Mapping, Sequence
from functools import partial

from survival_sim.body.survivor import Survivor, SurvivorTemplate
from survival_sim.combat.battlefield import Battlefield
from survival_sim.combat.threat import Assessments
from survival_sim.config.kinds import Kind
from survival_sim.team.fetching import fetching
from survival_sim.team.guarding import StandGuard, guarding
from survival_sim.team.orders import Orders
from survival_sim.team.rallying import CloseRanks
from survival_sim.team.scouting import Reconnoitre, scouting
from survival_sim.team.tactics import Tactics
from survival_sim.team.team import Team


def led_teams(
    survivors: Sequence[Survivor],
    template: SurvivorTemplate,
    kinds: Mapping[str, Kind],
    field: Battlefield,
    assessments: Assessments,
) -> dict[str, Team]:
    teams, senses = {}, template.scenario.senses
    for leader in (survivor for survivor in survivors if survivor.spec.leader):
        members = [survivor for survivor in survivors if survivor.team == leader.team]
        orders: Orders = {}
        for task in (Reconnoitre(senses, orders), StandGuard(senses, orders), CloseRanks(orders)):
            for member in members:
                member.actions.add(task)
        teams[leader.team] = Team(
            leader,
            members,
            orders,
            attacks=Tactics(field, assessments),
            errands=(
                partial(fetching, kinds=kinds, orders=orders),
                guarding,
                partial(scouting, orders=orders, waypoints=template.waypoints),
            ),
        )
    return teams
