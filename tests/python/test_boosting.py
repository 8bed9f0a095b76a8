"""What RocBoostClassifier does that the forest does not."""

import inspect
import re

import numpy as np
import pandas as pd
import pytest
from forests import boosters
from numpy.testing import assert_array_equal
from program import ROOT, run, summary
from sklearn.base import clone
from sklearn.datasets import make_classification
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.model_selection import cross_val_score
from threadpoolctl import threadpool_limits

import rocwood
from rocwood import RocBoostClassifier

# Each option's flag, and a value that is not the default.
OPTIONS = {
    "n_estimators": ("--trees", 25),
    "n_members": ("--members", 6),
    "n_iter_no_change": ("--patience", 3),
    "learning_rate": ("--learning-rate", 0.27),
    "asymmetry": ("--asymmetry", 2.5),
    "subsample": ("--subsample", 0.61),
    "max_features": ("--max-features", 4),
    "max_leaf_nodes": ("--max-leaves", 7),
    "max_depth": ("--max-depth", 4),
    "min_samples_leaf": ("--min-leaf", 9),
    "l2_regularization": ("--l2", 0.35),
    "max_bins": ("--max-bins", 40),
    "max_derived": ("--max-derived", 5),
}


@pytest.fixture(scope="module")
def train(mixed, tmp_path_factory):
    X, y = mixed
    path = tmp_path_factory.mktemp("boosting") / "rows.csv"
    X.assign(fraud=y).to_csv(path, index=False)
    return ["train", path, "--label=fraud", "--method=boost"]


def test_the_signature_and_the_manual_have_the_librarys_defaults(train, tmp_path):
    run(*train, "-o", tmp_path / "m")
    library, ours = rocwood.load(tmp_path / "m").get_params(), RocBoostClassifier().get_params()
    page = (ROOT / "docs/reference/options.md").read_text()
    manual = page.split("### Boosters")[1].split("\n#")[0]
    for name, (flag, _) in OPTIONS.items():
        default = library[name]
        assert (name, ours[name], type(ours[name])) == (name, default, type(default))
        (line,) = re.findall(rf"^{name} : .*", inspect.getdoc(RocBoostClassifier), re.MULTILINE)
        assert line.endswith(f"default={default!r}")
        (cell,) = re.findall(rf"^\| `{flag} \w+` \| `{name}` \| (\S*) \|", manual, re.MULTILINE)
        assert (name, float(cell) if cell else None) == (name, default)


@pytest.mark.parametrize("patience", [3, None])
def test_the_command_line_trains_the_same_model(mixed, train, tmp_path, patience):
    X, y = mixed
    parameters = {name: value for name, (_, value) in OPTIONS.items()}
    parameters["n_iter_no_change"] = patience
    flags = [f"{OPTIONS[name][0]}={value or 0}" for name, value in parameters.items()]
    expected = summary(*train, *flags, "--max-miss=0.2", "--importance", "-o", tmp_path / "theirs")
    model = RocBoostClassifier(**parameters, max_miss=0.2, importance=True, random_state=0)
    for key in ("auc", "diagnostics", "curves", "importances", "boost"):
        assert model.fit(X, y).summary_.to_dict()[key] == expected[key]

    model.save(tmp_path / "ours")
    run("predict", tmp_path / "ours", train[1], "-o", tmp_path / "scores.csv")
    scores = pd.read_csv(tmp_path / "scores.csv").score
    loaded = rocwood.load(tmp_path / "theirs")
    assert type(loaded) is RocBoostClassifier
    assert loaded.get_params().items() >= parameters.items()
    for each in (model, loaded, clone(loaded).fit(X, y)):
        assert_array_equal(each.predict_score(X), scores)


def test_it_ranks_as_well_as_scikit_learn(numbers):
    with threadpool_limits(1):  # OpenMP's threads spin when the machine is busy
        ours, theirs = (
            cross_val_score(kind(random_state=0), *numbers, scoring="roc_auc", cv=3).mean()
            for kind in (RocBoostClassifier, HistGradientBoostingClassifier)
        )
    assert ours > theirs - 0.01


