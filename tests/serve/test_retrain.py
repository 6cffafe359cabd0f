"""The Retrain view in Chromium. Each test has a folder and a server of its own."""

import csv

import pytest
from playwright.sync_api import expect

from tweetsent_core import bootstrap_files
from tweetsent_core.workflows.retrain import last_retrained


def run_bootstrap(home, **options):
    bootstrap_files([home / "pool.csv"], home / "out", "en", "lexicon-em", jobs=1, **options)


@pytest.fixture
def server(start_server, english, tmp_path):
    with (tmp_path / "pool.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([["text"], *([text] for text in english.texts[:120])])
    run_bootstrap(tmp_path)
    return start_server(tmp_path / "out", "out")


@pytest.fixture
def audit(server, english):
    def label(posts):
        for _ in range(posts):
            post = server.send("/page/next", {"mix": "audit"})[1]["post"]
            intended = english.labels[english.texts.index(post["text"])]
            server.send("/page/answer", {"key": post["key"], "label": intended})

    return label


def retrained(page):
    page.get_by_role("button", name="Retrain now").press("Enter")
    expect(page.get_by_role("progressbar")).to_be_visible()
    expect(page.locator("#stage")).to_contain_text("Done")
    return page.locator("#outcome")


def test_an_open_audit_post_leaves_the_shares_and_no_label_gets_a_reason(open_page, server, audit):
    page = open_page("retrain")
    expect(retrained(page)).to_contain_text("There are no shares. No audit post has a label yet.")
    server.send("/page/next", {"mix": "audit", "tab": "another"})
    audit(25)
    expect(retrained(page)).to_contain_text("still open, or labelled for teaching: 1.")
    expect(page.get_by_role("table", name="Shares of the pool, from 25 audited")).to_contain_text("neutral")


def test_before_and_after_outlast_a_restart_but_not_another_model(open_page, server, audit):
    audit(40)
    page = open_page("retrain")
    figures = retrained(page).text_content()
    expect(page.get_by_role("table", name="Accuracy on 40 held-out labels")).to_contain_text("change")
    server.kill()
    server.start(server.port)
    page.reload()
    expect(page.locator("#stage")).to_contain_text("from the last time")
    assert page.locator("#outcome").text_content() == figures
    run_bootstrap(server.folder.parent, overrides=["classify.c=0.1"])
    assert server.send("/page/retrain")[1] == {"status": "idle"}


def test_the_report_opens_with_what_the_audit_measured(open_page, server, audit):
    page, report = open_page("retrain"), (server.folder / "report.html").as_uri()
    before = page.context.browser.new_page()
    before.goto(report)
    expect(before.locator("h2").first).to_have_text("Accuracy: not measured yet")
    expect(before.locator("#accuracy code")).to_have_text("tweetsent serve .")
    assert "%" not in before.locator("table", has_text="Seeder").inner_text()
    audit(40)
    retrained(page)
    found = last_retrained(server.folder)["accuracy"]["after"]
    before.reload()
    expect(before.locator("h2").first).to_have_text(
        "Accuracy: {value:.0%} (95% interval {low:.0%} to {high:.0%})".format(**found)
    )
    expect(before.locator("#accuracy")).to_contain_text("40 audit posts")
    before.close()


def test_a_late_reply_does_not_hide_a_running_job(open_page):
    page, held = open_page("label"), []
    page.route("**/page/retrain", lambda route: route.continue_() if held else held.append(route))
    with page.expect_request("**/page/retrain"):
        page.get_by_role("link", name="Retrain").click()
    page.get_by_role("button", name="Retrain now").press("Enter")
    expect(page.get_by_role("progressbar")).to_be_visible()
    held[0].fulfill(json={"status": "idle"})
    expect(page.locator("#stage")).to_contain_text("Done")
