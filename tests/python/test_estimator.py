"""The classifier as scikit-learn and its users see it."""

import inspect
import pickle
import pickletools
import re

import numpy as np
import pytest
import sklearn
from forests import additive, boosters, forest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import metrics
from sklearn.base import clone
from sklearn.ensemble import RandomForestClassifier
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, GroupKFold, cross_val_score, cross_validate
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

import rocwood
from rocwood import RocForestClassifier, RocwoodWarning

# scikit-learn's own forest fails these too.
REPEATS = "a row of weight 2 and two copies of it give different samples"
EXPECTED_FAILURES = {
    "check_sample_weight_equivalence_on_dense_data": REPEATS,
    "check_sample_weight_equivalence_on_sparse_data": REPEATS,
}


@parametrize_with_checks(
    [forest(), boosters(), additive(), rocwood.RocAutoClassifier(25, method="forest")],
    expected_failed_checks=lambda _: EXPECTED_FAILURES,
)
def test_scikit_learn_checks(estimator, check):
    check(estimator)


def test_it_ranks_as_well_as_scikit_learn(numbers):
    ours, theirs = (
        cross_val_score(kind(100, random_state=0), *numbers, scoring="roc_auc", cv=3).mean()
        for kind in (RocForestClassifier, RandomForestClassifier)
    )
    assert ours == pytest.approx(theirs, abs=0.015)


def test_grid_search_over_a_pipeline(numbers):
    pipeline = make_pipeline(StandardScaler(), forest())
    grid = {"rocforestclassifier__min_samples_leaf": np.array([150, 5])}
    search = GridSearchCV(pipeline, grid, scoring="neg_brier_score", cv=3).fit(*numbers)
    assert search.best_params_ == {"rocforestclassifier__min_samples_leaf": 5}


