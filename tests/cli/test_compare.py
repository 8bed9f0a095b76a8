"""rocwood compare, against evaluate and predict."""

import math
import re

import pytest
from program import ROOT, keys_in, make_table, refused, rows_of, run, summary, write_rows


@pytest.fixture(scope="module")
def trained(shared, train):
    def trained(name, *words):
        run(*train, *words, "-o", shared / name)
        return shared / name

    return trained


@pytest.fixture(scope="module")
def other(trained):
    return trained("other.rocwood", "--ignore", "amount", "--sampling", "per-class")


@pytest.fixture(scope="module")
def scored(model, new_payments):
    """The new rows, with the model's scores as they are and on another scale."""
    rows = rows_of(new_payments.read_text())
    for row, given in zip(rows, rows_of(run("predict", model, new_payments).stdout), strict=True):
        row["score"] = given["score"]
        row["points"] = 100 * math.log(float(given["score"]) + 0.01)
    return rows


def assert_as_evaluated(result, side, alone):
    assert result["auc"][side] == pytest.approx(alone["auc"])
    for end in ("low_far", "low_miss"):
        assert result[end][side] == pytest.approx(alone["partial_auc"][end])
    for rate in ("far", "det"):
        assert result[rate][side] == result[side][rate] == alone["decision"][rate]
    for rows in ("positive", "negative"):
        assert result[side][rows] == pytest.approx(alone["diagnostics"][rows])


@pytest.mark.parametrize("order", [1, -1])
def test_each_side_has_the_figures_of_evaluate(model, other, new_payments, order):
    models = [other, model][::order]
    result = summary("compare", *models, "-", input=new_payments.read_text())
    for side, path in zip("ab", models, strict=True):
        assert_as_evaluated(result, side, summary("evaluate", path, new_payments))
        widths = [(each["to"] - each["from"]) * each[side] for each in result["by_far"]]
        assert sum(widths) == pytest.approx(result["auc"][side])
    low, high = result["auc"]["difference_interval"]
    assert low < result["auc"]["b"] - result["auc"]["a"] < high


def test_a_column_may_be_a_number_to_one_and_a_category_to_the_other(tmp_path):
    def table(name, rows):
        cells = [{"code": i % 7, "x": i % 11, "y": int(i % 7 == 3 or i % 13 == 0)} for i in rows]
        return write_rows(tmp_path / name, cells)

    old, new = table("old.csv", range(300)), table("new.csv", range(300, 700))
    run("train", old, "--label=y", "--trees=20", "-o", tmp_path / "a")
    run("train", old, "--label=y", "--trees=20", "--categorical=code", "-o", tmp_path / "b")
    result = summary("compare", tmp_path / "a", tmp_path / "b", new)
    for side in "ab":
        assert_as_evaluated(result, side, summary("evaluate", tmp_path / side, new))


@pytest.mark.parametrize(("positive", "thresholds"), [("yes", [-1, 1]), ("no", [1, -1])])
def test_thresholds_flag_all_rows_or_none(model, trained, new_payments, positive, thresholds):
    flags_all = trained("all.rocwood", "--threshold", "-1")
    words = ["--threshold-a", "-1", "--threshold-b", "1", "--positive", positive]
    result = summary("compare", model, flags_all, new_payments, *words)
    assert [result[side]["threshold"] for side in "ab"] == thresholds
    assert [result["far"][side] for side in "ab"] == [int(t == -1) for t in thresholds]


def test_a_model_of_the_other_class_is_reversed(model, trained, new_payments):
    negative = summary("inspect", model)["classes"]["negative"]["label"]
    opposite = trained("opposite.rocwood", "--positive", negative, "--threshold", "0.9")
    alone = summary("evaluate", opposite, new_payments)
    result = summary("compare", model, opposite, new_payments)
    assert [result[side]["reversed"] for side in "ab"] == [False, True]
    assert result["auc"]["b"] == pytest.approx(alone["auc"])
    assert result["low_far"]["b"] == pytest.approx(alone["partial_auc"]["low_miss"])
    assert result["far"]["b"] == pytest.approx(1 - alone["decision"]["det"])
    assert result["det"]["b"] == pytest.approx(1 - alone["decision"]["far"])
    assert result["b"]["positive"] == pytest.approx(alone["diagnostics"]["negative"])

    result = summary("compare", model, opposite, new_payments, "--positive", negative)
    assert [result[side]["reversed"] for side in "ab"] == [True, False]
    assert_as_evaluated(result, "b", alone)


