"""The manual's Python examples run as they are written."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
EXAMPLES = [
    code
    for page in ("README.md", "docs/python.md")
    for code in re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)
]


@pytest.mark.parametrize("code", EXAMPLES, ids=range(len(EXAMPLES)))
def test_an_example_runs(code, home):
    exec(code, {})
    assert (home / "tasks" / "tasks.sqlite3").exists()


def test_every_page_is_listed_and_every_link_leads_somewhere():
    pages = [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]
    links = {
        (page.parent / target).resolve()
        for page in pages
        for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text())
    }
    assert [link for link in links if not link.exists()] == []
    assert [page.name for page in pages[1:] if f"docs/{page.name}" not in pages[0].read_text()] == []
