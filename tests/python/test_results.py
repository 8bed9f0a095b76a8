"""Results as mappings, text, pages and plots."""

import html
import json
import pickle

import numpy as np
import pytest
from forests import forest
from matplotlib.figure import Figure
from numpy.testing import assert_allclose
from sklearn.metrics import auc

from rocwood import plot

ODD_NAME = r"<b>$\nope$</b>"


@pytest.fixture(scope="module")
def model(mixed):
    X, y = mixed
    return forest(max_far=0.05, importance=True).fit(X.rename(columns={"amount": ODD_NAME}), y)


@pytest.fixture
def ax():
    return Figure().subplots()


def test_a_result_is_a_read_only_mapping_with_attributes(model):
    summary = model.summary_
    plain = summary.to_dict()
    assert json.loads(json.dumps(plain)) == plain
    assert list(summary) == list(json.loads(summary.to_json()))
    assert summary.curves.roc[3].far == summary["curves"]["roc"][3]["far"]
    assert "decision" in dir(summary)
    assert not hasattr(summary, "nothing")
    with pytest.raises(AttributeError, match="read-only"):
        summary.auc = 1
    plain["decision"]["far"] = 2
    assert summary.decision.far <= 0.05


def test_text_is_short_and_spells_options_as_parameters(model):
    text = repr(model.summary_)
    assert f"{model.summary_.auc:.3f}" in text
    assert "Give that column as time" in " ".join(text.split())
    assert text.count("\n") < model.summary_.to_text(details=True).count("\n")
    assert "--" not in text + str(model.summary_.to_dict())
    assert f"strength: {model.diagnostics_.positive.strength:.4g}" in repr(model.diagnostics_)


def test_the_report_is_a_page_in_which_names_stay_text(model, tmp_path):
    model.report(tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text()
    assert "<svg" in page
    assert ODD_NAME not in page
    framed = model.summary_._repr_html_()
    assert html.unescape(framed.split('"')[1]) == page


def test_results_pickle(model):
    copy = pickle.loads(pickle.dumps(model.summary_))
    assert copy == model.summary_
    assert (repr(copy), copy.to_html()) == (repr(model.summary_), model.summary_.to_html())
    assert pickle.loads(pickle.dumps(model.diagnostics_)) == model.diagnostics_


def test_the_roc_plot_shows_the_summarys_curve_and_point(model, ax):
    curve, _, point = plot.roc(model, ax).lines
    assert auc(*curve.get_data()) == pytest.approx(model.summary_.auc, abs=1e-3)
    decision = model.summary_.decision
    assert point.get_xydata().tolist() == [[decision.far, decision.det]]


def test_the_scores_plot_shows_each_class(model, mixed, ax):
    for patch, label in zip(plot.scores(model, ax).patches, ("yes", "no"), strict=True):
        shares, edges, _ = patch.get_data()
        mean = shares @ (edges[1:] + edges[:-1]) / 2
        assert mean == pytest.approx(model.oob_scores_[mixed[1] == label].mean(), abs=0.02)


def test_plotted_bounds_lie_on_their_side_of_the_rates(model, ax):
    lines = {line.get_label(): line.get_ydata() for line in plot.bounds(model, ax).lines}
    for rate in ("FAR", "DET"):
        assert np.nanmin(lines[f"{rate}, upper bound"] - lines[rate]) >= 0
        assert np.nanmax(lines[f"{rate}, lower bound"] - lines[rate]) <= 0


def test_the_importance_plot_ranks_features(numbers, ax):
    model = forest().fit(*numbers)
    widths = [bar.get_width() for bar in plot.importances(model, ax, top=3).patches]
    assert widths == sorted(each.permutation for each in model.summary_.importances)[:-4:-1]
    unscored = forest(oob_score=False).fit(*numbers)
    ax.clear()
    widths = [bar.get_width() for bar in plot.importances(unscored, ax, top=3).patches]
    assert_allclose(widths, np.sort(unscored.feature_importances_)[:-4:-1])


@pytest.mark.parametrize("name", plot.__all__)
def test_every_plot_renders_whatever_the_names(model, mixed, name):
    rows = mixed[0].rename(columns={"amount": ODD_NAME})[:20]
    given = model.explain(rows) if name == "contributions" else model.summary_
    ax = np.ravel(getattr(plot, name)(given))[0]
    ax.figure.canvas.draw()
    assert ax.has_data()
    assert ax.get_xlabel()


@pytest.mark.parametrize("name", ["roc", "scores", "bounds", "reliability"])
def test_nothing_is_drawn_without_scores(numbers, name):
    with pytest.raises(ValueError, match="nothing to draw"):
        getattr(plot, name)(forest(oob_score=False).fit(*numbers))
