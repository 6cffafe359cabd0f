"""A daily run reports what happened, and nothing else."""

import random
from dataclasses import replace

import numpy as np
import pytest

import tweetsent_core as ts
from tweetsent_core.topics import monitor
from tweetsent_core.topics.changes import Counts, _chance_of_rise
from tweetsent_core.topics.timeline import days_covered, span_of

TEXTS = {
    "bags": "awful, lost suitcase",
    "wifi": "terrible wifi password",
    "seat": "horrible broken seat",
    "mould": "horrible mouldy seat",
    "fine": "lovely lounge coffee",
}
THEMES = {"Bags": "suitcase", "Wifi": "wifi", "Seats": "seat"}
USUAL = {"bags": 12, "wifi": 40, "seat": 80, "fine": 100}


def posts(times=1, **counts):
    return [
        f"{TEXTS[kind]} {n}" for kind, count in (USUAL | counts).items() for n in range(int(count * times))
    ]


def run(texts, previous=None, **options):
    return ts.monitor(texts, "en", previous=previous, **{"model": "rules", "themes": THEMES} | options)


def said(result):
    return [(change.theme, change.entity, change.direction, change.is_new_alert) for change in result.changes]


@pytest.fixture(scope="module")
def usual():
    return run(posts())


def test_a_surge_in_a_known_alert_is_raised_once_and_its_end_is_said_once(usual):
    assert any(topic.theme == "Bags" for topic in usual.new_alerts)
    surge = run(posts(bags=200), usual)
    assert said(surge) == [("Bags", None, "growing", True)]
    assert surge.changes[0].sentence == (
        "Bags: complaints rose from 12 to 200 a day, and from 5.2% of voices (12 of 232) "
        "to 47.6% (200 of 420)."
    )
    assert [(topic.theme, topic.trend) for topic in surge.new_alerts] == [("Bags", "growing")]
    assert surge.changes[0].posts == list(range(200))
    assert surge.summary()["changes"][0]["before"] == {"complaints": 12, "total": 232, "days": 1}
    result, later = surge, []
    for bags in (210, 12, 13):
        result = run(posts(bags=bags), result)
        later.append((said(result), len(result.new_alerts)))
    assert later == [([], 0), ([("Bags", None, "fading", False)], 0), ([], 0)]


@pytest.mark.parametrize("times", [0.05, 0.5, 7])
def test_an_export_of_another_size_is_no_change(usual, times):
    result = run(posts(times), usual)
    assert (result.changes, result.new_alerts, run(posts(), result).changes) == ([], [], [])


def test_a_count_that_fell_is_not_growing(usual):
    assert said(run(posts(seat=75, fine=0, wifi=30), usual)) == []


def test_a_day_is_compared_with_a_day_of_a_longer_run():
    week = run(posts(7), times=[f"2025-06-0{1 + n % 7}" for n in range(7 * 232)])
    (change,) = run(posts(bags=60), week, times=["2025-06-08"] * 280).changes
    assert (change.direction, change.before, change.now) == ("growing", (84, 1624, 7), (60, 280, 1))


def test_no_posts_now_is_said_only_of_a_theme_that_has_none_and_had_many(usual):
    gone = run(posts(wifi=0, bags=7), usual)
    assert said(gone) == [("Wifi", None, "stopped", False)]
    assert [each["name"] for each in gone.summary()["silent_topics"]] == ["Wifi"]
    assert said(run([*posts(wifi=0), "great wifi"], usual)) == [("Wifi", None, "fading", False)]
    assert said(run(posts(wifi=0), run(posts(wifi=4)))) == []


def test_a_sharp_complaint_inside_a_steady_theme_is_new(usual):
    result = run(posts(seat=60, mould=25), usual)
    assert said(result) == [("“mouldy”", None, "new", True)] and len(result.new_alerts) == 1
    assert said(run(posts(seat=60, mould=28), result)) == []


def test_a_feed_that_is_all_one_complaint_can_surge():
    only = {"wifi": 0, "seat": 0, "fine": 0}
    assert said(run(posts(bags=200, **only), run(posts(**only)))) == [("Bags", None, "growing", True)]


def test_one_author_or_one_copied_post_is_no_surge(usual):
    texts = posts(bags=200)
    assert said(run(texts, usual, authors=["ann"] * 190 + [f"u{n}" for n in range(230)])) == []
    assert said(run(posts() + ["They lost my suitcase and it is awful"] * 200, usual)) == []


def test_a_viral_complaint_is_raised_once(usual):
    viral = run(posts(), usual, reposts=[900] + [0] * 231)
    assert [topic.theme for topic in viral.new_alerts] == ["Bags"]
    assert run(posts(), viral, reposts=[950] + [0] * 231).new_alerts == []


