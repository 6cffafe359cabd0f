import shutil
import subprocess
import sys
import zipfile
from contextlib import suppress
from importlib.util import find_spec
from itertools import product

import pytest

from tweetsent_core import InputError, UsageError, train_pack
from tweetsent_core.authoring import drafting, scaffold
from tweetsent_core.authoring.opening import pack_analyzer
from tweetsent_core.authoring.probe import idle_negators
from tweetsent_core.authoring.scaffold import shows_elision, spacy_stop_words
from tweetsent_core.authoring.usage import Usage, anonymous
from tweetsent_core.model.model import read_model
from tweetsent_core.packs.folder import read_pack, read_settings
from tweetsent_core.workflows.pack import check_pack, new_pack

THINGS = ("il film", "questo albergo", "il pranzo", "l'ufficio", "il treno", "quel libro")
OPINIONS = ("è perfetto", "è molto bello", "non è bello", "è terribile", "è orribile", "è in centro")
PRIVATE = "@mario.rossi7 chiama 333 123 4567 o scrivi a mario@example.org: un disastro t.me/mariorossi"
# A surname that wordfreq lists, one in lower case, and a booking code.
NAMED = [f"{thing} di Esposito e di scognamiglio, codice QX7K2P, è orribile" for thing in THINGS[:3]]
POSTS = [
    *(f"{thing} {opinion}" for thing, opinion in product(THINGS, OPINIONS)),
    *(f"un omosessuale dice che {thing} è terribile" for thing in THINGS),
    *NAMED,
    PRIVATE,
]
STOP_WORDS = ["il", "lo", "ma", "nei", "della", "non", "senza", "ottimo", "l'", "un'", "dell'"]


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
    assert "non" in tables.negators and "molto" in tables.intensifiers and "ma" in tables.contrasts
    assert "lo" not in tables.lexicon and "nei" not in tables.negators and "ma" not in tables.stopwords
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
        *tables.people,
    }
    assert "in posts -" in rows["terribile"]["evidence"] and "terribile" in rows["terribile"]["example"]
    assert "flips" in rows["non"]["evidence"]


def test_nothing_private_enters_the_pack(made):
    text = "".join(file.read_text("utf-8") for file in made.folder.iterdir() if file.suffix != ".tweetsent")
    with zipfile.ZipFile(made.tables / "model.tweetsent") as model:
        learned = "".join(model.read(name).decode() for name in model.namelist() if name.endswith(".json"))
    assert "è orribile" in text and '"albergo"' in learned
    for secret in ("rossi", "4567", "example.org", "esposito", "scognamiglio", "qx7k2p"):
        assert secret not in (text + learned).lower()


def test_words_for_people_move_neither_the_rules_nor_the_model(made):
    tables, model = read_pack(made.tables), read_model(made.tables / "model.tweetsent")
    assert tables.people["omosessuale"] == "sexuality" and "omosessuale" not in tables.lexicon
    one, other = model.predict(["lui è omosessuale", "lui è Scognamiglio"]).probabilities
    assert one == pytest.approx(other)


def test_an_excused_word_counts_in_the_model_after_training(made, tmp_path):
    folder = shutil.copytree(made.tables, tmp_path / "it")
    with (folder / "lexicon.tsv").open("a", encoding="utf-8") as file:
        file.write("omosessuale\t-3\n# Not for people: omosessuale\n")
    model = read_model(train_pack(folder, POSTS).model)
    assert model.predict(["lui è omosessuale"]).labels == ["negative"] and check_pack(folder).faults == []


def test_names_are_those_listed_or_written_so_unless_the_pool_has_them_as_words(made):
    posts = [*(f"{thing} è linda" for thing in THINGS), "parlo con Zorbani", "è Bello", "è molto bello"]
    names = drafting._names(Usage(pack_analyzer(made.tables), posts))
    assert {"cohen", "gustavo", "zorbani"} <= names and names.isdisjoint({"linda", "bello"})


