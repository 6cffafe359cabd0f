"""`predict` and its kin keep their models, but never one whose files have changed."""

import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import tweetsent
from tweetsent_core import kept, model_choice
from tweetsent_core.packs.folder import RESOURCES
from tweetsent_core.registry import PACKS_VARIABLE, registry


@pytest.fixture(autouse=True)
def loads(tmp_path, monkeypatch):
    """The language of each model that a test loads."""
    monkeypatch.chdir(tmp_path)
    kept._slot.cache_clear()
    loaded, load = [], model_choice.ModelChoice.load
    monkeypatch.setattr(model_choice.ModelChoice, "load", lambda *both: loaded.append(both[1]) or load(*both))
    return loaded


@pytest.fixture
def pack(tmp_path, monkeypatch):
    (tmp_path / "zz").mkdir()
    (tmp_path / "zz/pack.yaml").write_text("name: Invented\n")
    (tmp_path / "zz/lexicon.tsv").write_text("zorp\t3\n")
    monkeypatch.setenv(PACKS_VARIABLE, str(tmp_path / "zz"))
    registry.cache_clear()
    yield tmp_path / "zz"
    registry.cache_clear()


def rewrite(path, old, new):
    """As a copy that keeps its times does."""
    before = Path(path).stat()
    Path(path).write_text(Path(path).read_text().replace(old, new))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def test_threads_and_kin_share_one_loading(loads):
    with ThreadPoolExecutor(4) as threads:
        answers = list(threads.map(lambda text: tweetsent.predict(text, "en"), ["so good", "so bad"] * 20))
    assert [answer.label for answer in answers] == ["positive", "negative"] * 20
    assert tweetsent.explain("so good", "en").probabilities == answers[0].probabilities
    assert loads == ["en"]


def test_only_a_few_are_kept(loads):
    for number in [*range(kept.MOST_KEPT + 1), kept.MOST_KEPT, 0]:
        tweetsent.predict("😍", "xx", "rules", overrides={"description": str(number)})
    assert len(loads) == kept.MOST_KEPT + 2


def test_an_edited_word_file_counts_at_once():
    Path("mine.csv").write_text("kind,term,value\nlexicon,zorp,+4\nslang,zz,good\n")
    for label, normal in (("positive", "good"), ("negative", "evil")):
        for _ in range(2):
            assert tweetsent.predict("so zorp", "en", word_files=["mine.csv"]).label == label
            assert tweetsent.normalize("zz", "en", word_files=["mine.csv"]) == normal
        rewrite("mine.csv", "+4\nslang,zz,good", "-4\nslang,zz,evil")
    Path("mine.csv").unlink()
    with pytest.raises(tweetsent.InputError, match=r"mine\.csv"):
        tweetsent.predict("so zorp", "en", word_files=["mine.csv"])


def test_a_replaced_model_file_is_opened_again(linear_model):
    linear_model.save("my.tweetsent")
    assert tweetsent.predict("good", model="my.tweetsent").label == "positive"
    shutil.copy2(RESOURCES / "es/model.tweetsent", "my.tweetsent")
    assert tweetsent.predict("me encanta este hotel", model="my.tweetsent").label == "positive"


def test_a_recipe_is_read_again_with_what_it_extends_and_names(tmp_path, monkeypatch):
    for folder, score in (("a", "+4"), ("b", "-4")):
        Path(folder).mkdir()
        Path(folder, "mine.yaml").write_text("extends: parent.yaml\n")
        Path(folder, "parent.yaml").write_text("extends: rules\nword_files: [words.csv]\n")
        Path(folder, "words.csv").write_text(f"term,score\nzorp,{score}\n")
    labels = []
    for change in (
        lambda: monkeypatch.chdir(tmp_path / "a"),
        lambda: monkeypatch.chdir(tmp_path / "b"),
        lambda: rewrite("words.csv", "-", "+"),
        lambda: rewrite("parent.yaml", "words.csv", ""),
    ):
        change()
        labels.append(tweetsent.predict("zorp", "en", "mine.yaml").label)
    assert labels == ["positive", "negative", "positive", "neutral"]


def test_a_packs_edited_and_new_tables_count_at_once(pack):
    assert tweetsent.predict("nix zorp", "zz").label == "positive"
    (pack / "negators.tsv").write_text("nix\n")
    assert tweetsent.predict("nix zorp", "zz").label == "negative"
    rewrite(pack / "lexicon.tsv", "3", "-3")
    assert tweetsent.predict("zorp", "zz").label == "negative"


def test_detection_follows_the_packs(pack, loads, monkeypatch):
    monkeypatch.setattr(kept, "SECONDS_BETWEEN_FULL_LOOKS", 0)
    assert tweetsent.predict("what a great day").language == "en"
    rewrite(pack / "lexicon.tsv", "zorp", "zarp")
    tweetsent.predict("what a great day")
    assert loads == ["en", "en"]


def test_overrides_that_are_changed_in_place_count():
    Path("mine.csv").write_text("term,score\nzorp,-4\n")
    overrides = {"word_files": []}
    assert tweetsent.predict("zorp", "en", "rules", overrides=overrides).label == "neutral"
    overrides["word_files"].append("mine.csv")
    assert tweetsent.predict("zorp", "en", "rules", overrides=overrides).label == "negative"
