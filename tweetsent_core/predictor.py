"""Labels posts with the rules, a shipped model or a model file, in one language or whichever each is in."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import compress
from typing import TYPE_CHECKING, Any, overload

from tweetsent_core.errors import UsageError
from tweetsent_core.in_parts import InParts, Part
from tweetsent_core.inputs import Files, Llm, Overrides, Post, index_of, is_one_post, one_post
from tweetsent_core.kept import with_kept
from tweetsent_core.language import ANY_LANGUAGE, AUTO, Language
from tweetsent_core.model.blend import BlendedModel
from tweetsent_core.model.model import POSTS_PER_BATCH, SCRIPTS, Model
from tweetsent_core.model.results import Explanation, Prediction, Predictions
from tweetsent_core.model.targets import (
    Targeter,
    Targets,
    default_targeter,
    each_target,
    explain_toward,
    learned_targeter,
    predict_toward,
)
from tweetsent_core.model_choice import ModelChoice, ModelSource, local_model
from tweetsent_core.packs.folder import pack_folder, read_settings
from tweetsent_core.packs.tables import Tables
from tweetsent_core.progress import log
from tweetsent_core.public import public
from tweetsent_core.registry import registry
from tweetsent_core.text.detection import Detector, Group, fit_languages, in_other_scripts, words_to_read
from tweetsent_core.text.intake import checked_texts, post_text
from tweetsent_core.text.mentions import MentionFinder, Target, composed, read_targets
from tweetsent_core.text.vocabulary import SplitTexts
from tweetsent_core.views import Shown

if TYPE_CHECKING:
    from tweetsent_core.llm.doubts import SecondOpinion

ONE_TARGET = str, Target


@public
class Predictor(InParts[Predictions], Shown):
    """Label posts with the model for each one's language, which is loaded when it is first needed.

    Unlike `predict`, it doesn't look for changes to the files that it has loaded.

    Args:
        lang: A pack's code, or "auto" to detect each post's language.
        model: None for each pack's shipped model (its rules, if it has none), a recipe that needs no training
            such as "rules" or "accurate", a model file, a model, or a list with one for each language.
        word_files: Files of your own words, which overrule the model.
        overrides: Changes to the recipe that `model` names, as a dict or as `key=value` strings.
        targeter: The plugin that turns a model toward a target. By default, the one that suits the model.

    Attributes:
        lang: The language that every post is read in, or "auto".
        label_set: The labels that it chooses between.

    Example:
        >>> rules = tweetsent.Predictor("en", "rules")
        >>> rules.predict(["not bad at all", "not good"]).labels
        ['positive', 'negative']
    """

    def __init__(
        self,
        lang: str = AUTO,
        model: ModelSource | ModelChoice = None,
        word_files: Files = (),
        overrides: Overrides = (),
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
        # Workers recognise a predictor by its pickle, which must not change once posts have been split.
        return {name: value for name, value in vars(self).items() if name != "_detector"}

    @overload
    def predict(self, texts: Post, targets: Targets | None = None, llm: Llm = None) -> Prediction: ...  # type: ignore[overload-overlap]
    @overload
    def predict(
        self, texts: Iterable[object], targets: Targets | None = None, llm: Llm = None
    ) -> Predictions: ...
    @public
    def predict(
        self, texts: Any, targets: Targets | None = None, llm: Llm = None
    ) -> Prediction | Predictions:
        """Label one post, or many. A post whose words no model reads gets no answer.

        Args:
            texts: A post, or a list, Series or Arrow array of posts. None and NaN are empty posts.
            targets: One target for all posts, such as "Zuvira=@zuvira,ZVA": a post that doesn't name it gets
                no answer. Or each post's own target: a post that doesn't name it is read whole.
            llm: A `LargeModel`, or a function from posts to labels, to ask about the least sure posts.

        Example:
            >>> tweetsent.Predictor().predict("me encanta este hotel").label
            'positive'
        """
        is_one = is_one_post(texts)
        found = self._whole(posts := [post_text(texts)] if is_one else checked_texts(texts), targets)
        if llm is not None:
            found = self._second_opinion(llm).on(posts, targets, found)
        if is_one:
            return found[0]
        found.index = index_of(texts)
        return found

    @public
    def explain(self, text: object, target: str | None = None) -> Explanation:
        """Show why a post gets its label.

        Args:
            text: One post.
            target: A name, or "NAME=alias,alias", to explain the sentiment toward.

        Example:
            >>> [word.text for word in tweetsent.Predictor("en").explain("a lovely crew").words]
            ['lovely']
        """
        post = post_text(one_post(text))
        ((code, _, has_model),) = self._groups([post])
        unread = self._unread(self._models[code], self._detector.split([post])) if has_model else {0: code}
        if unread:
            return Explanation(post, unread[0], "", {}, [], 0.0)
        model = self._models[code]
        if target is None:
            return model.explain(post)
        return explain_toward(model, self._targeter or default_targeter(model), post, *read_targets(target))

    def named(self, texts: Sequence[str], targets: Sequence[Target]) -> list[list[int]]:
        """List, for each post, the places in `targets` of those that it names, in its own order.

        Args:
            texts: The posts.
            targets: The names to look for.
        """
        found: list[list[int]] = [[] for _ in texts]
        for code, rows, has_model in self._groups(posts := self._detector.split(texts)):
            language = self._models[code].analyzer.language if has_model else Language(Tables(code))
            find = MentionFinder(language)
            for row in rows:
                text = (
                    find.plain(texts[row], targets)[0] if texts[row] in posts.plain else composed(texts[row])
                )
                found[row] = list(dict.fromkeys(each.target for each in find(text, targets)))
        return found

    @public
    def model_for(self, lang: str) -> Model:
        """Return the model that reads a language.

        Args:
            lang: The language's code.
        """
        return self._models[lang]

    @property
    def uses_all_cores(self) -> bool:
        """Tell whether a loaded model has threads of its own."""
        return self._models.uses_all_cores

    def _second_opinion(self, llm: Any) -> "SecondOpinion":
        from tweetsent_core.llm.asking import large_model
        from tweetsent_core.llm.doubts import SecondOpinion

        return SecondOpinion(large_model(llm), self._models.codebook(), self.label_set, self._models.name)

    def _headline(self) -> str:
        languages = self._models.languages if self.lang == AUTO else [self.lang]
        return f"labels posts in {', '.join(languages)} as {', '.join(self.label_set)}"

    def _whole(self, posts: Sequence[str], targets: Targets | None) -> Predictions:
        if len(posts) <= POSTS_PER_BATCH:
            return self._of_part((posts, targets))
        found = Predictions.empty(len(posts), self.label_set, has_targets=targets is not None)
        column = (
            None if targets is None or isinstance(targets, ONE_TARGET) else each_target(targets, len(posts))
        )
        for start in range(0, len(posts), POSTS_PER_BATCH):
            part = slice(start, start + POSTS_PER_BATCH)
            found.put(range(len(posts))[part], self._whole(posts[part], column[part] if column else targets))
        return found

    def _of_part(self, part: Part) -> Predictions:
        posts, targets = self._detector.split(part[0]), part[1]
        each = None if targets is None else each_target(targets, len(posts))
        answered, unread = [], dict[int, str]()
        for code, rows, has_model in self._groups(posts):
            if not has_model:
                unread |= dict.fromkeys(rows, code)
                continue
            model, own = self._models[code], posts.taken(rows)
            if left_out := self._unread(model, own):
                unread |= {rows[at]: language for at, language in left_out.items()}
                own = posts.taken(rows := [row for row in rows if row not in unread])
            aimed = each and [each[row] for row in rows]
            answered.append((rows, self._read(model, own, aimed, isinstance(targets, ONE_TARGET))))
        if len(answered) == 1 and not unread:
            return answered[0][1]
        found = Predictions.empty(len(posts), self.label_set, has_targets=each is not None)
        for rows, answers in answered:
            found.put(rows, answers)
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
            # With "auto", detection has already set aside posts in other scripts.
            # A trained encoder may know any script, and so may an older model with no word lists.
            has_lists = tables.wordfreq or tables.lexicon
            scripts = tables.scripts if has_lists else getattr(model, "about", {}).get(SCRIPTS)
            is_settled = (self.lang == AUTO and has_lists) or (model.uses_all_cores and not is_blend)
            if is_settled or scripts is None or not (rows := in_other_scripts(posts, scripts)):
                return {}
        lists = None if reads_words else self._detector.lists
        plain = zip(rows, posts.plain_at(rows), strict=True)
        words = {row: found for row, post in plain if (found := words_to_read(post, lists))}
        if checked and words:
            fits = fit_languages(list(words.values()), checked)
            words = dict(compress(words.items(), ~fits))
        return dict.fromkeys(words, ANY_LANGUAGE if reads_words else model.lang)

    def _read(
        self, model: Model, posts: SplitTexts, targets: list[Target] | None, must_name: bool
    ) -> Predictions:
        if targets is not None:
            return predict_toward(model, self._targeter or default_targeter(model), posts, targets, must_name)
        if not self._has_warned and learned_targeter(model):
            self._has_warned = True
            log.warning("This model learned sentiment toward a target. Give --target or --target-column.")
        return model.answers(posts)

    def _groups(self, posts: Sequence[str]) -> list[Group]:
        if self.lang != AUTO:
            return [Group(self.lang, range(len(posts)), True)]
        return self._detector.groups(posts, self._models.languages, self._models.catch_all)

    @cached_property
    def _detector(self) -> Detector:
        return Detector(packless=self._models.packless)


@overload
def predict(  # type: ignore[overload-overlap]
    texts: Post,
    lang: str = AUTO,
    model: ModelSource = None,
    word_files: Files = (),
    overrides: Overrides = (),
    *,
    targets: Targets | None = None,
    llm: Llm = None,
) -> Prediction: ...
@overload
def predict(
    texts: Iterable[object],
    lang: str = AUTO,
    model: ModelSource = None,
    word_files: Files = (),
    overrides: Overrides = (),
    *,
    targets: Targets | None = None,
    llm: Llm = None,
) -> Predictions: ...
def predict(
    texts: Any,
    lang: str = AUTO,
    model: ModelSource = None,
    word_files: Files = (),
    overrides: Overrides = (),
    *,
    targets: Targets | None = None,
    llm: Llm = None,
) -> Prediction | Predictions:
    """Label one post, or many, as negative, neutral or positive, or with a model's own classes.

    Models stay loaded between calls, until a file that they were read from changes.

    Args:
        texts: A post, or a list, Series or Arrow array of posts. None and NaN are empty posts.
        lang: A pack's code, or "auto" to detect each post's language.
        model: None for the shipped models, "accurate", "rules", a model or its file, or a list of those.
        word_files: Files of your own words, which overrule the model.
        overrides: Changes to the recipe that `model` names, as a dict or as `key=value` strings.
        targets: One target for all posts, such as "Zuvira=@zuvira,ZVA": a post that doesn't name it gets no
            answer. Or each post's own target: a post that doesn't name it is read whole.
        llm: A `LargeModel`, or a function from posts to labels, to ask about the least sure posts. With it,
            the default model is "accurate".

    Returns:
        A `Prediction` for one post, and `Predictions` for many.

    Example:
        >>> tweetsent.predict("What a great flight").label
        'positive'
        >>> tweetsent.predict(["I love it", "odio este hotel"]).labels
        ['positive', 'negative']
    """
    choice = lang, local_model(model, llm), word_files, overrides
    found: Prediction | Predictions = with_kept(Predictor, choice, lambda p: p.predict(texts, targets, llm))
    return found


def explain(
    text: object,
    lang: str = AUTO,
    model: ModelSource = None,
    word_files: Files = (),
    overrides: Overrides = (),
    *,
    target: str | None = None,
) -> Explanation:
    """Show why a post gets its label: each sentiment word, the rules that changed it, and a model's weights.

    Args:
        text: One post.
        lang: A pack's code, or "auto" to detect each post's language.
        model: None for the shipped models, "accurate", "rules", a model or its file, or a list of those.
        word_files: Files of your own words, which overrule the model.
        overrides: Changes to the recipe that `model` names, as a dict or as `key=value` strings.
        target: A name, or "NAME=alias,alias", to explain the sentiment toward.

    Example:
        >>> why = tweetsent.explain("not good", "en", "rules")
        >>> why.label, why.words[0].text, why.words[0].score < 0
        ('negative', 'good', True)
    """
    choice = lang, model, word_files, overrides
    found: Explanation = with_kept(Predictor, choice, lambda kept: kept.explain(text, target))
    return found
