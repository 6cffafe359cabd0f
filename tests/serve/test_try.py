"""The Try it view in Chromium, against plain `serve` with a copy of the packs that tests may edit."""

import os
import shutil

import pytest
from playwright.sync_api import expect

from tweetsent_core.packs.folder import RESOURCES


@pytest.fixture(scope="module")
def server(start_server, tmp_path_factory):
    home = tmp_path_factory.mktemp("try")
    shutil.copytree(RESOURCES, home / "tweetsent_resources", ignore=shutil.ignore_patterns("encoders"))
    return start_server(home / "none", PYTHONPATH=os.pathsep.join([str(home), os.getenv("PYTHONPATH", "")]))


@pytest.fixture
def words(server):
    file = server.folder.parent / "own-words.csv"
    yield file
    file.unlink(missing_ok=True)


@pytest.fixture
def edit(server):
    before = {}

    def append(name, row):
        file = server.folder.parent / "tweetsent_resources" / name
        file.write_bytes(before.setdefault(file, file.read_bytes()) + f"{row}\n".encode())

    yield append
    for file, content in before.items():
        file.write_bytes(content)


def trying(page, text, model="rules"):
    page.locator("#lang").select_option("en")
    page.locator("#model").select_option(model)
    page.locator("#text").fill(text)
    expect(page.locator("#verdict strong")).to_be_visible()
    return page.locator("#verdict strong")


def test_try_it_explains_a_post_and_learns_a_word(open_page, words):
    page = open_page("try")
    verdict = trying(page, "sooo zorgly <img src=x onerror=window.ran=1>")
    expect(verdict).to_have_text("neutral")
    expect(page.locator("#normalized")).to_contain_text("so zorgly")
    page.get_by_label("Word or phrase").fill("zorgly")
    page.keyboard.press("Enter")
    expect(verdict).to_have_text("negative")
    expect(page.locator("#word-saved")).to_contain_text("now negative")
    expect(page.get_by_role("row", name="zorgly")).to_contain_text("−2.00")
    assert words.read_text() == "kind,term,value\nlexicon,zorgly,-2\n"


@pytest.mark.parametrize(("file", "term"), [("en/lexicon.tsv", "zorgly"), ("common/emoji.tsv", "🧱")])
def test_an_edit_shows_on_reload(open_page, edit, file, term):
    page = open_page("try")
    expect(verdict := trying(page, term)).to_have_text("neutral")
    edit(file, f"{term}\t-3")
    page.reload()
    expect(verdict).to_have_text("negative")
    expect(page.locator("#outdated")).to_be_hidden()


def test_the_default_model_says_which_edits_it_lacks_and_leads_to_the_rules(open_page, edit, words):
    words.write_text("blorp,1\n")
    page = open_page("try")
    trying(page, "so zrgl", "shipped")
    expect(page.locator("#outdated")).to_be_hidden()
    as_shipped = page.locator("#verdict").text_content(), page.locator("#normalized").text_content()
    edit("en/slang.tsv", "zrgl\twonderful")
    page.reload()
    expect(page.locator("#outdated")).to_contain_text("(slang)")
    expect(page.locator("#outdated")).to_contain_text("the rules say positive")
    assert (page.locator("#verdict").text_content(), page.locator("#normalized").text_content()) == as_shipped
    page.get_by_role("button", name="Show the rules").click()
    expect(page.locator("#normalized")).to_have_text("so wonderful")


def test_on_a_phone_every_error_is_on_screen(open_page, words):
    page = open_page("try")
    page.set_viewport_size({"width": 360, "height": 400})
    trying(page, "good bad lovely awful nice nasty great poor", "shipped")
    page.get_by_label("Word or phrase").fill("@acme")
    page.keyboard.press("Enter")
    error = page.get_by_role("alert")
    expect(error).to_contain_text("a handle carries no sentiment")
    expect(error).to_be_in_viewport(ratio=0.99)
    assert not words.exists()
    page.get_by_label("Word or phrase").fill("zorgly")
    page.keyboard.press("Enter")
    page.get_by_text("My words: 1").click()
    page.route("**/page/words/remove", lambda route: route.fulfill(status=502, body="Bad Gateway"))
    page.get_by_role("button", name="Remove zorgly").click()
    expect(error).to_contain_text("doesn't answer")
    expect(error).to_be_in_viewport(ratio=0.99)


def test_own_words_are_listed_and_a_double_click_removes_one(open_page, words):
    kept = "# ours\nnote;kind;term;value\nsaid often;slang;<b>;bad\n"
    words.write_text(f"{kept};lexicon;zorgly;-3\n")
    page = open_page("try")
    expect(verdict := trying(page, "zorgly")).to_have_text("negative")
    page.get_by_text("My words: 2 in own-words.csv").click()
    expect(page.locator("#words span")).to_have_text(["zorgly score -3", "<b> slang bad"])
    page.get_by_role("button", name="Remove zorgly").click()
    expect(verdict).to_have_text("neutral")
    expect(page.locator("#words button")).to_have_text(["Removed", "Remove"])
    assert words.read_text() == kept


def test_typing_on_abandons_the_request_for_the_earlier_text(open_page):
    page = open_page("try")
    trying(page, "fine")
    page.route("**/page/try", lambda route: None, times=1)
    with page.expect_request("**/page/try"):
        page.locator("#text").fill("lovely")
    with page.expect_event("requestfailed"):
        page.locator("#text").fill("awful")
    expect(page.locator("#verdict strong")).to_have_text("negative")
    expect(page.locator("#error")).to_be_empty()
