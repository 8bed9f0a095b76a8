import re

import pytest
from program import ROOT, keys_in, make_table, refused, rows_of, run, summary, write_rows


@pytest.fixture(scope="module")
def tune(train):
    return ["tune", *train[1:]]


def test_the_summary_is_that_of_train_with_the_search(tune, train, new_payments, tmp_path):
    model = tmp_path / "tuned.rocwood"
    tuned = summary(*tune, "--method=forest", "--max-far", "0.02", "-o", model)
    assert set(tuned) == {"tuning", *summary(*train)}
    assert summary("inspect", model) == tuned
    tuning = tuned["tuning"]
    assert (tuning["end"], tuning["width"]) == ("low_far", 0.02)
    assert tuning["gain"] == pytest.approx(tuning["area"] - tuning["default"]["area"])
    assert sum(setting["trees"] for setting in tuning["settings"]) == 60
    documented = set(re.findall(r"`(\w+)`", (ROOT / "docs/reference/json.md").read_text()))
    assert {key.removesuffix("_interval") for key in keys_in(tuning)} <= documented

    text = run("inspect", model).stdout
    assert "Tuning took the AUC up to 2% false alarms" in text
    assert re.search(r"correlation on negatives .* (raise|lower)\n", text)
    assert "60 trees of 2 tuned settings" in run("evaluate", model, new_payments).stdout


def test_groups_and_costs(tmp_path):
    visits = make_table(tmp_path / "visits.csv", "screening", 600)
    words = ["--label", "disease", "--groups", "patient", "--trees", "50", "--cost-miss", "100"]
    assert summary("tune", visits, *words)["tuning"]["end"] == "low_miss"


def test_a_spent_budget_is_told(tune):
    result = summary(*tune, "--budget", "1e-9")
    assert result["tuning"]["cut_short"]
    assert any("--budget" in warning for warning in result["warnings"])


@pytest.mark.parametrize("words", ["--budget 0", "--budget soon", "--min-leaf 3", "--no-oob"])
def test_bad_usage(tune, words):
    assert words.split()[0] in refused(*tune, *words.split(), code=2)


def test_groups_weights_and_unlabeled_rows_together(tmp_path):
    rows = rows_of(make_table(tmp_path / "visits.csv", "screening", 600).read_text())
    for index, row in enumerate(rows):
        row["weight"] = index % 4
    words = ["--label=disease", "--groups=patient", "--weights=weight", "--unlabeled", "--trees=40"]
    words += ["--max-miss=0.3", "--oob-scores", tmp_path / "oob.csv"]
    result = summary("tune", write_rows(tmp_path / "weighted.csv", rows), *words)
    present = [row for row in rows if row["weight"]]
    assert result["groups"] == len({row["patient"] for row in present})
    assert result["decision"]["promise"]["by_group"]
    assert all(result[kind]["weighted"] for kind in ("forest", "boost") if result[kind])
    assert 0 <= result["unlabeled"]["hidden_share"] <= 1
    scores = [row["score"] for row in rows_of((tmp_path / "oob.csv").read_text())]
    assert [score != "" for score in scores] == [row["weight"] > 0 for row in rows]

    # A row of zero weight has no say, whatever its label.
    labels = sorted({row["disease"] for row in rows})
    for row in rows[::4]:
        row["disease"] = labels[labels.index(row["disease"]) - 1]
    flipped = summary("tune", write_rows(tmp_path / "flipped.csv", rows), *words)
    assert flipped["tuning"] == result["tuning"]


OWN_KEYS = {
    "forest": ("criterion", "sampling"),
    "boost": ("max_leaves", "learning_rate", "asymmetry", "subsample"),
    "additive": (),
}


@pytest.mark.parametrize(
    "methods", [["forest"], ["boost"], ["additive"], [*OWN_KEYS]], ids="+".join
)
def test_the_method_limits_the_search_and_the_views_show_each_kind(methods, tmp_path):
    visits, model = make_table(tmp_path / "visits.csv", "screening", 400), tmp_path / "model"
    words = ["--method", *methods] if len(methods) == 1 else []
    result = summary(
        "tune", visits, "--label=disease", "--ignore=patient", "--trees=40", *words, "-o", model
    )
    settings, kinds = result["tuning"]["settings"], [kind for kind in OWN_KEYS if result[kind]]
    assert {setting["method"] for setting in settings if setting["share"] > 0} == set(kinds)
    assert {setting["method"] for setting in settings} == set(methods)
    for kind, keys in OWN_KEYS.items():
        own = [setting for setting in settings if setting["method"] == kind]
        if kind != "additive":
            assert sum(setting["trees"] for setting in own) == (result[kind] or {}).get("trees", 0)
        for key in keys:
            assert [setting for setting in settings if setting[key] is not None] == own
    assert sum(setting["share"] for setting in settings) == pytest.approx(1)

    text = run("inspect", model, "--details").stdout
    assert re.findall(r"^(forest|boost|additive): ", text, re.MULTILINE) == [
        each["method"] for each in settings
    ]
    words, mixing = " ".join(text.split()), result["tuning"]["mixing"]
    assert ("of the score." in words) == ("if they erred alike" in words) == (len(methods) > 1)
    assert ("guideline does not apply" in words) == ("forest" not in methods)
    assert [kind["method"] for kind in mixing["kinds"]] == kinds if mixing else len(methods) == 1
    documented = set(re.findall(r"`(\w+)`", (ROOT / "docs/reference/json.md").read_text()))
    assert keys_in(mixing or {}) | keys_in(result["additive"] or {}) <= documented