def test_a_column_on_another_scale_ranks_as_the_model_does(model, scored, tmp_path):
    table = write_rows(tmp_path / "scored.csv", scored)
    result = summary("compare", "points", model, table)
    assert result["regions"]
    for figure in [result["auc"], *result["regions"], *result["by_far"], *result["by_miss"]]:
        assert figure["difference_interval"] == [0, 0]
    assert result["far"] is result["a"]["far"] is result["a"]["positive"]["strength"] is None
    assert any("--threshold-a" in note for note in result["notes"])

    threshold = result["b"]["threshold"]
    result = summary("compare", "column:score", model, table, "--threshold-a", threshold)
    assert result["det"]["difference"] == result["far"]["difference"] == 0


def test_two_columns_find_their_classes_and_skip_empty_scores(tmp_path):
    cells = [("sick", 9, -1), ("sick", 2, -2), ("sick", "", 0), *[("well", 5, -3)] * 3]
    rows = [dict(zip(("state", "old", "new"), row, strict=True)) for row in cells]
    rows.append({"state": "well", "old": 1, "new": -2})
    result = summary("compare", "old", "new", write_rows(tmp_path / "t.csv", rows), "--label=state")
    assert result["classes"]["positive"].items() >= {"label": "sick", "scored": 2}.items()
    assert (result["auc"]["a"], result["auc"]["b"]) == (5 / 8, 7.5 / 8)
    assert "the 1 row for which A has no score" in result["warnings"][0]
    assert "only 2 rows" in result["warnings"][1]


def test_copies_of_a_row_in_one_group_do_not_narrow_the_interval(model, scored, tmp_path):
    def width(rows, *words):
        result = summary("compare", model, "amount", write_rows(tmp_path / "t.csv", rows), *words)
        low, high = result["auc"]["difference_interval"]
        return high - low

    rows = [row for row in scored if row["amount"]]
    assert width(rows * 4, "--groups", "payment_id") == pytest.approx(width(rows))
    assert width(rows * 4) == pytest.approx(width(rows) / 2, rel=0.15)


def test_the_groups_of_training_are_resampled(tmp_path):
    old = make_table(tmp_path / "old.csv", "screening", 600)
    new = make_table(tmp_path / "new.csv", "screening", 500, seed=1)
    run("train", old, "--label=disease", "--groups=patient", "--trees=20", "-o", tmp_path / "m")
    patients = {row["patient"] for row in rows_of(new.read_text())}
    assert summary("compare", tmp_path / "m", tmp_path / "m", new)["groups"] == len(patients)


def test_only_the_seed_changes_the_result(model, other, new_payments):
    words = ["compare", model, other, new_payments]
    assert summary(*words, "--threads", 1) == summary(*words, "--threads", 3)
    assert summary(*words)["auc"] != summary(*words, "--seed", 1)["auc"]


def test_the_text_names_the_better_side(model, new_payments):
    for sides, better in (["amount", model], "B"), ([model, "amount"], "A"):
        text = run("compare", *sides, new_payments, "--details").stdout
        assert text.startswith(f"{better} is better ")
        assert re.search(rf"^FAR up to 5% .* {better}$", text, re.MULTILINE)
        assert max(map(len, text.splitlines())) <= 100


def test_training_rows_draw_a_warning(model, payments):
    assert "flatters B" in run("compare", "amount", model, payments).stderr


def test_every_key_is_in_the_manual(model, other, new_payments):
    manual = (ROOT / "docs/reference/json.md").read_text()
    keys = keys_in(summary("compare", model, other, new_payments))
    assert [key for key in keys if f"`{key}`" not in manual] == []