def test_an_entity_that_is_absent_for_a_day_keeps_its_baseline():
    def day(previous, zuvira, norvale, **options):
        entities = ["Zuvira"] * len(zuvira) + ["Norvale"] * len(norvale)
        return run(zuvira + norvale, previous, entities=entities, **options)

    absent = day(day(None, posts(), posts(wifi=400)), posts(), [])
    assert said(absent) == said(day(absent, posts(), posts(wifi=400))) == []
    surge = posts(), posts(wifi=400, bags=200)
    assert said(day(absent, *surge, focus="Norvale")) == [("Bags", "Norvale", "growing", True)]
    other = day(absent, *surge, focus="Zuvira")
    assert (other.changes, other.new_alerts) == ([], [])


def test_posts_that_two_exports_share_count_in_the_first(usual):
    first = run(posts(bags=200), usual, ids=range(420))
    again = run(posts(bags=200), first, ids=range(420))
    assert (again.new_alerts, again.state.baseline) == ([], first.state.baseline)
    later = run(posts(bags=200) + posts(), first, ids=range(652))
    assert [(change.direction, change.now.complaints) for change in later.changes] == [("fading", 12)]


def on(date, texts, previous, hours=range(24), **options):
    times = [f"2025-06-{date:02}T{hours[n % len(hours)]:02}:30" for n in range(len(texts))]
    return run(texts, previous, times=times, **options)


@pytest.fixture(scope="module")
def monday():
    return on(16, posts(), None)


@pytest.mark.parametrize("dates", [[1] * 30, range(1, 16), [15, 29, 30]])
def test_stray_times_do_not_stretch_the_period(monday, dates):
    times = [f"2025-06-17T{n % 24:02}:30" for n in range(280)] + [f"2025-06-{n:02}T01:00" for n in dates]
    (change,) = run(posts(bags=60, fine=100 + len(dates)), monday, times=times).changes
    assert (change.theme, change.now.daily) == ("Bags", 60)


@pytest.mark.parametrize("sizes", [[1] * 30, [50, 50, 50, 1000, 50, 50, 50], [9, 0, 0, 9]])
def test_quiet_days_that_are_no_strays_count(sizes):
    times = np.datetime64("2025-06-01", "s") + np.repeat(np.arange(len(sizes)), sizes) * 86400
    assert days_covered(span_of(times)) == len(sizes)


def test_a_change_cuts_only_its_own_baseline():
    def day(previous, zuvira, norvale):
        return run(zuvira + norvale, previous, entities=["Zuvira"] * len(zuvira) + ["Norvale"] * len(norvale))

    surge = day(day(None, posts(), posts()), posts(bags=200), posts())
    assert ("Bags", "Zuvira", "growing", True) in said(surge)
    later = day(surge, posts(bags=200, wifi=300), posts(bags=90))
    days = {(each.theme, each.entity): each.before.days for each in later.changes if each.entity}
    assert days == {("Wifi", "Zuvira"): 2, ("Bags", "Norvale"): 2}


@pytest.mark.parametrize("overlaps", [True, False])
@pytest.mark.parametrize(("bags", "raised"), [(14, [0, 1, 0]), (100, [1, 0, 0])])
def test_runs_on_one_day_add_up_and_raise_its_surge_once(monday, overlaps, bags, raised):
    result, texts, times, found = monday, [], [], []
    for hour, part in ((9, posts(0.4, bags=bags * 2.5)), (15, posts(0.4, bags=75)), (23, posts(0.2))):
        part = [f"{text}{hour:02}" for text in part]
        texts, times = texts * overlaps + part, times * overlaps + [f"2025-06-17T{hour:02}:00"] * len(part)
        result = run(texts, result, times=times)
        found.append(len(result.new_alerts))
    (change,) = result.changes
    assert (found, change.before, change.now) == (raised, (12, 232, 1), (bags + 32, bags + 252, 1))
    assert said(on(18, posts(bags=bags + 32), result)) == []


@pytest.mark.parametrize("ids", [None, range(457)])
def test_the_same_file_again_keeps_its_changes_and_raises_none(usual, ids, tmp_path):
    texts, themes = posts(bags=200, wifi=0, mould=77), THEMES | {"Lost": "lost"}
    (first := run(texts, usual, ids=ids, themes=themes)).save(tmp_path)
    again = run(texts, tmp_path, ids=ids, themes=themes)
    assert len(first.new_alerts) == 2 and again.new_alerts == []
    assert again.changes == [replace(change, is_new_alert=False) for change in first.changes]
    assert [topic.trend for topic in again.topics] == [topic.trend for topic in first.topics]
    # Counted in the day's own posts, a new search would look steady.
    edited = run(texts, again, ids=ids, themes=themes | {"Awful": "awful"})
    assert [theme.trend for theme in edited.themes if theme.name == "Awful"] == ["unknown"]


