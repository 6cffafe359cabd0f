"""The monitor's steps in order: sentiment, keywords, copies, clusters, ranked topics and themes."""

import dataclasses
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import partial
from importlib.metadata import version
from pathlib import Path

import numpy as np

from tweetsent_core.arrays import Ints, draw
from tweetsent_core.errors import InputError, UsageError
from tweetsent_core.inputs import Llm
from tweetsent_core.io.results import sha256_of
from tweetsent_core.labels import LABELS, UNLABELLED
from tweetsent_core.language import ANY_LANGUAGE
from tweetsent_core.llm.asking import large_model
from tweetsent_core.model.model import Model, TrainedModel
from tweetsent_core.model.results import Predictions, no_answer_notice
from tweetsent_core.model_choice import ModelChoice, ModelSource
from tweetsent_core.packs.folder import SHIPPED
from tweetsent_core.predictor import Predictor
from tweetsent_core.progress import log, stage
from tweetsent_core.recipe import Overrides, RecipeSource, override_pairs, recipe_language
from tweetsent_core.registry import registry
from tweetsent_core.text.analyzer import Analyzer
from tweetsent_core.text.mentions import TargetNames, read_targets
from tweetsent_core.text.vocabulary import collector_paused
from tweetsent_core.topics.aspects import find_aspects, spare_bystanders
from tweetsent_core.topics.bcubed import BCubed, bcubed
from tweetsent_core.topics.changes import Period, Tallies, key_of
from tweetsent_core.topics.feed import Feed, attributed
from tweetsent_core.topics.findings import Findings
from tweetsent_core.topics.grouping import cluster_posts, keyword_spaces
from tweetsent_core.topics.history import History
from tweetsent_core.topics.keywords import NONE, Wording, first_copies, read_wording
from tweetsent_core.topics.recipes import LANGUAGE_KEYS, MonitorRecipe
from tweetsent_core.topics.results import RECIPE, Monitored
from tweetsent_core.topics.state import State
from tweetsent_core.topics.steps import RunOptions
from tweetsent_core.topics.themes import Matcher, OwnThemes, Theme, find_themes, give_themes, read_own_themes
from tweetsent_core.topics.timeline import days_covered, span_of
from tweetsent_core.topics.topics import Reading, rank_topics
from tweetsent_core.workers import Workers

COMPARED_OPTIONS = {
    "--model": ("models", "model_files"),
    "--themes": ("themes", "themes_file"),
    "--entity": ("entities",),
    "--timezone": ("timezone",),
}
Earlier = Callable[[], Feed]
"""Gives the previous run's posts, which are read only if something must be counted in them."""
MOST_RECOUNTED, WORTH_A_PROCESS = 10_000, 30_000
THRESHOLDS = (0.02, 0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.4, 0.5, 0.6, 0.8)


