"""What the first release gave and offered, measured so that later ones can be held to it.

tests/fixtures/first-release.json and first-release.pickle.gz are what `record` wrote with that
release. A change that is meant to train better models rewrites the "training" entries and the
defaults of training alone.
"""

import gzip
import hashlib
import inspect
import json
import pickle
import random
import re

import numpy as np
import pandas as pd
from program import ROOT, rows_of, run, summary

import rocwood
import rocwood.dask

PINNED = ROOT / "tests/fixtures/first-release.json"
PICKLES = ROOT / "tests/fixtures/first-release.pickle.gz"

TRAININGS = {
    "forest": "train --trees 60 --max-far 0.05 --importance",
    "exact forest": "train --trees 30 --max-bins 0 --criterion entropy --cost-miss 4",
    "random forest": "train --trees 30 --splitter random --voting hard --min-leaf 3 --no-oob",
    "grouped forest": "train --trees 60 --groups shop --weights weight --max-miss 0.3",
    "unlabeled forest": "train --trees 40 --unlabeled --holdout 0.3 --max-far 0.1",
    "boosters": "train --method boost --max-far 0.05 --importance",
    "grouped boosters": "train --method boost --members 5 --groups shop --asymmetry 2",
    "blend": "tune --trees 60 --max-far 0.1",
}
COMMANDS = (
    *("train", "tune", "predict", "evaluate", "inspect", "diagnose", "compare"),
    *("study split-dimension", "study class-sampling", "study one-sided-noise"),
)


def make_rows(count, seed):
    """Numbers, gaps, few and many levels. Python keeps random() the same in every version."""
    draw = random.Random(seed).random
    rows = []
    for _ in range(count):
        a, b, c, kind, code = draw(), draw(), draw(), int(6 * draw()), int(300 * draw())
        risk = 2 * a * b + 0.5 * c + 0.4 * (kind in (1, 4)) + 0.2 * (code % 3 == 0) + draw()
        rows.append(
            {
                "a": round(a, 4),
                "b": round(b, 4) if draw() > 0.1 else np.nan,
                "c": int(10 * c),
                "kind": "uvwxyz"[kind],
                "code": f"k{code}",
                "shop": int(150 * draw()),
                "weight": int(4 * draw()),
                "y": int(risk > 1.9),
            }
        )
    return pd.DataFrame(rows)


def write_tables(folder):
    make_rows(1200, 1).to_csv(folder / "old.csv", index=False)
    make_rows(400, 2).to_csv(folder / "new.csv", index=False)


def digest(rows, *columns):
    cells = " ".join(row[column] for row in rows for column in columns)
    return hashlib.sha256(cells.encode()).hexdigest()[:16]


def train(name, folder):
    command, *words = TRAININGS[name].split()
    if "--no-oob" not in words:
        words += ["--oob-scores", folder / "oob.csv"]
    return summary(command, folder / "old.csv", "--label", "y", "-o", folder / "model", *words)


def training_figures(name, folder):
    found = train(name, folder)
    scored = rows_of(run("predict", folder / "model", folder / "new.csv").stdout)
    oob = rows_of((folder / "oob.csv").read_text()) if found["source"] != "none" else []
    return {
        "members": [kind for kind in ("forest", "boost") if found[kind]],
        "threshold": found["decision"]["threshold"],
        "auc": found["auc"],
        "auc_on_new_rows": summary("evaluate", folder / "model", folder / "new.csv")["auc"],
        "first_score": float(scored[0]["score"]),
        "scores": digest(scored, "score", "prediction"),
        "probabilities": digest(scored, "probability"),
        "oob_scores": digest(oob, "score"),
    }


def key_paths(value, path=""):
    if isinstance(value, list):
        return set().union(*(key_paths(item, path) for item in value))
    if not isinstance(value, dict):
        return {path}
    return set().union(*(key_paths(item, f"{path}/{key}") for key, item in value.items()))


def json_keys(folder):
    """The paths to every value in each command's JSON."""
    old, new, model = folder / "old.csv", folder / "new.csv", folder / "model"
    keys = {"train": set()}
    for name in ("exact forest", "unlabeled forest", "blend"):
        keys["train"] |= key_paths(train(name, folder))
    study = [old, "--label", "y", "--trees", "20", "--trials", "2"]
    words = {
        "evaluate": [model, new],
        "inspect": [model],
        "diagnose": [ROOT / "tests/fixtures/votes.csv", "--label", "first"],
        "compare": [model, "a", new, "--threshold-b", "0.5", "--resamples", "100"],
        "study split-dimension": [*study, "--dimensions", "1-3"],
        "study class-sampling": [*study, "--sample-positives", "20,40"],
        "study one-sided-noise": [*study, "--positives", "20", "--noise", "0.2"],
    }
    keys |= {name: key_paths(summary(*name.split(), *words[name])) for name in words}
    return {name: sorted(paths) for name, paths in keys.items()}


def flags(command):
    lines = re.findall(r"^  (-\S+)", run(*command.split(), "--help").stdout, re.MULTILINE)
    return sorted(flag for line in lines for flag in line.split(","))


def parameters(function):
    """Positional parameters are numbered, so that their order is pinned too."""
    return [
        f"{place if each.kind == each.POSITIONAL_OR_KEYWORD else '*'} {each.name}"
        + ("" if each.default is each.empty else f"={each.default!r}")
        for place, each in enumerate(inspect.signature(function).parameters.values())
    ]


def python_names():
    """Every public name, with its parameters if it takes any."""
    names = {}
    for module in (rocwood, rocwood.plot, rocwood.study, rocwood.dask):
        for name in module.__all__:
            value, path = getattr(module, name), f"{module.__name__}.{name}"
            names[path] = parameters(value) if inspect.isfunction(value) else []
            for member in dir(value) if inspect.isclass(value) else ():
                owner = next(base for base in value.__mro__ if member in vars(base))
                is_public = member[0] != "_" or (member == "__init__" and "Classifier" in name)
                if is_public and owner.__module__.startswith("rocwood"):
                    found = getattr(value, member)
                    is_own = inspect.isfunction(found) and not member.endswith("_request")
                    names[f"{path}.{member}"] = parameters(found) if is_own else []
    return names


def fitted_models():
    rows = make_rows(300, 3)
    X, y = rows.drop(columns=["y", "code"]), rows.y.map({0: "fine", 1: "bad"})
    shared = {"pos_label": "bad", "random_state": 0}
    return [
        rocwood.RocForestClassifier(8, max_far=0.2, calibrate=True, **shared).fit(X, y),
        rocwood.RocBoostClassifier(8, n_members=5, max_leaf_nodes=6, **shared).fit(X, y),
        rocwood.tune(X, y, n_estimators=8, max_depth=3, **shared),
    ]


def answers(model):
    X = make_rows(20, 4)
    return {
        "scores": model.predict_score(X).tolist(),
        "probabilities": model.predict_proba(X)[:, 0].tolist(),
        "labels": " ".join(model.predict(X)),
        "threshold": model.threshold_,
        "auc": model.summary_.auc,
    }


def record(folder):
    write_tables(folder)
    models = fitted_models()
    pickled = pickle.dumps([models, models[0].diagnostics_, models[1].summary_], 4)
    PICKLES.write_bytes(gzip.compress(pickled, mtime=0))
    pinned = {
        "training": {name: training_figures(name, folder) for name in TRAININGS},
        "pickles": [answers(model) for model in models],
        "flags": {command: flags(command) for command in COMMANDS},
        "json": json_keys(folder),
        "python": python_names(),
    }
    PINNED.write_text(json.dumps(pinned, indent=1) + "\n")
