"""threshold, and the rules for alerts, precision and review."""

import json
import re

import pytest
from program import ROOT, keys_in, refused, rows_of, run, summary, write_rows

FIXTURES = ROOT / "tests/fixtures"
RULES = ["--max-alerts 0.02", "--min-precision 0.3", "--max-far 0.01 --max-miss 0.3"]


@pytest.mark.parametrize("rule", RULES)
def test_a_rule_is_set_later_as_in_training_and_is_checked(
    rule, train, model, new_payments, tmp_path
):
    changed = tmp_path / "changed.rocwood"
    found = summary("threshold", model, *rule.split(), "-o", changed)
    assert found == summary("inspect", changed)
    trained = summary(*train, *rule.split())
    assert found["provenance"] == trained["provenance"]
    assert 0 <= trained["decision"]["alert_rate"] - found["decision"]["alert_rate"] < 0.001

    def checks(path, code):
        words = ["evaluate", changed, path, "--json", "--fail-if-broken"]
        decision = json.loads(run(*words, code=code).stdout)["decision"]
        return decision, decision["promise"]["check"]

    decision, check = checks(new_payments, 0)
    measure = {"max_alerts": "alert_rate", "min_precision": "precision"}.get(
        decision["rule"], "far"
    )
    assert check["rate"] == pytest.approx(decision[measure])
    odd = {"amount": 900, "hour": 2, "km_from_home": 500, "new_device": "yes", "channel": "online"}
    rows = [row | odd for row in rows_of(new_payments.read_text())]
    assert checks(write_rows(tmp_path / "odd.csv", rows), 3)[1]["verdict"] == "broken"


def test_two_limits_add_an_action_and_both_are_checked(model, new_payments, tmp_path):
    changed = tmp_path / "changed.rocwood"
    assert "need review" in run("threshold", model, *RULES[2].split(), "-o", changed).stdout
    rows = rows_of(run("predict", changed, new_payments, "--keep", "fraud").stdout)
    before = rows_of(run("predict", model, new_payments).stdout)
    assert "action" not in before[0]
    assert [row["probability"] for row in rows] == [row["probability"] for row in before]
    assert all((row["action"] == "flag") == (row["prediction"] == "yes") for row in rows)
    review = summary("evaluate", changed, new_payments)["decision"]["review"]
    assert review["share"] == pytest.approx(sum(row["action"] == "review" for row in rows) / 3000)
    frauds = [row["action"] for row in rows if row["fraud"] == "yes"]
    assert review["promise"]["check"]["rate"] == pytest.approx(frauds.count("clear") / len(frauds))

    swap = {"yes": "no", "no": "yes"}
    cleared = [row["action"] == "clear" for row in rows]
    table = rows_of(new_payments.read_text())
    hidden = [
        row | {"fraud": swap[row["fraud"]]} for row, c in zip(table, cleared, strict=True) if c
    ]
    path = write_rows(tmp_path / "hidden.csv", hidden)
    assert "miss rate is 100%" in run("evaluate", changed, path, "--fail-if-broken", code=3).stderr


def test_a_column_of_scores_takes_every_role(new_payments):
    words = [
        "threshold",
        new_payments,
        "--scores",
        "amount",
        "--label",
        "fraud",
        "--max-far",
        "0.1",
    ]
    found = summary(*words, "--segments", "channel", "--every-segment", "--amounts", "amount")
    assert max(segment["far"] for segment in found["segments"]) < 0.1
    amounts = [float(row["amount"]) for row in rows_of(new_payments.read_text())]
    assert found["decision"]["threshold"] in amounts
    assert found["score_range"] == {"low": min(amounts), "high": max(amounts)}
    assert found["decision"]["amounts"]["caught"] > found["decision"]["det"]
    timed = summary(*words, "--max-miss", "0.5", "--time", "account_days", "--groups", "payment_id")
    assert timed["decision"]["promise"]["periods"] == len(timed["backtest"]["periods"]) == 8
    assert summary(*words, "--sampling-weights", "hour")["decision"]["promise"]["weighted"]
    documented = set(re.findall(r"`(\w+)`", (ROOT / "docs/reference/json.md").read_text()))
    assert {key.removesuffix("_interval") for key in keys_in([found, timed])} <= documented
    words[3] = "amout"
    assert "model" not in refused(*words, code=1)


@pytest.mark.parametrize(
    ("words", "told"),
    [
        ("", "give a rule"),
        ("--max-far 0.1 --calibrate", "--calibrate needs labelled rows"),
        ("--max-far 0.1 --segments shop", "--segments is for a table"),
        ("--max-alerts 0.1 --max-far 0.1", "give only one"),
        ("x.csv --scores s --max-far 0.1", "no model"),
    ],
)
def test_bad_usage(model, words, told):
    assert told in refused("threshold", model, *words.split(), code=2)


def test_tune_aims_at_the_false_alarms_that_the_rule_leaves(train):
    found = summary("tune", *train[1:], "--method", "forest", "--max-alerts", "0.1")
    assert found["decision"]["alert_rate"] < 0.1
    assert found["tuning"]["end"] == "low_far"
    assert 0.07 < found["tuning"]["width"] < 0.1  # 3% of the rows are positive


def test_a_model_of_format_1_needs_rows(tmp_path):
    words = ["threshold", FIXTURES / "format-1.rocwood", "--max-far", "0.3"]
    assert "format 1" in refused(*words, code=1)
    table = FIXTURES / "format-1.csv"
    run(*words, table, "--label", "prediction", "-o", tmp_path / "new.rocwood")
    scores = rows_of(run("predict", tmp_path / "new.rocwood", table).stdout)
    for key in ("score", "probability"):
        assert [row[key] for row in scores] == [row[key] for row in rows_of(table.read_text())]
    assert (
        summary("threshold", tmp_path / "new.rocwood", "--max-far", "0.4")["decision"]["far"] < 0.4
    )


def test_the_model_of_format_2_gives_what_it_gave():
    model, table = FIXTURES / "format-2.rocwood", FIXTURES / "format-2.csv"
    assert model.read_bytes()[12] == 2
    saved = rows_of(table.read_text())
    for row, expected in zip(rows_of(run("predict", model, table).stdout), saved, strict=True):
        assert row == {
            key: expected[key] for key in ("score", "probability", "prediction", "action")
        }
    for rule, threshold in json.loads((FIXTURES / "format-2.json").read_text()).items():
        assert summary("threshold", model, *rule.split())["decision"]["threshold"] == threshold
    assert len(summary("monitor", model, table)["features"]) == 5
