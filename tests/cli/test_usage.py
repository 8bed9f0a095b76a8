"""Help, and what a mistyped command is told."""

import re
import shlex

import pytest
from program import ROOT, refused, run

COMMANDS = ["train", "tune", "predict", "evaluate", "inspect", "diagnose", "compare", "study"]
COMMANDS += ["monitor", "threshold"]
STUDIES = ["study split-dimension", "study class-sampling", "study one-sided-noise"]


def test_version():
    assert re.fullmatch(r"rocwood \d+\.\d+\.\d+\n", run("--version").stdout)


def test_help_lists_the_commands():
    text = run("--help").stdout
    assert all(f"\n  {command} " in text for command in COMMANDS)
    assert run("help", "train").stdout == run("train", "-h").stdout


@pytest.mark.parametrize("command", COMMANDS + STUDIES)
def test_help_fits_and_its_examples_are_good_usage(command, tmp_path):
    text = run(*command.split(), "--help").stdout
    assert max(map(len, text.splitlines())) <= 100
    examples = re.findall(r"^  rocwood ([^<|>\n]*)", text, re.MULTILINE)
    assert examples
    for example in examples:
        assert "No such file" in refused(*shlex.split(example), code=1, cwd=tmp_path)


@pytest.mark.parametrize("command", COMMANDS + STUDIES)
def test_every_flag_is_in_the_manual(command):
    manual = "".join(page.read_text() for page in (ROOT / "docs").rglob("*.md"))
    flag = re.compile(r"--[a-z][a-z0-9-]+")
    assert set(flag.findall(run(*command.split(), "--help").stdout)) <= set(flag.findall(manual))


@pytest.mark.parametrize(
    ("words", "told"),
    [
        ("", "a command is missing"),
        ("trian x.csv", "Did you mean train?"),
        ("train", "DATA is missing"),
        ("predict model", "DATA is missing"),
        ("train x.csv --tres 5", "Did you mean --trees?"),
        ("train --max_far=0.1 x.csv", "Did you mean --max-far?"),
        ("train x.csv --ignore a b", "'b' was not expected"),
        ("train x.csv --label", "--label needs a value (COL)"),
        ("train x.csv --label --json", "--label needs a value"),
        ("train x.csv --trees many", "--trees is 'many'; give a whole number"),
        ("train x.csv --trees 1.5", "give a whole number"),
        ("train x.csv --trees 99999999999999999999", "give a whole number from 1 to 1,000,000"),
        ("train x.csv --trees 0", "--trees"),
        ("train x.csv --seed -1", "from 0 up"),
        ("train x.csv --max-far 0,01", "such as 0.05"),
        ("train x.csv --max-far nan", "--max-far is 'nan'"),
        ("train x.csv --max-far 5", "--max-far"),
        ("train x.csv --max-far 0.1 --threshold 0.3", "--threshold"),
        ("train x.csv --voting firm", "give soft or hard"),
        ("train x.csv --max-features half", "sqrt or log2"),
        ("train x.csv --method gbm", "give forest, boost or additive"),
        ("train x.csv --max-bins 0 --method boost", "boosters have no exact splits"),
        ("tune x.csv --method blend", "give forest, boost or additive"),
        ("study split-dimension x.csv --method boost", "no option '--method'"),
        ("train x.csv --no-oob=false", "no-oob"),
        ("train x.csv --no-oob --oob-scores s.csv", "--no-oob"),
        ("train x.csv --no-header --header", "--header and --no-header contradict"),
        ("predict model x.csv --row-names --no-row-names", "give only one"),
        ("train x.csv -o ''", "must not be empty"),
        ("train x.csv -o - --json", "standard output"),
        ("predict - -", "only one input"),
        ("predict model x.csv -o s.csv.gz", "gzip"),
        ("study", "a command is missing"),
        ("study split-dimensions x.csv", "Did you mean split-dimension?"),
        ("study split-dimension x.csv --dimensions 3", "two or more"),
        ("study split-dimension x.csv --dimensions 0-3", "from 1 up"),
        ("study split-dimension x.csv --dimensions 9-3", "lower end"),
        ("study split-dimension x.csv --dimensions 1-99999999999", "too long"),
        ("study split-dimension x.csv --max-features 3", "no option"),
        ("study class-sampling x.csv --sample-negatives 0.5,1.5", "--sample-negatives has 1.5"),
        ("study class-sampling x.csv --trials 0", "--trials is 0"),
        ("study one-sided-noise x.csv", "--positives is missing"),
        ("study one-sided-noise x.csv --positives 9 --noise 0,1", "--noise has 1"),
        ("study one-sided-noise x.csv --positives 9 --ratios 0", "--ratios has 0"),
        ("study one-sided-noise x.csv --positives 9 --groups g", "no option"),
        ("train x.csv --report - --json", "standard output"),
        ("diagnose x.csv --holdout 0.2", "no option '--holdout'"),
    ],
)
def test_bad_usage_is_explained_before_any_file_is_read(words, told, tmp_path):
    assert told in refused(*shlex.split(words), code=2, cwd=tmp_path)
    assert not list(tmp_path.iterdir())


def test_a_message_holds_no_control_characters():
    assert "\x1b" not in refused("train", "x.csv", "--json=\x1b[2J", code=2)
    assert "\x1b" not in refused("inspect", "\x1b[2J", code=1)