def test_asymmetry_moves_scores_but_not_probabilities(numbers):
    X, y = numbers
    model = boosters(asymmetry=5, calibrate=True).fit(X[:400], y[:400])
    plain = boosters().fit(X[:400], y[:400])
    assert model.predict_score(X[400:]).mean() > 1.1 * plain.predict_score(X[400:]).mean()
    assert model.predict_proba(X[400:])[:, 1].mean() == pytest.approx(y.mean(), abs=0.05)


def test_random_cuts_vary_where_the_best_cut_does_not():
    X = np.arange(200.0)[:, None] ** 2
    stump = {"n_estimators": 1, "n_members": 1, "max_leaf_nodes": 2, "subsample": 1.0}
    stump |= {"oob_score": False, "n_iter_no_change": None, "min_samples_leaf": 20}

    def cuts(splitter):
        models = (boosters(**stump, splitter=splitter, random_state=seed) for seed in range(60))
        scores = [model.fit(X, X[:, 0] >= 120**2).predict_score(X) for model in models]
        return np.array([np.sum(each == each[0]) for each in scores])

    assert set(cuts("best")) == {120}
    drawn = cuts("random")
    assert 20 <= drawn.min() < 40
    assert 160 < drawn.max() <= 180


def test_by_default_a_tree_sees_a_few_features_together():
    X = np.random.default_rng(0).integers(0, 2, (400, 3))
    assert RocBoostClassifier(random_state=0).fit(X, X[:, 0] ^ X[:, 1]).summary_.auc == 1


def test_groups_share_a_fold(numbers):
    groups = np.arange(600) // 4
    model = boosters(n_members=2).fit(*numbers, groups=groups)
    scored = np.isfinite(model.oob_scores_).reshape(-1, 4)
    assert_array_equal(scored.all(axis=1), scored.any(axis=1))
    assert scored.mean() == pytest.approx(0.4, abs=0.05)


def test_reports_plots_and_comparisons(numbers, tmp_path):
    X, y = numbers
    model = boosters(max_far=0.1).fit(X[:400], y[:400])
    model.report(tmp_path / "report.html")
    assert "boosters with" in (tmp_path / "report.html").read_text()
    assert "tune does better" in " ".join(repr(model.summary_).split())
    for plot in ("roc", "scores", "bounds", "reliability"):
        assert getattr(rocwood.plot, plot)(model).has_data()
    assert rocwood.plot.importances(model).get_xlabel() == "Drop in strength when permuted"
    unscored = RocBoostClassifier(5, n_members=1, oob_score=False).fit(X, y)
    assert rocwood.plot.importances(unscored).get_xlabel() == "Share of loss removed"
    compared = rocwood.compare(X[400:, 0], model, X[400:], y[400:])
    assert compared.auc.b == pytest.approx(model.evaluate(X[400:], y[400:]).auc)
    with pytest.raises(ValueError, match="A rocwood model has summary_"):
        rocwood.diagnose(model, X, y)
    with pytest.raises(TypeError, match="no parameter 'method'"):
        rocwood.study.split_dimension(X, y, method="boost")


@pytest.mark.parametrize("name", OPTIONS)
@pytest.mark.parametrize(("value", "told"), [(-1, "is -1"), ("many", "must be")])
def test_a_bad_parameter_is_named_as_python_spells_it(numbers, name, value, told):
    with pytest.raises(ValueError, match=f"^{name} {told}") as raised:
        boosters(**{name: value}).fit(*numbers)
    assert "--" not in str(raised.value)


@pytest.mark.filterwarnings("error")
def test_a_correlation_above_1_is_explained():
    X, y = make_classification(1000, weights=[0.9], random_state=0)
    plain = {"max_features": None, "l2_regularization": 1, "max_derived": 0}
    model = boosters(n_iter_no_change=None, **plain).fit(X[:300], y[:300])
    assert model.diagnostics_.negative.correlation > 1.1
    assert "each booster scores a fold of its own" in " ".join(model.summary_.notes)
    assert model.evaluate(X[300:], y[300:]).diagnostics.negative.correlation <= 1
