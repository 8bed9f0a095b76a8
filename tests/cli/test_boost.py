"""train --method boost, and what the other commands make of its model."""

import re

import pytest
from program import ROOT, keys_in, refused, rows_of, run, summary

FOREST_WORDS = re.compile(r"--sampl|--splitter|--trees|[Ff]orest |the trees|voting trees|impurity")


@pytest.fixture(scope="module")
def boost(train):
    return [*train, "--method", "boost", "--learning-rate", "0.3", "--max-leaves", "4"]


@pytest.fixture(scope="module")
def boosted(shared, boost):
    run(*boost, "--max-far", "0.02", "-o", shared / "boosted.rocwood")
    return shared / "boosted.rocwood"


def test_the_summary_has_boosters_in_place_of_a_forest(boosted, model, new_payments):
    result, forest = summary("inspect", boosted), summary("inspect", model)
    assert result["forest"] is forest["boost"] is None
    assert list(result) == list(forest)
    assert result["boost"].items() >= {"learning_rate": 0.3, "share": 1, "settings": 1}.items()
    assert 1 < result["boost"]["mean_leaves"] <= 4
    assert result["decision"]["far"] <= 0.02
    assert keys_in(result["boost"]) <= set(
        re.findall(r"`(\w+)`", (ROOT / "docs/reference/json.md").read_text())
    )

    evaluated = summary("evaluate", boosted, new_payments)
    assert evaluated["boost"] == result["boost"]
    assert evaluated["auc"] == pytest.approx(result["auc"], abs=0.08)
    decision = evaluated["decision"]
    predicted = rows_of(run("predict", boosted, new_payments).stdout)
    flagged = sum(row["prediction"] == "yes" for row in predicted)
    assert flagged == decision["false_alarms"] + decision["positives"] - decision["misses"]


def test_shared_flags_follow_the_method_in_any_order(train, tmp_path):
    flags = ["--max-features=2", "--max-depth=1", "--min-leaf=7", "--max-bins=16", "--patience=0"]
    first = summary(*train[:2], "--method=boost", *train[2:], *flags, "-o", tmp_path / "first")
    run(*train, *flags, "--method=boost", "--threads=1", "-o", tmp_path / "last")
    assert (tmp_path / "first").read_bytes() == (tmp_path / "last").read_bytes()
    facts = first["boost"]
    assert (facts["trees"], facts["max_features"]) == (60 * facts["members"], 2)
    assert facts["mean_depth"] <= 1


@pytest.mark.parametrize("words", ["--max-far 0.02", "--max-miss 0.1", "--importance --details"])
def test_the_words_fit_boosters(boost, words, tmp_path):
    report = tmp_path / "report.html"
    text = run(*boost, "--trees=2000", *words.split(), "--report", report).stdout
    assert text.startswith("On rows that the voting boosters never saw")
    assert re.search(r"^Boosting +\d+ boosters with [\d,]+ trees in all", text, re.MULTILINE)
    assert max(map(len, text.splitlines())) <= 100
    for view in (" ".join(text.split()), report.read_text()):
        assert "the boosters should" in view
        assert not FOREST_WORDS.search(view)


def test_unlabeled_rows_have_no_noise_per_tree(boost):
    unlabeled = summary(*boost, "--unlabeled")["unlabeled"]
    assert unlabeled["hidden_share"] is not None
    assert unlabeled["noise_per_tree"] is unlabeled["noise_bootstrap"] is None
    assert unlabeled["sampling_reason"].startswith("Boosters do not sample by class")


def test_too_few_members_are_named(boost):
    result = summary(*boost, "--members", "2")
    assert result["classes"]["negative"]["scored"] == pytest.approx(0.4 * 4000, rel=0.05)
    assert any("raise --members" in warning for warning in result["warnings"])
    assert "raise --members" in refused(*boost, "--members=1", "--max-far=0.001", code=1)


def test_compare_does_not_set_boosters_correlation_against_trees(model, boosted, new_payments):
    result = summary("compare", model, boosted, new_payments)
    assert [result[side]["boosted"] for side in "ab"] == [False, True]
    assert result["auc"]["b"] == pytest.approx(summary("evaluate", boosted, new_payments)["auc"])
    text = run("compare", model, boosted, new_payments).stdout
    assert "Only B has boosters" in text
    assert "would favour" not in text


@pytest.mark.parametrize(
    "words",
    [
        "--criterion gini",
        "--voting soft",
        "--sampling auto",
        "--sample-positives 5",
        "--sample-negatives 5",
        "--replace",
    ],
)
def test_a_forests_flag_is_refused(words):
    told = refused("train", "x.csv", *words.split(), "--method=boost", code=2)
    assert f"{words.split()[0]} is for --method forest" in told


@pytest.mark.parametrize(
    "flag", ["members", "patience", "learning-rate", "asymmetry", "subsample", "max-leaves", "l2"]
)
def test_a_boosters_flag_needs_the_method_and_a_fit_value(flag):
    told = refused("train", "x.csv", f"--{flag}=1", code=2)
    assert re.search(f"--{flag} is for --method boost( or additive)?; give that", told)
    assert f"--{flag} is -1" in refused("train", "x.csv", f"--{flag}=-1", "--method=boost", code=2)