@pytest.mark.parametrize(
    ("words", "code", "told"),
    [
        ("amout", 1, "'amout' is neither a model file nor a column"),
        ("absent.rocwood", 1, "No such file"),
        ("column:", 2, "the column's name"),
        ("amount --resamples 5", 2, "--resamples is 5; give a whole number from 100"),
        ("amount --confidence 1", 2, "--confidence is 1; give a share"),
        ("amount --threshold-a 7", 2, "from 0 to 1"),
    ],
)
def test_bad_requests_are_refused(model, new_payments, words, code, told):
    side, *flags = words.split()
    assert told in refused("compare", model, side, new_payments, *flags, code=code)


def test_one_class_is_refused(model, scored, tmp_path):
    rows = [row for row in scored if row["fraud"] == scored[0]["fraud"]]
    table = write_rows(tmp_path / "t.csv", rows)
    assert "needs both classes" in refused("compare", model, "score", table, code=1)


@pytest.fixture
def small(tmp_path):
    """Writes a small table, with more columns if given, and trains a named model on it."""

    def table(name, **more):
        rows = [
            {"x": i % 11, "y": i % 2, "z": i // 2 % 2, "g": i // 4, "h": i // 5}
            | {column: cell(i) for column, cell in more.items()}
            for i in range(120)
        ]
        return write_rows(tmp_path / f"{name}.csv", rows)

    def trained(name, words="", **more):
        run(
            "train",
            table(name, **more),
            "--label=y",
            "--trees=9",
            *words.split(),
            "-o",
            tmp_path / name,
        )
        return tmp_path / name

    return table, trained


def day(i):
    return f"{1 + i % 12:02}/{1 + i % 7:02}/2024"


@pytest.mark.parametrize(
    ("first", "second", "settled"),
    [
        ("--ignore=z", "--label=z --ignore=y", "--label=y"),
        ("--groups=g --ignore=h", "--groups=h --ignore=g", "--groups=g"),
        ("--missing=none", "--missing=void", "--missing=none"),
        ("--date-order=dmy", "--date-order=mdy", "--date-order=dmy"),
    ],
)
def test_models_that_read_files_differently_need_the_flag(small, first, second, settled):
    table, trained = small
    flag = settled.split("=")[0]
    more = {"day": day} if flag == "--date-order" else {}
    words = ["compare", trained("a", first, **more), trained("b", second, **more)]
    words.append(table("new", **more))
    assert f"trained with a different {flag}; give {flag}" in refused(*words, code=1)
    assert summary(*words, settled)["rows"] == 120


def test_a_column_of_dates_and_of_numbers_is_refused(small):
    table, trained = small
    a = trained("a", when=lambda i: f"2024-01-{1 + i % 28:02}")
    b = trained("b", when=lambda i: i % 28)
    for pair in (a, b), (b, a):
        told = refused("compare", *pair, table("new", when=lambda i: i), code=1)
        assert "'when' holds dates for one of A and B, and numbers for the other" in told


def test_models_of_a_file_without_a_header_read_another(tmp_path):
    bare, a, b = (tmp_path / name for name in ("bare.csv", "a", "b"))
    bare.write_text("".join(f"{i % 11},{i % 7},{int(i % 7 > 4)}\n" for i in range(120)))
    words = ["train", bare, "--no-header", "--label=last", "--trees=9"]
    run(*words, "--ignore=2", "-o", a)
    run(*words, "--categorical=1", "-o", b)
    result = summary("compare", a, b, bare)
    for side, model in ("a", a), ("b", b):
        assert_as_evaluated(result, side, summary("evaluate", model, bare))


def test_what_the_table_lacks_is_named(small):
    table, trained = small
    model, new = trained("a", extra=lambda i: i % 2), table("new", word=lambda i: "high")
    assert "'extra', which the model needs" in refused("compare", model, "x", new, code=1)
    assert "'word'" in refused("compare", "x", "word", new, "--label=y", code=1)
    assert "--label" in refused("compare", "x", "g", new, code=2)
    assert "not a rocwood model" in refused("compare", new, "x", new, "--label=y", code=1)
    assert "only one input" in refused("compare", "-", model, "-", code=2)
    assert "input" in refused("compare", model, "x", new, "--report", model, code=2)
