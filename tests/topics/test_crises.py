import csv
import random
import string

import pytest

from tweetsent_core.workflows.monitor import monitor, monitor_files

NAMES = ["Ana", "Budi", "Carla", "Dewi", "Emil", "Farah", "Gus", "Hana", "Ivo", "Joko"]
PORTS = ["Oslo", "Dover", "Bergen", "Calais", "Kiel", "Malmo"]
SAME = "My ferry was cancelled, terrible service"


def run(texts, **options):
    return monitor(texts, "en", model="rules", **options)


@pytest.mark.parametrize("others", [0, 1, 20])
@pytest.mark.parametrize(
    "form",
    [
        "My ferry F{number} was cancelled, terrible service, booking {code}, I want a refund",
        "{name} here: terrible, you lost my parcel {code} in {port}",
        "Awful, charged {number} twice for order {code}. {name}, {port}",
        "Terrible outage {code} F{number}",
    ],
)
def test_one_complaint_with_other_details_is_one_alert(form, others, posts):
    pick = random.Random(0)

    def details():
        code = "".join(pick.choices(string.ascii_uppercase, k=6))
        return {
            "number": pick.randrange(3000),
            "code": code,
            "name": pick.choice(NAMES),
            "port": pick.choice(PORTS),
        }

    texts = [form.format(**details()) for _ in range(120)]
    result = run(texts + posts * others)
    assert max(sum(post < 120 for post in topic.posts) for topic in result.alerts) >= 114


@pytest.mark.parametrize(
    "author",
    ["[deleted]", "[removed]", "unknown", "N/A", "Anonymous", "Deleted User", "-", "NULL", "anónimo"],
)
def test_a_placeholder_is_not_one_person(bags, author):
    assert run(bags, authors=[author] * 6).alerts[0].facts.complaints == 6


@pytest.mark.parametrize("author", ["nadia", "@unknown", "unknown_pleasures", "🙂"])
def test_a_real_author_is(bags, author):
    assert run(bags, authors=[author] * 6).topics[0].facts.complaints == 1


def test_overlapping_exports_count_once_and_keep_every_row(posts, tmp_path):
    files = [tmp_path / "monday.csv", tmp_path / "tuesday.csv"]
    for file, rows, reposts in zip(files, (range(8), range(2, 11)), (1, 3), strict=True):
        with file.open("w", newline="") as stream:
            csv.writer(stream).writerows([("id", "text", "reposts"), *((n, posts[n], reposts) for n in rows)])
    result = monitor_files(files, tmp_path / "out", "en", model="rules")
    (bags,) = result.alerts
    assert (bags.facts.posts, bags.facts.reposts, bags.posts) == (6, 18, [4, 5, 6, 7, 14, 15])
    with (tmp_path / "out" / "posts.csv").open(encoding="utf-8-sig") as stream:
        rows = list(csv.DictReader(stream))
    assert [row["text"] for row in rows] == posts[:8] + posts[2:]
    assert [row["copy_of"] for row in rows[8:]] == [*"345678", "", "", ""]
    assert [row["topic_id"] for row in rows[8:]] == [*"22111111", ""]


@pytest.mark.parametrize(
    ("columns", "count"),
    [
        ({"ids": ["5.7E+17"] * 4}, 4),
        ({"ids": ["N/A"] * 4}, 4),
        ({"ids": [1, 2, 1, 2], "authors": ["a", "b", "c", "d"]}, 4),
        ({"ids": [1, 2, 1, 2], "times": ["2025-06-01"] * 2 + ["2025-06-02"] * 2}, 4),
        ({"ids": [1, 2, 1, 2], "authors": ["a", "b", "", "@B"], "times": ["", "", *["2025-06-02"] * 2]}, 2),
        ({"ids": ["5.7E+17"] * 4, "authors": ["a", "b", "a", "b"], "times": ["2025-06-01"] * 4}, 2),
    ],
)
def test_the_same_words_under_a_doubtful_id(columns, count):
    assert run([SAME] * 4, **columns).topics[0].facts.posts == count


def test_different_posts_under_one_id_stay_apart(bags):
    assert run(bags, ids=[1, 2, 3] * 2).alerts[0].facts.posts == 6
