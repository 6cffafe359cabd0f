"""Posts about organisations in; topics out, the most urgent first."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from tweetsent_core.io.options import DEFAULT_OPTIONS, ReadOptions
from tweetsent_core.io.results import results_folder
from tweetsent_core.language import AUTO
from tweetsent_core.packs.posts import read_all
from tweetsent_core.predictor import ModelSource
from tweetsent_core.recipe import Overrides, RecipeSource
from tweetsent_core.topics.entities import EntityNames
from tweetsent_core.topics.feed import Column, make_feed
from tweetsent_core.topics.files import feed_of
from tweetsent_core.topics.monitor import Monitor
from tweetsent_core.topics.results import FILES, Monitored


def monitor(
    texts: Iterable[object],
    lang: str = AUTO,
    recipe: RecipeSource = "monitor",
    *,
    ids: Column = None,
    entities: Column = None,
    aliases: EntityNames = (),
    authors: Column = None,
    times: Column = None,
    reposts: Column = None,
    gold: Column = None,
    tune: bool = False,
    model: ModelSource = None,
    overrides: Overrides = (),
    word_files: Iterable[str | Path] = (),
) -> Monitored:
    """Takes lists or pandas Series, each with a value for every post. `aliases` is `--entity`."""
    setup = Monitor(lang, recipe, model, overrides, word_files)
    return setup.run(make_feed(texts, ids, entities, aliases, authors, times, reposts, gold), tune)


def monitor_files(
    paths: Sequence[str | Path],
    output: str | Path,
    lang: str = AUTO,
    recipe: RecipeSource = "monitor",
    *,
    options: ReadOptions = DEFAULT_OPTIONS,
    aliases: EntityNames = (),
    gold_column: str | None = None,
    tune: bool = False,
    model: ModelSource = None,
    overrides: Overrides = (),
    word_files: Iterable[str | Path] = (),
) -> Monitored:
    """Writes posts.csv, topics.csv, report.html and recipe.yaml into the folder `output`."""
    setup = Monitor(lang, recipe, model, overrides, word_files)
    with results_folder(
        output, options.protected([*paths, *setup.recipe.word_files]), FILES, command="monitor"
    ) as staging:
        posts = read_all(paths, options)
        result = setup.run(feed_of(posts, aliases, gold_column), tune)
        result.write(staging, posts.table)
    return result
