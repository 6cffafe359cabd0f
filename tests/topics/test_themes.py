import json
import random
import re

import numpy as np
import pytest
from scipy import sparse

from tweetsent_core.errors import InputError, UsageError
from tweetsent_core.llm.asking import LargeModel
from tweetsent_core.topics.steps import ThemeKeywords
from tweetsent_core.topics.themes import Theme, read_own_themes, themes_text
from tweetsent_core.workflows.monitor import monitor
from tweetsent_plugins.monitor.themes import LEARNED, WordGroups, listed_words, word_vectors

SUBJECTS = ["my luggage", "the baggage", "customer service", "the wifi", "the refund"]


def run(texts, lang="en", **options):
    return monitor(texts, lang, model="rules", **options)


def groups_of(texts, second_language=()):
    words = sorted({word for text in texts for word in text.split()})
    present = sparse.csr_array([[float(word in text.split()) for word in words] for text in texts])
    languages = ["es" if word in second_language else "en" for word in words]
    found = WordGroups(largest_share=1).themes(ThemeKeywords(words, np.ones(len(words)), present, languages))
    return {words[column]: row for row, column in zip(*found.nonzero(), strict=True)}


def test_a_theme_runs_across_entities(posts):
    result = run(posts * 2, entities=["Zuvira"] * 11 + ["Norvale"] * 11)
    bags, lounge = result.themes
    assert (bags.negative, lounge.negative) == (12, 0)
    assert list(result.post_columns()["theme"]) == ([lounge.name] * 4 + [bags.name] * 6 + [""]) * 2
    assert result.topic_columns()["theme"] == [bags.name] * 2 + [lounge.name] * 2
    assert list(result.theme_columns()["negative"]) == [6, 6, 0, 0]
    (action,) = result.actions
    assert (action.name, len(action.alerts)) == (bags.name, 2)
    assert "suitcase" in bags.name.lower()


def test_words_that_keep_the_same_company_share_a_theme():
    pick = random.Random(0)
    subjects = [
        (["lemot", "lelet"], ["internet", "sinyal", "jaringan", "unduh", "video"]),
        (["penyok", "remuk"], ["paket", "kardus", "kurir", "gudang", "barang"]),
        (["mahal", "naik"], ["harga", "tarif", "tagihan", "biaya", "iuran"]),
    ]
    texts = [" ".join([pick.choice(a), *pick.sample(b, 2)]) for a, b in subjects for _ in range(60)]
    groups = groups_of(texts)
    assert groups["lemot"] == groups["lelet"] != groups["penyok"]


def test_listed_synonyms_are_one_keyword():
    result = run(["lemot banget", "leletnya minta ampun", "kok lambat", "lelet terus", "kurir ramah"], "id")
    assert result.topic_ids == [1, 1, 1, 1, None]
    assert run(["lemot banget", "lelet terus"], "id", overrides={"monitor.synonyms.id": []}).topics == []


@pytest.mark.parametrize("word", ["#fail", "#ctvone", "@ctvone"])
def test_a_word_that_is_no_subject_is_no_name(word):
    (topic,) = run(
        [f"@ann 0812-3456-789 {noun} {word}" for noun in ("sandwich", "umbrella", "ladder")]
    ).topics
    assert re.fullmatch(r"“… (sandwich|umbrella|ladder)( #\w+)?”", topic.name)


def test_at_most_ten_things_to_act_on():
    nouns = re.findall(
        r"\w+", "ladder piano carpet mirror kettle pillow window candle basket hammer violin saddle"
    )
    result = run([f"{noun} is awful {n}" for noun in nouns for n in range(6)], themes={n: n for n in nouns})
    assert (len(result.alerts), len(result.actions)) == (12, 10)


def test_nothing_is_learned_from_the_posts_of_own_themes(posts, tmp_path, caplog):
    file = tmp_path / "themes.txt"
    lines = '\ufeff# ours\r\n\r\nBig days: wedding, holiday\r\nBags = suitcase NOT "in Oslo"\r\nPets: dog\r\n'
    file.write_bytes(lines.encode())
    result = run(posts, themes=file)
    themes = list(result.post_columns()["theme"])
    assert themes[5:10] == ["Bags"] * 5
    assert posts_by_name(result)["Big days"] == [6, 9]
    assert [theme.posts for theme in result.themes if not theme.is_own] == [[0, 1, 2, 3]]
    assert themes[0] in ("Coffee", "Lounges")
    assert result.alerts[0].theme == "Bags"
    assert "No post is in the theme 'Pets'" in caplog.text


