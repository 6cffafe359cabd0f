import csv
import re
from importlib.resources import files

import pytest
from playwright.sync_api import expect

from tweetsent_core.model.explaining import sentiment_marks, word_scores
from tweetsent_core.recipe import load_recipe
from tweetsent_core.topics import report as topics_report
from tweetsent_core.workflows.monitor import monitor

MARKUP = "😀 </script><!-- <img src=x onerror=window.ran=1> {{ 7*7 }} lost suitcase, awful " + "w" * 200
ENTITY = "<b>Zuvira</b>"
SPAM = "Enter our big summer contest and you may fly with the whole family to "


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


def open_report(browser, result, folder):
    result.save(folder)
    page = browser.new_page()
    page.goto((folder / "report.html").as_uri())
    return page


@pytest.fixture
def report(posts, tmp_path_factory):
    """Two entities, a post about two themes, copies, and an author who writes twice. It is made once."""
    file = tmp_path_factory.getbasetemp() / "monitor-page" / "report.html"
    if file.exists():
        return file.as_uri()
    texts = [*posts[:10], "Awful coffee and a lost suitcase", MARKUP, posts[10]]
    texts += [*(f"Café menu {n}" for n in range(210)), *[MARKUP] * 3, SPAM + "tomorrow", SPAM + "Reykjavik"]
    size = len(texts)
    monitor(
        texts,
        "en",
        model="rules",
        themes={ENTITY: "suitcase", "Food & drink": "coffee"},
        entities=[ENTITY] * 12 + ["Norvale"] * (size - 12),
        authors=[f"<i>user{n - (n == 5)}</i>" for n in range(size)],
        times=[f"2025-06-0{1 + n % 5} 10:00" for n in range(size)],
    ).save(file.parent)
    return file.as_uri()


@pytest.fixture
def page(browser, report):
    page, problems = browser.new_page(), []
    page.on("pageerror", lambda error: problems.append(error))
    page.on("console", lambda message: problems.append(message.text))
    page.on("request", lambda request: request.url.startswith(report) or problems.append(request.url))
    page.goto(report)
    yield page
    page.close()
    assert problems == []


# Follows each link that holds a number. Gives that number, and the length of the list that opens.
FOLLOW_NUMBERS = """() => [...document.querySelectorAll("main a[href*='=']")].flatMap((link) => {
  const said = link.textContent.match(/^(?:\\+|Read the |[Aa]ll )?([\\d,]+)(?: |$)/);
  if (!said || link.closest("#explore")) return [];
  link.click();
  document.querySelector(".left-out button:last-child").click();
  const rows = document.querySelectorAll(/priority=/.test(link.hash) ? "#list .topic" : "#list .post");
  return [[link.hash, Number(said[1].replaceAll(",", "")), rows.length]];
})"""


def test_it_opens_with_the_largest_complaints(page):
    first = page.locator(".complaint").first
    assert page.locator("section").first.get_attribute("id") == "complaints"
    assert (first.locator("h3").inner_text(), first.locator("blockquote").count()) == (f"1 {ENTITY}", 3)
    first.get_by_role("link", name="8 complaints").click()
    assert page.inner_text("#found") == "8 complaints · 3 copies"
    assert "awful" in page.locator("#list mark.negative").all_inner_texts()


def test_every_number_opens_as_many_posts(page):
    followed = page.evaluate(FOLLOW_NUMBERS)
    assert len(followed) > 20
    assert [each for each in followed if each[1] != each[2]] == []
    bar = page.locator("#time rect.negative").first
    bar.click()
    assert f"{page.locator('#list .post').count()} negative" == bar.text_content()


def test_back_and_reload_keep_to_the_report(page, report):
    page.locator(".count a").first.click()
    page.select_option("#entity", label="Norvale")
    page.locator("#search").press_sequentially("bus")
    page.reload()
    assert (page.input_value("#search"), page.inner_text("#found")) == ("bus", "No post matches.")
    for found in ("1 complaint · 2 copies", "8 complaints · 3 copies", re.compile("^228 posts")):
        page.go_back()
        expect(page.locator("#found")).to_have_text(found)
    assert (page.url, page.input_value("#search")) == (report, "")


def test_a_filter_or_a_jump_keeps_the_open_topic(page):
    page.locator(".topic .title a", has_text="ounge").click()
    title = page.inner_text("#view h3")
    page.select_option("#tone", label="Positive")
    page.get_by_role("link", name="Over time").click()
    page.reload()
    assert (page.inner_text("#view h3"), page.inner_text("#found")) == (title, "4 posts")


def test_the_search_finds_copies_and_takes_a_themes_syntax(page):
    for search, found in {
        "reykjavik": "1 post",
        "user224": "1 post",
        '(suitc* OR "lounge coffee") NOT awful': "6 posts",
        "(suitcase": "A bracket is not closed.",
    }.items():
        page.fill("#search", search)
        assert page.inner_text("#found") == found
    page.fill("#search", "reykjavik")
    page.get_by_role("link", name="2 posts like this").click()
    assert page.locator("#list .post").count() == 2


