"""Opens the HTML reports in headless Chromium."""

import contextlib
import random
import re
import shutil

import pytest
from playwright.sync_api import sync_playwright
from program import rows_of, run, summary, write_rows

# For each page: the words that make it, and the charts it must have besides response curves.
SUMMARY_CHARTS = 10
PAGES = {
    "promise": ("train {table} --max-far 0.02 --importance", SUMMARY_CHARTS),
    "holdout": ("train {table} --max-miss 0.5 --holdout 0.3", SUMMARY_CHARTS),
    "costs": ("train {table} --cost-miss 8 --prevalence 0.1", SUMMARY_CHARTS + 1),
    "unlabeled": ("train {table} --unlabeled", SUMMARY_CHARTS),
    "unscored": ("train {table} --no-oob", 0),
    "backtest": (
        "train {table} --max-far 0.05 --time account_days --segments shop",
        SUMMARY_CHARTS + 2,
    ),
    "boost": ("train {table} --method boost --max-far 0.02", SUMMARY_CHARTS),
    "tune": ("tune {table} --max-far 0.02", SUMMARY_CHARTS),
    "evaluate": ("evaluate {model} {new}", SUMMARY_CHARTS),
    "inspect": ("inspect {model}", SUMMARY_CHARTS),
    "review": (
        "threshold {model} {new} --max-far 0.02 --max-miss 0.3 --amounts amount",
        SUMMARY_CHARTS,
    ),
    "scores": ("threshold {new} --scores amount --label fraud --cost-miss 20", 7),
    "monitor": ("monitor {model} {new} --time hour", 2),
    "compare": ("compare amount {model} {new}", 4),
    "dimensions": ("study split-dimension {table} --trials 2 --dimensions 1,2,4", 14),
    "sampling": ("study class-sampling {table} --trials 2 --sample-negatives 30,300", 10),
    "noise": ("study one-sided-noise {table} --trials 2 --positives 30", 6),
}
PHONE, DESKTOP = 360, 1200
SMALLEST_TEXT = 9.5  # pixels

# Text in a chart that leaves the page, or runs into other text of its axis.
CRAMPED_TEXT = """() => [...document.querySelectorAll("svg.chart")].flatMap((chart) => {
  const texts = [...chart.querySelectorAll("text")].filter((t) => t.textContent);
  const box = (text) => text.getBoundingClientRect();
  const meet = (a, b) =>
    a.left < b.right && b.left < a.right && a.top + 2 < b.bottom && b.top + 2 < a.bottom;
  return texts
    .filter((t) => box(t).left < 0 || box(t).right > innerWidth ||
      texts.some((other) => other !== t && meet(box(t), box(other))))
    .map((t) => t.textContent);
})"""
TEXT_SIZES = """() => [...document.querySelectorAll("svg.chart text")].map(
  (text) => parseFloat(getComputedStyle(text).fontSize) * Math.hypot(
    text.getScreenCTM().a, text.getScreenCTM().b))"""


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    assert program, "install Chromium, as `make test-packages` does"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture(scope="module")
def reports(tmp_path_factory, train, model, new_payments):
    """Gives a page's file, and the JSON of the same run."""
    folder, made = tmp_path_factory.mktemp("reports"), {}
    fillers = {"{table}": train[1:], "{model}": [model], "{new}": [new_payments]}

    def report(name):
        path = folder / f"{name}.html"
        if name not in made:
            words = [each for word in PAGES[name][0].split() for each in fillers.get(word, [word])]
            made[name] = summary(*words, "--report", path)
        return path, made[name]

    return report


@contextlib.contextmanager
def opened(browser, path, width=DESKTOP, **options):
    """The page, which must ask for nothing but itself and log nothing."""
    page = browser.new_page(viewport={"width": width, "height": 800}, offline=True, **options)
    requests, logged = [], []
    page.on("request", lambda request: requests.append(request.url))
    for event in ("console", "pageerror", "dialog"):
        page.on(event, lambda message: logged.append(str(message)))
    page.goto(path.as_uri())
    yield page
    page.close()
    assert requests == [path.as_uri()]
    assert logged == []


def counts_on(page):
    ids = ("#false-alarms", "#misses")
    return tuple(int(page.inner_text(each).replace(",", "")) for each in ids)


def is_curve(response):
    return sum(point["number"] is not None for point in response["points"]) > 2


@pytest.mark.parametrize("name", PAGES)
def test_a_page_is_whole_and_fits_a_phone(browser, reports, name):
    path, result = reports(name)
    assert not re.search(r"\{\{|\b(nan|inf)\b|https?:", path.read_text())
    with opened(browser, path, PHONE) as page:
        assert page.locator("main > :first-child").get_attribute("class") == "lead"
        curves = [each for each in result.get("responses", []) if is_curve(each)]
        charts = PAGES[name][1] + len(curves)
        assert page.locator("svg.chart").count() == charts
        titles = page.locator(".axis-title").all_text_contents()
        assert len(list(filter(None, titles))) == 2 * charts
        assert page.evaluate("document.documentElement.scrollWidth") <= PHONE
        assert page.evaluate(CRAMPED_TEXT) == []
        assert all(size >= SMALLEST_TEXT for size in page.evaluate(TEXT_SIZES))


def test_the_page_opens_with_the_words_of_the_text(browser, reports, model):
    finding = " ".join(run("inspect", model).stdout.split("\n\n")[0].split())
    with opened(browser, reports("inspect")[0]) as page:
        assert " ".join(page.inner_text("main").split()).startswith(finding)
        assert page.inner_text("h1") == "model.rocwood"


