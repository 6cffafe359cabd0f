"""Posts about organisations in; topics out, the most urgent first."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from tweetsent_core.errors import InputError, UsageError
from tweetsent_core.inputs import Llm
from tweetsent_core.io.options import DEFAULT_OPTIONS, ReadOptions
from tweetsent_core.io.posts import PostBatch
from tweetsent_core.io.questions import as_read, with_own_answers
from tweetsent_core.io.results import Record, results_folder
from tweetsent_core.language import AUTO
from tweetsent_core.model.results import ANSWERED_BY, were_asked
from tweetsent_core.model_choice import ModelSource
from tweetsent_core.progress import log
from tweetsent_core.reading import read_all
from tweetsent_core.recipe import Overrides, RecipeSource
from tweetsent_core.shares.comparison import uneven_parts
from tweetsent_core.shares.population import Population
from tweetsent_core.shares.stored import NOT_ASKED, StoredAnswers, are_alike
from tweetsent_core.text.mentions import TargetNames, read_targets
from tweetsent_core.topics.feed import Column, Feed, feed_of, make_feed
from tweetsent_core.topics.monitor import Earlier, Monitor
from tweetsent_core.topics.recipes import saved_options
from tweetsent_core.topics.results import FILES, POSTS, RECIPE, Monitored
from tweetsent_core.topics.state import State, first_state, read_state
from tweetsent_core.topics.themes import OwnThemes

UNEVEN = "Alerts may change only because a large model answered {:.0%} of one run and {:.0%} of the other."
Previous = Monitored | str | Path | None
"""An earlier run, or the folder that it wrote."""


def monitor(
    texts: Iterable[object],
    lang: str = AUTO,
    recipe: RecipeSource = "monitor",
    *,
    ids: Column = None,
    entities: Column = None,
    aliases: TargetNames = (),
    authors: Column = None,
    times: Column = None,
    reposts: Column = None,
    gold: Column = None,
    tune: bool = False,
    model: ModelSource = None,
    overrides: Overrides = (),
    word_files: Iterable[str | Path] = (),
    themes: OwnThemes = None,
    focus: str | None = None,
    previous: Previous = None,
    timezone: str | None = None,
    llm: Llm = None,
) -> Monitored:
    """Group posts about an organisation into topics, and rank them by how much they need attention.

    Args:
        texts: The posts, as a list, a Series or an Arrow array.
        lang: A pack's code, or "auto" to detect each post's language.
        recipe: A recipe with a `monitor` section: a name, a YAML file or a dict.
        ids: Each post's id, by which a repeated row counts once.
        entities: The organisation that each post is about.
        aliases: The organisations to look for, each with its other names: {"Zuvira": ["@zuvira", "ZVA"]}.
        authors: Each post's author.
        times: Each post's time.
        reposts: How often each post was reposted.
        gold: Each post's known topic, to measure the grouping against.
        tune: Whether to use the clustering threshold that best matches the known topics.
        model: None for the shipped models, "accurate", "rules", a model or its file, or a list of those.
        overrides: Changes to the recipe, as a dict or as `key=value` strings.
        word_files: Files of your own words.
        themes: Your own themes, such as {"bags": "bag* OR luggage"}, or a file of them.
        focus: One entity to report on, with the others as comparison.
        previous: The last run's result or folder, to say what changed.
        timezone: Such as "Asia/Jakarta" or "+07:00": where days start, and where a time with no zone is.
        llm: A `LargeModel` to name new themes. It is sent a few posts of each.

    Example:
        >>> found = tweetsent.monitor(posts, "en", themes={"bags": "bag* OR luggage"})
        >>> "bags" in [theme.name for theme in found.themes]
        True
    """
    setup = Monitor(lang, recipe, model, overrides, word_files, themes, aliases, focus, timezone, llm)
    aliases, timezone = setup.options.entities, setup.options.timezone
    feed = make_feed(texts, ids, entities, aliases, authors, times, reposts, gold, timezone)
    return _run(
        setup, feed, tune, _state(setup, previous), partial(_earlier, setup, previous, DEFAULT_OPTIONS)
    )


def monitor_files(
    paths: Sequence[str | Path],
    output: str | Path,
    lang: str = AUTO,
    recipe: RecipeSource = "monitor",
    *,
    options: ReadOptions = DEFAULT_OPTIONS,
    aliases: TargetNames = (),
    gold_column: str | None = None,
    tune: bool = False,
    model: ModelSource = None,
    overrides: Overrides = (),
    word_files: Iterable[str | Path] = (),
    themes: OwnThemes = None,
    focus: str | None = None,
    previous: Previous = None,
    timezone: str | None = None,
    llm: Llm = None,
) -> Monitored:
    """Group the posts in some files into topics, and write a report with its tables.

    Args:
        paths: The files of posts.
        output: The folder for the results. It may be `previous` too.
        lang: A pack's code, or "auto" to detect each post's language.
        recipe: A recipe with a `monitor` section: a name, a YAML file or a dict.
        options: How to read the files, and which columns are which.
        aliases: The organisations to look for, each with its other names: {"Zuvira": ["@zuvira", "ZVA"]}.
        gold_column: A column of known topics, to measure the grouping against.
        tune: Whether to use the clustering threshold that best matches the known topics.
        model: None for the shipped models, "accurate", "rules", a model or its file, or a list of those.
        overrides: Changes to the recipe, as a dict or as `key=value` strings.
        word_files: Files of your own words.
        themes: Your own themes, such as {"bags": "bag* OR luggage"}, or a file of them.
        focus: One entity to report on, with the others as comparison.
        previous: The last run's result or folder, to say what changed.
        timezone: Such as "Asia/Jakarta" or "+07:00": where days start, and where a time with no zone is.
        llm: A `LargeModel` to name new themes. It is sent a few posts of each.

    Example:
        >>> tweetsent.monitor_files(["posts.csv"], "out", "en").topics[0].id
        1
    """
    setup = Monitor(lang, recipe, model, overrides, word_files, themes, aliases, focus, timezone, llm)
    inputs = [*paths, *setup.recipe.word_files, *filter(None, [setup.options.themes_file])]
    aliases, timezone = setup.options.entities, setup.options.timezone
    with results_folder(output, options.protected(inputs), FILES, command="monitor") as staging:
        # Read under the folder's lock, so that two runs can't both raise an alert.
        before = _state(setup, previous, Path(output))
        posts = read_all(paths, options)
        table, feed = as_read(posts), feed_of(posts, aliases, gold_column, timezone)
        stored = _stored(setup, posts)
        del posts  # it holds a second copy of the texts
        result = _run(
            setup, feed, tune, before, partial(_earlier, setup, previous, options, bool(stored)), stored
        )
        result.write(staging, table)
    return result


def _run(
    setup: Monitor,
    feed: Feed,
    tune: bool,
    before: State,
    earlier: Earlier,
    stored: StoredAnswers | None = None,
) -> Monitored:
    now, then = stored.sources() if stored else {NOT_ASKED}, set(before.answered_by or [NOT_ASKED])
    if before.runs and not are_alike(now | then):
        raise InputError(
            f"The earlier answers came from {' and '.join(sorted(then))}, but these from "
            f"{' and '.join(sorted(now))}, so alerts could change for that alone. "
            "Answer the posts as before, or start afresh in another folder, without --previous."
        )
    result = setup.run(
        feed, tune, before, earlier, stored(np.arange(len(feed.post_of_row))) if stored else None
    )
    for theme in result.themes:
        if theme.is_own and not theme.posts:
            log.warning("No post is in the theme '%s'.", theme.name)
    if stored:
        state, is_asked = result.state, were_asked(result.reading.predictions)
        state.answered_by, state.asked = (
            sorted(now | then if before.runs else now),
            (int(is_asked.sum()), len(is_asked)),
        )
        if before.asked[1] and (parts := uneven_parts(*np.array([before.asked, state.asked]).T)):
            log.warning(UNEVEN.format(*parts))
    return result


def _stored(setup: Monitor, posts: PostBatch) -> StoredAnswers | None:
    """The answers of `predict --llm`, which were paid for and can't be given again here."""
    if not any(name.endswith(ANSWERED_BY) for name in posts.table.column_names):
        return None
    if not (setup.uses_shipped and setup.recipe.steps.sentiment == "shipped"):
        log.info("Predicting anew: the answers in the column 'prediction' are not used.")
        return None
    population = Population(with_own_answers(posts))
    if not any(population.answered_by) or not (stored := StoredAnswers(population)).label_set.is_sentiment:
        return None
    if population.has_targets and setup.options.entities:
        raise UsageError(
            "The file's answers are toward a target that may not be the --entity. "
            "Leave that out, or predict anew with --model shipped."
        )
    stored.check(None)
    log.info("Using the answers that the file has for its text. To predict anew, name a --model.")
    return stored


