"""The main job: unlabelled posts in; a labelled corpus, a classifier and a report out."""

import shutil
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import Any

from tweetsent_core.annotation.folder import (
    COMMAND,
    CORPUS,
    MODEL,
    OWN_WORDS,
    RECIPE,
    REPORT,
    TO_LABEL,
    PoolSource,
    ReturnedLabels,
    labelled_name,
)
from tweetsent_core.annotation.journal import key_of
from tweetsent_core.annotation.label_column import parse_labels
from tweetsent_core.errors import TweetsentError, UsageError
from tweetsent_core.inputs import Llm, as_texts
from tweetsent_core.io.atomic import output_errors
from tweetsent_core.io.options import DEFAULT_OPTIONS, ReadOptions
from tweetsent_core.io.posts import PostBatch
from tweetsent_core.io.results import results_folder
from tweetsent_core.language import AUTO
from tweetsent_core.learning.bootstrapping import POSTS_PER_SHARD, Bootstrapped, bootstrap_texts
from tweetsent_core.learning.pipeline import label_pool
from tweetsent_core.learning.pool import check_mapping_is_used, of_the_same_pool, pool_parts
from tweetsent_core.learning.replies import Replies
from tweetsent_core.llm.asking import large_model
from tweetsent_core.progress import log
from tweetsent_core.reading import read_posts
from tweetsent_core.recipe import Overrides, Recipe, RecipeSource
from tweetsent_core.recipe.codebooks import CodebookSource, recipe_with_codebook
from tweetsent_core.registry import registry
from tweetsent_core.text.detection import LanguageTally, main_language
from tweetsent_core.text.intake import post_texts

LEXICON_SEEDERS = {"rules", "lexicon"}
WORK_FOLDER = ".tweetsent-shards"


def bootstrap(
    texts: Iterable[object],
    lang: str = AUTO,
    recipe: RecipeSource = "default",
    *,
    codebook: CodebookSource | None = None,
    llm: Llm = None,
    authors: Iterable[object] | None = None,
    labels: Iterable[object] | None = None,
    columns: Any = None,
    mapping: Mapping[str, str] | None = None,
    overrides: Overrides = (),
    word_files: Iterable[str | Path] = (),
    jobs: int | None = None,
) -> Bootstrapped:
    """Turn unlabelled posts into a labelled corpus and a classifier.

    Args:
        texts: The posts, as a list, a Series or an Arrow array.
        lang: A pack's code, or "auto" for the language of most posts.
        recipe: A recipe's name, a YAML file or a dict. "lexicon-em" uses nothing pretrained.
        codebook: A YAML file or a dict, with a `question` and a description for each of its `classes`.
        llm: A `LargeModel`, or a function from posts to labels, to ask about the most doubtful posts.
        authors: Each post's author.
        labels: Your own labels for some of the posts, and None for the rest.
        columns: A frame, or a dict of lists, with the columns that seeders read, such as stars.
        mapping: What labels mean where their names don't say, such as {0: "negative", 1: "positive"}.
        overrides: Changes to the recipe, as a dict or as `key=value` strings.
        word_files: Files of your own words.
        jobs: How many processes to use. By default, every core for a large input.

    Example:
        >>> result = tweetsent.bootstrap(posts, "en", "lexicon-em")
        >>> result.model.predict("I love it").label
        'positive'
    """
    posts = post_texts(texts)
    chosen = recipe_with_codebook(
        recipe, main_language(posts) if lang == AUTO else lang, overrides, word_files, codebook
    )
    _check_has_lexicon(chosen, is_lang_named=lang != AUTO)
    if columns is not None and not chosen.columns_read:
        raise UsageError("`columns` takes the cells that seeders read, and this recipe's seeders read none.")
    check_mapping_is_used(chosen, mapping, labels is not None)
    own = None if labels is None else parse_labels(labels, mapping, chosen.label_set, posts)
    return bootstrap_texts(
        chosen,
        posts,
        None if authors is None else as_texts(authors),
        own,
        jobs,
        None if llm is None else large_model(llm),
        columns=columns,
    )


