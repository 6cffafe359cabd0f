import random

import pytest

from tweetsent_core.errors import UsageError
from tweetsent_core.text.mentions import MentionFinder, Target, marked, read_targets


@pytest.fixture
def found(analyzer_of):
    def find(text, *names, lang="en"):
        mentions = MentionFinder(analyzer_of(lang).language)(text, [Target.of(name) for name in names])
        return [text[start:end] for start, end, _ in mentions]

    return find


@pytest.mark.parametrize(
    ("lang", "text", "name", "mentions"),
    [
        ("en", "ZUVIRA, @zuvira and Zuvira's app", "Zuvira", ["ZUVIRA", "@zuvira", "Zuvira"]),
        ("en", "ask @ZuviraHelp or @zuvira_id", "Zuvira", ["@ZuviraHelp", "@zuvira_id"]),
        ("en", "zuviraaaa, 𝐙𝐮𝐯𝐢𝐫𝐚 and Zuvira™", "Zuvira", ["zuviraaaa", "𝐙𝐮𝐯𝐢𝐫𝐚", "Zuvira"]),
        ("en", "zuvira-air, ZuviraAir or zva", "Zuvira Air=ZVA", ["zuvira-air", "ZuviraAir", "zva"]),
        ("en", "Zuvira Airport", "Zuvira Air=Zuvira", ["Zuvira"]),
        ("en", "look at t-shirts, or at T. Lee", "AT&T", []),
        (
            "en",
            "AT&T, at & t, at&amp;t, ATT and @ATTHelp",
            "AT&T",
            ["AT&T", "at & t", "at&amp;t", "ATT", "@ATTHelp"],
        ),
        ("en", "hm, I like H&M and HM", "H&M", ["H&M", "HM"]),
        ("en", "flew Zuvira. Air was stale", "Zuvira Air", []),
        ("en", "Dr. Kelmo, Dr Kelmo", "Dr. Kelmo", ["Dr. Kelmo", "Dr Kelmo"]),
        ("en", "C# beats c++, vitamin C and abc++", "C++", ["c++"]),
        ("en", "C# beats C++ and C", "C", ["C"]),
        ("en", "Kelmo+ or plain Kelmo", "Kelmo+", ["Kelmo", "Kelmo"]),
        ("en", "jet blue", "JetBlue", ["jet blue"]),
        ("en", "see https://zuvira.example/zuvira", "Zuvira", []),
        ("en", "a #pineapple, a pineapple", "Apple", []),
        ("en", "united we stand", "Unit", []),
        ("en", "I love 🍎", "🍎", ["🍎"]),
        ("es", "Telefonica y TELEFÓNICA", "Telefónica", ["Telefonica", "TELEFÓNICA"]),
        ("id", "zuviranya #ZuviraLemot #boikotzuvira", "Zuvira", ["zuviranya", "Zuvira", "zuvira"]),
        ("id", "XLnya #XLLemot #pixlr", "XL", ["XLnya", "XL"]),
        ("xx", "我爱Zuvira的服务和华为手机", "Zuvira=华为", ["Zuvira", "华为"]),
    ],
)
def test_names_are_found_as_people_write_them(found, lang, text, name, mentions):
    assert found(text, name, lang=lang) == mentions


def test_a_letter_with_other_marks_is_another_name():
    assert [target.name for target in read_targets(["C", "C++", "C#"])] == ["C", "C++", "C#"]


def test_the_longer_of_two_names_counts(found):
    assert found("Zuvira Air, not Zuvira", "Zuvira", "Zuvira Air") == ["Zuvira Air", "Zuvira"]


def test_marks_leave_the_rest_of_a_hashtag_to_be_read(analyzer_of):
    text = "«ya» #ZuviraLemot @zuvira"
    mentions = MentionFinder(analyzer_of("id").language)(text, [Target("Zuvira")])
    assert " ".join(marked(text, mentions).split()) == '"ya" « Zuvira » #Lemot « @zuvira »'
    assert " ".join(marked(text, mentions, hide_names=True).split()) == '"ya" « #Lemot «'


def test_mentions_are_in_order_and_never_overlap(analyzer_of):
    find, pick = MentionFinder(analyzer_of("id").language), random.Random(0)
    pieces = ["zuvira", "Zuvira", "air", "nya", "@", "#", "_", " ", " ", "İ", "ß", "«", "http://", "😀"]
    for _ in range(500):
        text = "".join(pick.choices(pieces, k=8))
        mentions = find(text, [Target("Zuvira"), Target("Zuvira Air")])
        edges = [edge for start, end, _ in mentions for edge in (start, end)]
        assert edges == sorted(edges)
        assert all("zuvira" in text[start:end].lower() for start, end, _ in mentions)
        assert marked(text, mentions).count("«") == len(mentions)


@pytest.mark.parametrize("given", ["", "=a", "Zuvira=!", ["Zuvira=za", "Norvale=ZA"]])
def test_unusable_names_are_refused(given):
    with pytest.raises(UsageError):
        read_targets(given)