def test_names_and_disabled_people_are_drafted_with_no_score():
    words = [
        *map(str, range(100)),
        "horrível",
        "ótimo",
        "cohen",
        "gustavo",
        "cardoso",
        "deficientes",
        "órfãos",
    ]
    tables = {entry.term: entry.table for entry in drafting._entries(words, [], None, "pt")}
    expected = {"horrível": "lexicon", "ótimo": "lexicon", "deficientes": "people"}
    assert {word: table for word, table in tables.items() if word.isalpha()} == expected


def test_training_again_gives_the_drafts_model_and_keeps_each_old_one(made, tmp_path, run_cli):
    folder = shutil.copytree(made.tables, tmp_path / "it")
    drafted = (folder / "model.tweetsent").read_bytes()
    again = train_pack(folder, POSTS)
    assert again.kept.read_bytes() == drafted == again.model.read_bytes()

    with (folder / "lexicon.tsv").open("a") as file:
        file.write("ciofeca\t-3\n")
    (tmp_path / "pool.txt").write_text("\n".join(POSTS), "utf-8")
    (tmp_path / "test.csv").write_text("text,label\nperfetto,positive\norribile,negative\n")
    said = run_cli("pack", "train", "it", "--posts", "pool.txt", "--labelled", "test.csv").stdout
    assert "100.0 macro-F1: old model" in said and "Neither is clearly better: +0.0" in said
    assert "ciofeca" in read_model(again.model).analyzer.language.tables.lexicon
    assert [file.read_bytes() for file in again.kept.parent.iterdir()] == [drafted]
    assert check_pack(folder).faults == []


def test_a_training_that_fails_changes_nothing(made):
    before = {file: file.read_bytes() for file in made.tables.iterdir()}
    with pytest.raises(InputError, match=r"seeded as neutral\. Give more posts"):
        train_pack(made.tables, [f"{word} " * n for word in ("orribile", "perfetto") for n in range(1, 17)])
    with pytest.raises(UsageError, match="ships with tweetsent"):
        train_pack("en", POSTS)
    assert before == {file: file.read_bytes() for file in made.tables.iterdir()}


@pytest.mark.parametrize("failure", [InputError("No post was seeded as neutral."), KeyboardInterrupt()])
def test_the_draft_outlives_its_training(tmp_path, monkeypatch, caplog, failure):
    def fail(*_):
        raise failure

    monkeypatch.setattr("tweetsent_core.workflows.pack.bootstrap_texts", fail)
    monkeypatch.setattr(drafting, "_entries", lambda *_: [drafting.Entry("lexicon", "bello", ("2",), "")])
    monkeypatch.setattr(drafting, "_candidates", lambda *_: [])
    with suppress(KeyboardInterrupt):
        new_pack("it", tmp_path / "it", data_only=True, posts=POSTS)
        assert "seeded as neutral" in caplog.text and "The draft is kept" in caplog.text
    assert "bello" in read_pack(tmp_path / "it").lexicon and not (tmp_path / "it/model.tweetsent").exists()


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


def test_a_negator_is_judged_against_the_strongest():
    weak, seldom = [0.2, -0.2] * 10, [0.0]
    assert idle_negators({"non": [-0.6] * 20, "mai": [0.3] * 20, "not": weak, "né": seldom}) == {"not"}
    assert idle_negators({"non": weak, "not": [0.1] * 20, "né": [1.0]}) == {"not"}


@pytest.mark.parametrize(("capitalised", "private"), [(1, 1), (40, 0)])
def test_capitals_mark_names_unless_many_common_words_have_them(made, capitalised, private):
    analyzer = pack_analyzer(made.tables)
    listed = analyzer.language.lexicon.index
    words = [word for word in analyzer.language.dictionary.common if word.isalpha() and word not in listed]
    words = [word.title() if n < capitalised else word for n, word in enumerate(words[100:200])]
    assert len(Usage(analyzer, [f"con {' '.join(words)} con"]).private_words) == private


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
