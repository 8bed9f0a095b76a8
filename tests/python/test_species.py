"""Spatial blocks, the figures for species, and the defaults for unlabeled rows."""

import numpy as np
import pandas as pd
import pytest
from program import run, summary
from scipy.stats import spearmanr
from sklearn.metrics import roc_curve

import rocwood
from rocwood import RocForestClassifier

FEATURES = ["warmth", "rain", "noise"]


def sites(seed=0, records=120, background=1500):
    """Records lie where it is warm and wet, in a land of side 1000."""
    rng = np.random.default_rng(seed)
    x, y = rng.uniform(0, 1000, (2, 20_000))
    warmth, rain, noise = np.sin(x / 90), np.cos(y / 70), rng.normal(size=x.size)
    chance = np.exp(1.5 * (warmth + rain))
    rows = np.r_[rng.choice(x.size, records, False, chance / chance.sum()), :background]
    table = pd.DataFrame({"x": x, "y": y, "warmth": warmth, "rain": rain, "noise": noise})
    return table.iloc[rows].reset_index(drop=True).assign(seen=[1] * records + [0] * background)


def fit(table, trees=60, roles=None, **parameters):
    model = RocForestClassifier(trees, **{"unlabeled": True, "random_state": 0} | parameters)
    return model.fit(table[FEATURES], table.seen, **roles or {})


def located(table):
    return {"coordinates": table[["x", "y"]]}


