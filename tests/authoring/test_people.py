import pytest

from tweetsent_core import check_pack, train
from tweetsent_core.authoring.people import group_words


def faults(tmp_path, lexicon, **tables):
    (folder := tmp_path / "zz").mkdir(exist_ok=True)
    (folder / "pack.yaml").write_text("name: Test\n")
    for name, text in {"lexicon": f"bello\t2\norribile\t-3\n{lexicon}\n", **tables}.items():
        (folder / f"{name}.tsv").write_text(text, "utf-8")
    return [f"{fault.file.name}:{fault.line}: {fault.message}" for fault in check_pack(folder).faults]


def test_words_for_groups_are_found_with_their_kind():
    words = ["musulmani", "omosessuale", "palestinesi", "terribile", "bello", "razzista", "raiva"]
    assert group_words(words) == {
        "musulmani": "religion",
        "omosessuale": "sexuality",
        "palestinesi": "nationality",
    }


@pytest.mark.parametrize("word", ["omosessuale", "gay", "ebrei", "schwul", "Immigrati"])
@pytest.mark.parametrize("tables", [{}, {"people": "cattolico\treligion\n"}])
def test_a_scored_word_for_people_is_a_fault_though_unlisted(tmp_path, word, tables):
    (fault,) = faults(tmp_path, f"{word}\t-1.5", **tables)
    assert fault.startswith(f"lexicon.tsv:3: '{word.lower()}' has a score, but seems to be a word for people")


def test_a_listed_word_may_not_reach_a_score_through_an_affix(tmp_path):
    (fault,) = faults(tmp_path, "", people="belli\trace\n", affixes="-i\t-o\n")
    assert "'belli' has a score, but is a word for people (race)" in fault


@pytest.mark.parametrize("rows", ["gay\t0", "# Not for people: zzz, gay\ngay\t-1", "gay pride\t1"])
def test_a_zero_an_excuse_or_a_phrase_is_no_fault(tmp_path, rows):
    assert faults(tmp_path, rows) == []


def test_a_model_that_a_listed_word_moves_is_a_fault(tmp_path):
    (tmp_path / "zz").mkdir()
    posts = [f"{word} {n}" for word in ("zorbi", "bello", "tavolo") for n in "abcdef"]
    labels = [label for label in ("negative", "positive", "neutral") for _ in range(6)]
    train(posts, labels, "xx", "linear").save(tmp_path / "zz/model.tweetsent")
    found = faults(tmp_path, "", people="zorbi\trace\n")
    assert any("the model scores words for people, such as 'zorbi'" in fault for fault in found)
