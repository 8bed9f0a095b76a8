"""Turns the measurements into Markdown tables."""

import statistics
from collections.abc import Iterable

from measure import Figures

Rounds = dict[str, list[Figures]]  # by library


def median(rounds: Rounds, library: str, figure: str) -> float | None:
    values = [figures[figure] for figures in rounds.get(library, []) if figure in figures]
    return statistics.median(values) if values else None


def table(header: list[str], rows: Iterable[list[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, ["---"] * len(header), *rows])


def details(name: str, rounds: Rounds) -> str:
    columns = {
        "fit": ("Fit, ms", 1e3, ",.1f"),
        "predict": ("Predict, ms", 1e3, ",.2f"),
        "row": ("One row, µs", 1e6, ",.0f"),
        "same row": ("Same row, µs", 1e6, ",.0f"),
        "peak": ("Peak, MB", 1e-6, ",.1f"),
        "size": ("Model, MB", 1e-6, ",.2f"),
        "auc": ("AUC", 1, ".4f"),
        "det": ("DET", 1, ".3f"),
    }

    def cell(library: str, figure: str) -> str:
        middle = median(rounds, library, figure)
        if middle is None:
            return ""
        text = format(middle * columns[figure][1], columns[figure][2])
        if figure in ("fit", "predict") and len(rounds[library]) > 1 and middle > 0:
            values = [figures[figure] for figures in rounds[library]]
            text += f" ±{(max(values) - min(values)) / 2 / middle:.0%}"
        return text

    return table(
        [name, "Runs", *(title for title, _, _ in columns.values())],
        ([who, str(len(rounds[who])), *(cell(who, key) for key in columns)] for who in rounds),
    )


def against_best_peer(rounds: Rounds, figure: str) -> tuple[float, str] | None:
    peers = [who for who in rounds if not who.startswith("rocwood")]
    known = [(value, who) for who in peers if (value := median(rounds, who, figure))]
    ours = median(rounds, "rocwood", figure)
    return (min(known)[0] / ours, min(known)[1]) if known and ours else None


def ratio(rounds: Rounds, over: str, under: str) -> str:
    above, below = median(rounds, over, "fit"), median(rounds, under, "fit")
    return f"{above / below:.2f}" if above and below else ""


def overview(results: dict[str, Rounds]) -> str:
    figures = {
        "fit": "Fit",
        "predict": "Predict",
        "row": "One row",
        "same row": "Same row",
        "peak": "Peak memory",
    }
    best = {
        name: {figure: against_best_peer(rounds, figure) for figure in figures}
        for name, rounds in results.items()
    }
    rows = [
        [name, *(f"{found[0]:.1f} ({found[1]})" if found else "" for found in ratios.values())]
        for name, ratios in best.items()
    ]
    means = []
    for figure in figures:
        counted = [name for name in best if figure != "fit" or name != "rare"]
        values = [found[0] for name in counted if (found := best[name][figure])]
        means.append(f"{statistics.geometric_mean(values):.1f}" if values else "")
    rows.append(["Geometric mean (fit: without rare)", *means])
    return table(["Best peer over rocwood", *figures.values()], rows)


def variants(results: dict[str, Rounds]) -> str:
    pairs = {
        "With out-of-bag figures over without": ("rocwood, out of bag", "rocwood"),
        "One thread over all": ("rocwood, one thread", "rocwood"),
        "AVX2 over AVX-512": ("rocwood, AVX2", "rocwood"),
        "scikit-learn over exact splits": ("scikit-learn", "rocwood, exact"),
    }
    rows = ([name, *(ratio(results[name], *pair) for pair in pairs.values())] for name in results)
    return table(["Time to fit", *pairs], rows)


def accuracy_gap(results: dict[str, Rounds]) -> str:
    """From each workload's figures on one split, or on several that both libraries shared."""
    rows = []
    gaps: dict[str, list[float]] = {"auc": [], "det": []}
    for name, splits in results.items():
        pairs = list(zip(splits["rocwood"], splits["scikit-learn"], strict=True))
        rows.append([name, str(len(pairs))])
        for key, found in gaps.items():
            each = [ours[key] - theirs[key] for ours, theirs in pairs]
            found.append(statistics.mean(each))
            error = f" ±{statistics.stdev(each) / len(each) ** 0.5:.4f}" if len(each) > 1 else ""
            rows[-1].append(f"{found[-1]:+.4f}{error}")
    if not rows:
        return ""
    rows.append(["Mean", "", *(f"{statistics.mean(found):+.4f}" for found in gaps.values())])
    return table(["rocwood less scikit-learn", "Splits", "AUC", "DET at 1% FAR"], rows)