def test_the_slider_counts_the_errors_of_the_rows_themselves(browser, train, tmp_path):
    path, scores = tmp_path / "report.html", tmp_path / "scores.csv"
    result = summary(*train, "--max-far", "0.02", "--report", path, "--oob-scores", scores)
    rows = [(row["label"] == "yes", float(row["score"])) for row in rows_of(scores.read_text())]
    chosen = (result["decision"]["false_alarms"], result["decision"]["misses"])
    with opened(browser, path) as page:
        assert counts_on(page) == chosen
        slider, ring = page.get_by_label("Threshold", exact=True), page.locator(".ring").first
        last, heights = int(slider.get_attribute("max")), []
        for stop in (0, 1, last // 3, last // 2, last - 1, last):
            slider.fill(str(stop))
            stated = re.search(r"above (\S+) is", page.inner_text("#rule"))
            threshold = float(stated[1]) if stated else -1
            false_alarms = sum(score > threshold for fraud, score in rows if not fraud)
            misses = sum(score <= threshold for fraud, score in rows if fraud)
            assert counts_on(page) == (false_alarms, misses)
            heights.append(float(re.findall(r"[\d.]+", ring.get_attribute("transform"))[1]))
        assert heights == sorted(heights)
        assert heights[0] < heights[-1]

        at_the_end = counts_on(page)
        slider.press("ArrowLeft")
        assert counts_on(page) != at_the_end
        page.get_by_role("button", name="Reset").click()
        assert counts_on(page) == chosen


def test_without_scripts_only_the_slider_is_missing(browser, reports):
    path, result = reports("promise")
    with opened(browser, path, java_script_enabled=False) as page:
        assert not page.locator("#threshold").is_visible()
        assert counts_on(page)[1] == result["decision"]["misses"]
        assert page.locator("svg.chart").first.is_visible()


def test_the_regions_curves_are_drawn_on_request(browser, reports):
    with opened(browser, reports("promise")[0], java_script_enabled=False) as page:
        curve = page.locator("svg.chart .tertiary").first
        assert not curve.is_visible()
        page.get_by_label("Curves of regions I and III").check()
        assert curve.is_visible()


def test_an_evaluation_shows_what_drives_each_error(browser, reports):
    path, result = reports("evaluate")
    with opened(browser, path) as page:
        figures = page.locator("#drivers figure").all()
        sides = {"false_alarms": "negative", "misses": "positive"}
        for figure, (errors, side) in zip(figures, sides.items(), strict=True):
            names = [driver["feature"] for driver in result["drivers"][errors]["features"]]
            assert figure.locator("td:first-child").all_inner_texts() == names
            assert f"{result['diagnostics'][side]['correlation']:.3f}" in figure.inner_text()
        drawn = page.locator("#responses h3").all_inner_texts()
        assert "amount" in drawn
        assert sorted(drawn) == sorted(each["feature"] for each in result["responses"])


def test_print_keeps_the_counts_and_fits_the_paper(browser, reports):
    with opened(browser, reports("costs")[0], width=690) as page:
        page.emulate_media(media="print")
        assert not page.locator("#threshold").is_visible()
        assert page.locator("#cost").is_visible()
        assert page.evaluate("document.documentElement.scrollWidth") <= 690
        assert min(page.evaluate(TEXT_SIZES)) >= SMALLEST_TEXT
        assert 2 <= len(re.findall(rb"/Type /Page\b", page.pdf(format="A4"))) <= 7


@pytest.mark.parametrize("words", ["train --importance", "study split-dimension --trials 2"])
def test_names_and_labels_stay_text(browser, tmp_path, words):
    names = ["<script>alert(1)</script>", '"><img src=x onerror=alert(2)>', "{{body}} &amp; é"]
    labels = ["</title><b>no", "<script>alert(3)</script>"]
    draw = random.Random(0).random
    rows = [
        {name: draw() + row % 2 / 2 for name in [*names, "w" * 5000]} | {"y": labels[row % 2]}
        for row in range(80)
    ]
    table, path = write_rows(tmp_path / "<i>.csv", rows), tmp_path / "report.html"
    run(*words.split(), table, "--label", "y", "--positive", labels[1], "--report", path)
    with opened(browser, path, PHONE) as page:
        assert page.locator("script").count() == 1
        assert page.locator("img, main b:not(.warning b), h1 *").count() == 0
        assert page.title().startswith("<i>.csv")
        shown = labels + (names if words.startswith("train") else [])
        assert [text for text in shown if text not in page.inner_text("main")] == []
        assert page.evaluate("document.documentElement.scrollWidth") <= PHONE


def test_a_million_rows_make_a_small_page(browser, tmp_path):
    draw = random.Random(0).random
    lines = (f"{row % 2},{(draw() + row % 2 * draw()) / 2:.9f}\n" for row in range(1_000_000))
    votes, path = tmp_path / "votes.csv", tmp_path / "report.html"
    votes.write_text("y,vote\n" + "".join(lines))
    result = summary("diagnose", votes, "--label", "y", "--cost-miss", "2", "--report", path)
    assert path.stat().st_size < 1_000_000
    with opened(browser, path, PHONE) as page:
        assert counts_on(page)[1] == result["decision"]["misses"]
        assert page.evaluate(CRAMPED_TEXT) == []


def test_one_class_of_new_rows_still_gives_a_page(browser, model, new_payments, tmp_path):
    honest = [row for row in rows_of(new_payments.read_text()) if row["fraud"] == "no"]
    path = tmp_path / "report.html"
    run("evaluate", model, write_rows(tmp_path / "honest.csv", honest), "--report", path)
    with opened(browser, path) as page:
        assert page.locator(".warning").count() > 0
        assert page.locator("#errors svg.chart").count() == 1
