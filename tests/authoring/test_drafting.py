import subprocess
import sys
from importlib.util import find_spec
from itertools import product

import pytest

from tweetsent_core.authoring import drafting, scaffold
from tweetsent_core.authoring.probe import Probe, group_words, idle_negators
from tweetsent_core.authoring.scaffold import shows_elision, spacy_stop_words
from tweetsent_core.authoring.usage import Usage, anonymous
from tweetsent_core.model.model import read_model
from tweetsent_core.packs.folder import read_pack, read_settings
from tweetsent_core.recipe import load_recipe
from tweetsent_core.workflows.pack import check_pack, new_pack

THINGS = ("il film", "questo albergo", "il pranzo", "l'ufficio", "il treno", "quel libro")
OPINIONS = ("è perfetto", "è molto bello", "non è bello", "è terribile", "è orribile", "è in centro")
PRIVATE = "@mario.rossi7 chiama 333 123 4567 o scrivi a mario@example.org: un disastro t.me/mariorossi"
POSTS = [*(f"{thing} {opinion}" for thing, opinion in product(THINGS, OPINIONS)), PRIVATE]
STOP_WORDS = ["il", "della", "non", "senza", "ottimo", "l'", "un'", "dell'"]


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(drafting, "MOST_LISTED_WORDS", 200)
        patch.setattr(scaffold, "spacy_stop_words", lambda language: STOP_WORDS)
        return new_pack("it", tmp_path_factory.mktemp("draft") / "it", data_only=True, posts=POSTS)


def test_the_tables_are_drafted_and_have_no_faults(made):
    tables = read_pack(made.tables)
    assert tables.lexicon["perfetto"][0] > 0 > tables.lexicon["terribile"][0]
    assert "treno" not in tables.lexicon
    assert "non" in tables.negators and "molto" in tables.intensifiers and tables.contrasts
    assert made.entries["lexicon"] == len(tables.lexicon)
    assert check_pack(made.tables).faults == []


def test_stop_words_lose_negators_and_sentiment_words(made):
    kept = read_pack(made.tables).stopwords.keys()
    assert "della" in kept and kept.isdisjoint({"non", "senza", "ottimo"})
    assert read_settings(made.tables).elision


def test_each_drafted_entry_has_evidence(made, read_rows):
    rows, tables = {row["term"]: row for row in read_rows(made.folder / "review.csv")}, read_pack(made.tables)
    assert rows.keys() == {
        *tables.lexicon,
        *tables.negators,
        *tables.contrasts,
        *tables.intensifiers,
        *tables.diminishers,
    }
    assert "in posts -" in rows["terribile"]["evidence"] and "terribile" in rows["terribile"]["example"]
    assert "flips" in rows["non"]["evidence"]


def test_nothing_private_enters_the_pack(made):
    text = "".join(file.read_text("utf-8") for file in made.folder.iterdir() if file.suffix != ".tweetsent")
    assert "un disastro" in text
    assert not any(secret in text for secret in ("rossi", "4567", "example.org"))


def test_the_model_answers_without_the_pack_or_pytorch(made):
    file = made.tables / "model.tweetsent"
    assert read_model(file).lang == "it"
    script = (
        "import sys; sys.modules['torch'] = None; from tweetsent_core import predict;"
        "print(*predict(['una cena perfetto', 'una cena orribile'], model=sys.argv[1]).labels)"
    )
    done = subprocess.run([sys.executable, "-c", script, file], capture_output=True, text=True)
    assert done.stdout.split() == ["positive", "negative"], done.stderr


def test_a_script_that_the_encoder_lacks_is_reported(tmp_path, caplog):
    made = new_pack("chr", tmp_path / "chr", data_only=True, posts=["ᎣᏍᏓᎢᎦ ᎤᏲᎢᎦᏓ", "ᎤᏲᎢᎦᏓ ᎣᏍᏓᎢᎦ"])
    assert made.entries["lexicon"] == 0 and not (made.tables / "model.tweetsent").exists()
    assert "may not know this language" in caplog.text and "No model is trained" in caplog.text


@pytest.mark.parametrize(
    ("language", "elides"), [("it", True), ("fr", True), ("ca", True), ("nl", False), ("en", False)]
)
@pytest.mark.skipif(not find_spec("spacy"), reason="needs spaCy")
def test_stop_words_show_elision(language, elides):
    assert shows_elision(spacy_stop_words(language)) == elides


def test_words_for_groups_of_people_are_spotted():
    assert group_words(Probe(), ["musulmani", "palestinesi", "terribile", "bello"]) == {
        "musulmani",
        "palestinesi",
    }


def test_a_negator_is_judged_against_the_strongest():
    weak, seldom = [0.2, -0.2] * 10, [0.0]
    assert idle_negators({"non": [-0.6] * 20, "mai": [0.3] * 20, "not": weak, "né": seldom}) == {"not"}
    assert idle_negators({"non": weak, "not": [0.1] * 20, "né": [1.0]}) == {"not"}


@pytest.mark.parametrize(("written", "names"), [("Felice", {"felice"}), ("Felice Gioia Pace", set())])
def test_capitals_mark_names_unless_many_words_have_them(written, names):
    plain = "bello brutto buono cattivo triste ottimo pessimo orribile"
    posts = [*(f"{thing} {plain} {written}" for thing in THINGS), "che SCHIFO"]
    usage = Usage(load_recipe("rules", "xx").analyzer, posts)
    assert drafting.names_among(f"{plain} felice gioia pace schifo".split(), usage) == names


def test_a_missing_spacy_is_reported(monkeypatch, caplog):
    monkeypatch.setattr(scaffold, "find_spec", lambda name: None)
    assert spacy_stop_words("it") == []
    assert "spaCy is not installed" in caplog.text


@pytest.mark.parametrize(
    "secret", ["@a_b.c", "＠abc", "u/abc", "abc@example.org", "+39 333-123-4567", "https://x.org/abc"]
)
def test_examples_hide_who_and_where(secret):
    hidden = anonymous(f"ciao {secret} ciao")
    assert hidden.startswith("ciao ") and hidden.endswith(" ciao")
    assert not any(part in hidden for part in ("a_b", ".c", "abc", "4567"))
