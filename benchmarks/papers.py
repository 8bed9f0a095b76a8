"""Runs both papers' experiments, and rewrites the tables and figures of docs/papers.md.

`make papers DATA=FOLDER` runs it. That page says which files the folder needs.
"""

import argparse
import json
import re
import shutil
import subprocess
import sys
import time
from collections.abc import Iterable
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from typing import Any

from PIL import Image
from playwright.sync_api import sync_playwright

ROOT = Path(__file__).resolve().parents[1]
PAGE = ROOT / "docs/papers.md"

# Columns go by position where UCI's files have no header.
TABLES = {
    "SPECTF": "spectf.csv --label 1 --positive 1",
    "Parkinson's": "parkinsons.csv --label status --positive 1 --ignore name",
}
PAPER_SIMILARITY = {"SPECTF": 0.6676, "Parkinson's": 0.5004}
NOISY_TABLES = {
    "Ionosphere": "ionosphere.csv --label last --positive g --positives 30",
    "O against Q": "letter.csv --label 1 --positive O --negative Q --positives 150",
    "L against I": "letter.csv --label 1 --positive L --negative I --positives 150",
}
NOISE_FLAGS = "--trees 101 --trials 100"
FAR_END_MISS_RATE = 0.02

# Each figure's report, and the first and last element of it to show.
FIGURES = {
    "spectf-curves": ("split-dimension-spectf", "#curves .charts", "#curves .charts:last-child"),
    "spectf-dimensions": ("split-dimension-spectf", "#dimensions .charts", "#dimensions .charts"),
    "parkinsons-dimensions": (
        "split-dimension-parkinsons",
        "#dimensions .charts",
        "#dimensions .charts",
    ),
    "noise-o-against-q": ("one-sided-noise-o-against-q", "#error .charts", "#error .charts"),
    "report": ("demo", "header", "#errors figure"),
}
FIGURE_WIDTH, FIGURE_MARGIN, FIGURE_COLOURS = 960, 12, 200

Json = dict[str, Any]
Row = list[object]


@dataclass
class Runner:
    program: Path
    data: Path
    out: Path

    def study(self, kind: str, title: str, words: str) -> Json:
        """The study's JSON, with its seconds. The JSON and the report are kept in `out`."""
        name = kind + "-" + title.lower().replace("'", "").replace(" ", "-")
        table, *flags = words.split()
        print(f"{kind} on {title}", file=sys.stderr)
        start = time.perf_counter()
        text = self.run(name, "study", kind, self.data / table, *flags, "--json")
        result: Json = json.loads(text) | {"seconds": time.perf_counter() - start}
        (self.out / f"{name}.json").write_text(text)
        return result

    def demo(self) -> None:
        """The report of the README, on its synthetic table."""
        table = self.out / "payments.csv"
        maker = [sys.executable, str(ROOT / "examples/make_table.py"), "payments"]
        table.write_bytes(subprocess.check_output(maker))
        self.run("demo", "train", table, "--label=fraud", "--ignore=payment_id", "--max-far=0.01")

    def run(self, name: str, *words: str | Path) -> str:
        report = ["--report", self.out / f"{name}.html"]
        return subprocess.check_output([self.program, *words, *map(str, report)], text=True)


def markdown(head: Row, rows: Iterable[Row]) -> str:
    lines = ["| " + " | ".join(map(str, row)) + " |\n" for row in [head, *rows]]
    return lines[0] + "|---" * len(head) + "|\n" + "".join(lines[1:])


def similarity_table(studies: dict[str, Json]) -> str:
    def row(title: str, study: Json) -> Row:
        ours = study["similarity"]
        figures = [f"{ours['median']:.4f}", f"{ours['p_value']:.0e}", f"{study['seconds']:.1f}"]
        return [title, PAPER_SIMILARITY[title], *figures]

    head: Row = ["Data", "Paper's median", "Ours", "Our p", "Seconds"]
    return markdown(head, (row(*each) for each in studies.items()))


def region_table(studies: dict[str, Json], extra: str) -> str:
    """Each region's favourites, and the agreement or the guideline's record."""

    def setting(key: Json | None) -> str:
        return " + ".join(map(str, key.values())) if key else "none"

    def row(title: str, region: Json) -> Row:
        rate = "miss rate" if region["region"] == "III" else "FAR"
        agreement = "none" if region["agreement"] is None else f"{region['agreement']:.2f}"
        held = f"{region['guideline_held']} of {region['guideline_pairs']}"
        return [
            title,
            region["region"],
            f"{rate} {region['from']:.1%} to {region['to']:.1%}",
            setting(region["best_by_bound"]),
            setting(region["best_in_fact"]),
            agreement if extra == "Agreement" else held,
        ]

    head: Row = ["Data", "Region", "Stretch", "Best by the bound", "Best in fact", extra]
    return markdown(head, (row(t, each) for t, s in studies.items() for each in s["regions"]))


