"""Runs the manual's Python examples."""

import re

import pytest
from program import ROOT

BLOCK = re.compile(r"^```python\n(.*?)^```", re.MULTILINE | re.DOTALL)
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
WITH_EXAMPLES = [page for page in PAGES if BLOCK.search(page.read_text())]


def test_the_readme_has_an_example():
    assert ROOT / "README.md" in WITH_EXAMPLES


@pytest.mark.filterwarnings("error::rocwood.RocwoodWarning")
@pytest.mark.parametrize("page", WITH_EXAMPLES, ids=lambda page: page.name)
def test_examples_run_without_warnings(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec(compile("".join(BLOCK.findall(page.read_text())), page.name, "exec"), {})
