import csv
import random

import numpy as np
import pytest
import yaml

import tweetsent as ts
from tweetsent_core.errors import UsageError

THEMES = {"Food": "food OR makanan", "Seats": "seat* OR kursi", "Bags": "bag", "Price": "price"}
BRANDS = ["Zuvira", "Norvale"]
CONTEST = "I love the wonderful price at Zuvira, enter now to win a holiday"


def rows(file):
    with file.open(encoding="utf-8", newline="") as lines:
        return list(csv.DictReader(lines))


def said(texts, lang="en", themes=THEMES, **options):
    found = ts.monitor(texts, lang, themes=themes, overrides={"monitor.themes": None}, **options)
    columns = found.aspect_columns()
    keys = zip(columns["row"].tolist(), columns["entity"], columns["theme"], strict=True)
    return dict(zip(keys, columns["prediction"], strict=True))


@pytest.mark.parametrize("model", [None, "rules"])
def test_each_theme_gets_what_the_post_says_of_it(model):
    texts = [
        "The food was delicious but the seat was horrible",
        "Horrible seats. Delicious food!",
        "the food was delicious and the seat was horrible",
        "awful seats wonderful food",
    ]
    expected = {"Food": "positive", "Seats": "negative"}
    assert said(texts, model=model) == {(n, "", t): expected[t] for n in (1, 2, 3, 4) for t in expected}


def test_clauses_are_cut_by_each_packs_own_words():
    found = said(["makanan enak banget tp kursi jelek", "makanan enak kursi jelek"], "id")
    assert {(theme, label) for (_, _, theme), label in found.items()} == {
        ("Food", "positive"),
        ("Seats", "negative"),
    }


def test_a_clause_with_no_verdict_keeps_its_posts():
    found = said(["My bag is in Lima. Worst airline ever, thanks"])
    assert found == {(1, "", "Bags"): "negative"}


def test_a_label_does_not_depend_on_the_other_themes():
    texts = ["The food was delicious. The seat was horrible and filthy"]
    assert said(texts, themes={"Food": "food"})[1, "", "Food"] == said(texts)[1, "", "Food"] == "positive"


def test_a_theme_counts_for_the_brand_that_it_is_said_of():
    texts = [
        "Zuvira's food is great, Norvale's food is awful",
        "Zuvira has great food but horrible seats. Norvale is lovely, wonderful price",
    ]
    assert said(texts, aliases=BRANDS) == {
        (1, "Zuvira", "Food"): "positive",
        (1, "Norvale", "Food"): "negative",
        (2, "Zuvira", "Food"): "positive",
        (2, "Zuvira", "Seats"): "negative",
        (2, "Norvale", "Price"): "positive",
    }


def test_a_large_models_answer_yields_only_in_a_post_with_two_sides(tmp_path):
    texts = ["Wonderful food, really. Thanks so much", "The food was delicious but the seat was horrible"]
    answers = {"prediction": "negative", "p_negative": 1, "p_neutral": 0, "p_positive": 0}
    answers |= {"prediction_lang": "en", "answered_by": "llm:big"}
    with (tmp_path / "in.csv").open("w", newline="") as file:
        writer = csv.DictWriter(file, ["text", *answers])
        writer.writeheader()
        writer.writerows({"text": text, **answers} for text in texts)
    ts.monitor_files([tmp_path / "in.csv"], tmp_path / "out", "en", themes={"Food": "food"})
    assert [row["prediction"] for row in rows(tmp_path / "out/aspects.csv")] == ["negative", "positive"]


def test_copies_and_an_authors_further_posts_are_no_voices():
    grumbles = ["The price is awful today", "What a horrible price for a short hop", "Lovely price this time"]
    texts = [CONTEST] * 30 + ["awful price"] * 4 + ["RT @ana: awful price"] + grumbles
    authors = [f"fan{n}" for n in range(35)] + ["Bo"] * 3
    found = ts.monitor(texts, "en", authors=authors, themes={"Price": "price"})
    table = {name: column[0] for name, column in found.theme_columns().items()}
    assert (table["posts"], table["positive"], table["positive_copies"]) == (7, 2, 29)
    assert (table["negative"], table["negative_copies"]) == (5, 2)
    summary = found.summary()
    assert (summary["posts"], summary["themes"][0]["negative"], summary["themes"][0]["copies"]) == (38, 5, 31)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    chance, out = random.Random(0), tmp_path_factory.mktemp("aspects")
    subjects, verdicts = ["food", "seat", "bag", "price"], ["was awful", "was lovely", "was there"]

    def clause():
        return f"{chance.choice(['', *BRANDS])} {chance.choice(subjects)} {chance.choice(verdicts)}"

    texts = [
        chance.choice([", ", " but "]).join(clause() for _ in range(chance.randint(1, 3))) for _ in range(500)
    ]
    authors = [f"user{chance.randrange(400)}" for _ in texts]
    times = [f"2025-06-0{chance.randint(1, 2)}T10:{chance.randrange(60):02}" for _ in texts]
    ts.monitor(texts, "en", aliases=BRANDS, authors=authors, times=times, themes=THEMES).save(out)
    return out


