"""train, and the commands that share its summary."""

import gzip
import re

import pytest
from program import (
    ROOT,
    keys_in,
    make_table,
    public_data,
    refused,
    rows_of,
    run,
    summary,
    write_rows,
)

MARGINS = {"strength", "variance", "correlation", "correlation_debiased"}


@pytest.fixture
def votes(tmp_path):
    path = tmp_path / "votes.csv"
    path.write_text("y,a,b,c\n1,1,1,\n1,1,0,1\n1,,0,0\n0,0,0,\n0,1,0,0\n0,0,,0\n")
    return path


def test_the_summary_opens_with_the_finding_and_fits_one_screen(train):
    result = run(*train, "--max-far", "0.01")
    lines = result.stdout.splitlines()
    assert "catches" in lines[0]
    assert len(lines) <= 30
    assert max(map(len, lines)) <= 100
    assert "approximate" in result.stdout
    assert "not saved" in lines[-1]
    assert result.stderr == ""


def test_unlabeled_rows_fit_one_screen_and_are_numbered_as_in_the_file(tmp_path):
    rows = rows_of(make_table(tmp_path / "all.csv", "sightings", 2000).read_text())
    table = write_rows(tmp_path / "some.csv", [rows[0] | {"recorded": 2}] * 9 + rows)
    words = ["train", table, "--label=recorded", "--positive=1", "--negative=0", "--unlabeled"]
    assert len(run(*words, "-o", tmp_path / "m").stdout.splitlines()) <= 32
    result = summary(*words, "--oob-scores", tmp_path / "oob.csv")
    scores = {int(row["row"]): row["score"] for row in rows_of((tmp_path / "oob.csv").read_text())}
    likeliest = result["unlabeled"]["likely_positives"]
    assert likeliest
    assert all(float(scores[likely["row"]]) == likely["score"] for likely in likeliest)


def test_unlabeled_rows_are_not_offered_costs(tmp_path):
    words = ["train", make_table(tmp_path / "s.csv", "sightings", 500), "--label=recorded"]
    plain, unlabeled = (
        " ".join(run(*words, *more).stdout.split()) for more in ([], ["--unlabeled"])
    )
    assert "Set it with --max-far, --max-miss or --cost-miss." in plain
    assert "Set it with --max-miss or --max-far." in unlabeled


def test_details_give_every_feature_and_figure(train):
    text = run(*train, "--details", "--importance").stdout
    assert all(word in text for word in ["E_FAR", "debiased", "Brier", "new_device", "shuffled"])


def test_four_commands_share_the_json_shape(train, model, new_payments, votes):
    for words in [
        train,
        ["inspect", model],
        ["evaluate", model, new_payments],
        ["diagnose", votes, "--label", "y"],
    ]:
        result = summary(*words)
        classes, diagnostics = result["classes"], result["diagnostics"]
        assert result["rows"] == classes["positive"]["rows"] + classes["negative"]["rows"]
        assert {"label", "rows", "scored"} <= set(classes["positive"])
        assert result["auc_interval"][0] <= result["auc"] <= result["auc_interval"][1]
        assert all(set(diagnostics[name]) == MARGINS for name in ["positive", "negative", "all"])
        assert {"error_bound", "e_far", "e_miss", "regions"} <= set(diagnostics)
        assert {"rule", "threshold", "far", "det", "region"} <= set(result["decision"])
        assert result["features"] > 0
        assert result["curves"]["roc"]
        assert isinstance(result["warnings"], list)
        assert "unlabeled" not in result


def test_every_json_key_is_in_the_manual(train, model, new_payments):
    results = [summary(*train, "--unlabeled", "--cost-miss", "5")]
    results.append(summary("evaluate", model, new_payments))
    documented = set(re.findall(r"`(\w+)`", (ROOT / "docs/reference/json.md").read_text()))
    keys = {key.removesuffix("_interval") for key in keys_in(results)}
    assert keys <= documented


def test_inspect_repeats_the_training_summary(train, model):
    assert summary("inspect", model) == summary(*train, "--max-far", "2%")
    assert re.search(r"Categories +'shop', 'channel'", run("inspect", model).stdout)


def test_inspect_tells_dates_from_numbers(tmp_path):
    rows = [{"n": i % 7, "day": f"2024-01-{i % 28 + 1:02}", "y": i % 28 > 9} for i in range(99)]
    model = tmp_path / "m"
    result = summary("train", write_rows(tmp_path / "a.csv", rows), "--label", "y", "-o", model)
    assert [feature["type"] for feature in result["schema"]["features"]] == ["number", "date"]
    assert re.search(r"Numbers +'n'\nDates +'day'\n", run("inspect", model).stdout)


def test_diagnose_ranks_the_mean_votes(votes):
    # Positives score 1, 2/3 and 0, and negatives 0, 1/3 and 0: of 9 pairs, 6 are right and 2 tie.
    assert summary("diagnose", votes, "--label", "y")["auc"] == pytest.approx(7 / 9)
    assert summary("diagnose", votes, "--label=y", "--threshold=0.9")["decision"]["misses"] == 2


