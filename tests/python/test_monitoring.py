"""Watching a model from Python."""

import pandas as pd
import pytest

import rocwood


def test_a_table_is_monitored_by_period(mixed):
    X, y = mixed
    X = X.drop(columns="when")
    model = rocwood.RocForestClassifier(40, max_far=0.1, random_state=0).fit(X[:400], y[:400])
    new = X[400:]
    assert model.monitor(new).status == "ok"

    days = pd.Series(pd.to_datetime(["2024-03-01"] * 200 + ["2024-03-02"] * 200))
    broken = new.assign(amount=new.amount.mask((days == days.max()).to_numpy()))
    found = model.monitor(broken, time=days)
    assert (found.status, found.features[0].feature) == ("alarm", "amount")
    assert [(each["from"], each.status) for each in found.periods] == [
        ("2024-03-01", "ok"),
        ("2024-03-02", "alarm"),
    ]
    assert "amount" in found.to_html()
    assert model.monitor(new.drop(columns="count")).features[0].change == "missing"


def test_a_matrix_in_other_units_draws_a_warning_and_an_alarm(numbers):
    X, y = numbers
    model = rocwood.RocBoostClassifier(random_state=0).fit(X, y)
    scaled = X * [100, 1, 1, 1, 1]
    with pytest.warns(rocwood.RocwoodWarning, match="outside the range") as caught:
        model.predict(scaled)
    assert len(caught) == 1
    worst = model.monitor(scaled).features[0]
    assert (worst.change, worst.factor) == ("scaled", pytest.approx(100, rel=0.1))
