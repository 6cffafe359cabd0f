import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tweetsent_core.io.arrays import string_array
from tweetsent_core.io.repair import repaired
from tweetsent_core.reading import read_all

POST = "qué día 😍"


@pytest.mark.parametrize(
    "damaged",
    [
        "qu<U+00E9> d<U+00ED>a <U+0001F60D>",
        "qué día <U+1F60D>",
        "qué día <f0><U+009F><U+0098><U+008D>",
        "qué día <ed><U+00A0><U+00BD><ed><U+00B8><U+008D>",
        r"qu\u00e9 d\u00eda \ud83d\ude0d",
        repr(POST.encode()),
        POST.encode().decode("latin-1"),
        POST.encode().decode("mac-roman"),
    ],
)
def test_the_text_is_repaired_and_the_cell_kept(tmp_path, damaged):
    (tmp_path / "a.csv").write_text(f"id,text\n1,fine\n2,{damaged}\n", encoding="utf-8")
    batch = read_all([tmp_path / "a.csv"])
    assert batch.texts == ["fine", POST]
    assert batch.table["text"].to_pylist() == ["fine", damaged]


def test_sound_text_is_left_alone():
    posts = [POST, "“sí…”", "NÃO", r"see C:\new", "b'day party", r"¯\_(ツ)_/¯", "a\nb \\n", "<U+FFFFFFFF>"]
    assert repaired(string_array(posts)).to_pylist() == posts


@settings(derandomize=True, deadline=None, database=None, max_examples=50)
@given(st.text(st.characters(codec="ascii", exclude_characters="<\\") | st.sampled_from("é😍")))
def test_pythons_bytes_come_back(post):
    assert repaired(string_array([repr(post.encode())])).to_pylist() == [post]
