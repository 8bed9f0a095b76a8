"""The rules, on any tool's scores and on models, against SciPy and plain NumPy."""

import pickle
import re

import numpy as np
import onnxruntime
import pytest
from scipy import stats
from sklearn.base import clone
from sklearn.metrics import roc_auc_score

import rocwood


def scorecard(seed, rows=3000, share=0.2):
    rng = np.random.default_rng(seed)
    y = rng.random(rows) < share
    return 50 * (rng.normal(size=rows) + 2 * y) - 20, y


def allowed(rows, limit, risk=0.05):
    return np.flatnonzero(stats.binom.cdf(np.arange(rows), rows, limit) <= risk)[-1]


def test_limits_are_order_statistics_on_the_scale_of_the_scores():
    scores, y = scorecard(0)
    negatives, positives = np.sort(scores[~y])[::-1], np.sort(scores[y])
    found = rocwood.threshold(scores, y, max_far=0.6)
    assert found.decision.threshold == negatives[allowed(len(negatives), 0.6)] < 0
    assert found.decision.promise.exact
    assert found.auc == pytest.approx(roc_auc_score(y, scores))
    assert "Every row" not in found.to_text() + found.to_html().split("|")[-1]

    alerts = rocwood.threshold(scores, y, max_alerts=0.05).decision
    assert alerts.threshold == np.sort(scores)[::-1][allowed(3000, 0.05)]
    assert alerts.alert_rate == pytest.approx(np.mean(scores > alerts.threshold))

    both = rocwood.threshold(scores, y, max_far=0.02, max_miss=0.05).decision
    assert both.threshold == negatives[allowed(len(negatives), 0.02, 0.025)]
    last = positives[allowed(len(positives), 0.05, 0.025)]
    assert both.review.threshold == np.nextafter(last, -np.inf)
    assert both.review.share == pytest.approx(
        np.mean((scores >= last) & (scores <= both.threshold))
    )

    wide = rocwood.threshold(scores, y, max_far=0.4, max_miss=0.4).decision
    assert (wide.review.threshold, wide.review.share) == (wide.threshold, 0)
    assert rocwood.threshold(scores, y, threshold=62.5).decision.det == np.mean(positives > 62.5)


@pytest.mark.parametrize("sampled", [False, True])
def test_a_least_precision_holds_and_is_not_timid(sampled):
    precisions = []
    for seed in range(100):
        scores, y = scorecard(seed, 1500, 0.5 if sampled else 0.2)
        weights = np.where(y, 1, 4) if sampled else None
        cut = rocwood.threshold(scores, y, sampling_weight=weights, min_precision=0.7)
        place = (cut.decision.threshold + 20) / 50
        right, wrong = 0.2 * stats.norm.sf(place - 2), 0.8 * stats.norm.sf(place)
        precisions.append(right / (right + wrong))
    assert np.mean(np.array(precisions) < 0.7) <= 0.07
    assert np.median(precisions) < 0.8


def test_a_precision_out_of_reach_is_refused_with_the_highest_within_it():
    scores, y = scorecard(1, 400)
    with pytest.raises(ValueError, match="can promise min_precision") as caught:
        rocwood.threshold(scores, y, min_precision=0.99)
    highest = float(re.search(r"can promise min_precision (0\.\d+)", str(caught.value))[1])
    assert rocwood.threshold(scores, y, min_precision=highest).decision.precision > highest
    with pytest.raises(ValueError, match="out of reach"):
        rocwood.threshold(scores, y, min_precision=highest + 0.01)


def test_alerts_at_another_prevalence_weigh_the_classes_to_it():
    scores, y = scorecard(2, share=0.5)
    cut = rocwood.threshold(scores, y, max_alerts=0.05, prevalence=0.02).decision
    flagged = scores > cut.threshold
    assert cut.alert_rate == pytest.approx(0.02 * flagged[y].mean() + 0.98 * flagged[~y].mean())
    assert 0.03 < cut.alert_rate < 0.05


