"""The shipped encoders on ONNX Runtime, as a classifier and as a feature. tools/shipped makes their files.

They need neither PyTorch nor a network.
"""

import json
import math
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import groupby, pairwise
from pathlib import Path
from typing import Annotated, Any, ClassVar, Final, Literal, Self

import numpy as np

from tweetsent.plugin import (
    ANY_LANGUAGE,
    HIDDEN,
    Batch,
    Feature,
    Flag,
    Floats,
    Kind,
    Positive,
    PretrainedClassifier,
    Range,
    Share,
    UsageError,
    softmax,
    stage,
    usable_cores,
)
from tweetsent_plugins import RESOURCES
from tweetsent_plugins.classifiers.linear import MaximumEntropy
from tweetsent_plugins.normalizers.stand_ins import NON_ANSWER, PERSON

# Stored models name their encoder, so a retrained one must get a new name.
EncoderName = Literal["multilingual-1", "multilingual-2", "topics-1"]
SHIPPED_ENCODER: Final = "multilingual-2"
SMALL_ENCODER: Final = "multilingual-1"
TOPIC_ENCODER: Final = "topics-1"
ENCODERS = RESOURCES / "encoders"
GRAPH, TOPIC_GRAPH, TOKENIZER, HEADS = "encoder.onnx", "topics.onnx", "tokenizer.json", "heads.json"
LONGEST_WINDOW = 128
SENTENCE_ENDS = (".", "!", "?", "…", "。", "।", "؟")
Window = tuple[int, ...]

# Posts of one length are encoded together, so a step must be large enough to hold many of each.
POSTS_PER_STEP = 2_048
MASK = "<mask>"
# A word that the user scored is replaced by the one of these with its score. They work in any language.
SCORED_WORDS = {
    -4: "horrible",
    -3: "terrible",
    -2: "bad",
    -1: "poor",
    1: "nice",
    2: "good",
    3: "great",
    4: "perfect",
}
# No space goes before these.
CLINGING = ".,!?:;"