def squares(table, side):
    return (table.x // side * 10_000 + table.y // side).to_numpy()


@pytest.mark.parametrize(("given", "side"), [(None, 100), (130.5, 130.5)])
def test_blocks_are_the_groups_of_a_square_grid(given, side):
    table = sites()
    blocked = fit(table, roles=located(table), block_size=given, max_miss=0.2)
    grouped = fit(table, roles={"groups": squares(table, side)}, max_miss=0.2)
    assert blocked.summary_.block_size == side
    assert blocked.summary_.groups == len(set(squares(table, side)))
    assert blocked.threshold_ == grouped.threshold_
    np.testing.assert_array_equal(blocked.oob_scores_, grouped.oob_scores_)
    new = sites(1)
    found = blocked.evaluate(new[FEATURES], new.seen, **located(new))
    assert (found.block_size, found.groups) == (side, len(set(squares(new, side))))


@pytest.mark.parametrize("scale", [1e-6, 1, 1e9])
def test_the_default_blocks_suit_any_units_and_ignore_a_stray_row(scale):
    table = sites()
    table.loc[0, "x"] = -99_999
    found = fit(table, 5, {"coordinates": table[["x", "y"]].to_numpy() * scale}).summary_
    assert found.block_size == pytest.approx(100 * scale)


def test_no_label_of_a_block_reaches_its_own_scores():
    """A place's position is all that a tree could know it by, and says nothing of other places."""
    rng = np.random.default_rng(0)
    places = rng.uniform(0, 10, (3000, 2))
    y = (rng.random((10, 10)) < 0.3)[tuple(places.astype(int).T)]
    model = RocForestClassifier(60, unlabeled=True, random_state=0)
    assert model.fit(places, y).summary_.auc > 0.9
    assert model.fit(places, y, coordinates=places).summary_.auc < 0.62


def test_blocks_do_not_distort_the_model():
    table = sites(records=40, background=4000)
    plain, blocked = fit(table), fit(table, roles=located(table), block_size=250)
    assert blocked.summary_.decision.far == pytest.approx(plain.summary_.decision.far, abs=0.06)
    scores = [model.predict_score(table[FEATURES]) for model in (plain, blocked)]
    assert np.abs(scores[0] - scores[1]).mean() < 0.06


def test_rows_sorted_by_place_draw_no_warning_of_order_once_they_are_in_blocks():
    table, new = (sites(seed).sort_values("x") for seed in (0, 1))

    def doubts(roles, **parameters):
        model = fit(table, roles=roles(table), max_miss=0.2, **parameters)
        ruled = model.with_rule(new[FEATURES], new.seen, **roles(new))
        return [each.summary_.decision.promise.doubts for each in (model, ruled)]

    assert doubts(lambda _: {}) == [["ordered_rows"]] * 2
    assert doubts(located, block_size=40) == [[], []]


def test_a_group_joins_the_blocks_that_it_lies_in():
    table = sites()
    pairs = np.arange(len(table))
    pairs[(table.x < 200) & (table.y < 100)] = -1
    assert fit(table, 5, located(table) | {"groups": pairs}).summary_.groups == 99


def test_the_command_line_gives_the_same_model_and_remembers_the_columns(tmp_path):
    table, file, saved = sites(), tmp_path / "sites.csv", tmp_path / "model"
    table.to_csv(file, index=False)
    words = ["train", file, "--label=seen", "--unlabeled", "--coordinates=x,y", "--max-miss=0.2"]
    shown = run(*words, "--trees=60", "-o", saved).stdout
    assert "in 100 blocks of side 100," in shown
    assert len(shown.splitlines()) <= 32
    assert rocwood.load(saved).threshold_ == fit(table, 60, located(table), max_miss=0.2).threshold_
    assert summary("inspect", saved)["schema"]["coordinates"] == ["x", "y"]
    assert summary("evaluate", saved, file)["groups"] == 100
    assert summary("threshold", saved, file, "--block-size=125")["groups"] == 64
    assert summary(*words, "--trees=20", "--method=forest")["additive"] is None


@pytest.mark.parametrize(
    ("roles", "parameters", "message"),
    [
        (lambda t: {"coordinates": t.x}, {}, r"shape \(1620,\)"),
        (lambda t: {"coordinates": t[["x", "y"]].mask(t.x > 990)}, {}, "'x' has no usable number"),
        (lambda t: {"coordinates": t[["x", "y"]].assign(y="north")}, {}, "'y' .* but 'north'"),
        (lambda t: {"coordinates": 0 * t[["x", "y"]]}, {}, "all rows have the same coordinates"),
        (located, {"block_size": 5000}, "one block of side 5000.*lower block_size"),
        (lambda t: located(t) | {"groups": t.index % 2}, {}, "groups joins all blocks"),
        (lambda t: located(t) | {"time": t.index}, {}, "cannot do both"),
        (lambda t: {}, {"block_size": 5}, "block_size needs coordinates"),
        (located, {"block_size": 300, "max_miss": 0.1}, "a lower block_size gives more"),
        (lambda t: {}, {"additive_share": 0.5, "max_bins": 0}, "additive_share needs max_bins"),
    ],
)
def test_refusals_say_what_to_do(roles, parameters, message):
    table = sites()
    with pytest.raises(ValueError, match=message):
        fit(table, 5, roles(table), **parameters)


def plain_boyce(scores, y):
    width = np.ptp(scores) / 10
    lows = np.linspace(scores.min(), scores.max() - width, 101)
    highs = np.r_[lows[:-1] + width, scores.max()]
    within = (scores >= lows[:, None]) & (scores <= highs[:, None])
    with np.errstate(divide="ignore", invalid="ignore"):
        ratios = np.round(within[:, y == 1].mean(axis=1) / within[:, y == 0].mean(axis=1), 10)
    lows, ratios = lows[~np.isnan(ratios)], ratios[~np.isnan(ratios)]
    changes = np.r_[ratios[:-1] != ratios[1:], True]
    return spearmanr(ratios[changes], lows[changes]).statistic


@pytest.mark.parametrize("records", [9, 20, 28, 29, 300])
def test_the_boyce_index_and_the_tenth_percentile_match_their_definitions(records):
    table = sites(records, records)
    model, y = fit(table), table.seen.to_numpy()
    scores, found = model.oob_scores_, model.summary_.presence
    assert found.boyce == pytest.approx(plain_boyce(scores, y))
    least_kept = np.sort(scores[y == 1])[records // 10]
    np.testing.assert_array_equal(scores > found.p10_threshold, scores >= least_kept)
    assert found.p10_far == pytest.approx((scores[y == 0] >= least_kept).mean())
    advised = "use_tenth_percentile" in [notice.code for notice in model.summary_.notices]
    assert advised == (records < 29) == (f"threshold {found.p10_threshold}" in str(model.summary_))
    ruled = model.with_rule(threshold=found.p10_threshold).summary_
    assert "use_tenth_percentile" not in [notice.code for notice in ruled.notices]


def test_sampling_weights_count_as_repeated_rows():
    model, new = fit(sites()), sites(1)
    times = np.random.default_rng(0).integers(1, 4, len(new))
    weighted = model.evaluate(new[FEATURES], new.seen, sampling_weight=times)
    repeated = new.loc[new.index.repeat(times)]
    expected = model.evaluate(repeated[FEATURES], repeated.seen)
    for key in ("presence", "max_tss"):
        assert dict(weighted[key]) == pytest.approx(dict(expected[key]))


def test_a_refusal_points_to_the_tenth_percentile_only_for_few_records():
    few = sites(records=20)
    with pytest.raises(ValueError, match="10th-percentile"):
        fit(few, max_miss=0.1)
    with pytest.raises(ValueError, match="10th-percentile"):
        fit(few).with_rule(max_miss=0.1)
    with pytest.raises(ValueError, match=r"add data$"):
        fit(sites(), max_miss=0.001)


def test_evaluate_gives_the_true_skill_statistic():
    model, new = fit(sites(), unlabeled=False, threshold=0.1), sites(1)
    found, scores = model.evaluate(new[FEATURES], new.seen), model.predict_score(new[FEATURES])

    def skill(threshold):
        return (scores[new.seen == 1] > threshold).mean() - (
            scores[new.seen == 0] > threshold
        ).mean()

    assert found.tss == pytest.approx(skill(0.1))
    det, far = found.decision.det, found.decision.far
    error = np.sqrt(det * (1 - det) / 120 + far * (1 - far) / 1500)
    assert found.tss_interval == pytest.approx(found.tss + np.array([-2, 2]) * error, abs=0.015)
    far, det, _ = roc_curve(new.seen, scores)
    assert found.max_tss.value == pytest.approx((det - far).max())
    assert found.max_tss.value == pytest.approx(skill(found.max_tss.threshold))
    assert "True skill (TSS)" in str(found)
    assert model.evaluate(new[FEATURES][:9], new.seen[:9]).tss is None


@pytest.mark.parametrize(
    ("parameters", "random_trees", "share"),
    [
        ({}, 50, 0.4),  # 200 of every 200 + 120
        ({"splitter": "best"}, 0, 0.4),
        ({"splitter": "random", "additive_share": 0.25}, 80, 0.25),
        ({"additive_share": 0}, 50, None),
        ({"sampling": "bootstrap"}, 50, None),
        ({"max_bins": 0}, 50, None),
        ({"unlabeled": False}, 0, None),
        ({"unlabeled": False, "additive_share": 0.5}, 0, 0.5),
    ],
)
def test_given_options_win_over_the_defaults_for_unlabeled_rows(parameters, random_trees, share):
    table = sites()
    model = fit(table, 80, **parameters)
    found = model.summary_
    assert found.forest.random_trees == random_trees
    assert (found.additive and found.additive.share) == pytest.approx(share)
    # Both kinds of member vote on the scale of the trees' samples.
    alone = fit(table, 80, **parameters | {"additive_share": 0})
    assert model.oob_scores_.mean() == pytest.approx(alone.oob_scores_.mean(), abs=0.04)


def test_the_blend_depends_on_neither_threads_nor_scoring_nor_units():
    table = sites()
    expected = fit(table, n_jobs=1).predict_score(table[FEATURES])
    for parameters in ({"n_jobs": 3}, {"oob_score": False}):
        np.testing.assert_array_equal(
            fit(table, **parameters).predict_score(table[FEATURES]), expected
        )
    huge = table.assign(noise=table.noise * 2.0**1000)
    np.testing.assert_allclose(fit(huge).predict_score(huge[FEATURES]), expected, atol=0.02)
    huge.loc[[0, 500], "rain"] = [np.inf, -np.inf]
    assert fit(huge).summary_.auc > 0.75
