"""Writes the pages on options, for R too, and on notices, from the option table and the catalogue.

`make docs` runs it, with the built package on the path.
"""

import argparse
import itertools
import re
from pathlib import Path
from typing import Any

from rocwood import _core
from rocwood._parameters import OWN

ROOT = Path(__file__).resolve().parents[1]
MARK = "<!-- `make docs` writes this page from {}. Edit that, and not this file. -->"

OPTIONS = """\
# Options

{mark}

This page lists the options that the command line, Python and C++ share. In C++, each is the field
that has the flag's name, with underscores for dashes. [Commands](commands.md) has the flags for
files and output. On the command line, a share may be given as a percentage, such as `5%`. Where
both a count and a share will do, `1` is a count and `1.0` is a share.
"""

CALLS = {
    "train": "Training",
    "tune": "Tuning",
    "diagnose": "Diagnosing votes",
    "compare": "Comparing",
    "threshold": "Setting a threshold without training",
    "monitor": "Monitoring",
    "split_dimension": "The study of split dimensions",
    "class_sampling": "The study of class sampling",
    "one_sided_noise": "The study of one-sided noise",
    "columns": "Columns",
    "reading": "Reading a file",
    "running": "Running",
}

NOTICES = """\
# Notices

{mark}

Every error, warning, note and piece of advice from the library is a notice, with a code and typed
arguments. A code keeps its meaning in every version, while the wording may change. So a program
should test the code:

| Where | The code is |
|---|---|
| JSON | `code` in each of [`notices`](json.md) |
| Python | The attribute `code` of a `RocwoodWarning`, and of an error from the library |
| C++ | `Notice::code`, in a result's `notices` and in `Error::notice()` |

When more than three notices have one code, only the first is kept, and its `count` says how many
there were. A sentence that has no code of its own has the code `text`. Such are a C++ program's own
notes, those saved in a model of format 1, and a front end's messages about its own arguments.

Below, the names in angle brackets are arguments, and options are spelled as flags. Python spells
them as parameters.
"""

R_OPTIONS = r"""% `make docs` writes this from src/spec/table.cpp. Edit that, and not this file.
\name{rocwood-options}
\alias{rocwood-options}
\title{Options of Training, Tuning and Thresholds}
\description{
  Each option has the name of the command line's flag, with underscores for dashes. \code{NULL}
  stands for the default, and \code{"none"} for none. A share may be a percentage, such as
  \code{"5\%"}. Where both a count and a share will do, \code{1L} is a count and \code{"100\%"} is
  a share.

  Without a \code{seed}, training draws one from R's generator, so \code{\link{set.seed}} fixes the
  model. With \code{seed = 0} it is the model that the command line trains.
}
"""

R_CALLS = {"tune": "Only in rocwood_tune", "threshold": "Only in rocwood_threshold"}

ENTRY = re.compile(
    r'^(\w*ERROR|WARNING|NOTE|ADVICE)\(\s*(\w+),\s*\([^)]*\),((?:\s*".*")+)\);', re.M
)


def table(head: list[str], rows: list[list[str]]) -> str:
    lines = [head, ["---"] * len(head), *rows]
    return "\n".join("| " + " | ".join(c.replace("|", r"\|") for c in row) + " |" for row in lines)


def option_cells(option: dict[str, Any]) -> list[str]:
    name, default = option["name"], option["default"]
    if option["placeholder"]:
        flag = f"`--{name} {option['placeholder']}`"
        shown = ",".join(map(str, default)) if isinstance(default, list) else default
    else:
        forms = {False: [name], True: [f"no-{name}"], None: [name, f"no-{name}"]}[default]
        flag = ", ".join(f"`--{form}`" for form in forms)
        shown = {False: "off", True: "on; the flag turns it off"}.get(default)
    told = all(word in option["help"] for word in re.split(", | or ", option["takes"]))
    plain = told or not option["placeholder"] or option["takes"] == "text"
    takes = "" if plain else f"It takes {option['takes']}."
    meaning = " ".join(f"{option['help']}. {option['details']} {takes}".split())
    required = option["help"].endswith("(required)")
    parameter = f"`{option['parameter']}`" if option["parameter"] else ""
    return [flag, parameter, "" if shown is None or required else str(shown), meaning]


