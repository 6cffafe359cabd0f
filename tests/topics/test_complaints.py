import json
import random

import pytest

from tweetsent_core.workflows.monitor import monitor

THEMES = {"Bags": "suitcase", "Coffee": "coffee", "Seats": "seat"}


def test_the_files_and_python_give_one_count(posts, tmp_path, read_rows):
    texts = [*posts, "=HYPERLINK(1) the seat was horrible, write to bo@example.org", "A terrible day"]
    result = monitor(texts, "en", model="rules", themes=THEMES)
    result.save(tmp_path)
    rows, summary = (
        read_rows(tmp_path / "top_complaints.csv"),
        json.loads((tmp_path / "summary.json").read_bytes()),
    )
    assert [(each.theme, each.complaints, each.share) for each in result.complaints] == [
        ("Bags", 6, 0.75),
        ("Seats", 1, 0.125),
    ]
    assert [(row["theme"], row["complaints"]) for row in rows] == [
        ("Bags", "6"),
        ("Seats", "1"),
        ("(no theme)", "1"),
    ]
    assert [each["complaints"] for each in (*summary["top_complaints"], summary["in_no_theme"])] == [6, 1, 1]
    assert rows[1]["quote_1"].startswith("'=HYPERLINK")
    assert rows[1]["quote_1"].endswith("write to …")


@pytest.mark.parametrize("seed", range(3))
def test_quotes_are_complaints_of_that_theme_and_entity_by_different_authors(seed):
    pick = random.Random(seed).choice
    said = [(pick(list(THEMES.values())), pick(["horrible", "awful", "lovely"])) for _ in range(60)]
    places = [pick(["Oslo", "Lima", "Rome", "Cairo", "Delhi", "Perth"]) for _ in said]
    texts = [f"The {thing} was {how} in {place}" for (thing, how), place in zip(said, places, strict=True)]
    authors, entities = [f"user{n // 2}" for n in range(60)], [pick(["Zuvira", "Norvale"]) for _ in said]
    texts = [
        f"{text}, says {author} of {entity}"
        for text, author, entity in zip(texts, authors, entities, strict=True)
    ]
    result = monitor(
        texts, "en", model="rules", themes=THEMES, authors=authors, entities=entities, focus="Zuvira"
    )
    quoted = [(each.theme, texts.index(quote)) for each in result.complaints for quote in each.quotes]
    assert len({authors[at] for _, at in quoted}) == len(quoted) > 3
    for theme, at in quoted:
        assert (said[at][0], entities[at]) == (THEMES[theme], "Zuvira")
        assert said[at][1] != "lovely"


def test_a_long_review_is_quoted_where_it_speaks_of_the_theme():
    walk = [f"We walked {n} miles on day {n}." for n in range(12)]
    text = " ".join([*walk[:6], "The seat was horrible and filthy.", *walk[6:], "My seat broke."])
    (found,) = monitor([text], "en", model="rules", themes=THEMES).complaints
    assert found.quotes[0].startswith("… The seat was horrible and filthy")
    assert found.quotes[0].strip("… ") in text


def test_praise_alone_gives_no_complaint(posts, tmp_path):
    result = monitor(posts[:4], "en", model="rules", themes=THEMES)
    result.save(tmp_path)
    assert (result.complaints, result.summary()["in_no_theme"]["complaints"]) == ([], 0)
    assert "No post was found to be a complaint" in (tmp_path / "report.html").read_text(encoding="utf-8")