@pytest.mark.parametrize(
    ("content", "error", "message"),
    [
        (b"A: bag\nB: (seat", UsageError, r"themes.txt:2: A bracket is not closed"),
        (b"A: bag or luggage", UsageError, "Write OR in capitals"),
        (b'" ": bag', UsageError, "needs a name"),
        (b"bag OR luggage", UsageError, "a name, a colon"),
        (b"# nothing", InputError, "has no themes"),
        (b"A: caf\xe9", InputError, "UTF-8"),
    ],
)
def test_a_bad_themes_file_is_explained(content, error, message, tmp_path):
    (tmp_path / "themes.txt").write_bytes(content)
    with pytest.raises(error, match=message):
        run(["a post"], themes=tmp_path / "themes.txt")


def test_a_focus_takes_any_name_of_an_entity(bags, tmp_path):
    options = {"entities": ["Zuvira"] * 6 + ["Norvale"] * 6, "aliases": ["Zuvira=ZVA", "Kurivo"]}
    result = run(bags * 2, focus="@zva", **options)
    assert [topic.entity for topic in result.alerts] == ["Zuvira"]
    assert (len(result.topics), result.summary()["posts"]) == (2, 6)
    run(bags * 2, focus="Kurivo", **options).save(tmp_path)
    assert "There are no posts about Kurivo" in (tmp_path / "report.html").read_text("utf-8")
    with pytest.raises(UsageError, match="Did you mean 'Norvale'"):
        run(bags * 2, focus="Norvle", **options)
    with pytest.raises(UsageError, match="needs entities"):
        run(bags, focus="Zuvira")


def test_themes_keywords_and_entities_go_by_the_plain_form(posts):
    quote = "\n\nOn 3 Mar 2025, Bo wrote:\n> Ask @norvale for a platinum voucher"
    dressed = [post.replace("suitcase", "ꜱᴜɪᴛᴄᴀꜱᴇ") + quote for post in posts]
    options = {"themes": {"Promo": "voucher", "Bags": "suitcase"}, "aliases": ["Zuvira=suitcase", "Norvale"]}
    plain, found = run(posts, **options), run(dressed, **options)
    assert [(theme.name, theme.posts) for theme in found.themes] == [(t.name, t.posts) for t in plain.themes]
    assert [topic.keywords for topic in found.topics] == [topic.keywords for topic in plain.topics]
    assert found.reading.feed.entities.names == plain.reading.feed.entities.names


def feed(size=240, seed=0):
    """Every post names the domain and a feeling, and most name a subject."""
    pick = random.Random(seed)
    feelings = ["worst", "awful", "so disappointed", "thanks", "terrible", "dreadful"]
    times = ["today", "again", "on monday", "for hours", "last week", "this morning", "tonight", "yesterday"]
    parts = feelings, ["flight"], [*SUBJECTS, "it"], times
    return [f"{' '.join(map(pick.choice, parts))} {pick.randrange(9999)}" for _ in range(size)]


def posts_by_name(result):
    return {theme.name: theme.posts for theme in result.themes}


def test_themes_are_subjects_with_names_that_the_posts_use():
    texts = feed()
    themes = {frozenset(theme.keywords): theme for theme in run(texts).themes}
    assert {words: theme.name for words, theme in themes.items()} == {
        frozenset(["luggage", "baggage"]): "Baggage",
        frozenset(["service", "customer service"]): "Customer service",
        frozenset(["wifi"]): "Wifi",
        frozenset(["refund"]): "Refunds",
    }


def test_a_family_gathers_phrases_and_rare_words_under_a_noun():
    said = ["it doesn't work", "it stopped working", "they cancelled it", "works well"]
    texts = [f"{each} {when}" for each in said for when in ("today", "again", "now")] + ["my cancellation"]
    assert posts_by_name(run(texts)) == {"Not working": [0, 1, 2, 3, 4, 5], "Cancellations": [6, 7, 8, 12]}


def test_a_word_that_mostly_comes_with_a_family_is_no_second_theme():
    texts = [f"{each} {n}" for each in ("suitcase lost", "suitcase", "seat") for n in range(5)]
    assert sorted(posts_by_name(run([*texts, "lost"])).values()) == [[*range(10)], [*range(10, 15)]]


def test_languages_meet_in_a_theme():
    texts = ["luggage", "seat", "equipaje", "asiento"] * 5
    groups = groups_of(texts, second_language={"equipaje", "asiento"})
    assert groups["luggage"] == groups["equipaje"] != groups["seat"] == groups["asiento"]


def test_a_topic_is_not_named_after_the_opposite():
    (topic,) = run(
        [f"the scanner is not working {when}" for when in ("now", "today", "again")]
        + [f"not working {n}" for n in "abc"]
    ).topics
    assert "working" not in topic.name.lower().replace("not working", "")


