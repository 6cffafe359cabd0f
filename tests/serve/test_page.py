"""The page in Chromium, against the real server."""

import pytest
from playwright.sync_api import expect

from tweetsent_core.annotation.journal import LabelStore, key_of


def shown(page):
    """The post, once it can be answered."""
    expect(page.locator("#label-view")).to_have_attribute("aria-busy", "false")
    expect(page.locator("#skip")).to_be_enabled()
    return page.locator("#post").text_content()


def press(page, key):
    """Gives the post that the key was for, once the next one shows."""
    post = shown(page)
    page.keyboard.press(key)
    shown(page)
    return post


def answers(server):
    return {entry.text: entry.answer for entry in LabelStore(server.folder).answered().values()}


def stored(server, text):
    entry = LabelStore(server.folder).current()[key_of(text)]
    return entry.label, entry.mark


def test_keys_label_skip_and_undo_and_an_audit_post_has_no_suggestion(open_page, server):
    page = open_page("label")
    shown(page)
    page.locator("#mix").select_option("teach")
    assert "<script>" in shown(page)
    expect(page.locator("#hint")).to_contain_text("The model suggests")
    assert stored(server, press(page, "1")) == ("negative", "")
    assert stored(server, press(page, "s")) == ("", "skipped")
    assert stored(server, last := press(page, "x")) == ("", "not relevant")
    page.reload()
    press(page, "u")
    assert (shown(page), stored(server, last)) == (last, ("", ""))
    page.locator("#mix").select_option("audit")
    shown(page)
    expect(page.locator("#hint")).to_contain_text("no suggestion")
    assert stored(server, press(page, "3")) == ("positive", "audit")
    assert set(server.send("/page/next", {"mix": "audit"})[1]["post"]) == {"key", "text", "is_audit"}


def test_a_wrong_suggestion_leads_to_adding_a_word(open_page):
    page = open_page("label")
    shown(page)
    page.locator("#mix").select_option("teach")
    shown(page)
    post = press(page, "3" if "negative" in page.locator("#hint").text_content() else "1")
    page.keyboard.press("w")
    expect(page.get_by_label("Word or phrase")).to_be_focused()
    expect(page.locator("#text")).to_have_value(post)


def test_two_tabs_and_a_kill_lose_nothing_and_undo_takes_the_right_label(open_page, server):
    one, two = open_page("label"), open_page("label")
    assert shown(one) != shown(two)
    given = {press(one, "1"): "negative", press(two, "2"): "neutral", press(two, "1"): ""}
    server.kill()
    unsaved = press(one, "3")
    press(two, "u")
    for page in (one, two):
        expect(page.get_by_role("alert")).to_contain_text("doesn't answer")
    server.start(server.port)
    assert press(one, "3") == unsaved
    press(two, "u")
    given[unsaved] = "positive"
    assert {text: stored(server, text)[0] for text in given} == given


# The second press comes as soon as the page is free, so no test depends on the machine's speed.
PRESS_AGAIN = """(again) => {
  const view = document.getElementById("label-view");
  const observer = new MutationObserver(() => {
    if (view.ariaBusy === "true") return;
    observer.disconnect();
    if (again === "key") view.dispatchEvent(new KeyboardEvent("keydown", { key: "1", bubbles: true }));
    else document.querySelector(again).dispatchEvent(new MouseEvent("click", { detail: 1 }));
  });
  observer.observe(view, { attributeFilter: ["aria-busy"] });
}"""


@pytest.mark.parametrize("way", ["double click", "double tap", "double key", "held key", "held Enter"])
def test_one_gesture_answers_one_post(open_page, server, way):
    page = open_page("label")
    post, before, button = shown(page), answers(server), page.locator("#classes .negative")
    if way == "double click":
        button.click()
        shown(page)
        button.hover()
        page.mouse.down(click_count=2)
        page.mouse.up(click_count=2)
    elif way.startswith("double"):
        page.evaluate(PRESS_AGAIN, "key" if way == "double key" else "#classes .negative")
        button.click()
    else:
        button.focus()
        for _ in range(2):
            shown(page)
            page.keyboard.down("1" if way == "held key" else "Enter")
    assert shown(page) != post
    assert answers(server) == before | {post: "negative"}


