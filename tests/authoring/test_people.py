import re

import pytest

from tweetsent_core import check_pack, train
from tweetsent_core.authoring.people import BY_LANGUAGE, group_words
from tweetsent_core.packs.dictionary import wordfreq_codes
from tweetsent_core.packs.folder import read_pack
from tweetsent_core.packs.tables import GROUPS_OF_PEOPLE


def faults(tmp_path, lexicon, settings="name: Test", **tables):
    (folder := tmp_path / "zz").mkdir(exist_ok=True)
    (folder / "pack.yaml").write_text(settings)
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


@pytest.mark.parametrize(
    ("code", "word", "kind"),
    [
        ("pt", "deficientes", "disability"),
        ("pt", "deficiente", "disability"),  # the Spanish pack scores it
        ("de", "behinderte", "disability"),
        ("pt", "desempregados", "other"),
        ("cs", "orphans", "other"),
        ("pt", "cardoso", "name"),
    ],
)
def test_disabled_people_other_groups_and_names_may_have_no_score(tmp_path, code, word, kind):
    (fault,) = faults(tmp_path, f"{word}\t-3", f"wordfreq: {code}")
    assert fault.startswith(f"lexicon.tsv:3: '{word}' has a score") and f"({kind})" in fault


def test_the_lists_by_language_are_well_formed():
    assert BY_LANGUAGE.keys() <= set(wordfreq_codes())
    for kinds in BY_LANGUAGE.values():
        assert kinds.keys() <= {*GROUPS_OF_PEOPLE, "other", "name"}
        assert not any(re.fullmatch(pattern, "") for text in kinds.values() for pattern in text.split())


def test_a_look_alike_is_of_no_kind_that_is_hidden():
    found = group_words(["desisto", "mandar", "flores", "chave", "euros", "indo", "protesto", "mulher"], "pt")
    assert [word for word, kind in found.items() if kind in GROUPS_OF_PEOPLE] == ["mulher"]


@pytest.mark.parametrize(
    "rows", ["zorbi\t-2", "# Not for people: Zorbi", "zorbi\t-2\n# Not for people: zorbi"]
)
def test_a_scored_or_excused_word_is_not_hidden(tmp_path, rows):
    found = faults(tmp_path, f"{rows}\nzarba\t0", people="zorbi\trace\nzarba\trace\n")
    assert read_pack(tmp_path / "zz").people == {"zarba": "race"}
    assert ["overrules people.tsv" in fault for fault in found] == [True] * ("#" not in rows)


def test_a_row_has_one_fault_however_many_forms_are_listed(tmp_path):
    (fault,) = faults(tmp_path, "zorbo\t-2", people="zorbi\trace\nzorbo\trace\n", affixes="-i\t-o\n")
    assert fault.startswith("lexicon.tsv:3: 'zorbo'")
