"""The columns of real exports, filled with invented posts. None needs an option."""

import csv
import io
import json
import random
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

THINGS = ["parcel", "driver", "refund", "kettle", "waiter", "update", "invoice", "lift", "queue"]
VERDICTS = ["was late again", "made my day", "is fine, I suppose", "never turned up", "could not be better"]
PEOPLE = ["Ana", "Budi", "Carmen", "Dewi", "Eduardo", "Fitri", "Gus", "Hana", "Ignacio"]
START = datetime(2024, 6, 17, 9, 15, tzinfo=UTC)


def cell(kind, row):
    pick = random.Random(f"{kind}{row}")
    when, other = START + timedelta(hours=5 * row), START - timedelta(days=40 + 97 * row)
    thing, person, verdict = THINGS[row % 9], PEOPLE[row * 7 % 9], VERDICTS[row % 5]
    post = f"The {thing} {verdict} and I told my {pick.choice(THINGS)} so"
    return {
        "post": post,
        "same": f"The {thing} {verdict} and I told my {random.Random(f'post{row}').choice(THINGS)} so",
        "sparse": post if row % 3 == 0 else "",
        "short": [thing, f"slow {thing}", f"good {thing}", "ok"][row % 4],
        "chinese": "包裹司机退款水壶服务员更新发票电梯排队"[row % 9 :][:3]
        + "真的非常不好用我很失望"[row % 5 :],
        "title": f"{thing.title()} {verdict}",
        "prose": f"Thank you {person}, we are sorry about the {thing} and will write in {row} days",
        "product": f"Acme Steel {THINGS[row % 4].title()} With Extra Long Cable And Travel Case",
        "place": "Hotel by the old harbour",
        "iso": f"{when:%Y-%m-%dT%H:%M:%SZ}",
        "later": f"{when + timedelta(minutes=3):%Y-%m-%d %H:%M:%S}",
        "us": f"{when:%m/%d/%Y %I:%M:%S %p}",
        "day": f"{when:%Y-%m-%d}",
        "epoch": int(when.timestamp()),
        "millis": int(when.timestamp()) * 1000,
        "other": f"{other:%Y-%m-%dT%H:%M:%SZ}",
        "otherepoch": int(other.timestamp()),
        "ago": f"{row + 2} weeks ago",
        "handle": f"{person.lower()}_{row * 37}",
        "person": f"{person} {PEOPLE[row % 8]}ez",
        "mail": f"{person.lower()}{row}@example.org",
        "id": 1_700_000_000 + pick.randrange(10**7),
        "code": f"R_{pick.randrange(16**12):012x}",
        "n": pick.randrange(1, 6),
        "url": f"https://example.org/{row}",
        "kind": ["late_flight", "lost_bag", "other"][row % 3],
        "country": ["Spain", "United States", "Indonesia"][row % 3],
        "likert": ["Very satisfied", "Somewhat dissatisfied", "Neutral"][row % 3],
        "list": [{"name": f"tag {row}", "desc": "a tag that many people use these days"}],
        "": "",
    }[kind]


# A name, where the records lie, each column's kind of value, and the title, text, time and author to find.
LINES = Path(__file__).with_name("layouts.tsv").read_text(encoding="utf-8").splitlines()
LAYOUTS = {name: layout for name, *layout in (line.split("\t") for line in LINES)}


def nested(row):
    record = {}
    for name, value in row.items():
        *steps, last = name.split(".")
        inner = record
        for step in steps:
            inner = inner.setdefault(step, {})
        inner[last] = value
    return record


def saved(place, rows):
    if place == "csv":
        writer = csv.DictWriter(file := io.StringIO(), list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
        return "a.csv", file.getvalue()
    records = list(map(nested, rows))
    if place == "jsonl":
        return "a.jsonl", "\n".join(map(json.dumps, records))
    page = nested({"status": "The request was handled", "filters": [{"name": "all"}], place: records})
    return "a.json", json.dumps(page if place else records, indent=1)


@pytest.mark.parametrize("size", [3, 40])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_layouts(read, layout, size):
    place, columns, expected = LAYOUTS[layout]
    size = max(size, 12) if layout == "Typeform" else size  # three short answers look like choices
    kinds = dict(column.split("=") for column in columns.split("|"))
    rows = [{name: cell(kind, row) for name, kind in kinds.items()} for row in range(size)]
    title, text, time, author = expected.split("|")
    batch = read(*saved(place, rows))
    assert batch.texts == [f"{row[title]}\n{row[text]}" if title else row[text] for row in rows]
    assert batch.column("author") == ([str(row[author]) for row in rows] if author else None)
    assert batch.column("time") == ([str(row[time]) for row in rows] if time else None)