class Network:
    """Reads a long post in windows of whole sentences."""

    # Windows of one length share a run, up to about this many pieces.
    pieces_per_run = 256
    # ONNX Runtime's fused step is twenty times slower than the two that it replaces.
    disabled_optimizers: Sequence[str] = ("SkipLayerNormFusion",)

    def __init__(self, graph: Path, heads: dict[str, Any]) -> None:
        import onnxruntime
        from tokenizers import Tokenizer

        # For a program that loaded it before tweetsent, and for the builds that ignore the environment.
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(
            str(graph), options, ["CPUExecutionProvider"], disabled_optimizers=list(self.disabled_optimizers)
        )
        self._tokenizer = Tokenizer.from_file(str(graph.with_name(TOKENIZER)))
        self._unknown = self._tokenizer.token_to_id("<unk>")
        self.width: int = self._session.get_outputs()[0].shape[1]
        self.heads = heads

    def vectors(self, sentences: Sequence[str]) -> Floats:
        """A row for each sentence. It is NaN where most of the sentence is in a script with no pieces."""
        windows = {sentence: self.windows(sentence) for sentence in dict.fromkeys(sentences)}
        read = self.read({window for own in windows.values() for window in own})
        found = np.full((len(sentences), self.width), np.nan, np.float32)
        for row, own in enumerate(map(windows.__getitem__, sentences)):
            if own:
                found[row] = (
                    read[own[0]] if len(own) == 1 else self.pooled(own, np.array([read[w] for w in own]))
                )
        return found

    def windows(self, sentence: str) -> list[Window]:
        """As few as will hold it, of about one size, and cut where a sentence ends if one ends near."""
        if not (encoded := self._encoded(sentence)):
            return []
        (opening, *pieces, closing), room = encoded.ids, LONGEST_WINDOW - 2
        cuts, tokens = [0], encoded.tokens[1:] if len(pieces) > room else []
        while (left := len(pieces) - cuts[-1]) > room:
            even = cuts[-1] + math.ceil(left / math.ceil(left / room))
            places = range(cuts[-1] + room // 4, cuts[-1] + room + 1)
            cuts.append(
                min(places, key=lambda at: (not tokens[at - 1].endswith(SENTENCE_ENDS), abs(at - even)))
            )
        return [(opening, *pieces[start:end], closing) for start, end in pairwise([*cuts, len(pieces)])]

    def read(self, windows: set[Window]) -> dict[Window, Floats]:
        runs = list(self._runs(windows))
        if len(runs) > 1 and (cores := usable_cores()) > 1:
            with ThreadPoolExecutor(cores) as threads:
                outputs = list(threads.map(self._run, runs))
        else:
            outputs = list(map(self._run, runs))
        return {
            w: row for run, rows in zip(runs, outputs, strict=True) for w, row in zip(run, rows, strict=True)
        }

    def pooled(self, windows: list[Window], vectors: Floats) -> Floats:
        """A long post's vector. A window with an opinion counts for more than one of plain facts."""
        head = self.heads["post"]
        opinion = 1 - softmax(head_scores(vectors, head["coef"], head["intercept"]))[:, 1]
        weights = np.sqrt(list(map(len, windows))) * opinion
        mean: Floats = np.average(vectors, axis=0, weights=weights)
        return mean

    def _runs(self, windows: set[Window]) -> Iterator[list[Window]]:
        """The longest come first, so that no thread is left with one at the end."""
        for length, group in groupby(sorted(windows, key=len, reverse=True), len):
            alike = list(group)
            count = min(math.ceil(len(alike) * length / self.pieces_per_run), len(alike))
            yield from (alike[start::count] for start in range(count))

    def _run(self, windows: list[Window]) -> Floats:
        places = np.arange(len(windows[0]), dtype=np.int64)[None]
        found: Floats = self._session.run(None, {"pieces": np.array(windows, np.int64), "places": places})[0]
        return found

    def _encoded(self, sentence: str) -> Any:
        """None if it is mostly in a script with no pieces."""
        encoded = self._tokenizer.encode(sentence)
        if self._unknown in encoded.ids:
            spans = zip(encoded.ids, encoded.offsets, strict=True)
            unknown = "".join(sentence[start:end] for piece, (start, end) in spans if piece == self._unknown)
            if sum(map(str.isalpha, unknown)) > max(sum(map(str.isalpha, sentence)) / 2, 3):
                return None
        return encoded


class SmallNetwork(Network):
    """Reads a long post by its opening and its end."""

    # Its int8 scales are set for each run, so posts that shared one would sway each other.
    pieces_per_run = 1
    disabled_optimizers: Sequence[str] = ()
    OPENING_PIECES, CLOSING_PIECES, MOST_CHARACTERS = 64, 32, 2_000

    def windows(self, sentence: str) -> list[Window]:
        if len(sentence) > self.MOST_CHARACTERS:
            sentence = f"{sentence[: self.MOST_CHARACTERS // 2]} {sentence[-self.MOST_CHARACTERS // 2 :]}"
        if not (encoded := self._encoded(sentence)):
            return []
        pieces = encoded.ids
        pieces[self.OPENING_PIECES : -self.CLOSING_PIECES] = []
        return [tuple(pieces)]


class TopicNetwork(SmallNetwork):
    """Its graph takes the embeddings and the lower layers from the small encoder's file beside it."""

    disabled_optimizers = Network.disabled_optimizers


def unit(vectors: Floats) -> Floats:
    """Each row at length one. A row of zeros stays so."""
    scaled: Floats = vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)
    return scaled


def head_scores(vectors: Floats, coef: Floats, intercept: Floats) -> Floats:
    # Unlike BLAS, einsum adds in one order whatever the batch's size.
    scores: Floats = np.einsum("pv,cv->pc", vectors.astype(float), coef) + intercept
    return scores


@cache
def network(name: EncoderName) -> Network:
    """Every language's model shares it."""
    if name == TOPIC_ENCODER:
        return TopicNetwork(ENCODERS / SMALL_ENCODER / TOPIC_GRAPH, {})
    heads = json.loads((ENCODERS / name / HEADS).read_bytes())
    return (SmallNetwork if name == SMALL_ENCODER else Network)(ENCODERS / name / GRAPH, heads)


