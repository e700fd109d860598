"""The manual's links lead somewhere."""

import re
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

CHECKOUT = Path(__file__).parents[1]
PAGES = [CHECKOUT / "README.md", *sorted((CHECKOUT / "docs").glob("*.md"))]


def rendered(page):
    return MarkdownIt("js-default").render(page.read_text(encoding="utf-8"))


def anchors(page):
    """The ids that GitHub gives to the page's headings."""
    headings = re.findall(r"<h\d>(.*?)</h\d>", rendered(page))
    return {re.sub(r"<.*?>|&\w+;|[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def leads_somewhere(link, page):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    return target.exists() and (not anchor or anchor in anchors(target))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_pages_and_headings_that_exist(page):
    links = re.findall(r'<a href="(?!\w+:)(.*?)"', rendered(page))
    assert [link for link in links if not leads_somewhere(link, page)] == []