def _earlier(setup: Monitor, previous: Previous, options: ReadOptions, was_asked: bool = False) -> Feed:
    if was_asked:
        raise InputError("A large model answered that run's posts, so they can't be counted again here.")
    if isinstance(previous, Monitored):
        feed = previous.reading.feed
        return replace(feed, entities=replace(feed.entities, given=read_targets(setup.options.entities)))
    folder = Path(previous or "")
    if not (folder / POSTS).is_file() or Record.read(folder, "monitor").is_changed(folder, POSTS):
        raise InputError(f"Its {POSTS} is gone or was edited.")
    options = replace(options, format=None, encoding=None, rejects=None, entity_column="topic_entity")
    return feed_of(read_all([folder / POSTS], options), setup.options.entities, None, setup.options.timezone)


def _state(setup: Monitor, previous: Previous, output: Path | None = None) -> State:
    if previous is None:
        return State() if output is None else first_state(output)
    if isinstance(previous, Monitored):
        setup.warn_of_changes(previous.recipe.steps.options)
        return previous.state
    if saved := saved_options(Path(previous) / RECIPE):
        setup.warn_of_changes(saved)
    # A job that always names one folder twice must also work on its first day.
    return read_state(Path(previous), output is not None and Path(previous).resolve() == output.resolve())