@pytest.mark.parametrize(
    ("flags", "path", "value"),
    [
        ("--trees 010", "forest.trees", 10),
        ("--max-features 1", "forest.max_features", 1),
        ("--max-features 1.0", "forest.max_features", 8),
        ("--max-features log2", "forest.max_features", 3),
        ("--max-depth 1", "forest.mean_leaves", 2),
        ("--voting hard", "forest.voting", "hard"),
        ("--sampling per-class", "forest.sampling", "per-class"),
        ("--sample-positives 30", "forest.sample_positives", 30),
        ("--sample-negatives 300 --replace", "forest.sample_negatives", 300),
        ("--sampling per-class --replace", "forest.replace", True),
        ("--unlabeled", "forest.sampling", "per-class"),
        ("--seed 18446744073709551615", "forest.seed", 2**64 - 1),
        ("--weights amount", "forest.weighted", True),
        ("--groups hour", "groups", 24),
        ("--ignore hour,shop", "features", 6),
        ("--positive no", "classes.positive.label", "no"),
        ("--no-oob", "auc", None),
        ("--threshold 0.25", "decision.threshold", 0.25),
        ("--max-far 0.7%", "decision.promise.limit", 0.007),
        ("--max-miss 0.2", "decision.rule", "max_miss"),
        ("--max-far 0.05 --holdout 0.3", "decision.promise.exact", True),
        ("--confidence 0.9", "confidence", 0.9),
        ("--cost-miss 9", "decision.costs.miss", 9),
        ("--cost-false-alarm 3", "decision.costs.false_alarm", 3),
        ("--prevalence 0.001", "decision.prevalence", 0.001),
    ],
)
def test_a_flag_reaches_the_result(train, flags, path, value):
    result = summary(*train, *flags.split())
    for key in path.split("."):
        result = result[key]
    assert result == value


@pytest.mark.parametrize(
    "flags",
    ["--min-leaf 9", "--criterion entropy", "--splitter random", "--max-bins 4", "--categorical 5"],
)
def test_a_flag_changes_the_trees(train, flags):
    assert summary(*train, *flags.split())["auc"] != summary(*train)["auc"]


def test_threads_and_the_source_of_the_rows_do_not_change_the_model(train, payments):
    from_file = run(*train, "--threads", "1", "-o", "-", text=False).stdout
    packed = gzip.compress(payments.read_bytes())
    piped = run("train", "-", *train[2:], "--threads", "2", "-o", "-", input=packed, text=False)
    assert piped.stdout == from_file
    assert b"catches" in piped.stderr
    assert b"catches" in run("inspect", "-", input=from_file, text=False).stdout


def test_oob_scores_give_the_reported_errors(train, payments, tmp_path):
    result = summary(*train, "--max-far", "0.02", "--oob-scores", tmp_path / "oob.csv")
    rows = rows_of((tmp_path / "oob.csv").read_text())
    assert [row["label"] for row in rows] == [row["fraud"] for row in rows_of(payments.read_text())]
    flagged = [row for row in rows if float(row["score"]) > result["decision"]["threshold"]]
    assert flagged == [row for row in rows if row["prediction"] == "yes"]
    assert sum(row["label"] == "no" for row in flagged) == result["decision"]["false_alarms"]


def test_rows_without_a_score_are_empty_and_counted(train):
    result = run(*train, "--trees", "3", "--oob-scores", "-")
    unscored = [row for row in rows_of(result.stdout) if row["score"] == ""]
    assert {(row["probability"], row["prediction"]) for row in unscored} == {("", "")}
    assert re.search(rf"rocwood: warning: .*{len(unscored):,} rows", result.stderr)


def test_rows_keep_their_numbers_when_others_are_dropped(tmp_path):
    rows = [{"x": i % 3 * 10 + i * 7 % 11, "y": "abc"[i % 3]} for i in range(90)]
    table = write_rows(tmp_path / "three.csv", rows)
    assert "--positive" in refused("train", table, "--label", "y", code=1)
    words = ["train", table, "--label=y", "--positive=c", "--negative=b", "--oob-scores", "-"]
    scored = rows_of(run(*words).stdout)
    assert len(scored) == 60
    assert all(rows[int(row["row"]) - 1]["y"] == row["label"] for row in scored)


def test_evaluate_refuses_the_classes_the_other_way_round(model, new_payments):
    assert "model detects 'yes'" in refused(
        "evaluate", model, new_payments, "--positive=no", code=1
    )


def test_evaluate_says_when_new_rows_break_the_promise(model, new_payments, tmp_path):
    assert "bear it out" in " ".join(run("evaluate", model, new_payments).stdout.split())
    rows = rows_of(new_payments.read_text())
    shifted = write_rows(tmp_path / "odd.csv", [row | {"hour": 2, "amount": 900} for row in rows])
    check = summary("evaluate", model, shifted)["decision"]["promise"]["check"]
    assert check["verdict"] == "broken"


def test_the_screening_table_flatters_a_model_that_ignores_its_groups(tmp_path):
    words = ["train", make_table(tmp_path / "s.csv", "screening", 2000), "--label", "disease"]
    grouped = summary(*words, "--trees=100", "--groups=patient")["auc"]
    assert 0.7 < grouped < summary(*words, "--trees=100", "--ignore=patient")["auc"] - 0.05


@pytest.mark.parametrize(
    ("name", "label", "trees", "rows", "least_auc"),
    [
        ("adult.csv.gz", "income", 100, 48_842, 0.89),
        ("sick.csv", "Class", 500, 3_772, 0.99),
        ("census_kdd.csv.gz", "class", 20, 299_285, 0.83),
    ],
)
def test_public_data_train_as_they_are(name, label, trees, rows, least_auc):
    result = summary("train", public_data(name), "--label", label, "--trees", trees)
    assert result["rows"] == rows
    assert result["auc"] > least_auc


@pytest.mark.parametrize("method", ["forest", "boost"])
def test_the_advice_for_a_single_group_names_the_option(payments, tmp_path, method):
    rows = [row | {"site": "A"} for row in rows_of(payments.read_text())[:600]]
    words = ["train", write_rows(tmp_path / "one.csv", rows), "--label", "fraud", "--trees", "20"]
    words += ["--groups", "site", "--method", method]
    assert "only one group; check --groups" in run(*words).stderr
    assert "check --groups" in refused(*words, "--cost-miss", "5", code=1)
