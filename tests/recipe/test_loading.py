from pathlib import Path

import pytest

from tweetsent_core import UsageError, load_recipe
from tweetsent_core.registry import registry


def write(path, text):
    path.parent.mkdir(exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path


@pytest.mark.parametrize("name", registry().names("recipe"))
def test_a_resolved_recipe_gives_itself_again(name, tmp_path):
    recipe = load_recipe(name, "es")
    assert load_recipe(write(tmp_path / "r.yaml", recipe.to_yaml()), "es") == recipe


def test_a_recipe_extends_another_and_finds_files_beside_itself(tmp_path):
    write(
        tmp_path / "team/base.yaml", "extends: wicaksono2014\nword_files: [own.tsv]\nexpand: {epsilon: 0.9}"
    )
    recipe = load_recipe(write(tmp_path / "mine.yaml", "extends: team/base.yaml\nexpand: {rounds: 3}"), "id")
    assert (recipe.expand.epsilon, recipe.expand.rounds, recipe.seed_share) == (0.9, 3, 0.2)
    assert recipe.word_files == [str(tmp_path / "team/own.tsv")]


@pytest.mark.parametrize("order", [1, -1])
def test_a_new_name_drops_the_old_parameters_in_any_order(order):
    seeder = load_recipe("lexicon-em", "en", ["seed.name=emoticons", "seed.threshold=2"][::order]).seed
    assert (type(seeder).__name__, seeder.threshold) == ("EmoticonSeeder", 2)


def test_set_reaches_into_lists_and_reads_scientific_numbers():
    recipe = load_recipe("lexicon-em", "en", ["seed.seeders.0.threshold=3", "expand.tolerance=1e-3"])
    assert (recipe.seed.seeders[0].threshold, recipe.expand.tolerance) == (3, 0.001)


def test_normalizers_are_ordered_and_switched():
    assert "spelling" not in load_recipe("rules", "en", ["normalize.spelling=false"]).normalize
    assert list(load_recipe("rules", "en", ["normalize.order=[slang, lowercase]"]).normalize) == [
        "slang",
        "lowercase",
    ]
    assert list(load_recipe("rules", "en", ["normalize.drop=true"]).normalize)[-1] == "drop"
    assert load_recipe("rules", "en", ["normalize.drop.kinds=[emoji]"]).normalize["drop"].kinds == ["emoji"]


@pytest.mark.parametrize(
    ("override", "message"),
    [
        ("clasify.c=1", r"clasify: unknown key. Did you mean 'classify'"),
        ("expand.round=3", r"expand\.round: unknown key. Did you mean 'rounds'"),
        ("expand.rounds=many", r"expand\.rounds: must be a valid integer, not 'many'"),
        ("expand.rounds=true", r"expand\.rounds: must be a valid integer"),
        ("seed_share=2", r"seed_share: must be at most 1"),
        ("seed.seeders.1.name=emojis", r"seed\.seeders\.1: There is no seeder named 'emojis'"),
        ("seed.seeders.7.name=rules", r"must be a place in a list"),
        ("normalize.speling=false", r"normalize\.speling: There is no normalizer"),
        ("classes=[good]", r"only for negative, neutral, positive; not for the classes good"),
        ("word_files=a.tsv", r"word_files: must be a list"),
        ("score.capitals=.nan", r"score\.capitals: must be a number"),
        ("format=99", r"format 99"),
        ("lang=es", r"is for 'es'"),
        ("nonsense", r"key=value"),
    ],
)
def test_a_wrong_key_or_value_is_refused_with_its_path(override, message):
    with pytest.raises(UsageError, match=message):
        load_recipe("lexicon-em", "en", [override])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("extends: r.yaml", "circle"),
        ("- a list", "key: value"),
        ("seed: rules\nseed: lexicon", "r.yaml:2: the key 'seed' is given twice"),
        ("a: [", "not valid YAML"),
        ("description: !!python/object/apply:print [hello]", "not valid YAML"),
        ("a: " + "[" * 500 + "]" * 500, "nested"),
        ("a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40)), "aliases"),
    ],
)
def test_a_bad_file_is_refused(text, message, tmp_path):
    with pytest.raises(UsageError, match=message):
        load_recipe(write(tmp_path / "r.yaml", text), "en")


def test_default_starts_from_the_shipped_model_where_there_is_one():
    assert load_recipe("default", "id").start_from == "shipped"
    without = load_recipe("default", "xx")
    assert without.start_from is None and {"words", "letters"} <= without.features.keys()
    assert load_recipe("lexicon-em", "id").start_from is None


@pytest.mark.parametrize("order", [1, -1])
def test_a_mapping_keeps_a_new_strategys_parameters_in_any_order(order):
    overrides = dict([("seed.name", "emoticons"), ("seed.threshold", 2)][::order])
    seeder = load_recipe("lexicon-em", "en", overrides).seed
    assert (type(seeder).__name__, seeder.threshold) == ("EmoticonSeeder", 2)


def without(data, *keys):
    if not isinstance(data, dict):
        return data
    return {key: without(item, *keys) for key, item in data.items() if key not in keys}


def test_a_class_has_the_best_default_and_an_old_resolved_recipe_its_former_one():
    steps = {"normalize": {"spelling": True}, "features": {"mine": {"name": "context"}}}
    new = load_recipe(steps | {"extends": "lexicon-em", "expand": {"feature": "context"}}, "xx")
    old = load_recipe(without(new.resolved(), "method", "halves", "choose"), "xx")
    for recipe, method, halves, chooser in [
        (new, "learned", True, "random"),
        (old, "thresholds", False, "margin"),
    ]:
        assert recipe.normalize["spelling"].method == method
        assert recipe.features["mine"].halves == recipe.expand.feature.halves == halves
        assert registry().name_of(recipe.choose) == chooser


def test_a_step_added_to_a_resolved_recipe_has_todays_defaults():
    data = load_recipe("linear", "xx").resolved()
    data["normalize"]["spelling"] = {"confidence": 0.9}
    assert load_recipe(data, "xx").normalize["spelling"].method == "learned"


def test_a_model_from_before_a_parameter_is_adapted_as_it_was_trained():
    model = Path(__file__).parents[1] / "stored" / "format-1" / "models" / "linear.tweetsent"
    assert (
        load_recipe("default", "en", {"start_from": str(model)}).normalize["spelling"].method == "thresholds"
    )
