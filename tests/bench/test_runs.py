"""Resuming, parallel runs, and the files that a run writes."""

import hashlib
import json
import os
import subprocess
import sys
from importlib.metadata import version

import pytest
import yaml

from tweetsent_core.bench import systems
from tweetsent_core.bench.fits import FITS_FOLDER
from tweetsent_core.bench.plan import Plan
from tweetsent_core.bench.spec import load_spec
from tweetsent_core.packs.folder import pack_folder
from tweetsent_core.workflows import experiment as workflow
from tweetsent_core.workflows.experiment import experiment

ABLATION = {"a": {"kind": "ablation"}}


def test_an_interrupted_run_writes_no_results_and_resumes(describe, tmp_path, monkeypatch):
    described, real, calls = describe(studies=ABLATION), systems.train_recipe, []

    def stopped_at_the_third(*arguments, **options):
        calls.append(1)
        if len(calls) == 3:
            raise KeyboardInterrupt
        return real(*arguments, **options)

    monkeypatch.setattr(systems, "train_recipe", stopped_at_the_third)
    with pytest.raises(KeyboardInterrupt):
        experiment(described, tmp_path / "out", jobs=1)
    assert [path.name for path in (tmp_path / "out").iterdir()] == [FITS_FOLDER]
    resumed = experiment(described, tmp_path / "out", jobs=1)
    assert (resumed.fits, resumed.reused, len(calls)) == (3, 2, 4)
    assert resumed.scores == experiment(described, jobs=2).scores


def test_a_fit_is_reused_only_if_nothing_behind_it_changed(
    describe, halves, small_recipe, write_posts, tmp_path, monkeypatch
):
    train, words = write_posts(tmp_path / "train.csv", halves[0]), tmp_path / "words.tsv"
    words.write_text("zorp\t3\n")

    def is_reused(c=1, **keys):
        small = small_recipe | {"set": small_recipe["set"] | {"classify.c": c, "word_files": [words]}}
        described = describe({"train": train}, systems={"small": small}, **keys)
        return experiment(described, tmp_path / "out", jobs=1).reused == 1

    assert not is_reused()
    assert is_reused(metrics=["f1_pn"])
    next((tmp_path / "out" / FITS_FOLDER).iterdir()).write_bytes(b"PK\x03\x04 cut off")
    assert not is_reused()
    assert not is_reused(c=2)
    assert not is_reused(seed=1)
    words.write_text("zorp\t-3\n")
    assert not is_reused()
    write_posts(train, halves[0][1:])
    assert not is_reused()
    monkeypatch.setattr(workflow, "versions", lambda: {"tweetsent": "99"})
    assert not is_reused()


def test_a_fits_key_is_the_same_in_another_process(describe):
    described = describe(systems={"linear": None})
    code = (
        "from tweetsent_core.workflows.experiment import Plan, load_spec\n"
        f"print(Plan(load_spec({described!r}, None)).searches[0][0].key)"
    )
    printed = subprocess.check_output([sys.executable, "-c", code], env=os.environ | {"PYTHONHASHSEED": "7"})
    assert printed.decode().strip() == Plan(load_spec(described, None)).searches[0][0].key


def test_a_failure_in_a_worker_is_a_failed_point_of_its_curve(describe, english, tmp_path):
    described = describe({"train": None, "pool": english.path}, systems={"rules": None, "lexicon-em": None})
    described["studies"] = {"c": {"kind": "curve", "over": "pool", "sizes": [5]}}
    results = experiment(described, tmp_path, jobs=2)
    (failed,) = results.failures
    assert (failed.system, failed.size) == ("lexicon-em", 5) and "The pool has 5 different" in failed.failure
    assert {row.system for row in results.scores} == {"rules"}
    assert "| failed | failed |" in (tmp_path / "report.md").read_text()


