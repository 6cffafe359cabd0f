import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tweetsent_core import LargeModel, PluginError, UsageError
from tweetsent_core.arrays import softmax
from tweetsent_core.llm.asking import SENTIMENT
from tweetsent_core.llm.correction import Known, corrected
from tweetsent_core.text.privacy import ADDRESS, INNER_AT, LOOSE_ADDRESS, LOOSE_SIGN, masked

POSTS = [f"post {number}" for number in range(30)]


def test_the_limit_holds_over_calls_and_a_rerun_pays_only_for_failures(chat):
    chat.reply = lambda request: "?" if request["messages"][-1]["content"] == "post 1" else "neutral"
    for _ in range(2):
        llm = LargeModel("big", chat.url, posts=5)
        assert llm.ask(POSTS[:3], SENTIMENT) == ["neutral", None, "neutral"]
        assert llm.ask(POSTS[:7], SENTIMENT) == ["neutral", None, *["neutral"] * 3, None, None]
    assert sorted(chat.posts) == sorted([*POSTS[:5], "post 1"])
    assert (llm.left, llm.counts["cached"], llm.counts["tokens in"]) == (0, 4, 100)


def test_another_model_question_or_target_is_asked_anew(chat):
    LargeModel("big", chat.url).ask(["a", "a"], SENTIMENT, ["", "Zuvira"])
    LargeModel("bigger", chat.url).ask(["a"], SENTIMENT)
    LargeModel("big", chat.url + "/").ask(["a"], SENTIMENT)
    assert ["Zuvira" in each["messages"][0]["content"] for each in chat.requests] == [False, True, False]


def test_copies_are_asked_once_and_private_things_are_masked(chat):
    post = "Mail ana@example.org or call +62 812-3456-7890 about flight 123"
    posts = [post, f"RT @ben: {post.upper()}  https://t.co/abc", " ", "x" * 3000 + " " + "y" * 3000]
    assert LargeModel("big", chat.url).ask(posts, SENTIMENT) == ["positive", "positive", None, "positive"]
    assert chat.posts == ["Mail ***@*** or call +###### about flight 123", f"{'x' * 2000} … {'y' * 2000}"]


def test_requests_run_side_by_side(chat):
    together = threading.Barrier(4, timeout=60)
    chat.reply = lambda _: "neutral" if len(chat.posts) == 1 or together.wait() >= 0 else None
    assert LargeModel("big", chat.url).ask(POSTS[:5], SENTIMENT) == ["neutral"] * 5


def test_two_runs_share_the_cache(chat):
    with ThreadPoolExecutor(2) as pool:
        runs = list(pool.map(lambda _: LargeModel("big", chat.url).ask(POSTS, SENTIMENT), range(2)))
    assert runs == [["positive"] * 30] * 2


def test_a_model_that_never_gives_a_label_is_not_asked_to_the_end(chat):
    chat.reply = lambda _: "?"
    assert set(LargeModel("big", chat.url).ask([f"post {n}" for n in range(200)], SENTIMENT)) == {None}
    assert len(chat.posts) < 100


def test_an_interrupted_function_keeps_what_it_answered(chat):
    seen = []

    def label(posts):
        seen.append(posts)
        if len(seen) == 2:
            raise KeyboardInterrupt
        return ["Negative"] * len(posts)

    with pytest.raises(KeyboardInterrupt):
        LargeModel(label, cache_as="v1").ask(POSTS, SENTIMENT)
    assert LargeModel(label, cache_as="v1").ask(POSTS, SENTIMENT) == ["negative"] * 30
    assert seen[2:] == [POSTS[16:]]


def test_a_functions_replies_outlast_its_object_only_under_a_name(chat):
    settings = {"label": "negative"}

    def label(posts):
        return [settings["label"]] * len(posts)

    def said(**options):
        return LargeModel(label, **options).ask(["a"], SENTIMENT)[0]

    held = LargeModel(label)
    assert held(["a"])[0] == said() == said(cache_as="v1") == "negative"
    settings["label"] = "positive"
    assert said() == said(cache_as="v2") == "positive"
    assert held(["a"])[0] == said(cache_as="v1") == "negative"