def test_the_shipped_weights_fit_the_listed_words():
    head, listed = json.loads(LEARNED.read_bytes()), listed_words()
    words = random.Random(0).sample(sorted(listed), 60)
    said = word_vectors(words) @ head["coef"] + head["intercept"] > 0
    assert sum(said == [listed[word] for word in words]) >= 52


def test_the_written_themes_can_be_edited_and_given_back(tmp_path):
    first = run(texts := feed())
    first.save(tmp_path)
    file, before = tmp_path / "themes.txt", posts_by_name(first)
    lines = file.read_text("utf-8").splitlines()
    file.write_text("\n".join(lines[::-1]), "utf-8")
    again = run(texts, themes=file)
    assert posts_by_name(again) == before
    assert list(again.post_columns()["theme"]) == list(first.post_columns()["theme"])

    edited = [
        re.sub("^(Wifi|Refunds):", "Extras:", line) for line in lines if not line.startswith("Customer")
    ]
    file.write_text(content := "\n".join(edited), "utf-8")
    again = run(texts, themes=file, previous=first)
    assert posts_by_name(again)["Extras"] == sorted(before["Wifi"] + before["Refunds"])
    assert len(again.themes) == 2
    again.save(tmp_path)
    assert file.read_text("utf-8") == content


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_any_name_comes_back_from_the_file(encoding, tmp_path):
    pick = random.Random(0)
    names = {"".join(pick.choices('a:=#"“”：,é😡', k=pick.randint(1, 5))) for _ in range(300)}
    themes = [Theme(name, '"re: bags" OR #bag', True, [], [], 0) for name in sorted(names)]
    (file := tmp_path / "themes.txt").write_text(themes_text(themes, "a OR b"), encoding, newline="\r\n")
    assert read_own_themes(str(file)) == ([theme.definition for theme in themes], "a OR b")


def test_a_large_model_names_new_themes(chat, caplog):
    replies = {"wifi": "wi-fi on board.", "refund": "<b>Refunds</b>", "service": ["a", "b"]}
    chat.reply = lambda request: replies.get(
        request["messages"][-1]["content"].split("\n")[0].split()[-1], "Lost bags"
    )
    texts = [f"{text} ann@example.com" for text in feed()]
    for _ in range(2):
        found = run(texts, llm=(llm := LargeModel("big", chat.url)), themes={"Mine": "nothing"})
        assert set(posts_by_name(found)) == {
            "Wi-fi on board",
            "Lost bags",
            "Refunds",
            "Customer service",
            "Mine",
        }
        assert llm.failures.total() == 2
    assert len(chat.posts) == 4 + 1
    assert not any("example" in post for post in chat.posts)
    assert "1 malformed, 1 with no usable name" in caplog.text


def test_a_large_model_gets_no_more_posts_than_its_limit(chat):
    run(feed(), llm=LargeModel("big", chat.url, posts=20))
    assert sum(post.count("\n- ") for post in chat.posts) == 16


@pytest.mark.parametrize("language", ["en", "es", "id"])
def test_no_term_is_in_two_families(language):
    terms = [term for family in WordGroups().families(language) for term in family]
    assert len(set(terms)) == len(terms) > 100
    assert all(term == term.lower() for term in terms)


def test_a_learned_theme_has_none_of_the_users_words_and_says_what_theirs_misses(caplog):
    ends = ["broke in Oslo", "was ruined in Lima", "is lost again", "never came", "got soaked", "smells bad"]
    texts = [f"My {thing} {end}" for thing in ("bag", "bags", "luggage", "bag and luggage") for end in ends]
    own, other = sorted(run(texts, themes={"Bags": "bag"}).themes, key=lambda theme: theme.name)[:2]
    assert (other.name, sorted(other.keywords)) == ("Bags (other)", ["bags", "luggage"])
    assert set(own.posts).isdisjoint(other.posts)
    assert "To widen your theme 'Bags', add: " in caplog.text


def test_a_name_is_a_word_that_many_of_the_complaints_say(monkeypatch):
    def one_group(self, keywords):
        return [[{"parrot": 1, "hamster": 0.1}.get(word, 0) for word in keywords.words]]

    monkeypatch.setattr(WordGroups, "themes", one_group)
    places = ["Oslo", "Lima", "Rome", "Cairo", "Delhi", "Perth", "Quito", "Paris"]
    texts = [f"The hamster in {place} was awful" for place in places]
    texts += [f"The parrot in {place} was awful" for place in places[:2]]
    assert [theme.name for theme in run(texts).themes] == ["Hamster"]
