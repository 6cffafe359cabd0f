import csv
import shutil
from importlib.resources import files

import pytest
from playwright.sync_api import sync_playwright

from tweetsent_core.model.evidence import sentiment_marks, word_scores
from tweetsent_core.recipe import load_recipe
from tweetsent_core.workflows.monitor import monitor

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
MARKUP = "😀 </script><!-- <img src=x onerror=window.ran=1> {{ 7*7 }} lost suitcase, awful " + "w" * 200
ENTITY = "<b>Zuvira</b>"


@pytest.mark.parametrize("lang", ["en", "es", "id"])
def test_marks_are_where_explain_puts_them(lang):
    analyzer = load_recipe("rules", lang).analyzer
    with (files("tweetsent_resources") / f"samples/{lang}.csv").open(encoding="utf-8") as file:
        texts = [row["text"] for row in csv.DictReader(file)]
    for text, marks in zip(texts, sentiment_marks(analyzer(texts)), strict=True):
        words = [word for word in word_scores(analyzer, analyzer([text])) if word.score]
        assert {(word.start, word.end, 1 if word.score > 0 else -1) for word in words} >= set(marks)
        assert bool(marks) == bool(words)
        assert all(any(start < word.end and word.start < end for start, end, _ in marks) for word in words)


@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM:
        pytest.skip("chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def page(browser, posts, tmp_path):
    texts = [*posts, MARKUP, *(f"Café menu {n}" for n in range(30)), *[MARKUP] * 3]
    monitor(
        texts,
        "en",
        model="rules",
        entities=[ENTITY] * 12 + ["Norvale"] * 33,
        authors=[f"<i>user{n}</i>" for n in range(45)],
        times=[f"2025-06-0{1 + n % 5} 10:00" for n in range(45)],
    ).save(tmp_path)
    page, problems = browser.new_page(), []
    page.on("pageerror", lambda error: problems.append(error))
    page.on("console", lambda message: problems.append(message.text))
    page.on("request", lambda request: request.url.endswith("report.html") or problems.append(request.url))
    page.goto((tmp_path / "report.html").as_uri())
    yield page
    page.close()
    assert problems == []


def test_an_alert_leads_to_its_posts(page):
    assert page.locator("section").first.get_attribute("id") == "alerts"
    alert = page.locator(".alert").first
    assert "7 of 7 posts are negative" in alert.inner_text()
    alert.get_by_text("Read all 7 posts").click()
    assert page.locator("#topics .post").count() == 7
    assert "awful" in page.locator("#topics mark.negative").all_inner_texts()
    page.get_by_text("Show everything").click()
    assert page.inner_text("#found").startswith("45 posts, 4 topics")


def test_markup_stays_text(page):
    assert MARKUP in page.locator(".alert .post").all_text_contents()
    page.fill("#search", "onerror")
    assert page.locator("#topics .post").first.text_content().startswith(MARKUP)
    assert ENTITY in page.inner_text("h1")
    assert page.locator("main img, main b, main i").count() == 0
    assert page.evaluate("window.ran") is None


def test_search_filters_and_paging(page):
    page.select_option("#tone", label="Positive")
    page.select_option("#entity", label=ENTITY)
    assert page.inner_text("#found").startswith("4 posts, 1 topic.")
    page.get_by_text("Show everything").click()
    page.fill("#search", "MENU cafe")
    assert page.locator("#topics .post").count() == 20
    page.get_by_text("Show more (10 left)").click()
    assert page.locator("#topics .post").count() == 30
    page.select_option("#priority", "alert")
    assert page.inner_text("#found").startswith("No post matches.")


def test_it_fits_a_phone(page):
    page.set_viewport_size({"width": 340, "height": 700})
    page.locator(".topic summary").first.click()
    page.wait_for_selector("#topics .post")
    assert page.evaluate("document.documentElement.scrollWidth") == 340
    assert page.locator("#time svg:visible").count() == 1
