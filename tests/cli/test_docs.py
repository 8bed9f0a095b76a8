"""Runs the shell blocks that the manual marks with <!-- run -->, and follows its links."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from program import PROGRAM, ROOT

MARK = "<!-- run -->"
BLOCK = re.compile(rf"^{MARK}\n+```(?:sh|bash)\n(.*?)^```", re.MULTILINE | re.DOTALL)
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
MARKED = [page for page in PAGES if MARK in page.read_text().splitlines()]


def test_the_readme_has_commands_to_run():
    assert ROOT / "README.md" in MARKED


@pytest.mark.parametrize("page", MARKED, ids=lambda page: page.name)
def test_marked_commands_succeed(page, tmp_path):
    """A page's blocks run in order in one shell, in a folder that holds only examples/."""
    text = page.read_text()
    blocks = BLOCK.findall(text)
    assert len(blocks) == text.splitlines().count(MARK), "a mark must come before a sh block"
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    folders = [PROGRAM.parent, Path(sys.executable).parent, os.environ["PATH"]]
    result = subprocess.run(
        ["bash", "-euxo", "pipefail", "-c", "".join(blocks)],
        cwd=tmp_path,
        env=os.environ | {"PATH": os.pathsep.join(map(str, folders))},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=300,
        check=False,
    )
    assert result.returncode == 0, result.stderr


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#\s]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []
