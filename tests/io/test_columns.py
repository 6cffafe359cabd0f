"""Values that contradict a column's name, and what lies around a table."""

import csv
import json
import logging
import random

import pytest

from tweetsent_core.errors import InputError
from tweetsent_core.io.options import ReadOptions
from tweetsent_core.reading import read_all

SENTENCE = "the bus was late cold soup and we waited long for a kind driver who never came back with my bag"
BOXES = ["It is near my home", "A friend told me of it", "The prices are low", "I saw an ad"]


def prose(seed):
    return " ".join(random.Random(seed).choices(SENTENCE.split(), k=14))


VALUES = {
    "post": lambda row: prose(row),
    "other": lambda row: prose(-1 - row),
    "sparse": lambda row: "" if row % 4 else prose(2000 + row),
    "parent": lambda row: prose(1000 + row // 12),
    "template": lambda row: (
        f"Thank you number {row}, we are sorry to hear of this and will look into it soon"
    ),
    "log": lambda row: f"17/Jun/24 9:15 AM;5b10a;{prose(500 + row)}",
    "boxes": lambda row: ", ".join(random.Random(row).sample(BOXES, 3)),
    "title": lambda row: "Five Stars" if row % 5 < 2 else f"About route {row}",
    "time": lambda row: f"2024-06-{1 + row % 28:02} 10:{row % 60:02}:00",
    "parent_time": lambda row: 1_700_000_000 + row // 12 * 9_000,
    "scraped": lambda row: f"2024-09-01 10:00:{row // 3:02}",
    "person": lambda row: f"Ana {row}",
    "one": lambda row: "help_desk",
    "two": lambda row: ["Ana", "Budi"][row % 2],
}


@pytest.fixture
def table(tmp_path):
    def table(layout):
        kinds = dict(column.split("=") for column in layout.split("|"))
        with (tmp_path / "a.csv").open("w", newline="") as file:
            rows = ([row, *(VALUES[kind](row) for kind in kinds.values())] for row in range(120))
            csv.writer(file).writerows([["n", *kinds], *rows])
        return read_all([tmp_path / "a.csv"])

    return table


@pytest.fixture
def read(tmp_path):
    def read(name, content, **options):
        (tmp_path / name).write_text(content, encoding="utf-8")
        return read_all([tmp_path / name], ReadOptions(**options))

    return read


@pytest.mark.parametrize(
    ("layout", "role", "expected"),
    [
        ("Question Text=parent|Response=post", "text", "Response"),
        ("text=parent|comment_text=post", "text", "comment_text"),
        ("Observaciones=template|Hechos=post", "text", "Hechos"),
        ("Description=post|Comment=log", "text", "Description"),
        ("Why us?=boxes|What else?=sparse", "text", "What else?"),
        ("Subject=template|Satisfaction Comment=sparse", "text", "Satisfaction Comment"),
        ("text=post|clean_text=other|description=other|quoted_text=other", "text", "text"),
        ("text=parent|description=post|user_bio=other|notes=other", "text", "text"),
        ("text=post|timestamp=scraped|sent=time", "time", "sent"),
        ("comment=post|created_utc=parent_time|comment_date=time", "time", "comment_date"),
        ("text=post|created_at=scraped|user_created=time", "time", "created_at"),
        ("text=post|user=one|customer=person", "author", "customer"),
        ("text=post|user=one|name=person", "author", "user"),
        ("text=post|sender=two", "author", "sender"),
        ("comment_body=post|author=person|comment_author=person", "author", "comment_author"),
    ],
)
def test_values_outweigh_names(table, layout, role, expected):
    assert table(layout).columns[role] == expected
    assert table("|".join(reversed(layout.split("|")))).columns[role] == expected


@pytest.mark.parametrize("layout", ["Good review=post|Bad review=sparse", "Liked?=post|Any comments?=sparse"])
def test_a_question_that_few_answer_is_still_a_rival(table, layout):
    with pytest.raises(InputError, match="the text could be"):
        table(layout)


@pytest.mark.parametrize(
    ("layout", "level", "said"),
    [
        ("Comments=sparse|Pros=post|Cons=other", logging.WARNING, "'Comments' (not read: 'Pros', 'Cons'),"),
        ("sent=time|words=post", logging.WARNING, "text: 'words',"),
        ("text=post|user_bio=other|reply=other|note=template", logging.INFO, "text: 'text',"),
    ],
)
def test_a_guess_or_unread_prose_is_a_warning(table, caplog, layout, level, said):
    with caplog.at_level(logging.INFO, "tweetsent"):
        table(layout)
    assert [(record.levelno, said in record.message) for record in caplog.records] == [(level, True)]


def test_some_stock_titles_leave_the_others_read(table):
    assert table("title=title|body=post").texts[2] == f"About route 2\n{prose(2)}"


@pytest.mark.parametrize(
    ("ending", "texts"),
    [
        ("\nApplied filters: none,,\nSigned by the head,,\n", ["late"]),
        ("only words,,\n", ["late", "only words"]),
        (",,\nonly words,,\nfine,3,x\n", ["late", "only words", "fine"]),
    ],
)
def test_only_a_closing_note_is_left_out(read, caplog, ending, texts):
    assert read("a.csv", f"text,stars,shop\nlate,1,x\n{ending}").texts == texts
    assert ("the table ends before line 4" in caplog.text) == (len(texts) == 1)


def test_a_question_is_named_by_its_wording(read):
    content = "V1,Q1\nResponse id,Tell us why\n7,too slow\n"
    assert read("a.csv", content, text_column="Tell us why").texts == ["too slow"]


@pytest.mark.parametrize("own_time", [{}, {"written": "2024-07-01"}])
@pytest.mark.parametrize("wrapper", [None, "items", "forms"])
def test_records_in_a_list_keep_their_parents_fields(read, wrapper, own_time):
    answers = [{"reply": {"text": text}} | own_time for text in ("too slow", "all good")]
    parents = [{"id": 1, "date": "2024-06-17", "answers": answers}]
    content = json.dumps({wrapper: parents} if wrapper else parents)
    batch = read("a.json", content, text_column="answers.reply.text")
    assert batch.texts == ["too slow", "all good"]
    assert batch.column("time") == [own_time.get("written", "2024-06-17")] * 2
    assert batch.column("id") is None


def test_an_attachment_is_known_by_its_wording(read):
    lines = ["Ana: llegó roto \u200eimagen omitida", "Ana: a.pdf • \u200e2 páginas \u200edocumento omitido"]
    assert read("a.txt", "".join(f"[17/06/24, 10:00:00] {line}\n" for line in lines)).texts == ["llegó roto"]


def test_a_time_with_its_clock_beats_its_bare_date(tmp_path):
    rows = [f"2024-05-{day},2024-05-{day}T0{day % 7}:30:00Z,{prose(day)}" for day in range(10, 30)]
    (file := tmp_path / "posts.csv").write_text("\n".join(["date_posted,posted_at_utc,text", *rows]))
    assert read_all([file]).column("time")[0] == "2024-05-10T03:30:00Z"
