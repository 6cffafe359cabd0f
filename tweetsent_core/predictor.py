"""Labels posts with the rules, a shipped model or a model file, in one language or whichever each is in."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, partial
from itertools import compress
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from tweetsent_core.errors import UsageError
from tweetsent_core.language import ANY_LANGUAGE, AUTO, Language
from tweetsent_core.model.blend import BlendedModel
from tweetsent_core.model.model import POSTS_PER_BATCH, Model
from tweetsent_core.model.results import Explanation, Predictions
from tweetsent_core.model.targets import (
    Targeter,
    Targets,
    default_targeter,
    each_target,
    explain_toward,
    learned_targeter,
    predict_toward,
)
from tweetsent_core.model_choice import ModelChoice, ModelSource
from tweetsent_core.packs.folder import pack_folder, read_settings
from tweetsent_core.packs.tables import Tables
from tweetsent_core.progress import log
from tweetsent_core.registry import registry
from tweetsent_core.text.detection import Detector, Group, fit_languages, in_other_scripts, words_to_read
from tweetsent_core.text.intake import checked_texts, post_text
from tweetsent_core.text.mentions import MentionFinder, Target, composed, read_targets
from tweetsent_core.text.vocabulary import SplitTexts

if TYPE_CHECKING:
    from tweetsent_core.recipe import Overrides
    from tweetsent_core.workers import Workers

Part = tuple[Sequence[str], Targets | None]
"""Some posts and their targets."""


class _Task(NamedTuple):
    """The posts of one language, in these rows of a part."""

    code: str
    rows: Sequence[int]
    texts: Sequence[str]
    targets: list[Target] | None
    must_name: bool


class Predictor:
    """Keep one for many calls: it loads each language's model when first needed, and caches what it reads.

    `model` is None for each pack's shipped model (its rules, if it has none), the name or file of a recipe
    that needs no training such as "rules", a model file, a model, or a list with one for each language.
    A post whose words none of them reads gets no answer.
    `targeter` is how a model is turned toward a target; by default, the way that suits the model.
    """

    def __init__(
        self,
        lang: str = AUTO,
        model: ModelSource | ModelChoice = None,
        word_files: Iterable[str | Path] = (),
        overrides: "Overrides" = (),
        targeter: str | Targeter | None = None,
    ) -> None:
        self._models = (
            model if isinstance(model, ModelChoice) else ModelChoice(lang, model, word_files, overrides)
        )
        self.lang, self.label_set = self._models.lang, self._models.label_set
        self._has_warned = False
        self._targeter = registry().create(Targeter, targeter) if isinstance(targeter, str) else targeter
        if self._targeter and self._targeter.sentiment_only and not self.label_set.is_sentiment:
            raise UsageError("That targeter needs the sentiment labels. Leave --targeter out.")

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_detector"}

    def predict(self, texts: Iterable[object], targets: Targets | None = None) -> Predictions:
        """Takes a list, a Series or an Arrow array, of texts or of records. None and NaN are empty posts.

        `targets` is a column with each post's target: a post that doesn't name its own is read whole.
        Or it is one target, such as "Zuvira=@zuvira,ZVA": a post that doesn't name it gets no answer.
        """
        posts = checked_texts(texts)
        if len(posts) <= POSTS_PER_BATCH:
            return self._finished(*self._begun((posts, targets)))
        found = Predictions.empty(len(posts), self.label_set, has_targets=targets is not None)
        column = (
            None if targets is None or isinstance(targets, str | Target) else each_target(targets, len(posts))
        )
        for start in range(0, len(posts), POSTS_PER_BATCH):
            part = slice(start, start + POSTS_PER_BATCH)
            begun = self._begun((posts[part], column[part] if column else targets))
            found.put(range(len(posts))[part], self._finished(*begun))
        return found

    def expect(self, paths: Sequence[str | Path], workers: "Workers") -> None:
        """If these files are large, the workers start to load what `predict_parts` will need."""
        if not self.uses_all_cores:
            workers.expect(paths, partial(Predictor.predict, texts=[""]), self)

    def predict_parts(self, parts: Iterable[Part], workers: "Workers") -> Iterator[Predictions]:
        """`predict` for each part, in order."""
        for begun in workers.map(Predictor._begun, self, parts, self.uses_all_cores):
            yield self._finished(*begun)

    def explain(self, text: object, target: str | None = None) -> Explanation:
        post = post_text(text)
        ((code, _, has_model),) = self._groups([post])
        unread = self._unread(self.model_for(code), self._detector.split([post])) if has_model else {0: code}
        if unread:
            return Explanation(post, unread[0], "", {}, [], 0.0)
        model = self.model_for(code)
        if target is None:
            return model.explain(post)
        return explain_toward(model, self.targeter_for(model), post, *read_targets(target))

    def named(self, texts: Sequence[str], targets: Sequence[Target]) -> list[list[int]]:
        """For each post, the numbers of the targets that it names, in the order in which it does."""
        found: list[list[int]] = [[] for _ in texts]
        for code, rows, has_model in self._groups(texts):
            find = MentionFinder(
                self.model_for(code).analyzer.language if has_model else Language(Tables(code))
            )
            for row in rows:
                found[row] = list(dict.fromkeys(each.target for each in find(composed(texts[row]), targets)))
        return found

    def targeter_for(self, model: Model) -> Targeter:
        return self._targeter or default_targeter(model)

    def model_for(self, lang: str) -> Model:
        return self._models[lang]

    @property
    def uses_all_cores(self) -> bool:
        return self._models.uses_all_cores

    def _begun(self, part: Part) -> tuple[Predictions, list[_Task]]:
        """Leaves the few posts of a rare language, so that not every worker loads its model for them."""
        texts, targets = part
        each = None if targets is None else each_target(targets, len(texts))
        must_name = isinstance(targets, str | Target)
        if self.lang != AUTO:
            return self._answer(_Task(self.lang, range(len(texts)), texts, each, must_name)), []
        groups = self._groups(posts := self._detector.split(texts))
        if len(groups) == 1 and groups[0].has_model:
            return self._answer(_Task(groups[0].code, groups[0].rows, posts, each, must_name)), []
        found, left = Predictions.empty(len(posts), self.label_set, has_targets=each is not None), []
        for group in groups:
            code, rows, has_model = group
            if not has_model:
                for row in rows:
                    found.languages[row] = code
                continue
            task = _Task(code, rows, posts.taken(rows), each and [each[row] for row in rows], must_name)
            if group.is_rare_among(len(posts)):
                left.append(task)
            else:
                found.put(rows, self._answer(task))
        return found, left

    def _finished(self, found: Predictions, left: list[_Task]) -> Predictions:
        for task in left:
            found.put(task.rows, self._answer(task))
        return found

    def _answer(self, task: _Task) -> Predictions:
        model, posts = self._models[task.code], self._detector.split(task.texts)
        if not (unread := self._unread(model, posts)):
            return self._read(model, task._replace(texts=posts))
        rows = [row for row in range(len(posts)) if row not in unread]
        found = Predictions.empty(len(posts), self.label_set, has_targets=task.targets is not None)
        targets = task.targets and [task.targets[row] for row in rows]
        found.put(rows, self._read(model, task._replace(texts=posts.taken(rows), targets=targets)))
        for row, code in unread.items():
            found.languages[row] = code
        return found

    def _unread(self, model: Model, posts: SplitTexts) -> dict[int, str]:
        """The rows of the posts with letters that this model doesn't read, and the language to report."""
        tables, is_blend = model.analyzer.language.tables, isinstance(model, BlendedModel)
        checked = read_settings(pack_folder(ANY_LANGUAGE)).encoder_checked_in if is_blend else []
        if is_blend:
            reads_words = (tables.wordfreq or tables.code) in checked
        else:
            # Rules alone read only what a lexicon lists.
            reads_words = type(model) is not Model or bool(model.analyzer.language.table("lexicon"))
        rows: Sequence[int] = range(len(posts))
        if reads_words:
            # Detection has seen to scripts. A model without word lists, or with an encoder, may know any.
            knows_any = not (tables.wordfreq or tables.lexicon) or (model.uses_all_cores and not is_blend)
            if self.lang == AUTO or knows_any or not (rows := in_other_scripts(posts, tables.scripts)):
                return {}
        lists = None if reads_words else self._detector.lists
        words = {row: found for row in rows if (found := words_to_read(posts[row], lists))}
        if checked and words:
            fits = fit_languages(list(words.values()), checked)
            words = dict(compress(words.items(), ~fits))
        return dict.fromkeys(words, ANY_LANGUAGE if reads_words else model.lang)

    def _read(self, model: Model, task: _Task) -> Predictions:
        if task.targets is not None:
            return predict_toward(model, self.targeter_for(model), task.texts, task.targets, task.must_name)
        if not self._has_warned and learned_targeter(model):
            self._has_warned = True
            log.warning("This model learned sentiment toward a target. Give --target or --target-column.")
        return model.predict(task.texts)

    def _groups(self, posts: Sequence[str]) -> list[Group]:
        if self.lang != AUTO:
            return [Group(self.lang, range(len(posts)), True)]
        return self._detector.groups(posts, self._models.readers, self._models.catch_all)

    @cached_property
    def _detector(self) -> Detector:
        return Detector(packless=self._models.packless)


def predict(
    texts: Iterable[object],
    lang: str = AUTO,
    model: ModelSource = None,
    word_files: Iterable[str | Path] = (),
    overrides: "Overrides" = (),
    *,
    targets: Targets | None = None,
) -> Predictions:
    """For many calls, make one `Predictor`."""
    return Predictor(lang, model, word_files, overrides).predict(texts, targets)


def explain(
    text: object,
    lang: str = AUTO,
    model: ModelSource = None,
    word_files: Iterable[str | Path] = (),
    overrides: "Overrides" = (),
    *,
    target: str | None = None,
) -> Explanation:
    return Predictor(lang, model, word_files, overrides).explain(text, target)