def test_a_double_tap_undoes_one_answer(open_page, server):
    page = open_page("label")
    kept, undone = press(page, "1"), press(page, "2")
    page.evaluate(PRESS_AGAIN, "#undo")
    page.locator("#undo").click()
    assert (shown(page), stored(server, kept)[0]) == (undone, "negative")


def lose_the_reply(route):
    route.fetch()
    route.abort()


def test_undo_takes_the_last_saved_answer_whichever_request_was_lost(open_page, server):
    page = open_page("label")
    first = press(page, "1")
    after_first = answers(server)
    for route, key, handler in [("undo", "u", lose_the_reply), ("answer", "3", lambda route: route.abort())]:
        second = press(page, "2")
        page.route(f"**/page/{route}", handler, times=1)
        press(page, key)
        press(page, "u")
        assert (shown(page), answers(server)) == (second, after_first)
    page.route("**/page/answer", lose_the_reply, times=1)
    press(page, "2")
    press(page, "u")
    assert (shown(page), answers(server)) == (second, after_first)
    assert first in after_first


def test_a_duplicated_tab_has_its_own_posts_and_its_own_undo(open_page, server):
    one = open_page("label")
    labelled = press(one, "1")
    with one.expect_popup() as opened:
        one.evaluate("void open(location.href)")  # It copies sessionStorage, as Duplicate does.
    two = opened.value
    assert shown(two) != shown(one)
    own = press(two, "2")
    press(two, "u")
    press(two, "u")
    assert (stored(server, labelled)[0], stored(server, own)[0]) == ("negative", "")
    press(one, "u")
    assert (shown(one), stored(server, labelled)[0]) == (labelled, "")


def test_an_open_tab_keeps_its_post_from_others(open_page, context):
    context.clock.install()
    page = open_page("label")
    post = shown(page)
    with page.expect_response("**/page/hold") as held:
        page.clock.fast_forward("01:00")
    assert (held.value.status, held.value.request.post_data_json["key"]) == (200, key_of(post))


def test_a_phone_shows_each_post_whole_and_from_its_start(open_page):
    page = open_page("label")
    page.set_viewport_size({"width": 320, "height": 200})
    shown(page)
    page.locator("#counts").scroll_into_view_if_needed()
    press(page, "2")
    assert page.locator("#post").bounding_box()["y"] > -1
    assert page.locator("#post").evaluate("post => post.scrollHeight <= post.clientHeight")


def test_every_view_fits_a_phone_has_named_controls_and_a_dark_look(open_page):
    page = open_page("try")
    page.set_viewport_size({"width": 320, "height": 640})
    page.locator("#text").fill("not good " + "w" * 200)
    expect(page.locator("#reasons")).to_be_visible()
    for name in ("Label", "Retrain", "Try it"):
        page.get_by_role("link", name=name).press("Enter")
        expect(page.get_by_role("heading", name=name)).to_be_focused()
        assert page.evaluate("document.documentElement.scrollWidth") <= 320
        for line in page.locator("main").aria_snapshot().splitlines():
            role, _, rest = line.strip(" -'").partition(" ")
            assert role.rstrip(":") not in ("button", "combobox", "textbox", "table") or rest.startswith('"')
    light = page.evaluate("getComputedStyle(document.body).backgroundColor")
    page.emulate_media(color_scheme="dark")
    expect(page.locator("body")).not_to_have_css("background-color", light)


def test_a_typo_in_the_sheet_and_an_error_show_without_moving_the_buttons(open_page, server):
    page = open_page("label")
    page.set_viewport_size({"width": 360, "height": 740})
    press(page, "1")
    sheet = server.folder / "labelled.csv"
    saved = sheet.read_bytes()
    sheet.write_bytes(saved.replace(b",negative,", b",negtive,"))
    page.reload()
    expect(page.locator("#sheet-fault")).to_contain_text("negtive")
    shown(page)
    place = page.locator("#skip").evaluate("button => button.offsetTop")
    page.route("**/page/answer", lambda route: route.abort())
    page.keyboard.press("1")
    expect(page.locator("#error")).to_be_in_viewport()
    assert page.locator("#skip").evaluate("button => button.offsetTop") == place
    sheet.write_bytes(saved)
    page.reload()
    shown(page)
    expect(page.locator("#sheet-fault")).to_be_empty()
