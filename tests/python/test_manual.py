"""Runs the manual's Python examples, and checks that its reference is complete."""

import importlib
import inspect
import re

import numpy as np
import pytest
from program import ROOT
from scipy.stats import spearmanr

BLOCK = re.compile(r"^```python\n(.*?)^```", re.MULTILINE | re.DOTALL)
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
WITH_EXAMPLES = [page for page in PAGES if BLOCK.search(page.read_text())]
SPECIES = ROOT / "docs/species.md"


def test_the_readme_has_an_example():
    assert ROOT / "README.md" in WITH_EXAMPLES


def run_examples(page):
    names = {}
    exec(compile("".join(BLOCK.findall(page.read_text())), page.name, "exec"), names)
    return names


@pytest.mark.filterwarnings("error::rocwood.RocwoodWarning")
@pytest.mark.parametrize("page", sorted({*WITH_EXAMPLES} - {SPECIES}), ids=lambda page: page.name)
def test_examples_run_without_warnings(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run_examples(page)


@pytest.mark.filterwarnings("error::rocwood.RocwoodWarning")
def test_the_species_maps_show_what_their_page_says(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = run_examples(SPECIES)
    maps, land = names["maps"], names["land"]
    assert all((cells.mask == ~land).all() for cells in maps.values())
    truth, naive, today, _, warmer, outside = (cells.compressed() for cells in maps.values())
    assert spearmanr(today, truth).statistic > max(spearmanr(naive, truth).statistic, 0.9)

    def centre(layer, scores):
        return np.average(names[layer][land], weights=scores)

    assert centre("east", naive) > centre("east", today) + 3
    assert centre("height", warmer) > centre("height", today) + 100
    beyond = names["warmth"][land] + 1.5 > names["X"].warmth.max()
    assert beyond.any()
    assert outside[beyond].all()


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
