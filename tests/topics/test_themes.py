import random
import re

import pytest

from tweetsent_core.errors import InputError, UsageError
from tweetsent_core.workflows.monitor import monitor


def run(texts, lang="en", **options):
    return monitor(texts, lang, model="rules", **options)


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
    result = run([*texts, "lemot", "lelet", "penyok"], "id", overrides={"monitor.synonyms.id": []})
    lemot, lelet, penyok = result.post_columns()["theme"][-3:]
    assert lemot == lelet != penyok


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


def test_own_themes_take_their_posts_first(posts, tmp_path, caplog):
    file = tmp_path / "themes.txt"
    lines = '\ufeff# ours\r\n\r\nBig days: wedding, holiday\r\nBags = suitcase NOT "in Oslo"\r\nPets: dog\r\n'
    file.write_bytes(lines.encode())
    result = run(posts, themes=file)
    themes = list(result.post_columns()["theme"])
    assert themes[5:10] == ["Bags", "Big days", "Bags", "Bags", "Big days"]
    assert "coffee" in themes[0].lower()
    assert result.alerts[0].theme == "Bags"
    assert "No post is in the theme 'Pets'" in caplog.text


@pytest.mark.parametrize(
    ("content", "error", "message"),
    [
        (b"A: bag\nB: (seat", UsageError, r"themes.txt:2: A bracket is not closed"),
        (b"A: bag or luggage", UsageError, "Write OR in capitals"),
        (b"A: bag\na: seat", UsageError, "a name of its own"),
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
