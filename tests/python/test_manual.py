"""Runs the manual's Python examples, and checks that its reference is complete."""

import importlib
import inspect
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


@pytest.mark.parametrize(
    "module", ["rocwood", "rocwood.dask", "rocwood.maps", "rocwood.plot", "rocwood.study"]
)
def test_the_reference_has_every_public_name(module):
    page = (ROOT / "docs/reference/python.md").read_text()
    headings = set(re.findall(r"^#+ (\S+)$", page, re.MULTILINE))
    imported = importlib.import_module(module)
    for name in set(imported.__all__) - {"__version__"}:
        assert f"{module}.{name}" in headings
        thing = getattr(imported, name)
        ours = [base for base in getattr(thing, "__mro__", []) if "rocwood" in base.__module__]
        for member in {key for base in ours for key in vars(base) if not key.startswith("_")}:
            # scikit-learn adds methods such as set_fit_request to its subclasses.
            is_ours = "sklearn" not in type(inspect.getattr_static(thing, member)).__module__
            if is_ours and f"\n{member} : " not in inspect.getdoc(thing):
                assert {f"{base.__name__}.{member}" for base in ours} & headings, member