@dataclass
class Multilingual(PretrainedClassifier):
    """A shipped encoder: with its own sentiment head in a `blend`, or with one learned from labels."""

    encoder: EncoderName = SHIPPED_ENCODER
    # The `target` head reads posts that `mentions.marked` has marked.
    head: Literal["post", "target"] = "post"
    # A new head is fitted as `maxent` is.
    c: Positive = 0.1
    balance: Share = 1.0
    # On such posts a linear model is right at least as often as `multilingual-2`.
    few_words: Annotated[int, Range(0)] = 5

    former_defaults: ClassVar[Mapping[str, Any]] = {"few_words": 0}

    def vectors(self, batch: Batch) -> Floats:
        texts, encode = sentences(batch), network(self.encoder).vectors
        if len(texts) <= POSTS_PER_STEP:
            return encode(texts)
        parts = []
        with stage("Reading with the encoder", len(texts)) as advance:
            for start in range(0, len(texts), POSTS_PER_STEP):
                parts.append(encode(texts[start : start + POSTS_PER_STEP]))
                advance(len(parts[-1]))
        return np.concatenate(parts)

    def pretrained_scores(self, vectors: Floats, lang: str) -> Floats:
        head = self._head(self.head)
        scale, shifts = head["calibration"].get(lang) or head["calibration"][ANY_LANGUAGE]
        scores: Floats = head_scores(vectors, head["coef"], head["intercept"]) * scale + shifts
        return scores

    def target_scores(self, marked: Batch) -> Floats:
        return replace(self, head="target").pretrained_scores(self.vectors(marked), marked.language.root)

    def target_base_weight(self) -> float:
        return float(self._head("target")["base_weight"])

    def learn(self, features: Batch, soft_labels: Floats) -> None:
        vectors = np.nan_to_num(self.vectors(features))
        head = MaximumEntropy(self.c, self.balance).fit_soft_labels(
            vectors, soft_labels, self.classes_.tolist()
        )
        self.coef_, self.intercept_ = head.coef_, head.intercept_

    def probabilities(self, features: Batch) -> Floats:
        vectors = self.vectors(features)
        if self.learned():
            return softmax(head_scores(vectors, self.coef_, self.intercept_))
        return softmax(self.pretrained_scores(vectors, features.language.root))

    def _head(self, name: str) -> Any:
        if not (heads := network(self.encoder).heads):
            raise UsageError(
                f"The encoder '{self.encoder}' knows no sentiment. It only serves to learn from labels."
            )
        return heads[name]


def small_encoder() -> Multilingual:
    """The quicker encoder, which keeps more of a post's subject and emotion than the one in `accurate`."""
    return Multilingual(encoder=SMALL_ENCODER)


def sentences(batch: Batch) -> list[str]:
    """Each post's normalised words as one text for the encoder.

    Links are left out, and a run of one emoji, mark or stand-in is written once.
    """
    words, found, parts, last = batch.vocabulary.words, [], list[str](), ""
    scores = batch.language.lexicon.score[batch.entries]
    grades = (np.sign(scores) * np.maximum(np.abs(scores).round(), 1)).tolist()
    for number, flags, grade in zip(batch.ids.tolist(), batch.flags.tolist(), grades, strict=True):
        word = words[number]
        text, kind = word.text, word.kind
        if kind == Kind.END:
            found.append("".join(parts).strip().encode(errors="replace").decode())
            parts, last = [], ""
            continue
        if word in (PERSON, HIDDEN):
            text = SCORED_WORDS.get(grade, MASK)
        elif word == NON_ANSWER:
            text = "n/a"
        elif kind == Kind.MENTION:
            text = "@user"
        elif kind == Kind.PUNCTUATION:
            text = text[:3]
        elif flags & Flag.TITLE:
            text = text[:1].upper() + text[1:]
        if kind != Kind.LINK and (text != last or kind == Kind.WORD):
            parts.append(text if kind == Kind.PUNCTUATION and text[0] in CLINGING else f" {text}")
            last = text
    return found


@dataclass
class Embeddings(Feature):
    """The shipped encoder's embedding of the post. Slow, and its values can be negative."""

    encoder: PretrainedClassifier = field(default_factory=small_encoder)
    # The embedding's length, where that of `words` is about 1.
    scale: Positive = 2.0

    uses_all_cores: ClassVar[bool] = True

    def fit(self, batch: Batch) -> Self:
        self.width_ = self.encoder.vectors(batch.analyzer([""])).shape[1]
        return self

    def names(self) -> list[str]:
        return [f"dimension {number}" for number in range(1, self.width_ + 1)]

    def transform(self, batch: Batch) -> Floats:
        """A post in a script that the encoder can't read gets zeros, and is left to the other features."""
        vectors = np.nan_to_num(self.encoder.vectors(batch))
        lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
        scaled: Floats = vectors * (self.scale / np.maximum(lengths, 1e-9))
        return scaled

    def evidence(self, post: Batch, weights: Floats) -> Iterator[tuple[str, Floats]]:
        yield "the whole post", self.transform(post)[0] @ weights