def test_groups_are_routed_to_the_splitter_and_to_fit(numbers):
    with sklearn.config_context(enable_metadata_routing=True):
        result = cross_validate(
            make_pipeline(StandardScaler(), forest()),
            *numbers,
            cv=GroupKFold(3),
            params={"groups": np.arange(600) // 2},
            return_estimator=True,
        )
    assert [pipeline[-1].summary_.groups for pipeline in result["estimator"]] == [200] * 3


@pytest.mark.parametrize("kind", [forest, boosters])
def test_out_of_bag_attributes_agree_with_scikit_learns_metrics(numbers, kind):
    X, y = numbers
    model = kind(max_far=0.05).fit(X, y)
    scores = model.oob_scores_
    assert model.summary_.auc == pytest.approx(metrics.roc_auc_score(y, scores))
    assert model.oob_score_ == pytest.approx(metrics.accuracy_score(y, scores > model.threshold_))
    assert_array_equal(model.oob_decision_function_, np.c_[1 - scores, scores])
    assert model.diagnostics_.positive.strength == pytest.approx(2 * scores[y == 1].mean() - 1)
    assert model.feature_importances_.sum() == pytest.approx(1)
    assert set(np.argsort(model.feature_importances_)[-2:]) == {0, 1}
    assert_array_equal(model.predict(X), model.predict_score(X) > model.threshold_)


@pytest.mark.filterwarnings("error")
def test_refitting_leaves_nothing_stale(numbers, mixed):
    X, y = mixed
    model = forest().fit(X.drop(columns="when"), y).set_params(oob_score=False).fit(*numbers)
    for name in ("feature_names_in_", "oob_scores_", "oob_score_", "oob_decision_function_"):
        assert not hasattr(model, name)
    assert model.summary_.rows == 600


def test_an_unfitted_model_says_so(tmp_path):
    assert not hasattr(forest(), "feature_importances_")
    with pytest.raises(NotFittedError):
        forest().save(tmp_path / "model.rocwood")


def test_pos_label_turns_scores_but_not_the_columns_of_predict_proba(numbers):
    X, y = numbers
    model = forest(pos_label="fraud", max_far=0.05).fit(X, np.where(y, "fraud", "ok"))
    plain = forest(max_far=0.05).fit(X, y)
    assert model.classes_.tolist() == ["fraud", "ok"]
    assert_array_equal(model.predict_score(X), plain.predict_score(X))
    assert_array_equal(model.predict_proba(X), plain.predict_proba(X)[:, ::-1])
    assert_array_equal(model.oob_decision_function_, plain.oob_decision_function_[:, ::-1])
    assert_array_equal(model.predict(X) == "fraud", plain.predict(X))


@pytest.mark.parametrize(
    ("call", "labels", "doubted"),
    [
        (lambda X, y: forest(max_far=0.1).fit(X, y), ("ok", "fraud"), True),
        (lambda X, y: boosters(asymmetry=3).fit(X, y), (2, 1), True),
        (lambda X, y: rocwood.diagnose(X > 0, y, cost_miss=5), ("good", "bad"), True),
        (lambda X, y: forest(max_far=0.1, pos_label="ok").fit(X, y), ("ok", "fraud"), False),
        (lambda X, y: forest(max_far=0.1).fit(X, y), ("healthy", "sick"), False),
        (lambda X, y: forest(max_far=0.1).fit(X, y), (1.0, 0.0), False),
        (lambda X, y: boosters().fit(X, y), ("ok", "fraud"), False),
    ],
)
def test_a_warning_when_sorting_may_have_turned_the_errors(numbers, recwarn, call, labels, doubted):
    X, y = numbers
    call(X, np.array(labels)[y])
    assert any("Give pos_label" in str(each.message) for each in recwarn) == doubted


def test_calibration_changes_only_predict_proba(numbers):
    X, y = numbers
    raw = forest(sampling="per-class").fit(X[:400], y[:400])
    calibrated = clone(raw).set_params(calibrate=True).fit(X[:400], y[:400])
    assert_array_equal(calibrated.predict_score(X), raw.predict_proba(X)[:, 1])
    assert raw.predict_proba(X[400:])[:, 1].mean() > y.mean() + 0.08
    assert calibrated.predict_proba(X[400:])[:, 1].mean() == pytest.approx(y.mean(), abs=0.04)


def test_evaluate_counts_what_predict_does(numbers):
    X, y = numbers
    model = forest(max_far=0.1).fit(X[:400], y[:400])
    result = model.evaluate(X[400:], y[400:])
    _, false_alarms, misses, _ = metrics.confusion_matrix(y[400:], model.predict(X[400:])).flat
    assert (result.decision.false_alarms, result.decision.misses) == (false_alarms, misses)
    assert result.decision.promise.check.verdict in ("kept", "doubtful")
    with pytest.raises(ValueError, match="y has 2, but the classes are 0 and 1"):
        model.evaluate(X, y + 1)


def test_seeds(numbers):
    def scores(random_state, **more):
        return forest(random_state=random_state, **more).fit(*numbers).oob_scores_.tolist()

    assert scores(7, n_jobs=1) == scores(np.int64(7), n_jobs=2) == scores(7, n_jobs=-2) != scores(8)
    assert scores(None) != scores(None)
    for kind in (np.random.RandomState, np.random.default_rng):
        assert scores(kind(1)) == scores(kind(1)) != scores(kind(2))


@pytest.mark.parametrize(
    ("given", "meant"),
    [
        ({"max_features": None}, {"max_features": 5}),
        ({"max_features": np.float32(0.5)}, {"max_features": np.int8(2)}),
        ({"max_bins": None}, {"max_bins": 0}),
        ({"min_samples_leaf": 0.025}, {"min_samples_leaf": 15}),
        ({"cost_miss": 3, "oob_score": np.True_}, {"cost_miss": 3.0}),
    ],
)
def test_other_ways_to_give_an_option(numbers, given, meant):
    first, second = (forest(**each).fit(*numbers) for each in (given, meant))
    assert_array_equal(first.oob_scores_, second.oob_scores_)


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"n_estimators": 0}, "n_estimators is 0"),
        ({"n_estimators": 2.5}, "n_estimators must be a whole number"),
        ({"n_estimators": True}, "n_estimators must be a whole number"),
        ({"n_estimators": 2**70}, "n_estimators must be a whole number"),
        ({"min_samples_leaf": 0}, "min_samples_leaf is 0"),
        ({"max_features": "auto"}, "at most 1, sqrt or log2, not 'auto'"),
        ({"max_features": 6}, "max_features is 6, but the table has only 5"),
        ({"criterion": "log_loss"}, "criterion must be gini or entropy, not 'log_loss'"),
        ({"max_far": "0.1"}, "max_far must be a share above 0 and below 1"),
        ({"max_far": float("nan")}, "max_far is nan; give a share above 0"),
        ({"max_far": 0.1, "threshold": 0.3}, "max_far and threshold both set the threshold"),
        ({"max_far": 0.1, "oob_score": False}, "leave out oob_score=False, or add holdout"),
        ({"replace": True}, "add sampling='per-class'"),
        ({"sample_positives": 1.0}, "add replace=True or oob_score=False"),
        ({"oob_score": len}, "oob_score must be True or False"),
        ({"calibrate": "isotonic"}, "calibrate must be True or False"),
        ({"calibrate": True, "oob_score": False}, "calibrate=True needs"),
        ({"n_jobs": 0}, "n_jobs must be"),
        ({"n_jobs": 10**6}, "n_jobs is 1000000"),
        ({"random_state": -1}, "random_state must be"),
        ({"pos_label": "1"}, "pos_label is '1', but y has only 0 and 1"),
        ({"categorical_features": ["a"]}, "has 'a', but X has 5 unnamed columns"),
        ({"categorical_features": [True]}, "mask of 1 columns, but X has 5"),
    ],
)
def test_a_bad_parameter_is_named_as_python_spells_it(numbers, parameters, message):
    with pytest.raises(ValueError, match=re.escape(message)) as raised:
        forest(**parameters).fit(*numbers)
    assert "--" not in str(raised.value)


