"""Names that are markup somewhere. The rules below are those of Graphviz 2.42 and Mermaid 11."""

import html
import re
from xml.etree import ElementTree

import pytest

from goap import Action, Goal, Problem
from goap.analysis import action_graph, save_graph, to_dot, to_mermaid

NAMES = [
    *["end", "%% note", "%%{init: {}}%%", "a --> b", '"] x', "it's", "a[0]{1}(2)", "a|b;c", "]]>"],
    *["back\\slash\\", "\\N", "two\nlines", "\x1b[31m", "<script>x</script>", "&amp;", "#35;"],
    *["`x`", "**x** _y_", "direction TB", "fa:fa-car", "$$x$$", "\ufb02°°60¶ß", "é 木"],
]


def graph_of(name):
    return action_graph(Problem({}, Goal("goal", {"x": True}), [Action(name, {}, {"x": True})]))


def spelled_out(name):
    return name.replace("\n", "\\n").replace("\x1b", "\\x1b")


@pytest.mark.parametrize("name", NAMES)
def test_in_dot(name):
    label = re.search(r'n0 \[label="((?:[^"\\]|\\[\\"])*)\\ncost 1", ', to_dot(graph_of(name)))[1]
    assert html.unescape(re.sub(r"\\(.)", r"\1", label)) == spelled_out(name)


@pytest.mark.parametrize("name", NAMES)
def test_in_mermaid(name):
    label = re.search(r'n0\["(.*)<br/>cost 1"\]\n', to_mermaid(graph_of(name)))[1]
    assert not re.search(r'["<>%`*&]|direction\s', label)
    shown = re.sub(r"#(\d+);", lambda entity: chr(int(entity[1])), label)
    assert not re.search(r"\\n|\$\$|fa:fa-|\ufb02°|¶ß", shown)
    assert shown.replace("\u2060", "") == spelled_out(name)


@pytest.mark.parametrize("name", NAMES)
def test_in_svg(name, tmp_path):
    save_graph(graph_of(name), tmp_path / "graph.svg")
    elements = list(ElementTree.parse(tmp_path / "graph.svg").iter())
    assert spelled_out(name) in [element.text for element in elements]
    assert not any(element.tag.endswith("script") for element in elements)
