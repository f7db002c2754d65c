"""Every page can be found from the README, and the headings and source paths that it names exist.

A source path is code that starts with one of the project's folders. In a table whose heading names
a folder, code that ends in `.py` or `/` is a path within it.
"""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
README = ROOT / "README.md"
PAGES = sorted(ROOT.glob("docs/*.md"))
SOURCE = re.compile(r"`((?:goap|shop_sim|survival_sim|benchmarks|examples|tests|\.ci)/[\w./-]*)`")
RELATIVE = re.compile(r"`([\w/]+(?:\.py|/))`")


def prose_of(page):
    return re.sub(r"^```.*?^```", "", page.read_text(encoding="utf-8"), flags=re.M | re.S)


def anchors_of(page):
    headings = re.findall(r"^#+ (.+)", prose_of(page), re.M)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_the_readme_lists_every_page():
    table = prose_of(README).partition("## Manual")[2]
    assert sorted(ROOT / link for link in re.findall(r"\]\((docs/.+?)\)", table)) == PAGES


def test_links_to_headings_lead_to_headings():
    links = [
        (page, name, anchor)
        for page in [README, *PAGES]
        for name, anchor in re.findall(r"\]\(([\w./-]*)#([^)]+)\)", prose_of(page))
    ]
    assert links
    broken = [
        f"{page.name}: {name}#{anchor}"
        for page, name, anchor in links
        if anchor not in anchors_of(page.parent / name if name else page)
    ]
    assert broken == []


def missing_sources(prose):
    paths = SOURCE.findall(prose)
    for table in re.findall(r"(?:^\|.*\n)+", prose, re.M):
        head, _, rows = table.partition("\n")
        if folder := SOURCE.search(head):
            names = RELATIVE.findall(SOURCE.sub("", rows))
            paths += [f"{folder[1].rstrip('/')}/{name}" for name in names]
    return [path for path in paths if not (ROOT / path).exists()]


@pytest.mark.parametrize("page", [README, *PAGES], ids=lambda page: page.name)
def test_the_source_paths_exist(page):
    assert missing_sources(prose_of(page)) == []


def test_a_wrong_source_path_is_noticed():
    prose = "`goap/errors.py`, `goap/gone.py`\n| In `goap/model/` |\n| `goal.py`, `gone/` |\n"
    assert missing_sources(prose) == ["goap/gone.py", "goap/model/gone/"]
