"""The error rates in each segment, and a limit that holds in all of them."""

import numpy as np
import pytest
from scipy.stats import binom, binomtest

import rocwood
from rocwood import RocForestClassifier


def shops(seed, rows=3000):
    """The honest rows of "web" look more like positives than the others do."""
    rng = np.random.default_rng(seed)
    shop = rng.choice(["web", "mall", "<b>=1+1"], rows, p=[0.2, 0.5, 0.3])
    y = (rng.random(rows) < 0.3).astype(int)
    return rng.normal(size=(rows, 3)) + np.maximum(1.2 * y, 0.6 * (shop == "web"))[:, None], y, shop


def test_each_segment_has_its_rates_and_one_over_the_limit_is_named():
    X, y, shop = shops(0)
    model = RocForestClassifier(50, max_far=0.1, random_state=0)
    with pytest.warns(rocwood.RocwoodWarning, match="in segment 'web' .*every_segment"):
        model.fit(X, y, segments=shop)
    assert [each.segment for each in model.summary_.segments if each.over_limit] == ["web"]
    assert "<b>=" not in model.summary_.to_html()

    X, y, shop = shops(1)
    flagged = model.predict(X)
    segments = model.evaluate(X, y, segments=shop).segments
    assert [each.segment for each in segments] == sorted(set(shop))
    for each in segments:
        assert each.rows == (shop == each.segment).sum()
        for rate, label in (("far", 0), ("det", 1)):
            own = flagged[(shop == each.segment) & (y == label)]
            assert each[rate] == pytest.approx(own.mean())
            exact = binomtest(own.sum(), len(own)).proportion_ci()
            assert each[f"{rate}_interval"] == pytest.approx(list(exact), rel=1e-5)


def test_every_segment_takes_the_highest_of_the_segments_thresholds():
    X, y, shop = shops(2)
    votes = 1 / (1 + np.exp(-X))
    model = RocForestClassifier(50, max_far=0.1, holdout=0.5, every_segment=True, oob_score=False)
    scores = model.fit(X, y, segments=shop).oob_scores_

    def threshold(segment):
        own = np.sort(scores[(shop == segment) & (y == 0) & ~np.isnan(scores)])
        allowed = (binom.cdf(np.arange(len(own)), len(own), 0.1) <= 0.05 / 3).sum() - 1
        return own[-1 - allowed]

    assert model.threshold_ == max(map(threshold, set(shop)))
    assert model.summary_.decision.promise.every_segment
    diagnosed = rocwood.diagnose(votes, y, segments=shop, max_far=0.1, every_segment=True)
    assert max(each.far for each in diagnosed.segments) < 0.1


def test_one_segment_can_break_a_promise_about_all():
    X, y, shop = shops(3)
    model = RocForestClassifier(50, max_far=0.1, every_segment=True, random_state=0)
    model.fit(X, y, segments=shop)
    found = model.evaluate(*shops(4)[:2], segments=shops(4)[2])
    assert found.decision.promise.check.verdict == "kept"
    X, y, shop = shops(4)
    found = model.evaluate(X + 0.5 * (shop == "web")[:, None], y, segments=shop)
    assert found.decision.far < 0.1
    assert found.decision.promise.check.verdict == "broken"


def test_a_segment_too_small_for_the_limit_is_named():
    X, y, shop = shops(5)
    shop[:20] = "kiosk"
    with pytest.raises(ValueError, match=r"segment 'kiosk'.* needs 42 negative rows"):
        RocForestClassifier(20, max_far=0.1, every_segment=True).fit(X, y, segments=shop)


@pytest.mark.parametrize(
    ("parameters", "segments", "message"),
    [
        ({"every_segment": True}, np.arange(3000) % 2, "max_far"),
        ({"every_segment": True, "max_far": 0.1}, None, "every_segment.* needs segments"),
        ({}, np.arange(3000), "1,000"),
    ],
)
def test_segments_that_make_no_sense_are_refused(parameters, segments, message):
    X, y, _ = shops(6)
    with pytest.raises(ValueError, match=message):
        RocForestClassifier(5, **parameters).fit(X, y, segments=segments)
