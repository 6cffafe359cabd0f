import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tweetsent_core import InputError, Predictor, UsageError
from tweetsent_core.packs.own_words import read_own_words
from tweetsent_core.workflows.edit_words import add_word, listed_words, remove_word

# Each has the word "meh", and comes with the row that gives "café" the score -2.
FILES = [
    ("kind,term,value\nlexicon,meh,1\n# why, I wonder\nnegator,nix\n", "lexicon,café,-2\n"),
    ("Our words, 2026\r\n\r\nNotes;Weight;Word;By\r\nas in;1,5;meh;me\r\n;;;\r\n", ";-2;café;\r\n"),
    ('term,score,note\nmeh,1,"two\n# lines, ""quoted"""\nnaïve,  -1 ,\n', "café,-2,\n"),
    ("# mine\rmeh\t1\r", "café\t-2\r"),
    ("Value,Type,Term\n1,Phrase,meh\n", "-2,lexicon,café\n"),
]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(("text", "row"), FILES)
def test_a_word_is_added_as_the_file_is_laid_out_and_removed_without_a_trace(tmp_path, text, row, encoding):
    (file := tmp_path / "words.csv").write_bytes(text.encode(encoding))
    for _ in range(2):
        add_word(file, " café\n", -2)
    assert file.read_bytes() == (text + row).encode(encoding)
    assert listed_words(file)[0].term == "café"
    remove_word(file, "lexicon", "café")
    assert file.read_bytes() == text.encode(encoding)


def test_removing_takes_all_of_a_words_rows_and_no_other(tmp_path):
    file = tmp_path / "words.csv"
    file.write_text('kind,term,value,note\nlexicon,meh,1,"a\nb"\n# meh\nprotected,meh\nphrase,meh,2')
    assert [word.cells for word in listed_words(file)] == [["phrase", "meh", "2"], ["protected", "meh"]]
    remove_word(file, "lexicon", "meh")
    assert file.read_text() == "kind,term,value,note\n# meh\nprotected,meh\n"


def test_the_word_added_last_counts_in_any_letter_case(tmp_path):
    for term, score in [("zorgly", 3), ("Zorgly", 2), ("zorgly", -3)]:
        add_word(tmp_path / "words.csv", term, score)
    assert Predictor("en", "rules", [tmp_path / "words.csv"]).predict(["zorgly"]).labels == ["negative"]


@pytest.mark.parametrize(
    ("content", "term", "reason"),
    [
        (b"meh,1", "@handle", "not added: a handle"),
        (b"meh,1", "=SUM(A1)", "formula"),
        (b"meh,1", " ", "Give a word"),
        (b"meh,1", "# comment", "misread"),
        (b"meh,9", "fine", r"words\.csv:1: the score 9"),
        (b"kind,term\nnegator,nix", "fine", "columns kind, term and value"),
        (b"caf\xe9,1", "😍", "Save it as UTF-8"),
    ],
)
def test_a_refused_word_changes_nothing(tmp_path, content, term, reason):
    (file := tmp_path / "words.csv").write_bytes(content)
    with pytest.raises((InputError, UsageError), match=reason):
        add_word(file, term, 1)
    assert file.read_bytes() == content


@settings(max_examples=40)
@given(st.sampled_from(["", *dict(FILES)]), st.text("ab1 ,;\"'#\n\x85😍", min_size=1, max_size=6))
def test_any_word_is_refused_or_joins_the_others(tmp_path_factory, text, term):
    (file := tmp_path_factory.mktemp("words") / "words.csv").write_bytes(text.encode())
    before = read_own_words([file]).lexicon
    try:
        add_word(file, term, 3)
    except (InputError, UsageError):
        assert file.read_bytes() == text.encode()
    else:
        assert file.read_bytes().startswith(text.encode())
        assert read_own_words([file]).lexicon == before | {listed_words(file)[0].term: (3, None)}
