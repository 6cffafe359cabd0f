from itertools import product

import pytest

from tweetsent_core import UsageError
from tweetsent_core.workflows.pack import suggest_entries

THINGS = ("film", "food", "hotel", "game", "show", "train")
ADVERBS = ("so", "very", "really", "quite")
TIMES = ("today", "again", "tonight", "there", "now")


def pool():
    posts = []
    for thing, adverb, time in product(THINGS, ADVERBS, TIMES):
        start = f"the {thing} was {adverb}"
        posts += [f"{start} good {time}", f"{start} bad {time}"]
        posts += [f"{start} wonderful {time} 😍", f"{start} terrible {time} 😡"]
    for thing, time in product(THINGS, TIMES):
        posts += [f"{time} we see the {thing} {word} with you" for word in ("tomorrow", "tmrrw", "tomorow")]
        posts += [f"{time} I met Zorblat at the {thing}", f"{time} a flumquix ate the {thing}"]
    return posts


@pytest.fixture(scope="module")
def pack(tmp_path_factory):
    (folder := tmp_path_factory.mktemp("packs") / "zz").mkdir()
    (folder / "pack.yaml").write_text("wordfreq: en\n")
    (folder / "lexicon.tsv").write_text("good\t2\nbad\t-2\n")
    (folder / "stopwords.tsv").write_text("the\nwas\n")
    return folder


@pytest.fixture(scope="module")
def of_kind(pack):
    found = suggest_entries(pool(), pack)
    return lambda kind: {row.term: row for row in found if row.kind == kind}


def test_felt_words_that_the_lexicon_lacks_are_listed(of_kind):
    found = of_kind("lexicon")
    assert {term: float(row.value) > 0 for term, row in found.items()} == {
        "wonderful": True,
        "terrible": False,
    }
    assert found["wonderful"].evidence.endswith("in 0 negative and 20 positive posts")
    assert found["wonderful"].uses == 120 and "wonderful" in found["wonderful"].example


def test_unknown_words_get_their_normal_forms(of_kind):
    assert {t: row.value for t, row in of_kind("slang").items()} == {
        "tmrrw": "tomorrow",
        "tomorow": "tomorrow",
    }


def test_names_are_told_from_other_unknown_words(of_kind):
    assert list(of_kind("protected")) == ["zorblat"]


def test_a_repeated_slogan_teaches_nothing(pack):
    spam = [f"{a} {b} buy our gizmo pills 😍" for a, b in product(THINGS, TIMES)]
    assert "gizmo" not in [row.term for row in suggest_entries(pool() + spam, pack) if row.kind == "lexicon"]


def test_a_pool_without_words_says_so(pack, caplog):
    assert suggest_entries(["12:30 !", "?"], pack) == []
    assert "No word that the lexicon lacks" in caplog.text


def test_limits_must_be_positive(pack):
    with pytest.raises(UsageError, match="at least 1"):
        suggest_entries(pool(), pack, top=0)


def test_the_command_writes_a_table_but_never_over_the_pack(pack, run_cli, read_rows, tmp_path):
    (tmp_path / "pool.txt").write_text("\n".join(pool()), encoding="utf-8")
    run_cli("pack", "suggest", "pool.txt", "--lang", pack, "--top", 1, "-o", "review.csv")
    rows = read_rows(tmp_path / "review.csv")
    assert [row["kind"] for row in rows] == ["lexicon", "slang", "protected"]
    assert rows[0]["term"] in ("wonderful", "terrible")
    refused = run_cli("pack", "suggest", "pool.txt", "--lang", pack, "-o", pack / "lexicon.tsv", code=4)
    assert "would be replaced" in refused.stderr
