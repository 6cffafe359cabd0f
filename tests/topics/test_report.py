import csv
from importlib.resources import files

import pytest

from tweetsent_core.model.explaining import sentiment_marks, word_scores
from tweetsent_core.recipe import load_recipe
from tweetsent_core.topics import report as topics_report
from tweetsent_core.workflows.monitor import monitor

MARKUP = "😀 </script><!-- <img src=x onerror=window.ran=1> {{ 7*7 }} lost suitcase, awful " + "w" * 200
ENTITY = "<b>Zuvira</b>"


@pytest.mark.parametrize("lang", ["en", "es", "id"])
def test_marks_are_where_explain_puts_them(lang):
    analyzer = load_recipe("rules", lang).analyzer
    with (files("tweetsent_resources") / f"samples/{lang}.csv").open(encoding="utf-8") as file:
        texts = [row["text"] for row in csv.DictReader(file)]
    texts += ["", " \u3000great\u00a0\n#EpicFail,bad… 😡😡 ", "not good at all"]
    for text, marks in zip(texts, sentiment_marks(analyzer(texts)), strict=True):
        words = [word for word in word_scores(analyzer, analyzer([text])) if word.score]
        assert {(word.start, word.end, 1 if word.score > 0 else -1) for word in words} >= set(marks)
        assert bool(marks) == bool(words)
        assert all(any(start < word.end and word.start < end for start, end, _ in marks) for word in words)


@pytest.fixture
def page(browser, posts, tmp_path):
    texts = [*posts, MARKUP, *(f"Café menu {n}" for n in range(30)), *[MARKUP] * 3]
    monitor(
        texts,
        "en",
        model="rules",
        themes={ENTITY: "suitcase"},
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


def test_the_table_of_themes_follows_the_alerts_and_leads_to_posts(page):
    assert page.locator("section").nth(1).get_attribute("id") == "themes"
    row = page.locator("#themes tr", has_text="yours")
    assert [cell.split()[0] for cell in row.locator("td").all_inner_texts()] == [ENTITY, "10", "3", "7"]
    row.get_by_role("link", name="7").click()
    assert page.inner_text("#found").startswith("7 posts")


def test_the_search_takes_a_themes_syntax(page):
    page.fill("#search", '(suitc* OR "lounge coffee") NOT awful')
    assert page.inner_text("#found").startswith("6 posts")
    page.fill("#search", "(suitcase")
    assert page.inner_text("#found") == "A bracket is not closed."


def test_a_focus_narrows_the_page_and_keeps_the_others_to_compare(browser, posts, bags, tmp_path):
    options = {"model": "rules", "entities": ["Zuvira"] * 11 + ["Norvale"] * 6}
    before = monitor(posts + bags, "en", **options, focus="zuvira")
    monitor(posts + bags, "en", **options, focus="norvale", previous=before).save(tmp_path)
    page = browser.new_page()
    page.goto((tmp_path / "report.html").as_uri())
    assert page.inner_text("h1") == "What people are saying about Norvale"
    assert page.locator(".alert").count() == 1
    assert page.locator(".alert .tag").all_inner_texts() == ["steady"]
    assert page.locator("#themes th").all_inner_texts() == ["Theme", "Norvale", "Zuvira"]
    assert page.inner_text("#found").startswith("6 posts, 1 topic.")
    page.close()


def test_a_large_feed_highlights_the_first_posts_of_every_topic(browser, posts, tmp_path, monkeypatch):
    monkeypatch.setattr(topics_report, "MOST_HIGHLIGHTED", 3)
    monitor([*posts, "R&amp;D is awful"], "en", model="rules").save(tmp_path)
    page = browser.new_page()
    page.goto((tmp_path / "report.html").as_uri())
    assert page.locator("#topics .post").count() == 12
    assert page.locator("#topics .post:has(mark)").count() == 3
    assert page.locator("#topics .topic:has(mark)").count() == 3
    assert "only the first posts of each topic" in page.inner_text(".footnote")
    page.fill("#search", "suitcase")
    assert page.inner_text("#found").startswith("6 posts")
    page.close()


def test_the_search_goes_by_the_plain_form(browser, posts, tmp_path):
    mail = "ꜱᴏɢɢʏ and ᴀᴡꜰᴜʟ\n\nOn 3 Mar 2025, Bo wrote:\n> a voucher"
    monitor([*posts, mail], "en", model="rules").save(tmp_path)
    with browser.new_page() as page:
        page.goto((tmp_path / "report.html").as_uri())
        page.fill("#search", "soggy -voucher")
        page.wait_for_function("document.querySelector('#found').textContent.startsWith('1 post')")
        assert page.locator("#topics mark.negative").last.text_content() == "ᴀᴡꜰᴜʟ"
