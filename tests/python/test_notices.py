"""Notices in Python's words, and what follows from the table of options."""

import inspect
import json
import pickle
import re
import subprocess
import sys

import numpy as np
import pytest
from program import ROOT, summary

import rocwood
from rocwood import RocBoostClassifier, RocForestClassifier, RocwoodWarning, _core

FLAG = re.compile(r"(?<![\w(-])--[a-z]+[a-z-]*(?![\w:)-])")


def visible_text(page):
    return re.sub(r"<(style|script)>.*?</\1>|<[^>]*>", " ", page, flags=re.DOTALL)


@pytest.mark.parametrize(
    "parameters",
    [{}, {"max_far": 0.1}, {"unlabeled": True, "sampling": "bootstrap", "cost_miss": 2}],
)
def test_every_view_names_parameters_and_no_flags(numbers, parameters, tmp_path):
    RocForestClassifier(30, random_state=0, **parameters).fit(*numbers).save(tmp_path / "model")
    result = rocwood.load(tmp_path / "model").summary_
    parameter, flag = ("RocBoostClassifier", "--method boost")
    if "unlabeled" in parameters:
        parameter, flag = ("sampling=", "--sampling per-class")
    for view in (result.to_text(), result.to_json(), visible_text(result.to_html())):
        assert parameter in " ".join(view.split())
        assert FLAG.findall(view) == []
    for_shell = summary("inspect", tmp_path / "model")["notices"]
    assert [each["code"] for each in for_shell] == [each.code for each in result.notices]
    assert any(flag in each["message"] for each in for_shell)


def test_a_column_that_looks_like_a_flag_keeps_its_name(numbers):
    pandas = pytest.importorskip("pandas")
    X = pandas.DataFrame({"a": numbers[0][:, 0], "it's --trees": numbers[1]})
    with pytest.warns(RocwoodWarning) as caught:
        model = RocForestClassifier(30, random_state=0).fit(X, numbers[1])
    (warning,) = [each.message for each in caught if each.message.code == "label_copy_columns"]
    assert "it's --trees" in str(warning)
    assert str(warning).endswith("Leave it out.")
    assert pickle.loads(pickle.dumps(warning)).code == "label_copy_columns"
    (notice,) = [each for each in model.summary_.notices if each.code == "label_copy_columns"]
    assert notice.to_dict() == {
        "code": "label_copy_columns",
        "severity": "warning",
        "message": str(warning),
        "count": 1,
        "arguments": {"columns": ["it's --trees"]},
    }


def test_errors_carry_their_codes(numbers, tmp_path):
    with pytest.raises(ValueError, match="leave out oob_score=False, or add holdout") as caught:
        RocForestClassifier(max_far=0.1, oob_score=False).fit(*numbers)
    assert caught.value.code == "needs_scores"
    with pytest.raises(FileNotFoundError) as caught:
        rocwood.load(tmp_path / "absent")
    assert caught.value.code == "cannot_read_model"


def test_a_code_stands_once_in_the_catalogue():
    text = "".join(path.read_text() for path in (ROOT / "src/base/catalogue").glob("*.hpp"))
    codes = re.findall(r"^(?:\w*ERROR|WARNING|NOTE|ADVICE)\(\s*(\w+),", text, re.MULTILINE)
    page = (ROOT / "docs/reference/notices.md").read_text()
    assert sorted(codes) == sorted(set(re.findall(r"^\| `(\w+)` \|", page, re.MULTILINE)))


def test_every_option_in_the_catalogue_exists():
    text = "".join(path.read_text() for path in (ROOT / "src/base/catalogue").glob("*.hpp"))
    known = {row["name"] for row in _core.option_table()} | {"background", "details", "keep"}
    assert set(re.findall(r"\{--(?:no-)?([a-z0-9-]+)", text)) - known == set()


@pytest.mark.parametrize(
    "kind", [RocForestClassifier, RocBoostClassifier, rocwood.RocAdditiveClassifier]
)
def test_an_estimator_has_the_options_of_its_method_with_their_defaults(kind):
    signature = {name: each.default for name, each in inspect.signature(kind).parameters.items()}
    table = {
        row["parameter"]: row["default"]
        for row in _core.option_table()
        if row["call"] == "train" and row["method"] in ("", kind._method)
    }
    del table["method"], table["random_state"]
    assert {name: signature.get(name, "absent") for name in table} == table
    assert all(f"\n{name} : " in kind.__doc__ for name in signature)


def test_the_searching_estimator_has_the_options_of_tune_with_their_defaults():
    ours = rocwood.RocAutoClassifier().get_params()
    rows = [row for row in _core.option_table() if row["call"] == "tune"]
    table = {row["parameter"]: row["default"] for row in rows} | {"random_state": None}
    assert {name: ours.get(name, "absent") for name in table} == table


@pytest.mark.parametrize("seed", [0, np.uint64(2**64 - 1)])
def test_a_model_file_keeps_every_option(numbers, seed, tmp_path):
    model = RocForestClassifier(
        7, max_features=0.5, sample_positives=20, sampling="per-class", random_state=seed
    )
    model.fit(*numbers).save(tmp_path / "model")
    assert rocwood.load(tmp_path / "model").get_params() == model.get_params()
    assert json.loads(model.summary_.to_json())["forest"]["seed"] == seed


def test_the_generated_tables_are_current(tmp_path):
    subprocess.run([sys.executable, ROOT / "scripts/write_tables.py", tmp_path], check=True)
    pages = ("docs/reference/options.md", "docs/reference/notices.md", "r/man/rocwood-options.Rd")
    for page in (ROOT / name for name in pages):
        assert (tmp_path / page.name).read_text() == page.read_text(), "run make docs"