def test_shares_repeats_the_table_of_themes(folder, tmp_path):
    ts.estimate_shares_files([folder / "aspects.csv"], tmp_path / "shares.csv", by=["theme", "entity"])
    table = {(row["theme"], row["entity"]): row for row in rows(folder / "themes.csv")}
    shares = rows(tmp_path / "shares.csv")
    assert len(shares) == 3 * len(table) and any(int(row["negative_copies"]) for row in table.values())
    for row in shares:
        ours = table[row["theme"], row["entity"]]
        assert row["posts"] == ours["posts"]
        assert all(row[name] == ours[f"{row['label']}_{name}"] for name in ("share", "low", "high"))


def test_each_row_leads_back_to_its_post(folder):
    posts, aspects = rows(folder / "posts.csv"), rows(folder / "aspects.csv")
    assert all(posts[int(row["row"]) - 1]["text"] == row["text"] for row in aspects)
    assert len({(row["row"], row["entity"], row["theme"]) for row in aspects}) == len(aspects) > len(posts)
    assert np.all(np.diff([int(row["row"]) for row in aspects]) >= 0)


def test_no_total_or_audit_is_made_of_aspects(folder, tmp_path):
    with pytest.raises(UsageError, match="once for each of its themes"):
        ts.estimate_shares_files([folder / "aspects.csv"], tmp_path / "shares.csv", by="entity")
    with pytest.raises(UsageError, match="labels whole posts"):
        ts.draw_audit_files([folder / "aspects.csv"], tmp_path / "audit.csv", 20)


CLUB = [
    "Zuvira lost my bag",
    "Zuvira FC won, Zuvira are champions",
    "Zuvira #football",
    "@zuvira my football is lost",
]


@pytest.mark.parametrize(
    "options", [{}, {"entities": ["zuvira"] * 4}, {"aliases": ["Norvale"]}], ids=["alone", "column", "named"]
)
def test_an_entitys_exclusions_rule_posts_out(options, tmp_path):
    written = "Zuvira=ZVA,-Zuvira FC,-football"
    found = ts.monitor(CLUB, "en", **options | {"aliases": [written, *options.get("aliases", [])]})
    assert found.post_columns()["topic_entity"].tolist() == ["Zuvira", "", "", "Zuvira"]
    found.save(tmp_path)
    assert written in yaml.safe_load((tmp_path / "recipe.yaml").read_text())["monitor"]["options"]["entities"]


def test_a_target_takes_exclusions_too():
    found = ts.predict(CLUB, "en", targets="Zuvira=-Zuvira FC, - football")
    assert found.names_target.tolist() == [True, False, False, True]
    assert ts.estimate_shares(CLUB, "en", target="Zuvira=-Zuvira FC,-football").posts.tolist() == [2]
    with pytest.raises(UsageError, match="both a name"):
        ts.predict(CLUB, "en", targets="Zuvira=ZVA,-zva")


def test_a_complaint_against_one_brand_does_not_count_against_another():
    texts = [
        "Norvale lost my bag again. Zuvira has never lost my bag, love them",
        "Norvale is the worst. Worst staff, worst service. I'll try Zuvira",
        "Zuvira why am I still here? Norvale left hours ago. Ridiculous",
    ]
    assert said(texts, aliases=BRANDS)[1, "Zuvira", "Bags"] != "negative"
    found = ts.monitor(texts, "en", aliases=BRANDS, themes=THEMES).summary()["entities"]
    negative = {each["name"]: each["negative"] for each in found}
    assert negative["Zuvira"] == 1 and negative["Norvale"] >= 2


def test_a_topic_is_not_named_by_another_brand_or_a_phrase_said_once():
    texts = ["Norvale is awful, unlike Zuvira", "Norvale is horrible next to Zuvira"]
    texts += ["Zuvira seats are terrible", "Cramped seats and terrible legroom on Zuvira"]
    names = {topic.name for topic in ts.monitor(texts, "en", aliases=BRANDS).topics}
    assert "Seats" in names and "Zuvira" not in names
