import re
from itertools import combinations
from xml.etree import ElementTree

import networkx as nx
import pytest
from hypothesis import given, settings

from goap import Action, AStarPlanner, Goal, Problem, add
from goap.analysis.drawing import to_dot, to_mermaid
from goap.analysis.drawing.layout import lay_out
from goap.analysis.drawing.pictures import to_svg
from goap.analysis.drawing.text import mermaid_warning
from goap.analysis.graphs import action_graph, search_graph
from tests.planners.strategies import related_problems


@settings(max_examples=20)
@given(related_problems(functions=True, targets=True))
def test_the_plan_is_marked_and_nothing_overlaps(problems):
    problem = problems[0]
    plan = AStarPlanner().plan(problem) or None
    steps = list(plan.steps) if plan else []
    actions, states = action_graph(problem, plan), search_graph(problem, plan, max_nodes=10)
    marked = {d["action"] for d in actions.nodes.values() if d["in_plan"] and "action" in d}
    assert marked == {step.action for step in steps}
    assert [d["step"] for d in states.edges.values() if d["in_plan"]] == steps
    for graph in (actions, states):
        layout = lay_out(graph, dict.fromkeys(graph, (80, 30)))
        boxes = layout.boxes.values()
        assert all(abs(a.x - b.x) > 80 or abs(a.y - b.y) > 30 for a, b in combinations(boxes, 2))
        for x, y in (point for route in layout.routes.values() for point in route):
            assert all(abs(x - box.x) > 39.9 or abs(y - box.y) > 15 for box in boxes)


def test_an_endless_search_is_cut_short():
    problem = Problem({}, Goal("never", {"x": True}), [Action("count", {}, {"n": add(1)})])
    graph = search_graph(problem, max_nodes=7)
    assert nx.is_tree(graph) and len(graph) == 7 and graph.graph["cut_short"]


@pytest.mark.parametrize("name", ['a"]; x -> y', "end\\", "a\nb", "<script>&lt;", "`%%{x}%%`"])
def test_names_stay_text(name):
    graph = action_graph(Problem({}, Goal(name, {name: True}), [Action(name, {}, {name: True})]))
    svg = ElementTree.fromstring(to_svg(graph))
    assert [element.text for element in svg].count(name.replace("\n", "\\n")) == 3
    bare = re.sub(r'"(?:[^"\\\n]|\\.)*"', "", to_dot(graph))
    assert bare.count("->") == 2 and not set(bare) & set('"\\<%')
    labels = re.findall(r'^  n\d+\(?\["(.*)"\]\)?$', to_mermaid(graph), re.MULTILINE)
    assert len(labels) == 3 and not set("".join(labels).replace("<br/>", "")) & set('"<>[]\\`%&')


def star(edges, label="x"):
    graph = nx.DiGraph((0, node) for node in range(1, edges + 1))
    nx.set_node_attributes(graph, label, "label")
    return graph


def test_mermaids_limits_are_warned_of_just_when_they_are_passed():
    assert mermaid_warning(star(500, "forty letters " * 3)) is None
    assert "unless maxEdges is raised from 500 to 501 in" in mermaid_warning(star(501))
    assert "unless maxTextSize is raised from 50000" in mermaid_warning(
        star(99, "\U00020000" * 300)
    )


def test_graphviz_is_told_to_settle_for_less_only_on_a_large_graph():
    assert "nslimit" in to_dot(star(151)) and "nslimit" not in to_dot(star(150))
    assert "splines=line" in to_dot(star(501)) and "splines" not in to_dot(star(500))
