"""Prints the mean AUC on the NCEAS surveys (Elith et al. 2020), beside the published figures.

    python benchmarks/species.py DATA_FOLDER [--regions AWT NZ] [--set splitter=best ...]

DATA_FOLDER, or its folder nceas, holds the tables of the R package disdat as CSV files:

    REGION_presence.csv.gz        species, group, x, y and the environment of each record
    REGION_background.csv.gz      x, y and the environment of 10,000 random sites
    REGION[_GROUP]_survey.csv.gz  x, y, the environment, and 0 or 1 for each species

`make bench-species` runs it. docs/unlabeled.md has the results.
"""

import argparse
import ast
import sys
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score

import rocwood

# The weakly correlated predictors that Valavi et al. (2022) chose.
PREDICTORS = {
    "AWT": "bc04 bc05 bc06 bc12 bc15 slope topo tri",
    "CAN": "alt asp2 ontprec ontslp onttemp ontveg watdist",
    "NSW": "cti disturb mi rainann raindq rugged soildepth soilfert solrad tempann topo vegsys",
    "NZ": "age deficit hillshade mas mat r2pet slope sseas toxicats tseas vpd",
    "SA": "sabio2 sabio4 sabio5 sabio6 sabio12 sabio15 sabio17 sabio18",
    "SWI": "bcc calc ccc ddeg nutri pday precyy sfroyy slope sradyy swb topo",
}
CATEGORICAL = {"ontveg", "vegsys", "age", "toxicats", "calc"}
LEFT_OUT = {"nsw30"}  # It has two records, and the published means leave it out.

# By region and then their mean. docs/unlabeled.md gives the sources.
PUBLISHED = {
    "random": {
        "down-sampled forest": [0.675, 0.572, 0.718, 0.746, 0.813, 0.818, 0.724],
        "MaxEnt": [0.686, 0.585, 0.713, 0.738, 0.804, 0.809, 0.723],
        "ensemble": [0.683, 0.580, 0.723, 0.749, 0.806, 0.812, 0.726],
    },
    "target-group": {"MaxEnt": [*[None] * 6, 0.760], "DeepMaxent": [*[None] * 6, 0.768]},
}


class Species(NamedTuple):
    name: str
    sites: pd.DataFrame
    recorded: np.ndarray
    surveyed: pd.DataFrame
    present: np.ndarray


def species_of(folder: Path, region: str, background: str, every: bool) -> Iterator[Species]:
    """With `every`, the sites have all of the region's predictors."""
    records = pd.read_csv(folder / f"{region}_presence.csv.gz")
    random_sites = pd.read_csv(folder / f"{region}_background.csv.gz")
    columns = list(random_sites.columns.drop(["x", "y"])) if every else PREDICTORS[region].split()
    for group, of_group in records.groupby("group"):
        own = folder / f"{region}_{group}_survey.csv.gz"
        survey = pd.read_csv(own if own.exists() else folder / f"{region}_survey.csv.gz")
        unlabeled = random_sites if background == "random" else of_group.drop_duplicates(["x", "y"])
        for name, found in of_group.groupby("species"):
            if name in LEFT_OUT:
                continue
            sites = pd.concat([found[columns], unlabeled[columns]], ignore_index=True)
            recorded = np.repeat([1, 0], [len(found), len(unlabeled)])
            yield Species(name, sites, recorded, survey[columns], survey[name].to_numpy())


def survey_auc(species: Species, parameters: dict[str, Any]) -> float:
    codes = sorted(CATEGORICAL.intersection(species.sites))
    model = rocwood.RocForestClassifier(unlabeled=True, categorical_features=codes, random_state=0)
    model.set_params(**parameters).fit(species.sites, species.recorded)
    return roc_auc_score(species.present, model.predict_score(species.surveyed))


def print_row(background: str, model: str, figures: list[float | None], digits: int) -> None:
    cells = ["" if figure is None else f"{figure:.{digits}f}" for figure in figures]
    print(f"| {background} | {model} | {' | '.join(cells)} |", flush=True)


def setting(text: str) -> tuple[str, Any]:
    name, _, value = text.partition("=")
    try:
        return name, ast.literal_eval(value)
    except (ValueError, SyntaxError):
        return name, value


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("--regions", nargs="+", choices=PREDICTORS, default=list(PREDICTORS))
    parser.add_argument("--backgrounds", nargs="+", choices=PUBLISHED, default=list(PUBLISHED))
    parser.add_argument("--all-predictors", action="store_true", help="not only Valavi et al.'s")
    parser.add_argument(
        "--set", nargs="+", type=setting, default=[], help="parameters of RocForestClassifier"
    )
    given = parser.parse_args()
    folder = given.data / "nceas" if (given.data / "nceas").is_dir() else given.data
    for region in given.regions:
        if not (folder / f"{region}_presence.csv.gz").exists():
            sys.exit(f"{folder} has no {region}_presence.csv.gz; --help describes the files")

    warnings.simplefilter("ignore", rocwood.RocwoodWarning)
    print(f"| Background | Model | {' | '.join(PREDICTORS)} | Mean |\n|---|---|{'--:|' * 7}")
    for background in given.backgrounds:
        for model, figures in PUBLISHED[background].items():
            print_row(background, f"Published: {model}", figures, 3)
        means = dict.fromkeys(PREDICTORS)
        for region in given.regions:
            each = species_of(folder, region, background, given.all_predictors)
            means[region] = np.mean([survey_auc(species, dict(given.set)) for species in each])
        figures = list(means.values())
        mean = None if None in figures else np.mean(figures)
        title = " ".join(["rocwood", *(f"{name}={value}" for name, value in given.set)])
        print_row(background, title, [*figures, mean], 4)


if __name__ == "__main__":
    main()