def far_end_table(study: Json) -> str:
    """How many negatives are cleared deep in region III, on the mean ROC curves."""

    def cleared(roc: list[Json]) -> str:
        det = 1 - FAR_END_MISS_RATE
        after = next(i for i, point in enumerate(roc) if point["det"] < det)
        low, high = roc[after - 1], roc[after]
        along = (low["det"] - det) / (low["det"] - high["det"])
        return f"{1 - low['far'] - along * (high['far'] - low['far']):.1%}"

    shown = study["dimensions"][::3]
    title = f"Negatives cleared at {FAR_END_MISS_RATE:.0%} misses"
    head: Row = ["SPECTF, dimension", *(each["max_features"] for each in shown)]
    return markdown(head, [[title, *(cleared(each["curves"]["roc"]) for each in shown)]])


def effect_table(studies: dict[str, Json]) -> str:
    keys = [f"{c}_{what}" for what in ("strength", "correlation") for c in ("positive", "negative")]
    rows: list[Row] = [
        [title, drawn, *(f"{study['more_' + drawn][key]:+.2f}" for key in keys)]
        for title, study in studies.items()
        for drawn in ("positives", "negatives")
    ]
    return markdown(["Data", "Drawing more", *(key.replace("_", " ") for key in keys)], rows)


def noisiest(study: Json) -> list[Json]:
    return [cell for cell in study["cells"] if cell["noise"] == study["cells"][-1]["noise"]]


def noise_table(studies: dict[str, Json]) -> str:
    def row(title: str, study: Json, cell: Json) -> Row:
        def both(key: str) -> str:
            return f"{cell['bootstrap'][key]:.3f} / {cell['per_class'][key]:.3f}"

        change = "{:+.3f} to {:+.3f}".format(*cell["error_difference_interval"])
        sizes = [study["positives"], cell["unlabeled"]]
        return [title, *sizes, both("error"), change, both("auc"), both("observed_noise")]

    head: Row = ["Data", "n1", "n0", "Error", "Change, 95% interval", "AUC", "Noise per tree"]
    return markdown(head, (row(t, s, cell) for t, s in studies.items() for cell in noisiest(s)))


def failed_claims(dimensions: dict[str, Json], noise: dict[str, Json]) -> list[str]:
    failed = []
    for title, study in dimensions.items():
        ours = study["similarity"]
        if abs(ours["median"] - PAPER_SIMILARITY[title]) > 0.05 or ours["p_value"] >= 0.01:
            failed.append(f"{title}: the similarity is not the paper's")
    for title, study in noise.items():
        equal, twice = noisiest(study)
        if abs(equal["error_difference"]) > 0.02:
            failed.append(f"{title}: the samplers differ at n0 = n1")
        if twice["per_class"]["error"] > 0.6 * twice["bootstrap"]["error"]:
            failed.append(f"{title}: the error does not fall to about half at n0 = 2 n1")
    return failed


def rewrite_tables(tables: dict[str, str]) -> None:
    """Each table follows a comment with its name."""
    text = PAGE.read_text()
    for name, table in tables.items():
        mark = f"<!-- {name} -->\n"
        text, found = re.subn(rf"{mark}(\|.*\n)*", mark + table, text)
        if found != 1:
            sys.exit(f"{PAGE} must have one line {mark}")
    PAGE.write_text(text)


def rewrite_figures(reports: Path) -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": FIGURE_WIDTH, "height": 800})
        for name, (report, *ends) in FIGURES.items():
            page.goto((reports / f"{report}.html").resolve().as_uri())
            first, last = (page.locator(end).first.bounding_box() for end in ends)
            if first is None or last is None:
                sys.exit(f"the report {report} lacks one of {ends}")
            top, bottom = first["y"] - FIGURE_MARGIN, last["y"] + last["height"] + FIGURE_MARGIN
            picture = Image.open(BytesIO(page.screenshot(full_page=True))).convert("RGB")
            part = picture.crop((0, top, FIGURE_WIDTH, bottom))
            small = part.quantize(FIGURE_COLOURS)
            small.save(PAGE.parent / f"figures/{name}.png", optimize=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of data sets")
    parser.add_argument("--program", type=Path, default=ROOT / "build/default/rocwood")
    parser.add_argument("--out", type=Path, default=ROOT / "build/papers")
    runner = Runner(**vars(parser.parse_args()))
    files = {words.split()[0] for words in (TABLES | NOISY_TABLES).values()}
    if missing := sorted(name for name in files if not (runner.data / name).is_file()):
        sys.exit(f"{runner.data} lacks {', '.join(missing)}; docs/papers.md says where to get them")
    runner.out.mkdir(parents=True, exist_ok=True)

    dimensions = {t: runner.study("split-dimension", t, words) for t, words in TABLES.items()}
    sampling = {t: runner.study("class-sampling", t, words) for t, words in TABLES.items()}
    noise = {
        title: runner.study("one-sided-noise", title, f"{words} {NOISE_FLAGS}")
        for title, words in NOISY_TABLES.items()
    }
    runner.demo()
    rewrite_tables(
        {
            "similarity": similarity_table(dimensions),
            "regions": region_table(dimensions, "Agreement"),
            "far end": far_end_table(dimensions["SPECTF"]),
            "effects": effect_table(sampling),
            "guideline": region_table(sampling, "Guideline held"),
            "noise": noise_table(noise),
        }
    )
    rewrite_figures(runner.out)
    if failed := failed_claims(dimensions, noise):
        sys.exit("\n".join(failed))
    print(f"The papers' main figures are reproduced. The reports are in {runner.out}.")


if __name__ == "__main__":
    main()