def test_gains_and_the_money_caught_are_plain_sums():
    scores, y = scorecard(3)
    amounts = np.exp(scores / 100)
    amounts[::10] = np.nan
    found = rocwood.threshold(scores, y, amounts=amounts, max_far=0.05)
    money = np.nan_to_num(amounts) * y
    assert found.decision.amounts.total == pytest.approx(money.sum())
    caught = money[scores > found.decision.threshold].sum() / money.sum()
    assert found.decision.amounts.caught == pytest.approx(caught)
    assert [gain.share for gain in found.gains][-10:] == pytest.approx(np.arange(1, 11) / 10)
    for gain in found.gains:
        top = np.argsort(-scores)[: round(gain.share * 3000)]
        assert gain.det == pytest.approx(y[top].sum() / y.sum())
        assert gain.precision == pytest.approx(y[top].mean())
        assert gain.lift == pytest.approx(y[top].mean() / y.mean())
        assert gain.amount == pytest.approx(money[top].sum() / money.sum())
    tied = rocwood.threshold(np.zeros(3000), y, threshold=0)
    assert [gain.lift for gain in tied.gains] == pytest.approx([1] * len(tied.gains))
    assert len(rocwood.plot.gains(found).lines) == 3
    assert rocwood.plot.precision_recall(found).get_ylabel() == "Precision"
    assert rocwood.plot.scores(found).get_xlim()[0] < scores.min()


@pytest.mark.parametrize(
    ("change", "told"),
    [
        ({"scores": [np.inf, 0, 1, 2]}, "row 1 is infinite"),
        ({"scores": list("abcd")}, "must hold numbers"),
        ({"scores": np.eye(4)}, "one for each row"),
        ({"scores": [1, np.nan, 1, np.nan]}, "no positive row has a score"),
        ({"amounts": [1, 2, -3, 4]}, "amounts must be numbers from 0"),
        ({"threshold": None}, "give a rule"),
        ({"max_alerts": 0.5}, "max_alerts and threshold both"),
        ({"threshold": None, "min_precision": 0.5, "every_segment": True}, "cannot keep"),
    ],
)
def test_bad_scores_and_rules_are_explained(change, told):
    with pytest.raises(ValueError, match=told):
        rocwood.threshold(**{"scores": [1, 2, 3, 4], "y": [0, 1, 0, 1], "threshold": 2} | change)


def test_with_rule_gives_a_copy_whose_parameters_train_it_again(numbers):
    X, y = numbers
    first = rocwood.RocForestClassifier(50, max_far=0.2, random_state=0).fit(X, y)
    before = first.threshold_
    changed = pickle.loads(pickle.dumps(first.with_rule(max_miss=0.2)))
    assert (first.threshold_, first.max_far) == (before, 0.2)
    assert (changed.max_far, changed.max_miss) == (None, 0.2)
    assert changed.threshold_ == clone(changed).fit(X, y).threshold_ != before
    assert (changed.predict_score(X) == first.predict_score(X)).all()
    with pytest.warns(rocwood.RocwoodWarning, match="training rows"):
        first.with_rule(X, y, max_far=0.1)
    with pytest.raises(ValueError, match="both X and y"):
        first.with_rule(X, max_far=0.1)


def test_actions_are_the_same_in_onnx(numbers):
    X, y = numbers
    model = rocwood.RocForestClassifier(50, max_far=0.05, max_miss=0.1, random_state=0)
    model.fit(X[:400], y[:400])
    scores, actions = model.predict_score(X), model.predict_action(X)
    cuts = [scores > model.threshold_, scores > model.review_threshold_]
    assert actions.tolist() == np.select(cuts, ["flag", "review"], "clear").tolist()
    assert set(actions) == {"flag", "review", "clear"}
    for each in (model, model.with_rule(max_alerts=0.1), model.with_rule(min_precision=0.5)):
        session = onnxruntime.InferenceSession(rocwood.to_onnx(each).SerializeToString())
        label, _, _, *action = session.run(None, {"X": X})
        assert (label == each.predict(X)).all()
        assert [a.tolist() for a in action] == [actions.tolist()] * (each is model)
