"""Every relative link in the Markdown leads to a file, and every anchor to a heading."""

import re
from collections import Counter

import pytest
from markdown_pages import FENCED, ROOT

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md"), *ROOT.glob("examples/**/*.md")])


def prose(page):
    return FENCED.sub("", page.read_text(encoding="utf-8"))


def anchors(page):
    """As GitHub makes them: a heading that comes again gets -1, -2 and so on."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    counts = Counter(re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings)
    return {f"{name}-{index}" if index else name for name, count in counts.items() for index in range(count)}


def links(page):
    """The text, the file and the anchor of each relative link."""
    for link in re.findall(r"\]\((?!\w+:)([^)]+)\)", prose(page)):
        path, _, anchor = link.partition("#")
        yield link, (page.parent / path).resolve() if path else page, anchor


def broken_links(page):
    return [
        link
        for link, file, anchor in links(page)
        if not file.exists() or (anchor and anchor not in anchors(file))
    ]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_resolve(page):
    assert broken_links(page) == []


def test_a_missing_file_or_heading_is_found(tmp_path):
    page = tmp_path / "page.md"
    page.write_text(
        "# The `site`'s edge\n```sh\n# code\n```\n[a](#the-sites-edge) [b](page.md#code) [c](gone.md)"
    )
    assert broken_links(page) == ["page.md#code", "gone.md"]


def test_the_readme_leads_to_every_page():
    readme = ROOT / "README.md"
    assert {page.resolve() for page in PAGES if page != readme} <= {file for _, file, _ in links(readme)}
