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
        "{n}\tneutral\t{text}",
        '"0","{n}","Mon Jun 03 07:50:00 PDT 2024","ana","{text}"',
    ],
)
def test_the_first_post_is_kept(read, row):
    assert read("a.csv", "\n".join(row.format(n=n, text=text) for n, text in enumerate(POSTS))).texts == POSTS


@pytest.mark.parametrize(
    "content",
    [
        "nice text\nwhat a fine day\n",
        "who,what did you think of us\nana,it was a fine day\n",
        "1,one long sentence here,another long sentence here\n",
        "Report of the month\nn,words\n1,what a fine day\n2,what a bad day\n",
    ],
)
def test_a_doubtful_first_row_is_refused(read, content):
    with pytest.raises(InputError, match="no header"):
        read("a.csv", content)


def test_a_column_can_be_named_by_its_number(read):
    batch = read("a.csv", "good,positive\nbad,negative\n", text_column="column_1", label_column="column_2")
    assert (batch.texts, batch.column("label")) == (["good", "bad"], ["positive", "negative"])
