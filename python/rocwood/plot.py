"""The report's main figures, on matplotlib axes.

Each function takes a fitted model or a summary, draws on `ax` or on new axes, and returns the axes.
"""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

if TYPE_CHECKING:
    from matplotlib.axes import Axes

__all__ = ["bounds", "gains", "importances", "precision_recall", "reliability", "roc", "scores"]

# Told apart with any kind of colour vision.
_COLOURS = {"positive": "#d55e00", "negative": "#0072b2"}
_GUIDE: dict[str, Any] = {"color": "0.5", "linewidth": 0.8, "linestyle": ":"}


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

    They show the drop in each class's strength for a model trained with ``importance=True``, and
    otherwise the share of impurity, or of boosters' loss, removed.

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
    permuted = any(feature["positive_strength_drop"] is not None for feature in features)
    keys = [f"{side}_strength_drop" for side in _COLOURS] if permuted else ["impurity"]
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
    if permuted:
        ax.legend()
    return ax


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


def _axes(ax: "Axes | None", x_label: str, y_label: str = "") -> "Axes":
    if ax is None:
        try:
            from matplotlib import pyplot
        except ImportError as error:
            raise ImportError("rocwood.plot needs matplotlib: pip install matplotlib") from error
        ax = pyplot.subplots(layout="constrained")[1]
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