def test_warnings_point_at_the_caller_and_leave_names_alone(mixed):
    X, y = mixed
    with pytest.warns(RocwoodWarning, match="'a --trees': a copy.*Leave it out[.]$") as caught:
        model = forest().fit(X.assign(**{"a --trees": y == "yes"}), y)
    assert caught[0].filename == __file__
    assert str(caught[0].message) in model.summary_.warnings


@pytest.mark.parametrize("kind", [forest, boosters])
def test_pickles_keep_everything_and_notice_damage(mixed, kind):
    X, y = mixed
    model = kind(max_miss=0.2, calibrate=True).fit(X, y)
    pickled = pickle.dumps(model)
    copy = pickle.loads(pickled)
    assert_array_equal(copy.predict_proba(X), model.predict_proba(X))
    assert_allclose(copy.oob_scores_, model.oob_scores_, rtol=0)
    assert copy.summary_ == model.summary_

    damaged = bytearray(pickled)
    damaged[len(damaged) // 2] ^= 1
    with pytest.raises(ValueError, match="the pickled model"):
        pickle.loads(damaged)


def test_pickles_name_only_what_keeps_its_place(numbers):
    """Users' pickles hold these names, so a name may join this list but never leave it."""
    models = [kind().fit(*numbers) for kind in (forest, boosters)]
    pickled = pickle.dumps([*models, models[0].summary_, models[0].diagnostics_], protocol=3)
    named = {name for step, name, _ in pickletools.genops(pickled) if step.name == "GLOBAL"}
    assert {name for name in named if name.startswith("rocwood")} == {
        "rocwood._boost RocBoostClassifier",
        "rocwood._forest RocForestClassifier",
        "rocwood._results Record",
        "rocwood._results Result",
        "rocwood._results _Rendered",
        "rocwood._trained unpickle",
    }


def test_a_pickle_from_before_a_parameter_gets_its_default(numbers):
    model = forest(confidence=0.9).fit(*numbers)
    expected = model.get_params()
    del model.calibrate
    assert pickle.loads(pickle.dumps(model)).get_params() == expected


@pytest.mark.parametrize(
    "name",
    [
        *(name for name in rocwood.__all__ if name.endswith("Classifier")),
        "diagnose",
        "load",
        "to_onnx",
    ],
)
def test_docstrings_cover_every_parameter(name):
    thing = getattr(rocwood, name)
    listed = " ".join(re.findall(r"^(\w[\w, ]*?)(?: :.*)?$", inspect.getdoc(thing), re.MULTILINE))
    assert set(inspect.signature(thing).parameters) <= set(re.split(r"[, ]+", listed))
