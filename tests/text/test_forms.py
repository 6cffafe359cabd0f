import dataclasses
import os
import runpy
import subprocess
import sys
import time
import types
from functools import cache
from importlib.metadata import version
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tweetsent import Predictor, TextNormalizer
from tweetsent.plugin import Normalizer
from tweetsent_core import load_recipe
from tweetsent_core.model.file import open_model
from tweetsent_core.packs.folder import shipped_file
from tweetsent_core.text import coder
from tweetsent_core.text.forms import SHIPPED_FORMS
from tweetsent_plugins.normalizers.informal import Slang

MARKS = ["", "", "", ".", ",", "!!", "?", "'s", "…", ":)", "2", "-", "#", "@", "😀", "\u200b", "ooo"]


@pytest.fixture(scope="module")
def shipped_tables():
    with open_model(shipped_file("en")) as file:
        for package, trained_with in file.manifest["dependencies"].items():
            if version(package) != trained_with:
                pytest.skip(f"The shipped tables are for {package} {trained_with}.")


@pytest.fixture
def eager(monkeypatch, tmp_path):
    """Any post is worth a table. Gives the folder of those that are built."""
    monkeypatch.setenv("TWEETSENT_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(coder, "WORTH_OPENING", 0)
    monkeypatch.setattr(coder, "WORTH_BUILDING", 0)
    return tmp_path / "cache" / "compiled"


def built(folder):
    return sorted(folder.glob("forms-*"))


def tokens(batch):
    return [batch.vocabulary.words[number] for number in batch.ids], batch.flags.tolist()


@cache
def with_and_without_table(lang, recipe):
    model = Predictor(lang).model_for(lang)
    analyzer = dataclasses.replace(load_recipe(recipe, lang).analyzer, keeps_handles=True) if recipe else None
    quick, plain = (dataclasses.replace(analyzer or model.analyzer) for _ in range(2))
    quick.coder._open_forms()
    assert quick.coder._forms is not None
    return quick, plain, [*model.features["words"].terms_, *quick.language.slang]


@pytest.mark.usefixtures("shipped_tables")
@pytest.mark.parametrize("recipe", [None, "rules"])
@pytest.mark.parametrize("lang", ["en", "es", "id"])
@settings(max_examples=40)
@given(random=st.randoms(use_true_random=True), other=st.text(max_size=20))
def test_the_table_and_the_chain_give_the_same_tokens(lang, recipe, random, other):
    quick, plain, words = with_and_without_table(lang, recipe)

    def chunk():
        case = random.choice([str, str, str.capitalize, str.upper])
        return random.choice(MARKS) + case(random.choice(words)) + random.choice(MARKS)

    posts = [other, *(" ".join(chunk() for _ in range(random.randrange(20))) for _ in range(5))]
    assert tokens(quick(posts)) == tokens(plain(posts))


def test_the_shipped_tables_are_what_the_chains_make(shipped_tables):
    made = list(runpy.run_path(str(Path(__file__).parents[2] / "tools" / "compile_forms.py"))["tables"]())
    shipped = {file.name for file in SHIPPED_FORMS.iterdir()}
    assert shipped == {file.file_name for file, _ in made}, "Run: python tools/compile_forms.py"
    for file, arrays in made:
        np.testing.assert_equal(file.read(SHIPPED_FORMS), arrays)


def test_a_shipped_model_needs_no_chain_for_its_words_and_builds_nothing(shipped_tables, eager, monkeypatch):
    analyzer, asked = Predictor("es").model_for("es").analyzer, []
    advance = analyzer.chain.advance
    monkeypatch.setattr(analyzer.chain, "advance", lambda new, at: asked.extend(new) or advance(new, at))
    words = analyzer(["Malisimo, pesimo servicio zzqx"]).words(0)
    assert [word.text for word in words] == ["malísimo", ",", "pésimo", "servicio", "zzqx"]
    assert [token.text for token in asked] == ["zzqx"]
    assert built(eager) == []


def test_own_words_count_at_once_and_their_table_is_built_once(eager, tmp_path, monkeypatch):
    file = tmp_path / "words.tsv"
    for times, meant in enumerate(["lovely", "awful"], 1):
        file.write_text(f"slang\ttable\t{meant}\n")
        assert TextNormalizer("en", word_files=[file]).normalize("Table") == meant
        assert len(built(eager)) == times
    monkeypatch.delattr(coder.Coder, "compile")
    assert TextNormalizer("en", word_files=[file]).normalize("a table @bo") == "a awful @bo"


def test_a_changed_setting_counts_at_once(eager):
    for times, (kept, normal) in enumerate([("u", "u are"), ("ur", "you are")], 1):
        normalizer = TextNormalizer("en", overrides={"normalize.slang.as_typed": [kept]})
        assert (normalizer.normalize("u r"), len(built(eager))) == (normal, times)


def test_a_small_job_builds_no_table(eager, monkeypatch):
    monkeypatch.setattr(coder, "WORTH_BUILDING", 10)
    normalizer = TextNormalizer("en", overrides={"normalize.stretch.margin": 2})
    assert (normalizer.normalize("u r ok"), built(eager)) == ("you are ok", [])
    assert normalizer.normalize("u r ok " * 2) == "you are ok you are ok"
    assert len(built(eager)) == 1


def test_no_table_is_built_that_could_not_be_kept(eager, monkeypatch):
    eager.parent.write_text("a file where the folder would be")
    monkeypatch.delattr(coder.Coder, "compile")
    assert TextNormalizer("en", overrides={"normalize.stretch.margin": 2}).normalize("u") == "you"


def test_the_table_outlasts_full_caches(eager, english, monkeypatch):
    expected = Predictor("en").predict(english.texts).probabilities
    monkeypatch.setattr("tweetsent_core.text.chain.MOST_CHUNKS", 50)
    predictor = Predictor("en")
    found = np.vstack([predictor.predict(english.texts[i : i + 35]).probabilities for i in range(0, 420, 35)])
    np.testing.assert_array_equal(found, expected)


class Undeclared(Normalizer):
    def prepare(self, language):
        return lambda token: None


class Inheriting(Slang):
    pass


@pytest.mark.parametrize("step", [Undeclared(), Inheriting()])
def test_a_step_is_compiled_only_if_its_own_class_allows_it(analyzer_of, step):
    analyzer = analyzer_of("en")
    assert analyzer.coder.forms_file is not None
    other = dataclasses.replace(analyzer, normalizers={**analyzer.normalizers, "own": step})
    assert other.coder.forms_file is None


PLUGIN = """
from tweetsent.plugin import Normalizer

class Swap(Normalizer, compiles=True):
    def prepare(self, language):
        return lambda token: token.becomes("{}") if token.text == "table" else None
"""


def test_an_edited_plugin_counts_at_once_even_if_its_old_code_was_running(eager, analyzer_of, tmp_path):
    (tmp_path / "plugin").mkdir()
    file = tmp_path / "plugin" / "own_swap.py"

    def written(word):
        file.write_text(PLUGIN.format(word))
        os.utime(file, (time.time(),) * 2)  # the file system's own clock is coarser

    def imported():
        module = types.ModuleType("own_swap")
        vars(module).update(__file__=str(file))
        exec(file.read_text(), vars(module))
        return module

    def normalized(module):
        with pytest.MonkeyPatch.context() as patch:
            patch.setitem(sys.modules, "own_swap", module)
            analyzer = dataclasses.replace(analyzer_of("en"), normalizers={"swap": module.Swap()})
            return analyzer(["table"]).joined(), len(built(eager))

    written("desk")
    old = imported()
    assert normalized(old) == (["desk"], 1)
    written("bench")
    assert normalized(old) == (["desk"], 1)
    assert normalized(imported()) == (["bench"], 2)


def test_an_edit_below_a_plugins_folder_gives_another_table(tmp_path):
    (tmp_path / "own" / "words").mkdir(parents=True)
    (tmp_path / "own" / "__init__.py").write_text(PLUGIN)
    code = """
import own, tweetsent
from tweetsent_core.text.forms import forms_file
print(forms_file(tweetsent.load_recipe("rules", "xx").analyzer.language, [own.Swap()]).file_name)
"""
    names = []
    for word in "desk", "bench":
        (tmp_path / "own" / "words" / "__init__.py").write_text(f"WORD = {word!r}")
        names.append(subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path))
    assert names[0] != names[1]
