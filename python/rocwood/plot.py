"""The report's main figures, on matplotlib axes.

Most take a fitted model or a summary. Each draws on `ax` or on new axes, and returns them.
"""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from numpy.typing import NDArray

    from rocwood._explanation import Explanation

__all__ = [
    "bounds",
    "contributions",
    "gains",
    "importances",
    "precision_recall",
    "reliability",
    "responses",
    "roc",
    "scores",
]

# Told apart with any kind of colour vision.
_COLOURS = {"positive": "#d55e00", "negative": "#0072b2"}
_GUIDE: dict[str, Any] = {"color": "0.5", "linewidth": 0.8, "linestyle": ":"}
_MOST_DOTS = 2000  # for one feature


def roc(
    result: Any,
    ax: "Axes | None" = None,
    *,
    scale: Literal["linear", "log"] = "linear",
    label: str | None = None,
    lower_bound: bool = True,
) -> "Axes":
    """Draw the ROC curve, with the threshold's point and the curve's lower bound.

    Parameters
    ----------
    result : fitted model or summary
    ax : matplotlib.axes.Axes, optional
    scale : {"linear", "log"}, default="linear"
        Of the false alarm rate.
    label : str, optional
        The curve's name in the legend, for comparing several on the same axes.
    lower_bound : bool, default=True
        Whether to draw the bound that strength and correlation give.
    """
    summary = _summary(result)
    curves, decision = summary["curves"], summary["decision"]
    far, det = _series(curves["roc"], "far", "det")
    ax = _axes(ax, "False alarm rate (FAR)", "Detection rate (DET)")
    (line,) = ax.plot(far, det, label=f"{label or 'ROC curve'} (AUC {summary['auc']:.3f})")
    colour = line.get_color()
    if lower_bound and curves["roc_lower_bound"]:
        points = _series(curves["roc_lower_bound"], "far", "det")
        ax.plot(*points, "--", color=colour, linewidth=1, label="Lower bound")
    if decision["far"] is not None and decision["det"] is not None:
        name = f"Threshold {decision['threshold']:.3g}"
        ax.plot(decision["far"], decision["det"], "o", color=colour, label=name)
    ax.set_xscale(scale)
    ax.legend(loc="lower right")
    return ax


def precision_recall(result: Any, ax: "Axes | None" = None) -> "Axes":
    """Draw precision against recall, with the threshold's point."""
    summary = _summary(result)
    points = [point for point in summary["curves"]["roc"] if point["precision"] is not None]
    recall, precision = _series(points, "det", "precision")
    ax = _axes(ax, "Recall (DET)", "Precision")
    (line,) = ax.plot(recall, precision, label="Observed")
    ax.axhline(precision[0], label="Chance", **_GUIDE)
    decision = summary["decision"]
    if decision["precision"] is not None:
        name = f"Threshold {decision['threshold']:.3g}"
        ax.plot(decision["det"], decision["precision"], "o", color=line.get_color(), label=name)
    ax.legend()
    return ax


def gains(result: Any, ax: "Axes | None" = None) -> "Axes":
    """Draw the share of positives, and of any amounts, among the rows that score highest."""
    points = _summary(result)["gains"]
    share, det = _series(points, "share", "det")
    ax = _axes(ax, "Rows flagged, from the highest score", "Share caught")
    ax.plot([0, *share], [0, *det], ".-", label="Positives")
    if points[0]["amount"] is not None:
        ax.plot([0, *share], [0, *_series(points, "amount")[0]], ".--", label="Their money")
    ax.plot([0, 1], [0, 1], label="Chance", **_GUIDE)
    ax.legend(loc="lower right")
    return ax


def scores(result: Any, ax: "Axes | None" = None) -> "Axes":
    """Draw each class's scores as a histogram, with the threshold."""
    summary = _summary(result)
    histograms = {side: np.array(summary["curves"][f"{side}_histogram"]) for side in _COLOURS}
    _require(any(counts.any() for counts in histograms.values()))
    ax = _axes(ax, "Score", "Share of the class")
    span = summary.get("score_range") or {"low": 0, "high": 1}
    for side, counts in histograms.items():
        name = f"{side.capitalize()}: {_plain(summary['classes'][side]['label'])}"
        edges = np.linspace(span["low"], span["high"], len(counts) + 1)
        shares = counts / max(counts.sum(), 1)
        ax.stairs(shares, edges, fill=True, alpha=0.5, color=_COLOURS[side], label=name)
    _mark_threshold(ax, summary)
    ax.legend()
    return ax


