import os
import subprocess
import sys
import tomllib

import pytest

from tweetsent_core import OutputError, UsageError
from tweetsent_core.authoring.check import TABLE_FILES
from tweetsent_core.packs.folder import read_pack, read_settings
from tweetsent_core.workflows.pack import check_pack, new_pack


def test_a_project_passes_its_own_tests_through_its_entry_point(tmp_path):
    made = new_pack("fr-ca", tmp_path / "project", name='French: "Canada"', empty=True)
    assert {file.name for file in made.tables.iterdir()} == {*TABLE_FILES, "pack.yaml"} - {"removed.tsv"}
    settings = read_settings(made.tables)
    assert (settings.name, settings.wordfreq) == ('French: "Canada"', "fr")
    assert check_pack(made.folder).faults == []

    project = tomllib.loads((made.folder / "pyproject.toml").read_text())
    package = made.folder / "src" / "tweetsent_fr_ca"
    patterns = project["tool"]["setuptools"]["package-data"][package.name]
    assert {file for pattern in patterns for file in package.glob(pattern)} == set(made.tables.iterdir())
    # What pip would write, without the network that a build needs.
    ((name, module),) = project["project"]["entry-points"]["tweetsent"].items()
    (record := made.folder / "src" / "tweetsent_fr_ca-0.1.0.dist-info").mkdir()
    (record / "METADATA").write_text("Name: tweetsent-fr-ca\nVersion: 0.1.0\n")
    (record / "entry_points.txt").write_text(f"[tweetsent]\n{name} = {module}\n")
    environment = os.environ | {"PYTHONPATH": str(made.folder / "src")}
    command = [sys.executable, "-m", "pytest", "-q"]
    done = subprocess.run(command, cwd=made.folder, env=environment, capture_output=True, text=True)
    assert "4 passed" in done.stdout, done.stdout


def test_a_data_folder_works_with_no_python(run_cli, tmp_path):
    assert "export TWEETSENT_PACKS=" in run_cli("pack", "new", "fr", "--data-only", "--empty").stderr
    assert not list(tmp_path.rglob("*.py"))
    (tmp_path / "fr" / "lexicon.tsv").write_text("affreux\t-3\n")
    environment = os.environ | {"TWEETSENT_PACKS": "fr"}
    (tmp_path / "posts.txt").write_text("le repas de ce soir est affreux\n")
    row = (
        run_cli("predict", "posts.txt", "--model", "rules", env=environment).stdout.splitlines()[1].split(",")
    )
    assert (row[1], row[-1]) == ("negative", "fr")


def test_words_are_counted_where_wordfreq_has_none(tmp_path):
    posts = [f"Ayeuna abdi bade ka {place} jeung Kosasih" for place in "abcde"]
    posts += [
        f"ABDI ayeuna {verb} wiradinata QX7K2P b1234 @abdi #pasar" for verb in ("tuang", "sare", "mulih")
    ]
    tables = read_pack(new_pack("su", tmp_path / "su", data_only=True, posts=posts, empty=True).tables)
    assert (tables.wordfreq, tables.words) == (None, {"abdi": 8, "bade": 5, "ka": 5, "jeung": 5})


def test_missing_counts_are_reported(tmp_path, caplog):
    assert not any(new_pack("su", tmp_path / "a").entries.values())
    assert "words.tsv is empty" in caplog.text
    assert read_pack(new_pack("fr", tmp_path / "b", posts=["oui oui"], empty=True).tables).words == {}


def test_nothing_is_overwritten(tmp_path):
    lexicon = new_pack("fr", tmp_path / "project", empty=True).tables / "lexicon.tsv"
    lexicon.write_text("bon\t2\n")
    with pytest.raises(OutputError, match="already exists"):
        new_pack("fr", tmp_path / "project")
    assert lexicon.read_text() == "bon\t2\n"


@pytest.mark.parametrize(
    ("code", "options", "message"),
    [
        ("../fr", {}, "can't name a pack"),
        ("FR", {}, "can't name a pack"),
        ("auto", {}, "can't name a pack"),
        ("en", {}, "already offered by tweetsent"),
        ("fr", {"name": "a\nb"}, "on one line"),
        ("fr", {"data_only": True}, "name is its pack's code"),
    ],
)
def test_bad_input_writes_nothing(tmp_path, code, options, message):
    with pytest.raises(UsageError, match=message):
        new_pack(code, tmp_path / "project", **options)
    assert not list(tmp_path.iterdir())
