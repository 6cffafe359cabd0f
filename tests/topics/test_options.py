"""A run's options are saved with it, and a change of them doesn't pass for a change in the posts."""

import pytest

import tweetsent_core as ts


@pytest.fixture
def run(english, tmp_path):
    return lambda name, **options: ts.monitor_files([english.path], tmp_path / name, **options)


@pytest.fixture
def options(tmp_path):
    (tmp_path / "themes.txt").write_text("Bags: bag*\n", encoding="utf-8")
    aliases, themes = ["Zuvira Air=Zuvira", "Norvale Rail"], tmp_path / "themes.txt"
    return {"aliases": aliases, "themes": themes, "focus": "Zuvira", "timezone": "+07:00"}


@pytest.mark.parametrize("is_trained", [True, False])
def test_a_saved_recipe_repeats_the_run(run, options, linear_model, tmp_path, is_trained):
    linear_model.save(model := tmp_path / "m.tweetsent")
    run("first", model=model if is_trained else "rules", **options)
    run("again", recipe=tmp_path / "first/recipe.yaml")
    for name in ("posts.csv", "topics.csv", "summary.json", "recipe.yaml"):
        assert (tmp_path / "again" / name).read_bytes() == (tmp_path / "first" / name).read_bytes()


def test_a_model_that_was_never_saved_is_not_replaced_by_another(run, linear_model, tmp_path):
    run("first", model=linear_model)
    with pytest.raises(ts.InputError, match="a model that was not saved"):
        run("again", recipe=tmp_path / "first/recipe.yaml")


def test_options_that_differ_from_the_previous_runs_are_named(run, options, tmp_path, caplog):
    for _ in range(2):
        run("daily", model="rules", previous=tmp_path / "daily", **options)
    assert "previous run" not in caplog.text
    run("daily", previous=tmp_path / "daily", **options | {"themes": None})
    assert "The previous run had another `model` and `themes`, so" in caplog.text