@pytest.mark.parametrize("focus", [None, "Norvale"])
def test_an_entity_without_posts_is_named(focus, tmp_path):
    both = run(posts() * 2 + ["fine"], entities=["Zuvira"] * 232 + ["Norvale"] * 232 + ["Tiny"])
    result = run(posts(), both, entities=["Zuvira"] * 232, focus=focus)
    (notice,) = result.summary()["not_compared"]
    assert notice.startswith("Norvale could not be compared: there are no new posts")
    assert {theme.trend for theme in result.themes} == {"unknown" if focus else "steady"}
    result.save(tmp_path)
    page = (tmp_path / "report.html").read_text("utf-8")
    assert notice in page and "Nothing rose or fell" not in page


def test_a_renamed_theme_keeps_its_history_without_the_posts(usual, tmp_path):
    usual.save(tmp_path)
    (tmp_path / "posts.csv").unlink()
    result = run(posts(bags=200), tmp_path, themes={"Luggage": "suitcase", "Net": "wifi", "Seats": "seat"})
    assert said(result) == [("Luggage", None, "growing", True)]


@pytest.mark.parametrize("fate", ["in memory", "saved", "sampled", "edited", "gone"])
def test_a_new_search_is_counted_in_the_earlier_posts(usual, fate, tmp_path, monkeypatch):
    usual.save(tmp_path)
    if fate == "sampled":
        monkeypatch.setattr(monitor, "MOST_RECOUNTED", 116)
    if fate == "edited":
        (tmp_path / "posts.csv").write_text("text,topic_entity\nhello,\n", encoding="utf-8")
    if fate == "gone":
        (tmp_path / "posts.csv").unlink()
    result = run(
        posts(fine=99), usual if fate == "in memory" else tmp_path, themes=THEMES | {"Broken": "broken"}
    )
    is_lost, trends = fate in ("edited", "gone"), {theme.name: theme.trend for theme in result.themes}
    assert (result.changes, result.new_alerts) == ([], [])
    assert (trends["Broken"], trends["Bags"]) == ("unknown" if is_lost else "steady", "steady")
    assert ["Broken could not be compared" in each for each in result.summary()["not_compared"]] == [
        True
    ] * is_lost


def test_other_words_or_another_model_read_both_periods(usual, tmp_path):
    (words := tmp_path / "words.csv").write_text("word,score\nlovely,-4\n", encoding="utf-8")
    assert said(run(posts(), usual, word_files=[words])) == []
    (change,) = run(posts(fine=600), usual, word_files=[words]).changes
    assert (change.before.complaints, change.now.complaints) == (100, 600)


def test_a_theme_that_was_learned_for_being_large_must_fall_further():
    filler = [f"terrible {a}{b}o" for a in "bdfgklmnprst" for b in ("al", "em", "ix", "ot", "um")]
    filler = [f"{text} {n}" for text in filler for n in range(5)]
    trends = []
    for themes in ({"Bags": "suitcase"}, None):
        first = run(filler + posts(bags=16), themes=themes)
        second = run(filler + posts(bags=2), first, themes=themes)
        trends += [theme.trend for theme in second.themes if "suitcase" in theme.search]
    assert trends == ["fading", "steady"]


def test_days_dealt_from_one_pile_have_no_changes():
    pick, pile, result, found = random.Random(0), posts(5), None, []
    for _ in range(5):
        result = run(pick.sample(pile, pick.randrange(50, 400)), result, themes=None)
        found.append(len(result.changes) + len(result.new_alerts))
    assert found[0] and not any(found[1:])


@pytest.mark.parametrize(("sizes", "rate"), [((3000, 3000), 0.05), ((20, 2000), 0.3), ((5000, 200), 0.01)])
def test_chance_gives_a_rise_no_more_often_than_it_is_said_to(sizes, rate):
    pick, shape = np.random.default_rng(0), (5000, 3)
    rates = rate * np.array([0.2, 1, 2])
    voices = np.array([[1, 1, 0.2], [0.2, 1, 1]]) * np.array(sizes)[:, None]
    first, second = (
        Counts(pick.binomial(each.astype(int), rates, shape) * 1.0, each * np.ones(shape), np.ones(shape))
        for each in voices
    )
    assert ((_chance_of_rise(first, second, np.ones(1)) < 0.01).mean(axis=0) < 0.013).all()
