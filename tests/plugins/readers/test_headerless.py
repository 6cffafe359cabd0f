import pytest

from tweetsent_core.errors import InputError

POSTS = ["me encanta el texto que enviaste", "esto es horrible, de verdad", "normal", "muy bueno"]


@pytest.mark.parametrize(
    "row",
    [
        "{text}",
        '"{text}"',
        '{n},"{text}"',
        "{text};positive",
        '{n}, 2024-06-17, "{text}"',
        '2024-06-17,{score},"{text}"',
        "{n}\tneutral\t{text}",
        '"0","{n}","Mon Jun 03 07:50:00 PDT 2024","ana","{text}"',
    ],
)
def test_the_first_post_is_kept(read, row):
    assert (
        read(
            "a.csv", "\n".join(row.format(n=n, text=text, score=n or "NaN") for n, text in enumerate(POSTS))
        ).texts
        == POSTS
    )


@pytest.mark.parametrize(
    "content",
    [
        "nice text\nwhat a fine day\n",
        "who,what did you think of us\nana,it was a fine day\n",
        "ana,great\nbo,it was a bad day\n",
        "1,great\n2,it was a bad day\n",
    ],
)
def test_a_doubtful_first_row_is_refused(read, content):
    with pytest.raises(InputError, match="no header"):
        read("a.csv", content)


def test_a_column_can_be_named_by_its_number(read):
    batch = read("a.csv", "good,positive\nbad,negative\n", text_column="column_1", label_column="column_2")
    assert (batch.texts, batch.column("label")) == (["good", "bad"], ["positive", "negative"])


def test_a_title_stands_before_the_text(read):
    content = "2024-06-17,1,Too slow,We waited an hour for the soup and then left\n"
    batch = read("a.csv", content + "2024-06-18,5,A fine meal,The cook came out to say hello to us all\n")
    assert batch.texts[0] == "Too slow\nWe waited an hour for the soup and then left"
    assert batch.times()[0] == "2024-06-17T00:00:00"


@pytest.mark.parametrize(
    "below",
    [
        "Response ID,Start Date,Tell us why\n",
        'Réponse,Début,Pourquoi\n"{""ImportId"":""a""}","{""ImportId"":""b""}","{""ImportId"":""c""}"\n',
        ",,Open-Ended Response\n",
        "",
    ],
)
def test_a_surveys_further_header_rows_are_no_posts(read, below):
    rows = "".join(f'{n},2024-06-17,"{post}"\n' for n, post in enumerate(POSTS))
    assert read("a.csv", f"V1,V2,Q1\n{below}{rows}").texts == POSTS


@pytest.mark.parametrize("start", [",", "unknown,not known"])
def test_a_first_post_without_its_id_and_time_is_kept(read, start):
    assert read("a.csv", f"id,date,text\n{start},a\n2,2024-06-17,b\n3,2024-06-17,c\n").texts == list("abc")