def bounds(result: Any, ax: "Axes | None" = None) -> "Axes":
    """Draw FAR and DET against the threshold, with their bounds and the three regions."""
    summary = _summary(result)
    points = summary["curves"]["bounds"]
    (thresholds,) = _series(points, "threshold")
    ax = _axes(ax, "Threshold", "Rate")
    for rate, side in (("det", "positive"), ("far", "negative")):
        seen, bound, sides = _series(points, rate, f"{rate}_bound", f"{rate}_bound_side")
        ax.plot(thresholds, seen, color=_COLOURS[side], label=rate.upper())
        for way, dashes in (("lower", "--"), ("upper", "-.")):
            part = np.where(sides == way, bound, np.nan)
            name = f"{rate.upper()}, {way} bound"
            ax.plot(thresholds, part, dashes, color=_COLOURS[side], linewidth=1, label=name)
    for span in summary["diagnostics"]["region_spans"]:
        middle = (span["from"] + span["to"]) / 2
        ax.text(middle, 1.01, span["region"], ha="center", transform=ax.get_xaxis_transform())
        if span["region"] == "II":
            ax.axvspan(span["from"], span["to"], color="0.93", zorder=0)
    _mark_threshold(ax, summary)
    ax.legend(fontsize="small")
    return ax


def reliability(result: Any, ax: "Axes | None" = None) -> "Axes":
    """Draw the share of positives against the score and against the calibrated probability."""
    found = _summary(result)["reliability"]
    _require(found is not None)
    score, probability, share = _series(
        found["bins"], "mean_score", "mean_probability", "positive_share"
    )
    ax = _axes(ax, "Mean score or probability", "Share of positives")
    ax.plot(score, share, "o-", label="Score")
    fitted = " (fitted to these rows)" if found["in_sample"] else ""
    ax.plot(probability, share, "s-", label=f"Probability{fitted}")
    ax.plot([0, 1], [0, 1], **_GUIDE)
    ax.legend()
    return ax


def importances(result: Any, ax: "Axes | None" = None, *, top: int = 20) -> "Axes":
    """Draw the most important features as bars.

    They show the drop in strength when the feature is shuffled, for each class if the model was
    trained with ``importance=True``. Without that measure they show the share of impurity, or of
    boosters' loss, removed.

    Parameters
    ----------
    result : fitted model or its summary
    ax : matplotlib.axes.Axes, optional
    top : int, default=20
        How many features to show.
    """
    features = _summary(result)["importances"]
    if not features:
        raise ValueError("only a model's own summary_ has importances")
    by_class = any(feature["positive_strength_drop"] is not None for feature in features)
    permuted = by_class or features[0].get("permutation") is not None
    keys = ["permutation" if permuted else "impurity"]
    if by_class:
        keys = [f"{side}_strength_drop" for side in _COLOURS]
    values = np.array([[feature[key] or 0.0 for key in keys] for feature in features])
    shown = np.argsort(-values.sum(axis=1), kind="stable")[:top]
    kinds = {"impurity": "forest", "loss": "boost"}
    removed = " or ".join(word for word, key in kinds.items() if _summary(result).get(key))
    ax = _axes(ax, "Drop in strength when permuted" if permuted else f"Share of {removed} removed")
    height = 0.8 / len(keys)
    for bar, (side, column) in enumerate(zip(_COLOURS, values[shown].T, strict=False)):
        places = np.arange(len(shown)) - 0.4 + (bar + 0.5) * height
        ax.barh(places, column, height, color=_COLOURS[side], label=side.capitalize())
    ax.set_yticks(range(len(shown)), [_plain(features[index]["feature"]) for index in shown])
    ax.set_ylim(len(shown) - 0.5, -0.5)
    if by_class:
        ax.legend()
    return ax


