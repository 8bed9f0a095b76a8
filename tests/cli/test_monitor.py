"""Watching a model in use: monitor, the warning of predict, exit codes and the audit trail."""

import gzip
import json
import re

import pytest
from program import ROOT, keys_in, refused, rows_of, run, summary, write_rows


@pytest.fixture
def feed(new_payments, tmp_path):
    """Writes the new payments without their labels, with some cells of each row replaced."""

    def write(change, columns=None):
        rows = [row | change(row) for row in rows_of(new_payments.read_text())]
        names = [name for name in columns or rows[0] if name != "fraud"]
        return write_rows(tmp_path / "feed.csv", rows, names)

    return write


def alarms(found):
    return {f["feature"]: f["change"] for f in found["features"] if f["status"] == "alarm"}


def test_rows_like_the_training_rows_are_ok(model, feed):
    path = feed(lambda _: {})
    found = summary("monitor", model, path, "--fail-if-broken")
    assert found["status"] == "ok"
    flags = [row["prediction"] == "yes" for row in rows_of(run("predict", model, path).stdout)]
    assert found["alert_rate"] == sum(flags) / len(flags)
    piped = run("monitor", model, "-", input=gzip.compress(path.read_bytes()), text=False)
    assert piped.stdout.startswith(b"OK: nothing in 3,000 rows")
    documented = set(re.findall(r"`(\w+)`", (ROOT / "docs/reference/json.md").read_text()))
    by_hour = summary("monitor", model, path, "--time", "hour")
    assert {key.removesuffix("_interval") for key in keys_in(by_hour)} <= documented


@pytest.mark.parametrize(
    ("change", "named"),
    [
        (lambda row: {"amount": float(row["amount"]) * 100}, {"amount": "scaled"}),
        (lambda _: {"hour": 0}, {"hour": "constant"}),
        (lambda _: {"channel": "chip"}, {"channel": "constant"}),
        (lambda _: {"km_from_home": ""}, {"km_from_home": "missing"}),
        (lambda _: {"account_days": "old"}, {"account_days": "text"}),
        (
            lambda row: {"amount": row["account_days"], "account_days": row["amount"]},
            {"amount": "swapped", "account_days": "swapped"},
        ),
        (
            lambda row: {"shop": row["channel"], "channel": row["shop"]},
            {"shop": "unseen_levels", "channel": "unseen_levels"},
        ),
        (
            lambda row: {"shop": row["hour"], "hour": row["shop"]},
            {"shop": "unseen_levels", "hour": "text"},
        ),
    ],
)
def test_a_broken_feed_raises_an_alarm_that_names_the_column(model, feed, change, named, tmp_path):
    path, report = feed(change), tmp_path / "report.html"
    assert alarms(summary("monitor", model, path)) == named
    text = run("monitor", model, path, "--fail-if-broken", "--report", report, code=3).stdout
    assert text.startswith("Alarm: ")
    assert all(name in text.split("\n\n")[0] and name in report.read_text() for name in named)


def test_an_absent_column_is_a_finding_and_another_table_an_error(model, feed, new_payments):
    names = new_payments.read_text().splitlines()[0].split(",")
    path = feed(lambda _: {}, [name for name in names if name != "hour"])
    assert alarms(summary("monitor", model, path)) == {"hour": "missing"}
    assert "lacks" in refused("monitor", model, feed(lambda _: {}, names[:3]), code=1)


def test_a_fault_of_one_month_is_found_in_that_month(model, feed):
    def change(row):
        month = int(row["payment_id"][4:]) % 12 + 1
        return {"day": f"2024-{month:02}-15"} | ({"amount": ""} if month == 12 else {})

    found = summary("monitor", model, feed(change), "--time", "day")
    assert [period["status"] for period in found["periods"]] == ["ok"] * 11 + ["alarm"]
    assert found["periods"][-1]["from"] == "2024-12-15"
    assert found["periods"][-1]["changed"] == ["amount"]


def test_predict_warns_once_of_rows_out_of_range(model, feed):
    assert run("predict", model, feed(lambda _: {})).stderr == ""
    told = run("predict", model, feed(lambda row: {"amount": float(row["amount"]) * 1e4})).stderr
    assert told.count("warning") == 1
    assert "outside the range that training had for 'amount'" in told


def test_evaluate_fails_only_on_a_broken_promise(model, new_payments, tmp_path):
    run("evaluate", model, new_payments, "--fail-if-broken")
    rows = rows_of(new_payments.read_text())
    odd = {"amount": 900, "hour": 2, "km_from_home": 500, "new_device": "yes", "channel": "online"}
    path = write_rows(tmp_path / "odd.csv", [row | odd for row in rows])
    run("evaluate", model, path)
    found = json.loads(run("evaluate", model, path, "--fail-if-broken", "--json", code=3).stdout)
    assert found["decision"]["promise"]["check"]["verdict"] == "broken"


def test_the_model_and_its_report_say_how_it_came_about(train, model, payments, tmp_path):
    found = summary("inspect", model, "--report", tmp_path / "report.html")
    provenance = found["provenance"]
    assert provenance["version"] == found["version"]
    assert provenance["options"] == {"max_far": 0.02, "trees": 60}
    assert provenance["digest"] in (tmp_path / "report.html").read_text()

    copy, again = tmp_path / "copy.csv.gz", tmp_path / "again.rocwood"
    copy.write_bytes(gzip.compress(payments.read_bytes()))
    run("train", copy, *train[2:], "--max-far", "0.02", "-o", again, "--threads", "1")
    assert again.read_bytes() == model.read_bytes()
