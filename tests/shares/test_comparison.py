import numpy as np
import pytest

from tweetsent_core import estimate_shares, estimate_shares_files, monitor_files
from tweetsent_core.intervals import wilson
from tweetsent_core.labels import LABELS
from tweetsent_core.shares.comparison import changes


def test_the_interval_is_newcombes():
    posts = np.array([80, 70])
    pair = wilson(np.array([[48, 32, 0], [56, 14, 0]]) / posts[:, None], posts[:, None])
    change = changes(LABELS, pair, posts[:, None], is_audited=False)[0]
    assert (change.low, change.high) == pytest.approx((0.0524, 0.3339), abs=1e-4)


def test_the_command_says_what_changed_and_why(run_cli, save, two_weeks, tmp_path, read_rows):
    rows = [{**row, "Theme": "bags" if "suitcase" in row["text"] else "other"} for row in two_weeks]
    options = ["--lang", "en", "--model", "rules", "--by", "week", "--where", "brand=Zuvira"]
    done = run_cli("shares", save("in.csv", rows), *options, "-o", "out.csv", "--report", "page.html")
    sentence = "Negative posts about Zuvira rose from 20% to 50% (±11), mostly about bags."
    assert sentence in done.stderr and sentence in (tmp_path / "page.html").read_text(encoding="utf-8")
    written = read_rows(tmp_path / "out.csv")
    assert [(row["group"], row["share"], row["change"]) for row in written if row["label"] == "negative"] == [
        ("2024-06-03", "0.2", ""),
        ("2024-06-10", "0.5", "0.3"),
    ]


def test_with_no_column_of_topics_the_monitor_finds_them(run, two_weeks):
    comparison = run(two_weeks, by="day", compare=("2024-06-10..2024-06-16", "2024-06-04")).comparison
    change = comparison.headline
    assert "fell from 50% to 20%" in comparison.sentence()
    assert "suitcase" in change.topics[0].name.lower() and change.topics[0].part == pytest.approx(1)
    assert {word.name for word in change.words} == {"terrible", "suitcase", "missing"}


def test_a_groups_own_name_is_no_reason(rules, two_weeks):
    brands = ["norvale"] * 200 + ["zuvira"] * 200
    texts = [f"{brand} {row['text']}" for brand, row in zip(brands, two_weeks, strict=True)]
    found = estimate_shares(texts, model=rules, by=[brand[0] for brand in brands], topics=[""] * 400)
    assert "zuvira" not in {word.name for word in found.comparison.headline.words}
    assert "mostly in posts that say" in found.comparison.sentence()


def test_a_few_posts_show_no_change_even_if_all_are_audited(rules):
    labels = ["negative", "positive", "positive", "negative", "negative", "positive"]
    found = estimate_shares(["a"] * 6, model=rules, by=list("aaabbb"), audit=labels)
    assert found.comparison.sentence().endswith("which may be chance.")


@pytest.mark.parametrize(
    ("lang", "complaint"), [("en", "awful suitcase"), ("es", "maleta horrible"), ("id", "koper rusak parah")]
)
def test_a_change_is_explained_in_each_language(sample_of, lang, complaint):
    sample = sample_of(lang)
    complaints = [f"{complaint} {number}" for number in range(150)]
    texts, sides = sample.texts * 2 + complaints, ["a"] * len(sample.texts)
    found = estimate_shares(texts, lang, "rules", by=sides + ["b"] * (len(sides) + 150))
    assert found.comparison.headline.label == "negative" and found.comparison.headline.words
    assert "mostly" in found.comparison.sentence()


def test_names_stay_text_in_the_page_and_the_table(run, two_weeks, tmp_path):
    names = {"2024-06-04": "=1+1", "2024-06-12": "<img src=x>"}
    rows = [{**row, "side": names[row["date"]], "topic": f"<b>{row['text'][:5]}"} for row in two_weeks]
    page = run(rows, by="side").html()
    assert "&lt;img src=x&gt;" in page and "&lt;b&gt;terri" in page
    assert "<img" not in page and "<b>" not in page
    assert "\n'=1+1," in (tmp_path / "out.csv").read_text()


def test_words_explain_no_more_of_an_audited_difference_than_the_model_sees(rules):
    texts = ["menu"] * 400 + ["awful suitcase"] * 20 + ["menu"] * 380
    labels = ["neutral"] * 400 + ["negative"] * 200 + ["neutral"] * 200
    found = estimate_shares(texts, model=rules, by=["a"] * 400 + ["b"] * 400, audit=labels, topics=[""] * 800)
    assert found.comparison.headline.words[0].part == pytest.approx(0.1)
    assert found.comparison.sentence() == "Negative posts were 50% in b against 0% in a (±5)."


@pytest.mark.parametrize(
    ("added", "is_clear"),
    [("RT @ana: awful", False), ("awful crew, they lost my suitcase", False), ("awful", True)],
)
def test_a_viral_post_is_one_voice_but_many_people_may_write_one_word(rules, two_weeks, added, is_clear):
    texts = [row["text"] for row in two_weeks[:200]]
    found = estimate_shares(texts * 2 + [added] * 80, model=rules, by=["a"] * 200 + ["b"] * 280)
    assert found.estimate.share[1, 0] == 120 / 280 and found.comparison.headline.is_clear == is_clear


def monitored_weeks(save, weeks, tmp_path, *themes):
    """Each week's posts.csv, from a run that knows nothing of the other."""
    files = []
    for number, (rows, own) in enumerate(zip(weeks, themes, strict=True)):
        options = {"model": "rules", "themes": own, "overrides": {"monitor.themes": None}}
        monitor_files([save(f"{number}.csv", rows)], tmp_path / str(number), "en", **options)
        files.append(tmp_path / str(number) / "posts.csv")
    return files


@pytest.mark.parametrize("has_searches", [True, False])
def test_a_theme_that_one_run_lacked_is_not_blamed(save, two_weeks, tmp_path, has_searches):
    later = {"Staff": "crew", "Bags": "suitcase"}
    files = monitored_weeks(save, [two_weeks[:200], two_weeks[200:]], tmp_path, {"Seats": "seats"}, later)
    for file in () if has_searches else files:
        file.with_name("themes.csv").unlink()
    (reason,) = estimate_shares_files(files, tmp_path / "out.csv", by="week").comparison.headline.topics
    assert reason.name == "Bags" if has_searches else "suitcase" in reason.name.lower()
    assert reason.part == pytest.approx(1)


def test_a_post_is_a_reason_in_each_theme_that_it_complains_of(save, two_weeks, tmp_path):
    text = "the food was delicious but the seat was horrible and my suitcase is ruined, awful"
    rows = two_weeks[:200] + [{**row, "date": "2024-06-12"} for row in two_weeks[:200]]
    rows += [{**rows[-1], "text": f"{n} {n + 1000} {text}"} for n in range(150)]
    (file,) = monitored_weeks(save, [rows], tmp_path, {"Food": "food", "Seat": "seat", "Bags": "suitcase"})
    change = estimate_shares_files([file], tmp_path / "out.csv", by="week").comparison.changes[0]
    assert {reason.name for reason in change.topics} & {"Food", "Seat", "Bags"} == {"Seat", "Bags"}