class Monitor:
    """The recipe and the sentiment model, checked before any post is read."""

    def __init__(
        self,
        lang: str,
        recipe: RecipeSource,
        model: ModelSource,
        overrides: Overrides,
        word_files: Iterable[str | Path],
        themes: OwnThemes,
        aliases: TargetNames = (),
        focus: str | None = None,
        timezone: str | None = None,
        llm: Llm = None,
    ) -> None:
        lang = recipe_language(recipe, lang)
        overrides, word_files = override_pairs(overrides), list(word_files)
        self.recipe = MonitorRecipe(recipe, lang, overrides, word_files)
        self.options = _with_given(self.recipe.steps.options, model, themes, aliases, focus, timezone)
        model = model or [*self.options.models, *self.options.model_files] or None
        # A lone model for any language fixes the language, as it does for `predict`.
        if model is not None and (fixed := Predictor(lang, model).lang) != lang:
            self.recipe = MonitorRecipe(recipe, lang := fixed, overrides, word_files)
        self.recipe.steps.options, self.uses_shipped = self.options, model is None
        self._own_themes, self._seen = read_own_themes(self.options.themes_file or self.options.themes)
        self._llm = None if llm is None else large_model(llm)
        self.matcher = Matcher(self._keyword_analyzer)
        if model is not None or self.recipe.steps.sentiment == "shipped":
            if "score" in self.recipe.overridden:
                raise UsageError(
                    "score: this step is not used, since a model gives the sentiment. "
                    "Add --set monitor.sentiment=recipe, and leave --model out."
                )
            self._predictor = Predictor(lang, model, self.recipe.word_files)
            if not self._predictor.label_set.is_sentiment:
                raise UsageError(f"The monitor needs a model whose classes are {', '.join(LABELS)}.")
        else:
            self._predictor = Predictor(model=_RecipeScores(self.recipe))

    @collector_paused()
    def run(
        self, feed: Feed, tune: bool, before: State, earlier: Earlier, stored: Predictions | None = None
    ) -> Monitored:
        """`stored` has the answers that `predict --llm` gave the rows."""
        if tune and feed.gold is None:
            raise UsageError("Tuning needs gold topics. Name their column with --gold-column.")
        with Workers() as workers:
            if len(feed) >= WORTH_A_PROCESS and self.recipe.steps.clusterer.is_self_contained:
                workers.start_one(cluster_posts.__module__)
            return self._run(feed, tune, before, earlier, stored, workers)

    def _run(
        self,
        feed: Feed,
        tune: bool,
        before: State,
        earlier: Earlier,
        stored: Predictions | None,
        workers: Workers,
    ) -> Monitored:
        recipe, steps, feed = self.recipe, self.recipe.steps, attributed(feed, self._predictor)
        if (focus := self.options.focus) is not None:
            focus = feed.entities.named(focus, before.entities)
        history = History(before, feed, steps.memory, focus)
        predictions = self._predict(feed, stored)
        models = {code: self._predictor.model_for(code) for code in predictions.answered_rows()}
        reading, wording = self._read(feed, predictions, history.keywords)
        spaces = list(keyword_spaces(feed, wording, reading.first_copy, steps))
        cluster_with = partial(cluster_posts, spaces, reading.first_copy)

        def clusters(threshold: float) -> Ints:
            return cluster_with(dataclasses.replace(steps.clusterer, threshold=threshold))

        tried: dict[float, BCubed] = {}
        if tune and feed.gold:
            usual = steps.clusterer.threshold
            tried = {each: _agreement(feed.gold, clusters(each)) for each in sorted({*THRESHOLDS, usual})}
            best = max(tried, key=lambda threshold: (tried[threshold].f, -abs(threshold - usual)))
            steps.clusterer.set_params(threshold=best)
        # Themes don't depend on the clusters, so another core can find those meanwhile.
        clustering = workers.beside(cluster_with, steps.clusterer, "Finding topics")
        with stage("Finding themes"):
            known = history.definitions(self._own_themes)
            # The same posts again teach no more themes.
            finder = None if history.is_repeat and len(known) > len(self._own_themes) else steps.themes
            themes = find_themes(reading, spaces, wording, finder, known, self.matcher, self._seen, self._llm)
        aspects = find_aspects(reading, themes, self.matcher, models)
        cluster = history.link(clustering(), spaces, wording)
        history.follow_themes(themes)
        today = Period(reading, wording, themes, aspects, history.is_in_period)
        history.compare(today, self._counted_by(), partial(self._recount, earlier))
        rises = history.rises(cluster)
        reasons = {number: rise.sentence for number, rise in rises.items()}
        topics = rank_topics(
            reading, cluster, spaces, wording, steps.priority, history.known_of_cluster, reasons
        )
        history.follow_topics(topics, cluster, rises)
        give_themes(topics, themes, len(feed))
        agreement = _agreement(feed.gold, cluster) if feed.gold else None
        findings = Findings(reading, topics, themes, aspects, history.comparison, focus)
        return Monitored(findings, agreement, tried, recipe, models, history.state(), before, self._seen)

    def warn_of_changes(self, before: RunOptions) -> None:
        """Names the options that differ from the previous run's, which may be an oversight."""
        differ = {name for name, value in vars(before).items() if value != getattr(self.options, name)}
        if changed := [option for option, fields in COMPARED_OPTIONS.items() if differ.intersection(fields)]:
            log.warning(
                f"The previous run had another {' and '.join(changed)}, so its results may differ for that. "
                f"Give the same options in every run, or the previous {RECIPE} with --recipe."
            )

    def _read(self, feed: Feed, predictions: Predictions, stems: Collection[str]) -> tuple[Reading, Wording]:
        spare_bystanders(feed, predictions, self._predictor.model_for)
        # A post with no answer gives no words, so it is in no topic.
        rows = predictions.answered_rows()
        analyzers = {code: self._keyword_analyzer(code) for code in rows}
        wording = read_wording(feed.plain_texts, rows, analyzers, self.recipe.steps.synonyms, stems)
        # One changed word can turn praise into a complaint, so copies must agree in sentiment.
        kinds = feed.entities.of_post * (len(LABELS) + 1) + predictions.classes + 1
        return Reading(feed, predictions, first_copies(wording, kinds, feed.is_repost)), wording

    def _recount(self, earlier: Earlier, themes: Sequence[Theme]) -> Tallies:
        """Reads the previous run's posts just as today's were read."""
        whole = earlier()
        sample = whole.at(draw(len(whole), MOST_RECOUNTED, 0).tolist())
        feed = attributed(sample, self._predictor)
        targets = feed.entities.targets() if any(feed.entities.names) else None
        reading, wording = self._read(feed, self._predictor.predict(feed.split, targets), ())
        held = self.matcher([t.definition for t in themes], feed.plain_texts, reading.predictions.languages)
        held &= reading.classes != UNLABELLED
        themes = [
            dataclasses.replace(t, posts=row.nonzero()[0].tolist())
            for t, row in zip(themes, held, strict=True)
        ]
        models = {code: self._predictor.model_for(code) for code in reading.predictions.answered_rows()}
        aspects = find_aspects(reading, themes, self.matcher, models)
        is_in, days = np.ones(len(feed), bool), days_covered(span_of(whole.times)) * len(sample) / len(whole)
        return Period(reading, wording, themes, aspects, is_in).tallies(days, is_in)

    def _counted_by(self) -> str:
        """Changes with whatever decides which posts are complaints, and whose."""
        options, recipe = self.options, self.recipe
        files = [sha256_of(Path(file)) for file in (*options.model_files, *recipe.word_files)]
        steps = [[each.resolved()[key] for key in LANGUAGE_KEYS] for each in recipe.of_language.values()]
        how = version("tweetsent"), recipe.steps.sentiment, options.models, sorted(options.entities)
        return key_of(repr((how, files, steps)))

    def _keyword_analyzer(self, code: str) -> Analyzer:
        """The shipped model's, which has just read every chunk, unless the recipe asks for other steps."""
        model, own = self._predictor.model_for(code), self.recipe.of_language
        if self.uses_shipped and isinstance(model, TrainedModel) and self.recipe.reads_as_usual(code):
            # A model's last step hides names, which topics need.
            return model.analyzer.without_post_steps()
        if code not in own and ANY_LANGUAGE not in own:  # only a large model read these posts
            return model.analyzer
        # A copy, so that its cache goes once the posts are read. A model's pack may not be installed.
        return dataclasses.replace(own[code if code in own else ANY_LANGUAGE].analyzer)

    def _predict(self, feed: Feed, stored: Predictions | None) -> Predictions:
        with stage("Predicting"):
            targets = feed.entities.targets() if any(feed.entities.names) else None
            predictions = self._predictor.predict(feed.split, targets)
        if stored is not None:
            # One answer can't stand for a post that counts for several entities.
            rows = feed.first_row
            is_kept = (stored.classes[rows] != UNLABELLED) & (np.bincount(rows)[rows] == 1)
            is_kept &= np.array(predictions.languages) != ""
            predictions.probabilities[is_kept] = stored.probabilities[rows[is_kept]]
            own = np.where(predictions.classes == UNLABELLED, "", SHIPPED)
            predictions.answered_by = np.where(is_kept, stored.answered_by[rows], own)
        if unanswered := predictions.unanswered:
            if not any(predictions.labels):
                raise InputError(f"There is nothing to monitor. {no_answer_notice(unanswered)}")
            log.warning(no_answer_notice(unanswered))
        return predictions