def test_a_function_must_answer_each_post_and_hear_the_target(chat):
    with pytest.raises(PluginError, match="0 labels for 1 post"):
        LargeModel(lambda posts: []).ask(["a"], SENTIMENT)
    with pytest.raises(UsageError, match="codebook"):
        LargeModel(lambda posts: ["neutral"]).ask(["a"], SENTIMENT, ["Zuvira"])
    told = LargeModel(lambda posts, codebook: ["positive" if "Zuvira" in codebook.question else None])
    assert told.ask(["a"], SENTIMENT, ["Zuvira"]) == ["positive"]


@pytest.mark.parametrize("wide", [0, 0.6])
def test_labels_undo_a_wide_neutral_and_keep_a_good_reply(wide):
    random = np.random.default_rng(0)
    gold = random.integers(0, 3, 3000)
    local = softmax(1.4 * (1.4 * np.eye(3)[gold] + random.normal(size=(3000, 3))))
    said = np.where(random.random(3000) < 0.1, random.integers(0, 3, 3000), gold)
    said = np.where(random.random(3000) < wide, 1, said)
    assert (corrected(local, said).argmax(axis=1) == said).all()
    joined = corrected(local, said, Known(local[:100], said[:100], gold[:100]))
    best = max((said == gold).mean(), (local.argmax(axis=1) == gold).mean())
    assert (joined.argmax(axis=1) == gold).mean() > best - 0.01
    assert np.allclose(joined.sum(axis=1), 1)


@pytest.mark.parametrize(
    "private",
    [
        "jose\u0301@gmail.com",
        "mari\u0301a.lopez@telefo\u0301nica.es",
        "mari\u0301a (at) telefo\u0301nica (dot) com",
        "राजू@example.com",
        "jo\u200b@exam\u00adple.com",
        '"jo x"@example.com',
        "555&nbsp;123&#160;4567",
        "123\x00456\x00789",
        "jo\ufe0f@exa\ufe0fmple.com",
        "jo\uff20example\uff0ecom",
        "jo\uff3fx\ufe6bexam\uff0dple.com",
        "jo\U000e0100@example.com",
        "555\uff0f123\uff0f4567",
        "jo&#064example.com",
        "jo&amp;amp;commat;example&period;org",
        "jo@example。org",
        "jo&nbsp;@&nbsp;example.com",
        "555&nbsp123&nbsp4567",
        "5\u03365\u03365\u03361\u03362\u03363",
    ],
)
def test_accents_invisible_marks_and_entities_hide_nothing_from_the_mask(private):
    assert masked(f"write to {private} today") in ("write to ***@*** today", "write to ###### today")


def test_loosely_written_addresses_are_masked_but_not_handles_or_places():
    ends = (
        " @ example.com",
        "@example .com",
        " (at) example (dot) com",
        "%40example.com",
        "&#64;example.co.id",
    )
    for end in (*ends, "@gmail", " [arroba] mail.example.org"):
        assert masked(f"write to jane.d{end} today") == "write to ***@*** today"
    for post in (
        "thanks@zuvira",
        "thanks \u2764\ufe0f@zuvira.great crew",
        "stuck @ gate . Come on",
        "hey @zuvira.com is down",
        "me (again) late. Good",
    ):
        assert masked(post) == post


SIGNS = [*"@＠ \n.’", "%40", "&#64;", "&#x40;", "&commat;", "(at)", "[at]", "com", "gmail", "bo"]


@given(st.lists(st.sampled_from(SIGNS), max_size=3), st.lists(st.sampled_from(SIGNS), max_size=3))
def test_the_first_looks_miss_no_address(before, between):
    text = "".join([*before, "bo", *between, "example.com"])
    assert INNER_AT.search(text) or not ADDRESS.search(text)
    assert LOOSE_SIGN.search(text) or not LOOSE_ADDRESS.search(text)
