"""Part-of-speech tags from an installed spaCy pipeline."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from importlib.metadata import entry_points
from typing import Any, Literal, Self

import numpy as np

from tweetsent.plugin import ANY_LANGUAGE, Batch, Matrix, PluginError, UsageError, log, missing_extra
from tweetsent_plugins.features.filters import Filter, FilteredFeature
from tweetsent_plugins.features.ngrams import TermFeature, learn_terms, tfidf

PACKAGE_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_]*")
NOT_NEEDED = ["parser", "senter", "ner", "lemmatizer"]
MOST_REMEMBERED = 100_000


@cache
def installed_pipeline(name: str) -> Any:
    """Only a package that declares itself a spaCy pipeline is imported.

    The name may come from a stranger's recipe or model, and `spacy.load` would import any package by
    that name, or open any folder.
    """
    if not PACKAGE_NAME.fullmatch(name):
        raise UsageError(f"pos.pipeline: must name an installed spaCy pipeline package, not {name!r}.")
    try:
        import spacy  # noqa: F401
    except ImportError as error:
        raise missing_extra("The pos feature", "spacy") from error
    for point in entry_points(group="spacy_models", name=name):
        try:
            return point.load().load(exclude=NOT_NEEDED)
        except Exception as error:
            raise PluginError(f"The spaCy pipeline '{name}' failed to load. {error}") from error
    raise PluginError(f"The spaCy pipeline '{name}' is not installed. Run: python -m spacy download {name}")


class _Tagger:
    """Remembers its answers, since fitting, and every fold of a search, asks about the same posts."""

    def __init__(self, nlp: Any, attribute: str) -> None:
        self._nlp, self._attribute = nlp, attribute
        self._known: dict[str, list[str]] = {}

    def __call__(self, texts: Sequence[str]) -> list[list[str]]:
        known = self._known = self._known if len(self._known) < MOST_REMEMBERED else {}
        new = [text for text in dict.fromkeys(texts) if text not in known]
        docs = self._nlp.pipe(text.encode(errors="replace").decode() for text in new)
        for text, doc in zip(new, docs, strict=True):
            known[text] = [tag for token in doc if (tag := getattr(token, self._attribute))]
        return [known[text] for text in texts]


_tagger = cache(_Tagger)


@dataclass
class PartOfSpeech(FilteredFeature, TermFeature):
    """Part-of-speech tags from the spaCy `pipeline` that is named. With none, it has no columns."""

    filters: list[Filter] = field(
        default_factory=lambda: ["no_emoticons", "no_rt", "no_links", "no_hash_signs"]
    )
    pipeline: str | None = None
    # The pipeline's own tag set, or the 17 universal tags.
    tags: Literal["fine", "universal"] = "fine"
    # `count` gives log(1 + count).
    weighting: Literal["tfidf", "count"] = "tfidf"

    def fit(self, batch: Batch) -> Self:
        self.forget()
        if self.pipeline is None:
            self.version_, (self.tags_, self.idf_) = "", learn_terms([])
            return self
        nlp = installed_pipeline(self.pipeline)
        self.version_ = str(nlp.meta["version"])
        self.tags_, self.idf_ = learn_terms(self._tag(self.texts(batch)))
        if not self.tags_ and any(self.texts(batch)):
            raise UsageError(
                f"The spaCy pipeline '{self.pipeline}' gives no {self.tags} tags. "
                "Set the pos feature's 'tags' to the other kind, or name a pipeline that has a tagger."
            )
        theirs, ours = nlp.lang, batch.language.root
        if theirs != ours and ANY_LANGUAGE not in (theirs, ours):
            log.warning("The spaCy pipeline '%s' is for '%s', not '%s'.", self.pipeline, theirs, ours)
        return self

    def names(self) -> Sequence[str]:
        return self.tags_

    def transform(self, batch: Batch) -> Matrix:
        if self.pipeline is None:
            return np.zeros((len(batch), 0))
        counts = self.counts(self._tag(self.texts(batch)))
        return (tfidf(counts, self.idf_) if self.weighting == "tfidf" else counts.log1p()) * self.scale

    @cached_property
    def _tag(self) -> _Tagger:
        nlp = installed_pipeline(self.pipeline)
        if (installed := str(nlp.meta["version"])) != self.version_:
            log.warning(
                "The model was trained with %s %s, but %s is installed. Its answers may differ.",
                self.pipeline, self.version_, installed,
            )  # fmt: skip
        return _tagger(nlp, "tag_" if self.tags == "fine" else "pos_")