def bootstrap_files(
    paths: Sequence[str | Path],
    output: str | Path,
    lang: str = AUTO,
    recipe: RecipeSource = "default",
    *,
    codebook: CodebookSource | None = None,
    llm: Llm = None,
    options: ReadOptions = DEFAULT_OPTIONS,
    mapping: Mapping[str, str] | None = None,
    overrides: Overrides = (),
    word_files: Iterable[str | Path] = (),
    jobs: int | None = None,
    scheduler: str | None = None,
) -> Bootstrapped:
    """Turn files of unlabelled posts, of any size, into a labelled corpus, a classifier and a report.

    Run again after an interruption, it reuses the finished work.

    Args:
        paths: The files of posts.
        output: The folder for the results.
        lang: A pack's code, or "auto" for the language of most posts.
        recipe: A recipe's name, a YAML file or a dict. "lexicon-em" uses nothing pretrained.
        codebook: A YAML file or a dict, with a `question` and a description for each of its `classes`.
        llm: A `LargeModel`, or a function from posts to labels, to ask about the most doubtful posts.
        options: How to read the files, and which columns are which.
        mapping: What labels mean where their names don't say, such as {0: "negative", 1: "positive"}.
        overrides: Changes to the recipe, as a dict or as `key=value` strings.
        word_files: Files of your own words.
        jobs: How many processes to use. By default, every core for a large input.
        scheduler: The address of a Dask cluster to run on.

    Example:
        >>> tweetsent.bootstrap_files(["posts.csv"], "out", "en", "lexicon-em").model.lang
        'en'
    """
    output = Path(output)
    sheets = {(output / name).resolve() for name in (TO_LABEL, labelled_name(output))}
    # The folder's own sheets are taken in on their own.
    inputs = [path for path in paths if Path(path).resolve() not in sheets]
    batches = read_posts(inputs, options, POSTS_PER_SHARD)
    first = next(batches)
    batches = chain([first], batches)
    if not (is_lang_named := lang != AUTO):
        lang = main_language(first.texts)
        batches = _in_one_language(batches, lang)
    if (output / OWN_WORDS).is_file():
        log.info("Using your words in %s.", output / OWN_WORDS)
        word_files = [*word_files, output / OWN_WORDS]
    chosen = recipe_with_codebook(recipe, lang, overrides, word_files, codebook)
    _check_has_lexicon(chosen, is_lang_named)
    names = [CORPUS, MODEL, RECIPE, REPORT, TO_LABEL]
    with results_folder(output, options.protected(inputs), names, command=COMMAND) as staging:
        returned = ReturnedLabels(output, chosen.lang, chosen.label_set, mapping, options.text_column)
        labelled = returned.take_in()
        if labelled and len(inputs) == len(paths):
            keys = {*labelled, *map(key_of, returned.asked)}
            batches = of_the_same_pool(batches, keys, output / returned.labelled)
        parts = pool_parts(batches, inputs, mapping, labelled, chosen)
        asked = None if llm is None else large_model(llm)
        replies = Replies.of(chosen, asked, output)
        with _work_folder(output) as work:
            labelling = label_pool(chosen, parts, work, jobs, scheduler, replies, asked)
            result = Bootstrapped.of(labelling, labelled)
            result.write(staging, labelling.corpus(), returned, PoolSource.of(inputs, options, mapping))
    return result


def _check_has_lexicon(recipe: Recipe, is_lang_named: bool) -> None:
    """With no word lists, the seeders that score words find none, and most posts come out neutral."""
    seeders = {registry().name_of(seeder) for seeder in recipe.seeders}
    if seeders & LEXICON_SEEDERS and not recipe.analyzer.language.table("lexicon"):
        fault = (
            f"This recipe learns from word lists, and there are none for '{recipe.lang}', so it would call "
            "most posts neutral. The default recipe needs none."
        )
        if not is_lang_named:
            raise UsageError(f"{fault} To learn from emoji and your labels alone, add --lang {recipe.lang}.")
        log.warning(fault)


def _in_one_language(batches: Iterable[PostBatch], lang: str) -> Iterator[PostBatch]:
    """The language was guessed from the first batch. The rest must bear that out."""
    tally = LanguageTally()
    for posts in batches:
        tally.add(posts.texts)
        yield posts
    if tally.main() != lang:
        raise UsageError(f"The first posts are in '{lang}', most in '{tally.main()}'. Choose with --lang.")


@contextmanager
def _work_folder(output: Path) -> Iterator[Path]:
    """Kept after an interruption or a machine's failure; removed after success or a fault in the input."""
    work = (output / WORK_FOLDER).resolve()
    with output_errors(output):
        work.mkdir(parents=True, exist_ok=True)
    try:
        yield work
    except TweetsentError as error:
        if isinstance(error, ValueError):
            shutil.rmtree(work, ignore_errors=True)
        raise
    shutil.rmtree(work, ignore_errors=True)