def test_markup_stays_text(page):
    page.fill("#search", "onerror")
    assert [text[: len(MARKUP)] for text in page.locator("#list .post").all_text_contents()] == [MARKUP] * 4
    assert ENTITY in page.inner_text("h1")
    assert page.locator("main img, main b").count() == 0
    assert page.evaluate("window.ran") is None


def test_it_fits_a_phone(page):
    page.set_viewport_size({"width": 340, "height": 700})
    page.fill("#search", "suitcase")
    assert page.evaluate("document.documentElement.scrollWidth") == 340
    assert page.locator("#time svg:visible").count() == 1


def test_in_print_nothing_is_lost_unsaid(page):
    page.fill("#search", "MENU cafe")
    page.set_viewport_size({"width": 700, "height": 1030})  # A4, less the margins
    page.emulate_media(media="print")
    assert page.inner_text(".left-out").strip() == "200 of 210 are shown, and 10 left out."
    assert "Search: MENU cafe" in page.inner_text("#view")
    assert page.evaluate("document.querySelector('#themes table').getBoundingClientRect().right") <= 700
    # Printers drop backgrounds, but not borders.
    colour = "(key) => getComputedStyle(key, '::before').borderTopColor"
    assert len({key.evaluate(colour) for key in page.locator("#time .key").all()}) == 3


def test_a_focus_narrows_the_page_and_keeps_the_others_to_compare(browser, posts, bags, tmp_path):
    result = monitor(
        posts + bags, "en", model="rules", entities=["Zuvira"] * 11 + ["Norvale"] * 6, focus="norvale"
    )
    with open_report(browser, result, tmp_path) as page:
        assert page.inner_text("h1") == "What people are saying about Norvale"
        assert page.locator("#themes th").all_inner_texts() == ["Theme", "Norvale", "Zuvira"]
        assert page.inner_text("#found") == "6 posts, 1 topic"
        assert [each for each in page.evaluate(FOLLOW_NUMBERS) if each[1] != each[2]] == []


def test_every_change_is_there_in_full_and_follows_the_focus(browser, tmp_path):
    things = ["seat", "wifi", "meal", "gate", "crew", "fare", "toilet"]

    def day(counts, **options):
        rows = [("lovely lounge", entity) for entity in counts] * 300
        rows += [(f"awful {thing}", entity) for entity, n in counts.items() for thing in things * n]
        texts, entities = [f"{text} {n}" for n, (text, _) in enumerate(rows)], [row[1] for row in rows]
        themes = {thing: thing for thing in things}
        return monitor(texts, "en", model="rules", themes=themes, entities=entities, **options)

    result = day({"Zuvira": 50, "Norvale": 1}, previous=day({"Zuvira": 1, "Norvale": 50}), focus="Zuvira")
    with open_report(browser, result, tmp_path) as page:
        listed = page.locator("#changes li bdi").all_inner_texts()
        assert (len(listed), listed) == (7, [change.sentence for change in result.changes])
        assert "Norvale" not in page.inner_text("#changes")
        assert "up from 1 to 50 a day" in page.locator("section").first.inner_text()
        assert "growing from 1 to 50 a day" in page.locator(".complaint").first.inner_text()
        assert [each for each in page.evaluate(FOLLOW_NUMBERS) if each[1] != each[2]] == []
        page.set_viewport_size({"width": 700, "height": 1030})
        page.emulate_media(media="print")
        bottom = "(slide) => slide.getBoundingClientRect().bottom + scrollY"
        assert page.locator("#complaints").evaluate(bottom) < 1030


def test_a_large_feed_highlights_the_first_posts_of_every_topic(browser, posts, tmp_path, monkeypatch):
    monkeypatch.setattr(topics_report, "MOST_HIGHLIGHTED", 3)
    with open_report(browser, monitor([*posts, "R&amp;D is awful"], "en", model="rules"), tmp_path) as page:
        page.select_option("#show", label="List posts")
        assert page.locator("#list .post").count() == 12
        assert page.locator("#list .post:has(mark)").count() == 3
        assert "only the first posts of each topic" in page.inner_text(".footnote")


def test_the_search_goes_by_the_plain_form(browser, posts, tmp_path):
    mail = "ꜱᴏɢɢʏ and ᴀᴡꜰᴜʟ\n\nOn 3 Mar 2025, Bo wrote:\n> a voucher"
    with open_report(browser, monitor([*posts, mail], "en", model="rules"), tmp_path) as page:
        page.fill("#search", "soggy -voucher")
        assert page.inner_text("#found") == "1 post"
        assert page.locator("#list mark.negative").last.text_content() == "ᴀᴡꜰᴜʟ"
