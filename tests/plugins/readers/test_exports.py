"""Invented files in the shapes of real exports. Each has a positive, a negative and a neutral post."""

import json
from pathlib import Path

import pytest

from tweetsent_core import Predictor
from tweetsent_core.reading import read_all

FOLDER = Path(__file__).parent / "exports"
INDONESIAN = {
    "api-v1.jsonl", "bluesky.json", "excel-semicolon.csv", "excel-unicode.txt", "mastodon.json",
    "one-per-line.txt", "snscrape.jsonl", "title-row.csv", "twarc2-pages.jsonl", "tweet-harvest-appended.csv",
    "tweets.js",
}  # fmt: skip
FERRY = ["I love this ferry, the crew were wonderful", "This ferry is awful", "The ferry leaves"]
EMOJI = ["New ferry timetable 😍😍", "New ferry timetable 😡😡", "New ferry timetable"]
STARTS = {
    "google-play.csv": ["Aplikasinya bagus", "Aplikasinya jelek", "Aplikasi ini"],
    "meta-messages.json": EMOJI,
    "python-bytes.csv": EMOJI,
    "r-write-csv.csv": EMOJI,
    "twarc-csv-newlines.csv": [f"The new ferry:\n\n{word}" for word in ("wonderful", "awful", "pier")],
    "tweet-harvest-2023.csv": [FERRY[0], 'This "express" ferry', FERRY[2]],
}


@pytest.mark.parametrize("name", sorted({file.name for file in FOLDER.glob("[a-z]*")} - INDONESIAN))
def test_texts_and_times_need_no_option(name):
    batch = read_all([FOLDER / name])
    starts = STARTS.get(name, FERRY)
    assert [text[: len(start)] for text, start in zip(batch.texts, starts, strict=True)] == starts
    assert batch.times()[0].startswith("2024-06-13T0")
    assert batch.times()[0][11:16] in ("07:50", "08:03")


@pytest.fixture(scope="module")
def predictor():
    return Predictor("id", "rules")


@pytest.mark.parametrize("name", sorted(INDONESIAN))
def test_answers_and_ids(name, predictor):
    batch = read_all([FOLDER / name])
    assert list(predictor.predict(batch.texts).labels) == ["positive", "negative", "neutral"]
    assert name == "one-per-line.txt" or "1800000000000000123" in batch.column("id")[0]


@pytest.mark.parametrize(
    "export",
    [
        [{"timestamp": 1718265000, "data": [{"post": "hi"}, {"update_timestamp": 1}]}],
        {"comments_v2": [{"timestamp": 1718265000, "data": [{"comment": {"comment": "hi"}}]}]},
        [{"string_map_data": {"Comment": {"value": "hi"}, "Time": {"timestamp": 1718265000}}}],
        {
            "chats": {
                "list": [{"messages": [{"type": "message", "date": "2024-06-13T07:50", "text": ["hi"]}]}]
            }
        },
        [{"uri": "a", "post": {"uri": "b", "record": {"text": "hi", "createdAt": "2024-06-13T07:50Z"}}}],
    ],
)
def test_more_shapes(read, export):
    batch = read("a.json", json.dumps(export))
    assert (batch.texts, batch.times()) == (["hi"], ["2024-06-13T07:50:00"])


def as_meta_writes(text):
    return text.encode().decode("latin-1")


WORDS, NAME = as_meta_writes("Это ужасно مرحبا"), as_meta_writes("Иван")
COMMENT = {"timestamp": 1718265000, "data": [{"comment": {"comment": WORDS, "author": NAME}}]}
PHOTO = {"uri": "a.jpg", "creation_timestamp": 1718265000, "title": WORDS}


@pytest.mark.parametrize(
    ("export", "author"),
    [
        ([{"timestamp": 1718265000, "data": [{}, {"post": WORDS}, {}], "title": "Ana posted."}], None),
        ({"group_posts_v2": [{"timestamp": 1718265000, "data": [{"post": WORDS}]}]}, None),
        ({"group_comments_v2": [COMMENT]}, ["Иван"]),
        ({"messages": [{"sender_name": NAME, "timestamp_ms": 1718265000000, "content": WORDS}]}, ["Иван"]),
        ([{"media": [PHOTO]}], None),
        ([{"media": [PHOTO | {"title": ""}], "title": WORDS, "creation_timestamp": 1718265000}], None),
        (
            {
                "comments_reels_comments": [
                    {"string_map_data": {"Comment": {"value": WORDS}, "Time": {"timestamp": 1718265000}}}
                ]
            },
            None,
        ),
    ],
)
def test_metas_downloads(read, export, author):
    batch = read("a.json", json.dumps(export))
    assert (batch.texts, batch.times()) == (["Это ужасно مرحبا"], ["2024-06-13T07:50:00"])
    assert batch.column("author") == author
