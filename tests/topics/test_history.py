import json
import random
from datetime import date, timedelta

import pytest
from typer.testing import CliRunner

from tweetsent_core.cli.main import application
from tweetsent_core.errors import InputError, UsageError
from tweetsent_core.topics.feed import make_feed
from tweetsent_core.topics.monitor import Monitor
from tweetsent_core.topics.state import State, read_state
from tweetsent_core.workflows.monitor import monitor, monitor_files

BAGS, COFFEE, WIFI = "awful, lost suitcase", "lovely lounge coffee", "terrible wifi password"


def many(text, count):
    return [f"{text} {n}" for n in range(count)]


def run(texts, previous=None, **options):
    return monitor(texts, "en", model="rules", previous=previous, **options)


def test_keys_last():
    first = run(many(BAGS, 10) + many(COFFEE, 30) + many("quiet cabin", 9))
    second = run(many(WIFI, 50) + many(BAGS, 40) + many(COFFEE, 5) + many("quiet cabin", 11), first)
    before, after = first.post_columns()["topic_key"], second.post_columns()["topic_key"]
    assert list(after[[50, 90, 95]]) == list(before[[0, 10, 40]])
    assert after[0] not in before


def test_a_topic_is_named_from_todays_posts():
    first = run(many("awful understaffing, lost suitcase", 30))
    second = run(many(BAGS, 4), first)
    assert (
        "understaffing" in " ".join(first.topics[0].keywords) and second.topics[0].key == first.topics[0].key
    )
    assert second.topics[0].name == run(many(BAGS, 4)).topics[0].name


def test_one_post_continues_a_topic_of_its_own_entity_in_any_form_of_its_words(bags):
    first = run(bags, entities=["Zuvira"] * 6)
    second = run(["Suitcases?"] * 2, first, entities=["ZUVIRA", "Norvale"])
    assert list(second.post_columns()["topic_key"]) == [first.topics[0].key, ""]


def test_posts_that_were_counted_before_are_no_growth():
    first = run(many(BAGS, 40), ids=range(40))
    second = run(many(BAGS, 80), first, ids=range(80))
    assert (second.summary()["new_posts"], second.topics[0].trend) == (40, "steady")
    again = run(many(BAGS, 80), second, ids=range(80))
    assert (again.summary()["new_posts"], again.new_alerts, again.state.topics) == (
        0,
        [],
        second.state.topics,
    )


def test_a_learned_theme_keeps_its_name_and_search_until_it_is_forgotten():
    result = run(many(BAGS, 10))
    (theme,), held = result.themes, []
    for text in (COFFEE, "my suitcase was lost", COFFEE, COFFEE, COFFEE):
        result = run(many(text, 8), result, overrides={"monitor.memory.runs": 2})
        held += [len(each.posts) for each in result.themes if each.definition == theme.definition]
    assert held == [0, 8, 0, 0]


def test_the_state_stays_bounded_over_months():
    pick, setup, state = random.Random(0), Monitor("en", "monitor", "rules", (), (), None), State()
    sizes, raised, earlier = [], [], None
    for day in range(80):
        passing = " ".join("".join(pick.choices("bcdfgklmnprstv", k=7)) for _ in range(2))
        texts, when = many(BAGS, 6) + many(passing, 3), str(date(2025, 1, 1) + timedelta(day))
        feed = make_feed(texts, None, None, (), None, [when] * 9, None, None)
        result = setup.run(feed, False, state, lambda earlier=earlier: earlier)
        state, earlier = result.state, feed
        sizes.append(len(state.to_json()))
        raised += [topic.key for topic in result.new_alerts]
    assert max(sizes) < 1.1 * sizes[45]
    assert raised == ["T1"] == [topic.key for topic in result.alerts]


def test_the_state_holds_no_private_numbers(tmp_path):
    private = "awful 4111 1111 1111 1111 ann@example.org ref0812345678"
    texts = [f"{private} {n}" for n in "abc"] + many(f"lost suitcase, call 0812345678 {private}", 5)
    run(texts, ids=range(812345678, 812345686), authors=["0812345678"] * 8).save(tmp_path)
    for name in ("state.json", "summary.json"):
        text = (tmp_path / name).read_text("utf-8")
        assert "awful" in text.lower()
        assert not any(part in text for part in ("1111", "2345", "example"))


def test_a_daily_job_uses_one_folder_and_fails_once_for_an_alert(posts, tmp_path):
    source, out = tmp_path / "posts.txt", str(tmp_path / "out")
    source.write_text("\n".join(posts))
    command = ["monitor", str(source), "-l", "en", "--model", "rules", "-o", out, "--previous", out]
    for run_number, status in ((1, 10), (2, 0)):
        assert CliRunner().invoke(application(["monitor"]), [*command, "--exit-on-alert"]).exit_code == status
        summary = json.loads((tmp_path / "out/summary.json").read_bytes())
        assert (summary["run"], summary["new_alerts"], len(summary["alerts"])) == (
            run_number,
            status // 10,
            1,
        )
    assert not (tmp_path / "out/kept").exists()
    history = (tmp_path / "out/state.json").read_bytes()
    with pytest.raises(UsageError, match="history of 2 runs"):
        monitor_files([source], out, "en", model="rules")
    assert (tmp_path / "out/state.json").read_bytes() == history


def test_a_history_that_a_run_does_not_continue_is_kept(posts, tmp_path):
    first = run(posts, ids=range(len(posts)))
    for _ in range(2):
        first.save(tmp_path)
    assert not (tmp_path / "kept").exists()
    run(["the app crashed"]).save(tmp_path)
    assert read_state(tmp_path / "kept/history-1") == first.state
    second = run(["my suitcase is lost"], tmp_path / "kept/history-1")
    run(["no suitcase yet"], second).save(tmp_path / "other")
    run(posts, ids=range(len(posts)), previous=run(["a"])).save(tmp_path / "other")
    assert read_state(tmp_path / "other/kept/history-1").runs == 3


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (None, "not a folder that monitor wrote"),
        ("{", "damaged"),
        ("[]", "damaged"),
        ('{"format": 1, "topics": [{"key": "T1"}]}', "damaged"),
        ('{"format": 1, "themes": [{"name": "a", "keywords": "b"}]}', "damaged"),
        (
            '{"format": 2, "themes": [{"name": "a", "search": "(", '
            '"is_own": false, "first_run": 1, "last_run": 1}]}',
            "damaged",
        ),
        ('{"format": 3}', "later tweetsent"),
    ],
)
def test_a_bad_previous_folder_is_explained(content, message, tmp_path):
    if content:
        (tmp_path / "state.json").write_text(content)
    with pytest.raises(InputError, match=message):
        run(["a post"], tmp_path)