def options_page() -> str:
    blocks = [OPTIONS.format(mark=MARK.format("src/spec/table.cpp"))]
    head = ["Flag", "Python", "Default", "Meaning"]
    of_training: dict[str, list[str]] = {}
    for call, options in itertools.groupby(_core.option_table(), lambda row: row["call"]):
        blocks.append(f"## {CALLS[call]}")
        if call == "train":
            for section, some in itertools.groupby(options, lambda row: row["section"]):
                rows = [option_cells(option) for option in some]
                of_training = {row[0]: row for row in rows} | of_training
                blocks += [f"### {section}", table(head, rows)]
            continue
        rows = [option_cells(option) for option in options]
        if shared := [
            row[0].split()[0].strip("`") for row in rows if of_training.get(row[0]) == row
        ]:
            blocks.append("These are as in training: " + ", ".join(f"`{s}`" for s in shared) + ".")
        if own := [row for row in rows if of_training.get(row[0]) != row]:
            blocks.append(table(head, own))
    blocks += [
        "## Python's own parameters",
        table(["Parameter", "Meaning"], [[f"`{k}`", v.replace("``", "`")] for k, v in OWN.items()]),
        "`min_samples_leaf` may also be a float below 1, which is a share of the training rows.",
    ]
    return "\n\n".join(block.strip() for block in blocks) + "\n"


def r_item(option: dict[str, Any]) -> str:
    name, default = option["name"].replace("-", "_"), option["default"]
    if default not in (None, []) and name != "seed":
        name += f' = "{default}"' if isinstance(default, str) else f" = {default}".upper()
    return rf"  \item{{\code{{{name}}}}}{{{option_cells(option)[3]}}}".replace("%", r"\%")


def r_options_page() -> str:
    options = _core.option_table()
    training = [option for option in options if option["call"] in ("train", "running")]
    sections = {
        title: list(some) for title, some in itertools.groupby(training, lambda row: row["section"])
    }
    known = {option["name"] for option in training}
    for call, title in R_CALLS.items():
        sections[title] = [o for o in options if o["call"] == call and o["name"] not in known]
    return R_OPTIONS + "".join(
        "\n".join([rf"\section{{{title}}}{{\describe{{", *map(r_item, some), "}}\n"])
        for title, some in sections.items()
    )


def sample_wording(literals: str) -> str:
    """A pattern with its arguments' names in place, and the usual side of each choice."""
    text = "".join(re.findall(r'"((?:[^"\\]|\\.)*)"', literals)).replace('\\"', '"')
    text = re.sub(r"(?<!\\)[][]", "", text).replace("\\\\{", "(").replace("\\\\}", ")")

    def fill(inside: re.Match[str]) -> str:
        if inside[1].startswith("--"):
            return f"`{inside[1]}`"
        if inside[1].endswith("()"):
            return f"`{inside[1].removesuffix('()')}`"
        name, mark, style = re.split("([:#?]|$)", inside[1], maxsplit=1)
        return style.split("|")[-1] if mark == "?" else f"\\<{name}>" + f" {style}s" * (mark == "#")

    while (filled := re.sub(r"\{([^{}]*)\}", fill, text)) != text:
        text = filled
    return text


def notices_page() -> str:
    blocks = [NOTICES.format(mark=MARK.format("src/base/catalogue"))]
    for header in sorted((ROOT / "src/base/catalogue").glob("*.hpp")):
        rows = [
            [f"`{code}`", kind.split("_")[-1].lower(), sample_wording(literals)]
            for kind, code, literals in ENTRY.findall(header.read_text())
        ]
        if rows:
            title = header.stem.replace("_", " ").capitalize()
            blocks += [f"## {title}", table(["Code", "Severity", "Wording"], rows)]
    return "\n\n".join(block.strip() for block in blocks) + "\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, help="in place of each page's own")
    folder = parser.parse_args().folder
    for path, text in (
        (ROOT / "docs/reference/options.md", options_page()),
        (ROOT / "docs/reference/notices.md", notices_page()),
        (ROOT / "r/man/rocwood-options.Rd", r_options_page()),
    ):
        (folder / path.name if folder else path).write_text(text)


if __name__ == "__main__":
    main()
