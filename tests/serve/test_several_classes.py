"""The labelling page with a codebook, in Chromium."""

import csv

import pytest
from playwright.sync_api import expect

import tweetsent
from tweetsent_core.annotation.journal import LabelStore, key_of

CLASSES = {"baggage": "lost <b>luggage</b>", "delay": "a late flight", "food, drink": "what is served"}


@pytest.fixture(scope="module")
def server(start_server, english, tmp_path_factory):
    home = tmp_path_factory.mktemp("several")
    with (home / "pool.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([["text"], *([text] for text in english.texts[:120])])
    tweetsent.bootstrap_files([home / "pool.csv"], home / "out", "en", "lexicon-em", jobs=1)
    codebook = {"question": "What went wrong?", "several": True, "classes": CLASSES}
    labels = ["baggage", "delay; food, drink", "none"] * 20
    model = tweetsent.train(english.texts[:60], labels, "en", "linear", codebook=codebook)
    model.save(home / "out/model.tweetsent")
    return start_server(home / "out", "out")


def test_classes_are_ticked_saved_undone_and_corrected_in_the_sheet(open_page, server):
    page = open_page("label")

    def press(*keys):
        """Gives the post that the keys were for."""
        expect(page.locator("#label-view")).to_have_attribute("aria-busy", "false")
        expect(page.locator("#skip")).to_be_enabled()
        post = page.locator("#post").text_content()
        for key in keys:
            page.keyboard.press(key)
        return press() and post if keys else post

    def stored(post):
        entry = LabelStore(server.folder).current()[key_of(post)]
        return entry.label, entry.mark

    ticked = page.locator("#classes [aria-pressed=true] bdi")
    first = press("Enter", "3", "2", "1", "2")
    expect(page.locator("#asked")).to_contain_text("What went wrong?")
    expect(page.locator("#classes small")).to_have_text(list(CLASSES.values()))
    expect(ticked).to_have_text(["baggage", "food, drink"])
    assert not LabelStore(server.folder).history()
    assert stored(press("Enter")) == ("baggage; food, drink", "")
    expect(ticked).to_have_count(0)
    press("u")
    assert (press(), stored(first)) == (first, ("", ""))
    expect(ticked).to_have_text(["baggage", "food, drink"])
    assert stored(press("1", "Enter")) == ("food, drink", "")

    sheet = server.folder / "labelled.csv"
    sheet.write_bytes(sheet.read_bytes().replace(b"food, drink", b"Delay|BAGGAGE"))
    page.locator("#mix").select_option("audit")
    press()
    page.locator("#mix").blur()
    assert stored(press("-")) == ("none", "audit")
    assert stored(first) == ("baggage; delay", "")


def test_the_api_lists_a_post_s_classes_and_refuses_an_unknown_one(server, english):
    texts = [*english.texts[:3], ""]
    answers = server.send("/predict", {"texts": texts, "lang": "en"})[1]["prediction"]
    assert answers == tweetsent.predict(texts, "en", server.folder / "model.tweetsent").labels
    assert "delay; food, drink" in answers
    key = server.send("/page/next", {})[1]["post"]["key"]
    for label in ("delay; crew", "none; delay", "n/a"):
        assert server.send("/page/answer", {"key": key, "label": label})[0] in (400, 422)
