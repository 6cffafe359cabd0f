import json
import random
import re

import pytest

from tweetsent_core.topics.findings import _printable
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


def quotes(*texts, **options):
    found = monitor(texts, "en", themes=THEMES, overrides={"monitor.themes": None}, **options)
    return [quote for each in found.complaints for quote in each.quotes]


def page(folder, *texts, themes=THEMES):
    monitor(texts, "en", themes=themes, overrides={"monitor.themes": None}).save(folder)
    html = (folder / "report.html").read_text(encoding="utf-8").partition('<section id="complaints">')[2]
    return " ".join(re.sub("<[^>]*>", "", html.partition("</section>")[0]).split())


def test_the_page_says_how_many_complaints_are_not_negative_posts(tmp_path):
    mixed = "The seat was awful, but I love this wonderful airline, best crew ever"
    text = page(tmp_path, mixed, "Horrible coffee")
    assert "2 complaints in all" in text
    assert "1 of them is not negative as a whole" in text


def test_a_theme_as_large_as_the_fifth_is_named(tmp_path):
    things = ["apple", "seat", "coffee", "suitcase", "wifi", "gate"]
    texts = [*(f"Horrible {thing}" for thing in things), "Lovely apple"]
    assert "negative share: apple." in page(tmp_path, *texts, themes={thing: thing for thing in things})


def test_a_doubtful_complaint_is_not_quoted(tmp_path):
    assert quotes("The coffee is not bad at all, the wifi is horrible", "Awful seat") == ["Awful seat"]
    assert "No quote" in page(tmp_path, "The crew was rude and awful but the coffee slaps")


def test_a_mixed_post_is_quoted_only_where_it_complains():
    text = "Norvale seat was amazing, Zuvira seat was terrible"
    assert quotes(text, aliases=["Zuvira", "Norvale"], focus="Zuvira") == ["… Zuvira seat was terrible"]
    assert quotes("The coffee was delicious. The seat was horrible") == ["… The seat was horrible"]


def test_a_quote_keeps_sums_dates_and_times():
    kept = ["Rp 150.000", "Rp150000", "$1,250,000", "1.249,99 €", "250.000", "Rp 1.275.500, 2 days"]
    kept += ["2015-02-24 10:30", "24/02/2015", "10:30 2/24/15", "24.02.2015 10:30:15"]
    assert [_printable(f"paid {each} for it") for each in kept] == [f"paid {each} for it" for each in kept]
    assert quotes("Horrible seat for Rp 150.000,\u202e call 415 555 0134") == [
        "Horrible seat for Rp 150.000, call …"
    ]


def test_a_quote_hides_private_numbers_even_beside_a_sum_or_a_date():
    private = ["12.345.678", "612.345.000", "06.12.11.20.19", "0812-3456-7000", "4155550000", "12-11-22"]
    private += ["4111 1111 1111 1111", "+62 812 2015 1000", "020 150000", "482913", "2015-01-02-3344"]
    for number in private:
        for before in ("", "$20 ", "2015-02-24 ", "Rp 150.000, "):
            assert _printable(f"see {before}{number} now").endswith("… now"), before + number
    assert _printable("Rp 081234567890 or $4155550134") == "Rp … or $…"
