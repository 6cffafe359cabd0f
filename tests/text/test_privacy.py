import json
import random
import re

import pytest

from tweetsent import bootstrap
from tweetsent_core.model.features import Feature
from tweetsent_core.params import build
from tweetsent_core.recipe import load_recipe
from tweetsent_core.text.privacy import masked, redacted
from tweetsent_core.workflows.monitor import monitor

PRIVATE = [
    "4929123456789012", "4929 1234 5678 9012", "4929-1234-5678-9012", "4929.1234.5678.9012", "card4929123456",
    "acct4929 1234 5678x", "#refund4929123456", "#pay_4929_1234",
    "+44 (0) 4929 - 123456", "zelda.o'quix@mailbox.org",
    "zelda&shy;quix@mailbox&#46;org", "4929&thinsp;123456",
]  # fmt: skip
POSTS = [
    f"{mood} card {secret} {end}"
    for secret in PRIVATE
    for mood, end in (("awful terrible", "blocked :("), ("great lovely", "works :)"))
] * 5


def leaks(text):
    return [part for part in ("492", "123", "567", "9012", "zeld", "quix", "mailbox") if part in text]


@pytest.mark.parametrize(
    "name",
    [
        "words",
        "pairs",
        "joined_negation",
        "word_ngrams",
        "char_ngrams",
        "role_ngrams",
        "lexicons",
        "clusters",
    ],
)
def test_no_feature_learns_a_private_number_or_address(name):
    batch = load_recipe("linear", "en").analyzer(POSTS)
    feature = build(Feature, name, name).fit(batch)
    learned = json.dumps({k: v for k, v in vars(feature).items() if k.endswith("_")}, default=lambda _: None)
    assert "car" in learned
    assert not leaks(learned)
    assert feature.transform(batch).shape[0] == len(POSTS)


def test_hashed_letters_are_the_same_whatever_the_number():
    analyzer = load_recipe("linear", "en").analyzer
    one, other = (build(Feature, "letters", "").fit(analyzer([f"card{n}x"] * 3)) for n in (4929123, 8877665))
    assert one.idf_.any()
    assert (one.idf_ == other.idf_).all()


@pytest.mark.parametrize("secret", PRIVATE)
def test_no_topic_is_named_by_one(secret):
    texts = [f"{start} card {secret} blocked, awful" for start in ("My", "Stolen", "Debit", "New")]
    topics = monitor(texts, "en", model="rules").topics
    assert topics
    assert not leaks(str([(topic.name, topic.keywords) for topic in topics]))


def test_the_bootstrap_report_quotes_none(tmp_path):
    pool = [f"{post} {end}" for post in POSTS for end in ("now", "again")]
    bootstrap(pool, "en", "lexicon-em", overrides={"classes": ["negative", "positive"]}).save(tmp_path)
    quotes = re.findall("<bdi>(.*card.*)</bdi>", (tmp_path / "report.html").read_text(encoding="utf-8"))
    assert quotes
    assert not leaks(str(quotes))


def test_any_grouping_is_found():
    pick = random.Random(0)
    for _ in range(200):
        digits = pick.choices("123456789", k=pick.randint(6, 19))
        number = "".join(pick.choice(["", "", " ", "-", ".", " – ", "\xa0"]) + digit for digit in digits)
        assert not set(redacted(f"call{number}now")) & set(digits)


@pytest.mark.parametrize("secret", ["josé.núñez@compañía.es", "4929\u2009123\u2011456"])
def test_any_character_may_be_an_entity(secret):
    pick = random.Random(0).choice
    for _ in range(200):
        forms = ([c, c, f"&#{ord(c)};", f"&#x{ord(c):x};", f"&amp;#{ord(c)};"] for c in secret)
        text = f"to {''.join(map(pick, forms))} now"
        assert masked(text) in ("to ***@*** now", "to ###### now")
        assert redacted(text).split() in (["to", "now"], ["to", "http://url", "now"])


def test_a_codebooks_examples_are_masked_before_they_are_saved_or_sent():
    examples = {"bags": ["call 4929 123456 or zelda@mailbox.org"]}
    codebook = {"question": "Why?", "classes": {"bags": "luggage", "late": "delays"}, "examples": examples}
    recipe = load_recipe("codebook", "en", {"classes": ["bags", "late"], "codebook": codebook})
    assert recipe.resolved()["codebook"]["examples"] == {"bags": ["call ###### or ***@***"]}


def test_short_numbers_and_escaped_emoji_stay():
    text = "10/10 for flight 1234, 2 hours late &#128514; @zuvira"
    assert redacted(text) == text
