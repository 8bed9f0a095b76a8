"""Per-class sampling against the bootstrap, on Reuters' texts with most positives hidden.

docs/papers.md has results.
"""

import argparse
import warnings
from pathlib import Path

import numpy as np
import texts
from scipy import stats
from sklearn.metrics import roc_auc_score

from rocwood import RocForestClassifier, RocwoodWarning

# The last is what a user gets, which has random splits and additive members too.
SETTINGS = ({"sampling": "bootstrap"}, {"sampling": "per-class"}, {"unlabeled": True})


def trial(table, labelled_share, seed):
    """Each setting's AUC, DET and FAR at 0.5 on the true labels of the test texts."""
    positives = np.flatnonzero(table.labels)
    count = round(labelled_share * len(positives))
    known = np.zeros_like(table.labels)
    known[np.random.default_rng(seed).choice(positives, count, replace=False)] = 1
    figures = []
    for setting in SETTINGS:
        model = RocForestClassifier(**setting, random_state=seed)
        scores = model.fit(table.train, known).predict_score(table.test)
        rates = [np.mean(scores[table.test_labels == label] > 0.5) for label in (1, 0)]
        figures.append([roc_auc_score(table.test_labels, scores), *rates])
    return count, figures


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reuters", type=Path, help="the folder with Weka's Reuters*.arff")
    parser.add_argument("--trials", type=int, default=10)
    given = parser.parse_args()
    warnings.simplefilter("ignore", RocwoodWarning)

    print("| Topic | Labelled | Hidden | AUC | Change, 95% interval | DET at 0.5 | FAR at 0.5 |")
    print("|---|--:|--:|---|---|---|---|")
    for topic in ("Grain", "Corn"):
        table = texts.reuters(given.reuters, topic)
        for share in (0.2, 0.5):
            trials = [trial(table, share, seed) for seed in range(given.trials)]
            count, figures = trials[0][0], np.array([each for _, each in trials])
            low, high = stats.ttest_rel(figures[:, 1, 0], figures[:, 0, 0]).confidence_interval()
            auc, det, far = (" / ".join(map("{:.3f}".format, m)) for m in figures.mean(axis=0).T)
            cells = [topic, count, table.labels.sum() - count, auc, f"{low:+.3f} to {high:+.3f}"]
            print("|", " | ".join(map(str, [*cells, det, far])), "|", flush=True)


if __name__ == "__main__":
    main()
