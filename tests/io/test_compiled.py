import shutil

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tweetsent_core.io.compiled import MOST_FILES, WordTable, compiled
from tweetsent_core.packs.dictionary import RAREST_ZIPF, Dictionary, wordfreq_zipfs
from tweetsent_core.packs.tables import Tables
from tweetsent_core.text.word_lists import WordLists


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("TWEETSENT_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache" / "compiled"


class Letters:
    """A table of a file's bytes, which counts how often it is built."""

    def __init__(self, file):
        self.file, self.builds = file, 0
        file.write_text("abc")

    def build(self):
        self.builds += 1
        return {"odd": np.ones(3, bool), "bytes": np.array([list(self.file.read_bytes())])}

    def __call__(self):
        return bytes(compiled("letters", [self.file], self.build)["bytes"][0].tolist())


def test_a_table_is_built_once_and_again_after_an_edit(folder, tmp_path):
    letters = Letters(tmp_path / "source")
    assert (letters(), letters(), letters.builds) == (b"abc", b"abc", 1)
    letters.file.write_text("abd")
    assert (letters(), letters(), letters.builds) == (b"abd", b"abd", 2)


@pytest.mark.parametrize("keeps_its_size", [False, True])
@pytest.mark.parametrize("kept", [0, 5, 100, -30])
def test_a_damaged_file_is_built_again(folder, tmp_path, kept, keeps_its_size):
    (letters := Letters(tmp_path / "source"))()
    (file,) = folder.iterdir()
    file.write_bytes(file.read_bytes()[:kept].ljust(file.stat().st_size * keeps_its_size, b"\0"))
    assert (letters(), letters(), letters.builds) == (b"abc", b"abc", 2)


def test_the_cache_may_be_deleted_or_be_impossible(folder, tmp_path):
    (letters := Letters(tmp_path / "source"))()
    shutil.rmtree(folder.parent)
    assert letters() == b"abc"
    shutil.rmtree(folder.parent)
    folder.parent.write_text("a file in the folder's place")
    assert (letters(), letters.builds) == (b"abc", 3)


def test_edits_leave_only_a_few_files(folder, tmp_path):
    letters = Letters(tmp_path / "source")
    for number in range(MOST_FILES + 3):
        letters.file.write_text(str(number))
        letters()
    assert len(list(folder.iterdir())) == MOST_FILES


@settings(max_examples=30)
@given(st.dictionaries(st.text(st.characters(), max_size=4), st.floats(0, 9)), st.lists(st.text(max_size=4)))
def test_a_word_table_answers_as_its_dict(tmp_path_factory, values, others):
    (source := tmp_path_factory.mktemp("table") / "source").write_text(ascii(values))
    for _ in ("built", "mapped"):
        table = WordTable("test", [source], lambda: (values, list(values.values())))
        asked = [*values, *others, "\ud800"]
        assert list(map(table.get, asked)) == list(map(values.get, asked))
        assert len(table) == len(values)


def test_rare_words_have_wordfreqs_frequencies():
    listed, dictionary = wordfreq_zipfs("es", RAREST_ZIPF), Dictionary(Tables("es", wordfreq="es"))
    assert all(dictionary.any_zipf(word) == listed[word] for word in list(listed)[::37])
    assert dictionary.any_zipf("qqzzqq") == 0
    assert dictionary.accented("murcielagos", rare=True) == "murciélagos"


def test_the_detectors_mapped_table_is_the_built_one(folder):
    built, mapped = WordLists(["en", "id"], []), WordLists(["en", "id"], [])
    assert built.table.flags.writeable
    assert not mapped.table.flags.writeable
    for name, value in vars(built).items():
        if isinstance(value, np.ndarray):
            np.testing.assert_array_equal(value, getattr(mapped, name))
    assert (built.alphabet, built.letters) == (mapped.alphabet, mapped.letters)
    assert built.columns(["good", "qqzz"]).tolist() == mapped.columns(["good", "qqzz"]).tolist()
