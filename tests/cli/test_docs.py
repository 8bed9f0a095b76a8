"""Runs the shell blocks that the manual marks with <!-- run -->, and checks its other parts."""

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
FENCED = re.compile(r"^```.*?^```", re.MULTILINE | re.DOTALL)


def name_of(page):
    return str(page.relative_to(ROOT))


def links_of(page):
    """Each link within the repository, as a path and the anchor of a heading, or no anchor."""
    text = FENCED.sub("", page.read_text())
    links = re.findall(r'(?:\]\(|<img src=")(?!https?:)([^)#"\s]*)#?([^)"\s]*)', text)
    return [((page.parent / path).resolve() if path else page, anchor) for path, anchor in links]


def anchors_of(page):
    """As GitHub makes them."""
    headings = re.findall(r"^#+ (.*)", FENCED.sub("", page.read_text()), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_the_readme_has_commands_to_run():
    assert ROOT / "README.md" in MARKED


@pytest.mark.parametrize("page", MARKED, ids=name_of)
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


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links_lead_to_files_and_headings(page):
    links = links_of(page)
    assert [path for path, _ in links if not path.exists()] == []
    assert [link for link in links if link[1] and link[1] not in anchors_of(link[0])] == []


def test_the_readme_links_to_every_page():
    assert set(PAGES[1:]) - {path for path, _ in links_of(ROOT / "README.md")} == set()


def test_the_pages_that_sources_name_exist():
    folders = ("benchmarks", "cli", "include", "python", "src")
    paths = [path for name in folders for path in (ROOT / name).rglob("*.*")]
    texts = [path.read_text() for path in paths if path.suffix in (".cpp", ".hpp", ".py")]
    named = set(re.findall(r"docs/[\w/-]+\.md", "".join(texts)))
    assert named - set(map(name_of, PAGES)) == set()


@pytest.mark.parametrize("name", ["architecture.md", "development.md"])
def test_the_sources_that_pages_name_exist(name):
    text = (ROOT / "docs" / name).read_text()
    named = re.findall(r"`((?:cli|examples|include|python|src|tests)/[\w./]+)`", text)
    assert named
    assert [path for path in named if not (ROOT / path).exists()] == []


def test_the_cpp_example_is_from_the_project_that_is_built():
    example = (ROOT / "examples/library/screen.cpp").read_text()
    blocks = re.findall(r"```cpp\n(.*?)```", (ROOT / "docs/library.md").read_text(), re.DOTALL)
    assert blocks
    assert [line for line in "".join(blocks).splitlines() if line not in example] == []


def test_the_generated_pages_are_current(tmp_path):
    subprocess.run([sys.executable, ROOT / "scripts/write_reference.py", tmp_path], check=True)
    for name in ("python.md", "cpp.md"):
        committed = (ROOT / "docs/reference" / name).read_text()
        assert committed == (tmp_path / name).read_text(), "run `make docs`"
