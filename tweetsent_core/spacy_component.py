"""The `tweetsent` component for spaCy pipelines.

spaCy imports this module for every pipeline that it builds, so the rest of tweetsent loads on first use.
"""

import tempfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import msgpack
from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import minibatch

from tweetsent_core.errors import InputError, PluginError

if TYPE_CHECKING:
    from tweetsent_core.predictor import Predictor

ATTRIBUTE, ENDINGS = "sentiment", ("", "_probabilities", "_lang")
SPACY_MULTILINGUAL = "xx"
SAVED_MODEL = "model.tweetsent"


@dataclass(eq=False)
class SentimentComponent:
    """Sets `doc._.sentiment`, `doc._.sentiment_probabilities` and `doc._.sentiment_lang`."""

    lang: str
    model: str | None = None
    word_files: Sequence[str] = ()
    spans_key: str | None = None
    """`doc.spans[spans_key]` holds the sentiment words."""
    attribute: str = ATTRIBUTE
    """Renames the three extensions."""

    def __post_init__(self) -> None:
        # Nothing is opened yet: a saved pipeline brings its own copies, and the originals may be gone.
        self._predictor: Predictor | None = None
        self._copies: dict[str, bytes] = {}
        _register_extensions(self.attribute)

    def __call__(self, doc: Doc) -> Doc:
        self._annotate([doc])
        return doc

    def pipe(self, docs: Iterable[Doc], batch_size: int = 1000) -> Iterator[Doc]:
        for batch in minibatch(docs, size=batch_size):
            self._annotate(batch)
            yield from batch

    def to_disk(self, path: str | Path, exclude: Iterable[str] = ()) -> None:
        self._opened()
        folder = Path(path)
        folder.mkdir(parents=True, exist_ok=True)
        # A model left by an earlier save would be taken for this pipeline's.
        (folder / SAVED_MODEL).unlink(missing_ok=True)
        for name, content in self._copies.items():
            (folder / name).write_bytes(content)

    def from_disk(self, path: str | Path, exclude: Iterable[str] = ()) -> Self:
        model = Path(path, SAVED_MODEL)
        self._open(model if model.exists() else self.model, [Path(path, n) for n in self._saved_word_files])
        return self

    def to_bytes(self, exclude: Iterable[str] = ()) -> bytes:
        self._opened()
        return bytes(msgpack.packb(self._copies))

    def from_bytes(self, data: bytes, exclude: Iterable[str] = ()) -> Self:
        with tempfile.TemporaryDirectory(prefix="tweetsent-") as folder:
            for name, content in msgpack.unpackb(data).items():
                if name not in (SAVED_MODEL, *self._saved_word_files):
                    raise InputError("These bytes are from a tweetsent component with another config.")
                Path(folder, name).write_bytes(content)
            return self.from_disk(folder)

    def __setstate__(self, state: dict[str, Any]) -> None:
        # Extensions belong to a process, and this may be a new one.
        vars(self).update(state)
        _register_extensions(self.attribute)

    @property
    def _saved_word_files(self) -> list[str]:
        return [f"words-{number}.txt" for number in range(len(self.word_files))]

    def _annotate(self, docs: Sequence[Doc]) -> None:
        for doc, answer in zip(docs, self._opened().predict([doc.text for doc in docs]), strict=True):
            values = answer.label, answer.probabilities, answer.language
            for ending, value in zip(ENDINGS, values, strict=True):
                doc._.set(self.attribute + ending, value or None)
            if self.spans_key:
                words = self._sentiment_words(doc, answer.language) if answer.label else []
                doc.spans[self.spans_key] = words

    def _sentiment_words(self, doc: Doc, lang: str) -> list[Any]:
        from tweetsent_core.model.explaining import sentiment_marks
        from tweetsent_core.text.intake import post_text

        text = post_text(doc.text)
        (marks,) = sentiment_marks(self._opened().model_for(lang).analyzer([text]))
        place = _places_in(doc.text, text)
        return [
            doc.char_span(
                place[start], place[end], "positive" if sign > 0 else "negative", alignment_mode="expand"
            )
            for start, end, sign in marks
        ]

    def _opened(self) -> "Predictor":
        return self._predictor or self._open(self.model, [Path(file) for file in self.word_files])

    def _open(self, model: str | Path | None, word_files: Sequence[Path]) -> "Predictor":
        from tweetsent_core.model_choice import model_file
        from tweetsent_core.predictor import Predictor

        predictor = Predictor(self.lang, model, word_files)
        files = dict(zip(self._saved_word_files, word_files, strict=True))
        if model and (file := model_file(model)):
            files[SAVED_MODEL] = file
        self._predictor, self._copies = predictor, {name: file.read_bytes() for name, file in files.items()}
        return predictor


def _places_in(typed: str, repaired: str) -> Sequence[int]:
    """For each place in the repaired text, its end included, the place in the typed one."""
    if typed == repaired:
        return range(len(typed) + 1)
    places = []
    for _, start, end, typed_start, typed_end in SequenceMatcher(None, repaired, typed).get_opcodes():
        size, typed_size = end - start, typed_end - typed_start
        places += [typed_start + place * typed_size // size for place in range(size)]
    return [*places, len(typed)]


def _register_extensions(attribute: str) -> None:
    for name in (attribute + ending for ending in ENDINGS):
        if not Doc.has_extension(name):
            Doc.set_extension(name, default=None)
        elif any(Doc.get_extension(name)[1:]):  # a method, a getter or a setter
            raise PluginError(f"Another package computes doc._.{name}, so tweetsent can't set it.")


def make_component(
    nlp: Language,
    name: str,
    lang: str | None,
    model: str | None,
    word_files: list[str],
    spans_key: str | None,
    attribute: str,
) -> SentimentComponent:
    """With no `lang`, posts are in the pipeline's language; a multilingual pipeline detects each one's."""
    from tweetsent_core.language import AUTO
    from tweetsent_core.packs.folder import pack_folder

    lang = lang or (AUTO if nlp.lang == SPACY_MULTILINGUAL else nlp.lang)
    if lang != AUTO:
        pack_folder(lang)
    return SentimentComponent(lang, model, word_files, spans_key, attribute)


Language.factory(
    "tweetsent",
    default_config={"lang": None, "model": None, "word_files": [], "spans_key": None, "attribute": ATTRIBUTE},
    assigns=[f"doc._.{ATTRIBUTE}{ending}" for ending in ENDINGS],
    func=make_component,
)