def responses(
    model: Any,
    X: Any = None,
    ax: "Axes | Sequence[Axes] | None" = None,
    *,
    features: Sequence[str | int] | str | None = None,
    top: int = 6,
) -> "NDArray[Any]":
    """Draw how the mean score follows each leading feature, over the spread of the rows.

    Parameters
    ----------
    model : fitted model, or a summary if there is no X
    X : array, sparse matrix or table, optional
        The rows to average over. Without them it draws the curves of the summary.
    ax : matplotlib.axes.Axes, or one for each curve, optional
    features : list of names or positions, optional
        These in place of those that the model relies on most. It needs X.
    top : int, default=6
        The most of the latter.

    Returns
    -------
    ndarray of matplotlib.axes.Axes
    """
    curves = _response_curves(model, X, features, top)
    if not curves:
        raise ValueError("this summary has no response curves; give the model, and X")
    if ax is None:
        columns = min(len(curves), 3)
        rows = -(-len(curves) // columns)
        figure = _pyplot().figure(figsize=(4 * columns, 3 * rows), layout="constrained")
        ax = [figure.add_subplot(rows, columns, place + 1) for place in range(len(curves))]
    axes = np.ravel(np.array(ax, object))[: len(curves)]
    if len(axes) < len(curves):
        raise ValueError(f"there are {len(curves)} curves, so ax needs as many axes")
    highest = max((point["score"] for curve in curves for point in curve["points"]), default=0)
    for own, curve in zip(axes, curves, strict=True):
        own.set(xlabel=_plain(curve["feature"]), ylabel="Mean score", ylim=(0, 1.1 * highest or 1))
        _draw_response(own, curve)
    return axes


def _response_curves(model: Any, X: Any, features: Any, top: int) -> list[Any]:
    _require_count(top)
    if X is None:
        if features is not None:
            raise ValueError("features needs X, the rows to draw their curves from")
        return list(_summary(model).get("responses", []))[:top]
    if not hasattr(model, "_fitted"):
        raise ValueError("with X, give a fitted rocwood model")
    trained = model._fitted()
    chosen = [] if features is None else [features] if isinstance(features, str) else features
    names = [
        each
        if isinstance(each, str)
        else trained.features[_position(each, trained.width, "feature")].name
        for each in chosen
    ]
    return list(trained.model.responses(trained.table(X, model), names, top, *model._how()))


def _draw_response(ax: "Axes", curve: Mapping[str, Any]) -> None:
    points = curve["points"]
    numbered = [point for point in points if point["number"] is not None]
    # The spread takes the lowest third of the axes, on a scale of its own.
    spread: dict[str, Any] = {"color": "0.85", "transform": ax.get_xaxis_transform(), "zorder": 0}
    if len(numbered) < 3:
        score, share = _series(points, "score", "share") if points else (np.empty(0),) * 2
        ax.bar(range(len(points)), 0.3 * share / share.max(initial=1e-9), **spread)
        ax.plot(score, "o")
        names = [
            _cell_text(point["number"] if point["level"] is None else point["level"])
            for point in points
        ]
        slant: dict[str, Any] = {"rotation": 45, "ha": "right"} if len("".join(names)) > 30 else {}
        ax.set_xticks(range(len(points)), names, **slant)
        return

    number, score, share = _series(numbered, "number", "score", "share")
    logarithmic = not curve["is_date"] and number[0] > 0 and number[-1] > 8 * np.median(number)
    place = np.log(number) if logarithmic else number
    padded = np.r_[2 * place[0] - place[1], place, 2 * place[-1] - place[-2]]
    edges = (padded[:-1] + padded[1:]) / 2
    # A point's rows are taken to lie evenly around it.
    edges, around = np.linspace(edges[0], edges[-1], 33), edges
    density = np.diff(np.interp(edges, around, np.r_[0, np.cumsum(share)]))
    if logarithmic:
        ax.set_xscale("log")
        edges = np.exp(edges)
    if curve["is_date"]:
        number, edges = number.astype("datetime64[s]"), edges.astype("datetime64[s]")
        ax.tick_params(axis="x", labelrotation=30)
    ax.plot(number, score, ".-")
    ax.fill_between(edges, 0.3 * np.r_[density, 0] / density.max(), step="post", **spread)
    if len(numbered) < len(points):
        name = f"If missing ({points[-1]['share']:.1%} of rows)"
        ax.axhline(points[-1]["score"], color="#cc8400", linestyle="--", label=name)
        ax.legend(fontsize="small")


def contributions(
    found: "Explanation", ax: "Axes | None" = None, *, row: int | None = None, top: int = 12
) -> "Axes":
    """Draw SHAP values: a dot for each row and feature, or one row's way from base value to score.

    Parameters
    ----------
    found : Explanation
        From a model's `explain`.
    ax : matplotlib.axes.Axes, optional
    row : int, optional
        The position of the one row to draw. An explanation of a single row needs none.
    top : int, default=12
        How many features to show.
    """
    _require_count(top)
    if not hasattr(found, "_dense_values") or len(found) == 0:
        raise ValueError("give what a model's explain() returns for one row or more")
    if row is not None or len(found) == 1:
        return _draw_waterfall(found, _position(row or 0, len(found), "row"), ax, top)

    features, values = found._dense_values()
    shown = np.argsort(-np.abs(values).mean(axis=0), kind="stable")[:top]
    rows = slice(None, None, -(-len(found) // _MOST_DOTS))
    data = found._dense_data(features[shown], rows)
    ax = _axes(ax, "Contribution to the score")
    ax.axvline(0, **_GUIDE)
    jitter = np.random.default_rng(0).uniform(-0.3, 0.3, len(data))
    for line, (column, cells) in enumerate(zip(shown, data.T, strict=True)):
        ranked = ~np.isnan(cells) & (features[column] not in found._levels)
        # A value's colour is its rank, with ties at their middle.
        known = np.sort(cells[ranked])
        rank = np.searchsorted(known, cells) + np.searchsorted(known, cells, "right")
        x, y = values[rows, column], line + jitter
        ax.scatter(x[~ranked], y[~ranked], s=8, color="0.6", linewidths=0)
        shade: dict[str, Any] = {"cmap": "coolwarm", "vmin": 0, "vmax": 1, "linewidths": 0}
        dots = ax.scatter(x[ranked], y[ranked], s=8, c=rank[ranked] / (2 * len(known)), **shade)
    ax.set_yticks(range(len(shown)), [_plain(found.feature_names[j]) for j in features[shown]])
    ax.set_ylim(len(shown) - 0.5, -0.5)
    if len(shown) > 0:
        bar = ax.figure.colorbar(dots, ax=ax, label="Value (grey: a level, or missing)", aspect=40)
        bar.set_ticks([0, 1], labels=["Low", "High"])
    return ax


def _draw_waterfall(found: "Explanation", row: int, ax: "Axes | None", top: int) -> "Axes":
    features, values = found._dense_values()
    order = np.argsort(-np.abs(values[row]), kind="stable")[: np.count_nonzero(values[row])]
    shown, others = order[:top], order[top:]
    cells = found._cells(features[shown], slice(row, row + 1))[0]
    names = [
        f"{_plain(found.feature_names[feature])} = {_cell_text(cell)}"
        for feature, cell in zip(features[shown], cells, strict=True)
    ]
    steps = values[row, shown]
    if len(others) > 0:
        names.append(f"{len(others):,} more")
        steps = np.append(steps, values[row, others].sum())
    base, score = found.base_values[row], found.scores[row]
    ax = _axes(ax, f"Score, from the base value {base:.3g} to {score:.3g}")
    colours = [_COLOURS["positive" if step > 0 else "negative"] for step in steps]
    bars = ax.barh(range(len(steps)), steps, left=score - np.cumsum(steps), color=colours)
    ax.bar_label(bars, [f"{step:+.2g}" for step in steps], padding=2, fontsize="small")
    for end in (base, score):
        ax.axvline(end, **_GUIDE)
    ax.set_yticks(range(len(steps)), names)
    ax.set_ylim(max(len(steps), 1) - 0.5, -0.5)
    ax.use_sticky_edges = False
    ax.margins(x=0.15)
    return ax


def _cell_text(cell: Any) -> str:
    if isinstance(cell, str):
        return _plain(cell)
    return "(missing)" if cell is None or np.isnan(cell) else f"{cell:g}"


def _position(given: Any, count: int, what: str) -> int:
    if not isinstance(given, int | np.integer) or not -count <= given < count:
        raise ValueError(f"there is no {what} at position {given!r}; give 0 to {count - 1}")
    return int(given % count)


def _require_count(top: int) -> None:
    if not isinstance(top, int | np.integer) or top < 1:
        raise ValueError(f"top must be a whole number from 1 up, not {top!r}")


def _summary(result: Any) -> Mapping[str, Any]:
    summary = result.summary_ if hasattr(type(result), "summary_") else result
    if not isinstance(summary, Mapping) or "curves" not in summary:
        raise ValueError("give a fitted rocwood model, or a summary from evaluate or diagnose")
    return summary


def _require(has_scores: bool) -> None:
    if not has_scores:
        raise ValueError("there is nothing to draw without scored rows of both classes")


def _series(points: list[Mapping[str, Any]], *keys: str) -> list[Any]:
    _require(bool(points))
    return [np.array([point[key] for point in points]) for key in keys]


def _pyplot() -> Any:
    try:
        from matplotlib import pyplot
    except ImportError as error:
        raise ImportError("rocwood.plot needs matplotlib: pip install matplotlib") from error
    return pyplot


def _axes(ax: "Axes | None", x_label: str, y_label: str = "") -> "Axes":
    if ax is None:
        ax = _pyplot().subplots(layout="constrained")[1]
    ax.set(xlabel=x_label, ylabel=y_label)
    return ax


def _mark_threshold(ax: "Axes", summary: Mapping[str, Any]) -> None:
    decision, lowest = summary["decision"], (summary.get("score_range") or {"low": 0})["low"]
    ax.axvline(max(decision["threshold"], lowest), label="Threshold", **_GUIDE)
    review = decision.get("review")
    if review and review["threshold"] < decision["threshold"]:
        start = max(review["threshold"], lowest)
        ax.axvspan(start, decision["threshold"], color="0.9", zorder=0, label="Review")


def _plain(text: str) -> str:
    """Users' text, which matplotlib must not take for a formula."""
    return text.replace("$", r"\$")
