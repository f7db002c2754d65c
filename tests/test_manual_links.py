"""Every page can be found from the README, and every link to a heading leads to one."""

import re
from pathlib import Path

ROOT = Path(__file__).parent.parent
README = ROOT / "README.md"
PAGES = sorted(ROOT.glob("docs/*.md"))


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
