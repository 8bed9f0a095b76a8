"""Follows the summary's advice, and fails unless each step gains on most tables where it is given.

    python benchmarks/advice.py DATA_FOLDER [--repeats N] [--cache FOLDER] [--sets NAME ...]

It shares its fits with tuning.py. `make bench-advice` runs it. docs/diagnose.md has the results.
"""

import sys

from detection import FIGURES
from tuning import arguments_of, results_of

# The methods that each piece of advice recommends.
STEPS = {"try_boosters_or_tune": ["boosters", "tune"], "try_tune": ["tune"]}
ADVISED = ["forest", "boosters", "additive"]


def main() -> None:
    results = results_of([*ADVISED, "tune"], arguments_of(__doc__).parse_args())
    means = results.groupby(["method", "set"])[list(FIGURES)].mean()
    given = results.explode("advice").dropna(subset="advice")
    print(f"| From | To | Tables | {' | '.join(FIGURES)} |\n|---|---|--:|--:|--:|--:|")
    helps = True
    for (method, code), rows in given.groupby(["method", "advice"], sort=False):
        if not code.startswith("try_"):
            continue
        tables = rows["set"].unique()
        for step in STEPS[code]:
            wins = (means.loc[step] > means.loc[method]).loc[tables].sum()
            print(f"| {method} | {step} | {len(tables)} | {' | '.join(map(str, wins))} |")
            helps &= bool((2 * wins > len(tables)).all())
    if not helps:
        sys.exit("A step does not gain on most of its tables.")


if __name__ == "__main__":
    main()
