"""Assembles the led teams of one world. A team with no leader has nothing added."""

from collections.abc import Mapping, Sequence
from functools import partial

from goap.agents import keep_all
from survival_sim.body.survivor import Survivor, SurvivorTemplate
from survival_sim.combat.battlefield import Battlefield
from survival_sim.combat.threat import Assessments
from survival_sim.config.kinds import Kind
from survival_sim.team.attacking import Attack
from survival_sim.team.fetching import Fetch, fetching, give_hand_overs
from survival_sim.team.guarding import Guard, StandGuard, guarding
from survival_sim.team.orders import Orders
from survival_sim.team.rallying import CloseRanks, Rally
from survival_sim.team.scouting import Reconnoitre, Scout, scouting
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
        give_hand_overs(members, kinds, orders)
        keep_all(leader.world, Attack, Fetch, Guard, Rally, Scout, field)
        leader.world.keep("assessments", assessments)
        leader.world.keep("kinds", kinds)
        teams[leader.team] = Team(
            leader,
            members,
            orders,
            attacks=Tactics(field, assessments),
            errands=(
                partial(fetching, kinds=kinds),
                guarding,
                partial(scouting, orders=orders, waypoints=template.waypoints),
            ),
        )
    return teams
