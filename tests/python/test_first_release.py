"""Holds this version to the first release: its training, its pickles and its public names."""

import gzip
import json
import pickle

import first_release
import pytest

PINNED = json.loads(first_release.PINNED.read_text())


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    made = tmp_path_factory.mktemp("first-release")
    first_release.write_tables(made)
    return made


@pytest.mark.parametrize("name", PINNED["training"])
def test_training_gives_the_same_scores_and_threshold(name, folder):
    assert first_release.training_figures(name, folder) == PINNED["training"][name]


def test_pickles_open_and_answer_as_they_did():
    models, record, result = pickle.loads(gzip.decompress(first_release.PICKLES.read_bytes()))
    assert [first_release.answers(model) for model in models] == PINNED["pickles"]
    assert record == models[0].diagnostics_
    assert result.auc == models[1].summary_.auc
    assert len(result.warnings) == len(json.loads(result.to_json())["warnings"]) > 0
    assert "Boosting" in result.to_text()
    assert "<svg" in result.to_html()


@pytest.mark.parametrize("command", PINNED["flags"])
def test_no_flag_has_gone(command):
    assert set(PINNED["flags"][command]) - set(first_release.flags(command)) == set()


def test_no_json_key_has_gone(folder):
    now = first_release.json_keys(folder)
    for command, paths in PINNED["json"].items():
        assert set(paths) - set(now[command]) == set(), command


def test_no_python_name_or_parameter_has_gone():
    now = first_release.python_names()
    for name, parameters in PINNED["python"].items():
        assert set(parameters) - set(now[name]) == set(), name