def test_a_failed_system_is_in_every_output_and_is_tried_again(
    describe, small_recipe, read_rows, tmp_path, monkeypatch
):
    tuned = small_recipe | {"grid": {"classify.c": [1, 2]}}
    described = describe(systems={"small": small_recipe, "tuned": tuned, "rules": None}, folds=2)
    described["studies"] = {"all": None, "parts": {"kind": "ablation", "systems": ["small"]}}
    with monkeypatch.context() as patch:
        patch.setattr(systems, "train_recipe", lambda *_: 1 / 0)
        results = experiment(described, tmp_path, jobs=1)
    assert [(row.system, row.baseline) for row in results.scores] == [("rules", None)] * 2
    assert any("Nothing is tested against 'small'" in note for note in results.notes)
    for name in ("report.html", "report.md", "tables.tex", "scores.csv", "run.json"):
        assert "ZeroDivisionError: division by zero" in (tmp_path / name).read_text()
    assert {row["score"] for row in read_rows(tmp_path / "scores.csv") if row["failure"]} == {""}
    assert {row["tuned"] for row in read_rows(tmp_path / "predictions.csv")} == {""}
    again = experiment(described, tmp_path, jobs=1)
    assert (again.failures, again.reused) == ([], 1)


def test_the_command_writes_every_result(run_cli, read_rows, folder, tmp_path):
    (tmp_path / "plans").mkdir()
    (tmp_path / "plans" / "mine.yaml").write_text("features: {words: {}, rules: {}}\nclassify: maxent\n")
    name = "<b>a|b</b> $x$"
    described = {
        "folds": 2,
        "data": {"en": {"lang": "en", "train": "train.csv", "test": "test.csv"}},
        "systems": {name: "mine.yaml", "tuned": {"recipe": "mine.yaml", "grid": {"classify.c": [1, 9]}}},
        "studies": {
            "all": None,
            "parts": {"kind": "ablation", "systems": [name]},
            "growth": {"kind": "curve", "systems": [name], "sizes": [50, 1]},
        },
    }
    (tmp_path / "plans" / "trial.yaml").write_text(yaml.safe_dump(described, sort_keys=False))
    command, out = ("experiment", "plans/trial.yaml", "--data", folder), tmp_path / "trial-results"
    assert "at most 9" in run_cli(*command, "--check").stdout
    assert not out.exists()

    printed, first = run_cli(*command, "-j", "1").stdout, read_rows(out / "scores.csv")[0]
    page, markdown = ((out / file).read_text() for file in ("report.html", "report.md"))
    assert (first["system"], first["metric"], first["test_posts"]) == (name, "macro_f1", "100")
    for shown in (printed, page, markdown):
        assert f"{float(first['low']):.1f} to {float(first['high']):.1f}" in shown
    assert page.count("<figure") == 3 and "<b>" not in page
    assert r"\<b>a\|b\</b>" in markdown
    latex = (out / "tables.tex").read_text()
    assert r"$<$b$>$a$|$b$<$/b$>$ \$x\$" in latex and latex.count("{") == latex.count("}")
    said = read_rows(out / "predictions.csv")
    accuracy = next(row for row in read_rows(out / "scores.csv") if row["metric"] == "accuracy")
    assert sum(row[name] == row["label"] for row in said) == float(accuracy["score"])
    assert [row["settings"] for row in read_rows(out / "grid.csv")] == ["classify.c=1", "classify.c=9"]
    record = json.loads((out / "run.json").read_text())
    assert record["files"][0]["sha256"] == hashlib.sha256((folder / "train.csv").read_bytes()).hexdigest()
    assert record["versions"]["scikit-learn"] == version("scikit-learn")
    assert record["recipes"][0]["recipe"]["classify"]["name"] == "maxent"

    run_cli(*command, "--study", "parts", "-j", "1")
    assert {row["study"] for row in read_rows(out / "scores.csv")} == {"parts"}
    assert read_rows(out / "grid.csv") == []


def test_no_result_says_where_its_files_were(describe, small_recipe, folder, tmp_path):
    lexicon = tmp_path / "lexicon.txt"
    lexicon.write_text("A title, which is skipped with a warning\ngood\t2\n")
    small = {
        "recipe": "rules",
        "set": small_recipe["set"] | {"features.lexicons.induce": False},
        "grid": {"features.lexicons.files": [[str(lexicon)], []]},
    }
    results = experiment(
        describe(systems={"small": small, "fixed": {"model": "shipped"}}), tmp_path / "out", jobs=1
    )
    assert any("lexicon.txt" in note for note in results.notes)
    written = "".join(file.read_text("utf-8") for file in (tmp_path / "out").glob("[!.]*"))
    assert "train.csv" in written
    for place in (folder, tmp_path, pack_folder("en")):
        assert str(place) not in written
