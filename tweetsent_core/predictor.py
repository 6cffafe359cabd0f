"""Labels posts with the rules, a shipped model or a model file, in one language or whichever each is in."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from tweetsent_core.errors import UsageError
from tweetsent_core.language import AUTO, Language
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
from tweetsent_core.packs.tables import Tables
from tweetsent_core.progress import log
from tweetsent_core.registry import registry
from tweetsent_core.text.detection import Detector, Group
from tweetsent_core.text.intake import checked_texts, post_text
from tweetsent_core.text.mentions import MentionFinder, Target, composed, read_targets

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
    With `lang="auto"`, a post that is plainly in a language which none of them reads gets no answer.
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
            found.put(range(len(posts))[part], self.predict(posts[part], column[part] if column else targets))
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
        ((code, _, has_reader),) = self._groups([post])
        if not has_reader:
            return Explanation(post, code, "", {}, [], 0.0)
        model = self.model_for(code)
        if target is None:
            return model.explain(post)
        return explain_toward(model, self.targeter_for(model), post, *read_targets(target))

    def named(self, texts: Sequence[str], targets: Sequence[Target]) -> list[list[int]]:
        """For each post, the numbers of the targets that it names, in the order in which it does."""
        found: list[list[int]] = [[] for _ in texts]
        for code, rows, has_reader in self._groups(texts):
            find = MentionFinder(
                self.model_for(code).analyzer.language if has_reader else Language(Tables(code))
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
        if len(groups) == 1 and groups[0].has_reader:
            return self._answer(_Task(groups[0].code, groups[0].rows, posts, each, must_name)), []
        found, left = Predictions.empty(len(posts), self.label_set, has_targets=each is not None), []
        for group in groups:
            code, rows, has_reader = group
            if not has_reader:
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
        model = self._models[task.code]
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
