"""The studies' commands. tests/study checks their figures."""

import re

import pytest
from program import ROOT, keys_in, refused, run, summary

QUICK = {
    "split-dimension": ["--dimensions", "1-2,5"],
    "class-sampling": ["--sample-positives", "20,0.5", "--sample-negatives", "30,5%"],
    "one-sided-noise": ["--positives", "30", "--ratios", "1,2.5", "--noise", "0,20%"],
}


@pytest.fixture
def study(train):
    return lambda name, trials=3: ["study", name, *train[1:], "--trials", trials, *QUICK[name]]


@pytest.mark.parametrize("name", QUICK)
def test_results_depend_on_the_seed_and_not_on_threads(study, name):
    alone = summary(*study(name), "--threads", "1")
    assert summary(*study(name), "--threads", "3") == alone
    assert summary(*study(name), "--seed", "1") | {"seed": 0} != alone
    assert (alone["study"], alone["trials"], alone["voting"]) == (name, 3, "hard")


@pytest.mark.parametrize("name", QUICK)
def test_every_json_key_is_in_the_manual(study, name):
    manual = (ROOT / "docs/reference/json.md").read_text()
    keys = {key.removesuffix("_interval") for key in keys_in(summary(*study(name)))}
    assert keys <= set(re.findall(r"`(\w+)`", manual))


def test_lists_reach_the_study(study):
    dimensions = summary(*study("split-dimension"))["dimensions"]
    assert [each["max_features"] for each in dimensions] == [1, 2, 5]
    cells = summary(*study("one-sided-noise"))["cells"]
    counts = [(cell["unlabeled"], cell["hidden"]) for cell in cells]
    assert counts == [(30, 0), (30, 6), (75, 0), (75, 15)]


def test_the_text_tells_what_the_json_holds(study):
    result = summary(*study("split-dimension"))
    text = " ".join(run(*study("split-dimension")).stdout.split())
    assert f"median similarity is {result['similarity']['median']:.3f}" in text
    best = result["regions"][1]["best_in_fact"]["max_features"]
    assert re.search(rf"Region II At [^,]*, the best is dimension {best},", text)

    noise = study("one-sided-noise", trials=30)  # enough for a clear difference
    cell = summary(*noise)["cells"][-1]
    text = " ".join(run(*noise).stdout.split())
    errors = f"{cell['per_class']['error']:.1%} against {cell['bootstrap']['error']:.1%}"
    assert cell["error_difference_interval"][1] < 0
    assert f"lowers the error ({errors})" in text


def test_too_few_rows_are_bad_data(study):
    assert "remain to test on" in refused(*study("one-sided-noise"), "--positives", 500, code=1)
