"""Does an asymmetric loss do more than a shifted threshold? docs/papers.md has the answer.

    python benchmarks/asymmetry.py DATA_FOLDER [--repeats N]

`make bench-asymmetry` sets it up and runs it.
"""

import argparse
import warnings
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from detection import ENDS, FOLDS, OTHERS, area, read
from scipy.special import expit, logit
from sklearn.model_selection import StratifiedKFold

import rocwood

ASYMMETRIES = (1 / 8, 8)
MEMBERS = 10
# Plain boosters: on the table's own columns, all of which every tree gets.
PLAIN = {
    "learning_rate": 0.1,
    "max_features": 1.0,
    "max_leaf_nodes": 31,
    "min_samples_leaf": 5,
    "l2_regularization": 1,
    "max_derived": 0,
}


@dataclass(frozen=True)
class Votes:
    """A column for each booster."""

    out_of_bag: np.ndarray
    test: np.ndarray

    def shifted(self, asymmetry: float) -> "Votes":
        """What weighting the positives would do to true probabilities: multiply their odds."""
        tables = (self.out_of_bag, self.test)
        return Votes(*(asymmetry * votes / (1 + (asymmetry - 1) * votes) for votes in tables))


def boost(train: pd.DataFrame, y: np.ndarray, test: pd.DataFrame, asymmetry: float) -> Votes:
    """The boosters are fitted one by one, since a model gives only their joint score."""
    members = [
        rocwood.RocBoostClassifier(
            **PLAIN, n_members=1, asymmetry=asymmetry, random_state=seed, n_jobs=1
        )
        for seed in range(MEMBERS)
    ]
    return Votes(
        np.column_stack([member.fit(train, y).oob_scores_ for member in members]),
        np.column_stack([member.predict_score(test) for member in members]),
    )


def team_scores(votes: np.ndarray) -> np.ndarray:
    """As a model has them: from the mean logit of the boosters that voted."""
    return expit(np.nanmean(np.clip(logit(votes), -16, 16), axis=1))


def figures(votes: Votes, y: np.ndarray, y_test: np.ndarray, miss: float) -> dict[str, float]:
    scores = team_scores(votes.test)
    found = rocwood.diagnose(votes.test, y_test).diagnostics
    out_of_bag = team_scores(votes.out_of_bag)[:, None]
    calibrated = rocwood.diagnose(out_of_bag, y, cost_miss=miss).decision.threshold

    def cost(threshold: float) -> float:
        """As a share of what flagging all rows or none would cost."""
        flagged, positive = scores > threshold, y_test == 1
        errors = miss * np.sum(positive & ~flagged) + np.sum(~positive & flagged)
        return float(errors / min(miss * positive.sum(), np.sum(~positive)))

    return {
        "s0": found.negative.strength,
        "s1": found.positive.strength,
        "rho0": found.negative.correlation_debiased,
        "rho1": found.positive.correlation_debiased,
        **{end: area(y_test, scores, end) for end in ENDS},
        "cost at 0.5": cost(0.5),
        "cost, calibrated": cost(calibrated),
    }


def run_set(folder: Path, name: str, repeats: int) -> list[dict]:
    table, y = read(folder, name)
    rows = []
    for repeat in range(repeats):
        for train, test in StratifiedKFold(FOLDS, shuffle=True, random_state=repeat).split(y, y):
            data = (table.iloc[train], y[train], table.iloc[test])
            even = boost(*data, 1)
            ways = {(1, "plain"): even}
            for asymmetry in ASYMMETRIES:
                ways[asymmetry, "shifted"] = even.shifted(asymmetry)
                ways[asymmetry, "trained"] = boost(*data, asymmetry)
            rows += [
                {"asymmetry": asymmetry, "way": way, "set": name}
                | figures(votes, y[train], y[test], asymmetry)
                for (asymmetry, way), votes in ways.items()
            ]
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path, help="the folder of public data sets")
    parser.add_argument("--repeats", type=int, default=2)
    given = parser.parse_args()
    warnings.simplefilter("ignore")

    results = pd.DataFrame(
        [row for name in OTHERS for row in run_set(given.data, name, given.repeats)]
    )
    by_set = results.groupby(["asymmetry", "way", "set"]).mean()
    print(f"| Asymmetry | Boosters | {' | '.join(by_set)} |\n|---|---|{'--:|' * by_set.shape[1]}")
    for (asymmetry, way), means in by_set.groupby(["asymmetry", "way"]).mean().iterrows():
        print(f"| {asymmetry:g} | {way} | {' | '.join(f'{mean:.3f}' for mean in means)} |")
    for asymmetry in ASYMMETRIES:
        gaps = by_set.loc[asymmetry, "trained"] - by_set.loc[asymmetry, "shifted"]
        cells = [f"{gap.mean():+.3f} ± {gap.sem():.3f}" for _, gap in gaps.items()]
        print(f"| {asymmetry:g} | difference | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