def _with_given(
    saved: RunOptions,
    model: ModelSource,
    themes: OwnThemes,
    aliases: TargetNames,
    focus: str | None,
    timezone: str | None,
) -> RunOptions:
    entities = [target.written() for target in read_targets(aliases)]
    focus, timezone = saved.focus if focus is None else focus, timezone or saved.timezone
    options = dataclasses.replace(saved, entities=entities or saved.entities, focus=focus, timezone=timezone)
    if model is not None:
        # A rerun can't find a model that was never saved, and says so by this name.
        listed = [model] if isinstance(model, str | Path | Model) else model
        names = ["(a model that was not saved)" if isinstance(each, Model) else str(each) for each in listed]
        built_in = SHIPPED, *registry().names("recipe")
        options.models = [name for name in names if name in built_in or not Path(name).exists()]
        options.model_files = [str(Path(name).resolve()) for name in names if name not in options.models]
    if isinstance(themes, Mapping):
        options.themes, options.themes_file = dict(themes), None
    elif themes is not None:
        options.themes, options.themes_file = {}, str(Path(themes).resolve())
    return options


class _RecipeScores(ModelChoice):
    """Answers with the `score` step of the monitor's own recipe."""

    def __init__(self, recipe: MonitorRecipe) -> None:
        super().__init__(recipe.lang, None, (), ())
        self._of_language = recipe.of_language

    def load(self, lang: str) -> Model:
        return Model(self._of_language[lang].analyzer)


def _agreement(gold: list[str], cluster: Ints) -> BCubed:
    return bcubed(gold, [None if number == NONE else number for number in cluster.tolist()])
