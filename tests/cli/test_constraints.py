"""--increasing and --decreasing. tests/python/test_monotone.py checks that they hold."""

import pytest
from program import refused, rows_of, run, summary, write_rows


@pytest.fixture
def loans(tmp_path):
    rows = [
        {"id": i, "debt": i % 17, "shop": "abc"[i % 3], "bad": int(i % 17 in (3, 4, 12, 13, 14))}
        for i in range(200)
    ]
    return ["train", write_rows(tmp_path / "loans.csv", rows), "--label", "bad", "--ignore", "id"]


@pytest.mark.parametrize("column", ["debt", "Debt", "2"])
def test_the_model_keeps_and_names_a_constraint(loans, tmp_path, column):
    model = tmp_path / "loans.rocwood"
    run(*loans, "--trees", "50", "--increasing", column, "-o", model)
    assert summary("inspect", model)["schema"]["increasing"] == ["debt"]
    assert "Increasing" in run("inspect", model).stdout
    new = write_rows(tmp_path / "new.csv", [{"debt": i, "shop": "a"} for i in range(17)])
    scores = [float(row["score"]) for row in rows_of(run("predict", model, new).stdout)]
    assert scores == sorted(scores)
    assert scores[0] < scores[-1]


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("--decreasing shop", "--decreasing has 'shop', which is a category"),
        ("--increasing id", "--increasing has 'id', which is not a feature"),
        ("--increasing dept", "'debt'"),
        ("--increasing debt --decreasing 2", "'debt' cannot be both"),
    ],
)
def test_a_bad_constraint_is_named(loans, flags, words):
    assert words in refused(*loans, *flags.split(), code=1)
