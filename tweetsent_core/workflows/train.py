"""Learns a model from labelled posts, and from unlabelled ones beside them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from tweetsent_core.annotation.label_column import (
    annotators_of,
    parse_votes,
    post_keys,
    teaching_votes,
    trace_taught,
)
from tweetsent_core.arrays import Ints
from tweetsent_core.errors import UsageError
from tweetsent_core.inputs import as_texts, check_one_each
from tweetsent_core.io.atomic import atomic_file
from tweetsent_core.io.options import DEFAULT_OPTIONS, ReadOptions
from tweetsent_core.labels import UNLABELLED
from tweetsent_core.language import AUTO
from tweetsent_core.learning.training import train_recipe, train_toward
from tweetsent_core.model.agreement import tally
from tweetsent_core.model.model import TrainedModel
from tweetsent_core.progress import log
from tweetsent_core.reading import read_all
from tweetsent_core.recipe import Overrides, Recipe, RecipeSource, override_pairs
from tweetsent_core.recipe.codebooks import CodebookSource, recipe_with_codebook
from tweetsent_core.text.detection import main_language
from tweetsent_core.text.intake import post_texts


def train(
    texts: Iterable[object],
    labels: Iterable[object],
    lang: str = AUTO,
    recipe: RecipeSource | None = None,
    *,
    codebook: CodebookSource | None = None,
    pool: Iterable[object] = (),
    targets: Iterable[object] | None = None,
    targeter: str | None = None,
    mapping: Mapping[str, str | int] | None = None,
    overrides: Overrides = (),
    word_files: Iterable[str | Path] = (),
) -> TrainedModel:
    """Train a model on labelled posts.

    Args:
        texts: The posts, as a list, a Series or an Arrow array.
        labels: A label, stars or a list of annotators' labels for each post. One with none joins the pool.
        lang: A pack's code, or "auto" for the language of most posts.
        recipe: A recipe's name, a YAML file or a dict. By default "linear" for the sentiment labels, and
            "meaning" for other classes.
        codebook: A YAML file or a dict that names the classes. With `several`, a label may list several.
        pool: Unlabelled posts to learn from too.
        targets: Each post's target, if its label is toward one.
        targeter: The plugin that shows the model where a post names its target.
        mapping: What labels mean where their names don't say, such as {0: "negative", 1: "positive"}.
        overrides: Changes to the recipe, as a dict or as `key=value` strings.
        word_files: Files of your own words.

    Example:
        >>> model = tweetsent.train(posts, labels, "en", "linear")
        >>> model.predict("I love it").label
        'positive'
    """
    posts, unlabelled = post_texts(texts), post_texts(pool)
    lang = main_language(posts, unlabelled) if lang == AUTO else lang
    chosen = _recipe(recipe, lang, overrides, word_files, codebook)
    votes = parse_votes(labels, mapping, chosen.label_set, posts)
    names = None if targets is None else as_texts(targets)
    return _trained(chosen, posts, votes, unlabelled, names, targeter)


def train_files(
    paths: Sequence[str | Path],
    output: str | Path,
    lang: str = AUTO,
    recipe: RecipeSource | None = None,
    *,
    codebook: CodebookSource | None = None,
    pool: Sequence[str | Path] = (),
    targeter: str | None = None,
    options: ReadOptions = DEFAULT_OPTIONS,
    mapping: Mapping[str, str | int] | None = None,
    overrides: Overrides = (),
    word_files: Sequence[str | Path] = (),
) -> TrainedModel:
    """Train a model on files with a text and a label column, and save it.

    Args:
        paths: The files of posts.
        output: The model file to write.
        lang: A pack's code, or "auto" for the language of most posts.
        recipe: A recipe's name, a YAML file or a dict. By default "linear" for the sentiment labels, and
            "meaning" for other classes.
        codebook: A YAML file or a dict that names the classes. With `several`, a label may list several.
        pool: Files of unlabelled posts to learn from too.
        targeter: The plugin that shows the model where a post names its target.
        options: How to read the files, and which columns are which.
        mapping: What labels mean where their names don't say, such as {0: "negative", 1: "positive"}.
        overrides: Changes to the recipe, as a dict or as `key=value` strings.
        word_files: Files of your own words.

    Example:
        >>> options = tweetsent.ReadOptions(label_column="intended")
        >>> tweetsent.train_files(["posts.csv"], "my.tweetsent", "en", "linear", options=options).lang
        'en'
    """
    settings = [file for file in (recipe, codebook) if isinstance(file, str | Path) and Path(file).is_file()]
    # Opened first, so that a place that can't be written is found before the work.
    with atomic_file(output, options.protected([*paths, *pool, *word_files, *settings])) as draft:
        posts = read_all(paths, options)
        of_pool = replace(options, label_column=None, target_column=None, rejects=None)
        unlabelled = read_all(pool, of_pool).texts if pool else []
        lang = main_language(posts.texts, unlabelled) if lang == AUTO else lang
        chosen = _recipe(recipe, lang, overrides, word_files, codebook)
        votes = teaching_votes(posts, paths, mapping, chosen.label_set)
        targets = posts.column("target")
        model = _trained(chosen, posts.texts, votes, unlabelled, targets, targeter, annotators_of(posts))
        model.save(draft)
    return model


def _trained(
    recipe: Recipe,
    texts: list[str],
    votes: Ints,
    pool: list[str],
    targets: list[str] | None,
    targeter: str | None,
    annotators: Sequence[str] = (),
) -> TrainedModel:
    if targets is None and targeter:
        raise UsageError("--targeter needs --target-column.")
    if targets is not None and pool:
        raise UsageError("A pool's posts have no targets. Leave --pool or --target-column out.")
    check_one_each(len(texts), votes, "labels")
    check_one_each(len(texts), targets, "targets")
    posts = tally(votes, recipe.label_set, post_keys(texts, targets), annotators)
    if posts.agreement and (posts.agreement.disputed or votes.shape[1] > 1):
        log.warning("%s Each teaches its labels by their shares.", posts.agreement)
    else:  # repeats that never differ may be meant as weights
        posts = tally(votes, recipe.label_set)
    texts, labels = [texts[row] for row in posts.rows], posts.labels
    if targets is None:
        model = train_recipe(recipe, texts, labels, pool, soft_labels=posts.soft_labels)
    else:
        targets = [targets[row] for row in posts.rows]
        model = train_toward(recipe, texts, labels, targets, targeter, posts.soft_labels)
    model.about |= {"agreement": vars(posts.agreement)} if posts.agreement else {}
    trace_taught(model, (texts[row] for row in (labels != UNLABELLED).nonzero()[0].tolist()))
    return model


def _recipe(
    given: RecipeSource | None,
    lang: str,
    overrides: Overrides,
    word_files: Iterable[str | Path],
    codebook: CodebookSource | None,
) -> Recipe:
    pairs = override_pairs(overrides)
    classes = {key: value for key, value in pairs if key == "classes"}
    default = recipe_with_codebook("linear", lang, classes, (), codebook) if given is None else None
    if default and not default.label_set.is_sentiment:
        given = "meaning"
        log.info(
            "For classes of your own the recipe is 'meaning'. Its encoder reads about 100 posts a second on "
            "each core, now and in predict. --recipe linear is a hundred times as fast, and less accurate."
        )
    return recipe_with_codebook("linear" if given is None else given, lang, pairs, word_files, codebook)
