"""Systems that are not tweetsent's own: a file of predictions, or a Hugging Face checkpoint."""

import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from tweetsent_core.annotation.label_column import own_column, parse_labels, post_keys
from tweetsent_core.arrays import Floats
from tweetsent_core.bench.datasets import Dataset, PostSet, with_keys_for_options
from tweetsent_core.bench.provenance import digest, file_digest
from tweetsent_core.bench.spec import Spec, SystemSpec, at_key
from tweetsent_core.bench.systems import Learner, cause_of
from tweetsent_core.errors import InputError, UsageError, choices
from tweetsent_core.io.options import DEFAULT_OPTIONS, ReadOptions
from tweetsent_core.io.posts import PostBatch, choose_reader
from tweetsent_core.io.roles import candidates, text_candidates
from tweetsent_core.io.source import input_errors, open_source
from tweetsent_core.labels import UNLABELLED, LabelSet, one_hot
from tweetsent_core.model.classifiers import Classifier
from tweetsent_core.model.results import Predictions
from tweetsent_core.packs.folder import installed_spellings
from tweetsent_core.progress import log
from tweetsent_core.reading import read_all
from tweetsent_core.registry import registry
from tweetsent_core.text.copies import cells_in_role

PREDICTION = re.compile(r"(y.?)?(pred(icted|ictions?|s)?(.?(label|class|sentiment))?|output)", re.IGNORECASE)
AROUND_A_CLASS = re.compile(r"^(p|prob[a-z]*|scores?)[\W_]|[\W_](prob[a-z]*|score)$", re.IGNORECASE)
# A column called `label` that is right more often than this was probably copied from the test file.
MOST_RIGHT = 0.98
MOST_TOKENS = 512


@dataclass(eq=False)
class Outside(Learner):
    """Stands for both the learner and its model."""

    label_set: LabelSet
    origin: dict[str, Any] = field(default_factory=dict)
    """What its answers depend on, beside its files."""
    answer: Callable[[Sequence[str]], Floats] | None = None
    notes: list[str] = field(default_factory=list)

    @cached_property
    def description(self) -> dict[str, Any]:
        return super().description | self.origin

    @cached_property
    def digest(self) -> str:
        return digest([self.description, self.notes, self.failure])

    def learn(self, train: PostSet, pool: PostSet) -> tuple[Any, int]:
        if self.failure:
            raise InputError(self.failure)
        for note in self.notes:
            log.warning("%s", note)
        return self, 0

    def predict(self, texts: list[str]) -> Predictions:
        assert self.answer
        return Predictions(self.answer(texts), [""] * len(texts), self.label_set)

    def look_up(self, said: Mapping[str, Floats]) -> None:
        self.answer = lambda texts: np.array([said[text] for text in texts], float)
        self.origin["answers_sha256"] = digest([(text, row.tolist()) for text, row in said.items()])


def outside_system(spec: Spec, system: SystemSpec, data: Dataset) -> Outside:
    """One that can't be used is returned with its `failure`, so that the other systems still run."""
    found = Outside("checkpoint" if system.checkpoint else "predictions", None, {}, True, data.spec.label_set)
    try:
        (_load_checkpoint if system.checkpoint else _read_predictions)(found, spec, system, data)
    except Exception as error:  # damaged weights raise whatever their library chooses
        found.failure = with_keys_for_options(cause_of(error))
    return found


def _load_checkpoint(found: Outside, spec: Spec, system: SystemSpec, data: Dataset) -> None:
    name, labels = str(system.checkpoint), found.label_set
    if (folder := (spec.folder / name).resolve()).is_dir():
        found.files[name := str(folder)] = file_digest(folder)
    encoder: Any = registry().create(Classifier, "encoder", model=name, max_tokens=MOST_TOKENS)
    names, version, probabilities = encoder.as_published()
    with at_key(f"The checkpoint's labels are {', '.join(names)}"):
        classes = one_hot(parse_labels(names, system.labels, labels), labels)
    if classes.any(axis=0).sum() < 2:
        raise UsageError(f"The checkpoint's labels ({', '.join(names)}) must give at least two classes.")
    found.answer = lambda texts: _shares(probabilities(texts) @ classes)
    found.origin = {"checkpoint": Path(name).name if found.files else name, "version": version}
    found.origin["labels"] = system.labels
    found.notes += _unsaid(classes, data)


def _read_predictions(found: Outside, spec: Spec, system: SystemSpec, data: Dataset) -> None:
    said: dict[str, Floats] = {}
    for test, posts in data.scored.items():
        key = next(
            (key for key in (f"{data.name}.{test}", test, data.name, "") if key in system.predictions), None
        )
        if key is None:
            raise UsageError(f"predictions: names no file for the test set '{test}' of '{data.name}'.")
        path = spec.data_folder / system.predictions[key]
        found.files[str(path)] = file_digest(path)
        # Ids may be row numbers, which the other test sets have too.
        sharers = [n for n, own in spec.data.items() for t in own.test or [test] if key in ("", n, t)]
        table, has_text = _table(path)
        with at_key(path.name):
            rows = _matched(table, has_text, posts, may_use_ids=len(sharers) <= 1)
            said |= zip(posts.texts, _answers(table, rows, system, posts, found.label_set), strict=True)
    found.look_up(said)
    answers = np.array(list(said.values()))
    found.notes += _unsaid(answers, data)
    if other := int((answers @ np.isin(found.label_set, data.spec.classes) == 0).sum()):
        found.notes.append(
            f"{other:,} of its answers are not among the classes, and count as the more positive."
        )


def _unsaid(answers: Floats, data: Dataset) -> list[str]:
    unsaid = [name for name in data.spec.classes if not answers[:, data.spec.label_set.index(name)].any()]
    note = (
        f"It never says {' or '.join(unsaid)}, so every such post counts as its mistake. "
        "To compare on the other classes alone, list them in the data set's 'classes'."
    )
    return [note] if unsaid else []


def _table(path: Path) -> tuple[PostBatch, bool]:
    """The file's rows, and whether they have texts. Without, their ids stand in for the texts."""
    spellings = installed_spellings()
    with ExitStack() as cleanup, input_errors(path.name):
        source = open_source(path, DEFAULT_OPTIONS, spellings, cleanup)
        names = choose_reader(source).schema(source).names
    if text_candidates(names, spellings):
        return read_all([path]), True
    if ids := candidates("id", names, spellings):
        return read_all([path], ReadOptions(text_column=ids[0])), False
    raise InputError(f"{path.name} needs a 'text' or an 'id' column. Rows are never matched by their order.")


def _matched(table: PostBatch, has_text: bool, posts: PostSet, may_use_ids: bool) -> list[list[int]]:
    """Each test post's rows: those with its text or, where texts were left out or cleaned, with its id."""
    ids, by_text, by_id = cells_in_role(table, "id"), dict[object, list[int]](), dict[str, list[int]]()
    for row, key in enumerate(post_keys(table.texts)):
        by_text.setdefault(key if has_text else None, []).append(row)
        by_id.setdefault(ids[row].removesuffix(".0"), []).append(row)
    rows = [by_text.get(key, []) for key in post_keys(posts.texts)]
    if may_use_ids and len(set(posts.ids) - {""}) == len(posts):
        named = [by_id.get(id_.removesuffix(".0"), []) for id_ in posts.ids]
        pairs = [(text, table.texts[own[0]]) for text, own in zip(posts.texts, named, strict=True) if own]
        agree = all(not own or set(own) & set(other) for own, other in zip(rows, named, strict=True))
        # Another set's file may have the same row numbers.
        if not has_text or (agree and 2 * sum(_resemble(*pair) for pair in pairs) > len(pairs)):
            rows = named
    if missing := [text for text, own in zip(posts.texts, rows, strict=True) if not own]:
        raise InputError(
            f"{len(missing):,} of the {len(posts):,} test posts have no prediction, such as "
            f"{missing[0][:60]!r}. Each needs a row with its text, or its id in a file for this test alone."
        )
    return rows


def _resemble(*texts: str) -> bool:
    fewer, more = sorted((set(re.findall(r"\w+", text.casefold())) for text in texts), key=len)
    return 2 * len(fewer & more) > len(fewer)


def _answers(
    table: PostBatch, rows: list[list[int]], system: SystemSpec, posts: PostSet, labels: LabelSet
) -> Floats:
    """Each test post's probabilities. A predicted label overrules those that point elsewhere."""
    names, found = table.table.column_names, _probabilities(table, system.labels, labels)
    named = [system.column] if system.column else [n for n in names if PREDICTION.fullmatch(n.strip())]
    columns = named or ([] if found.any() else candidates("label", names, table.spellings))
    if columns[1:] or not (own_column(table, columns[0]) if columns else found.any()):
        raise InputError(
            "Name its column of predictions with 'column', or say which columns hold which class's "
            f"probability with 'labels'. {choices(system.column or '', names)}"
        )
    if columns:
        said = parse_labels(own_column(table, columns[0]), system.labels, labels)
        found = np.where(
            (found.any(axis=1) & (labels.most_likely(found) == said))[:, None], found, one_hot(said, labels)
        )
    classes = np.where(found.any(axis=1), labels.most_likely(found), UNLABELLED)
    first = [own[0] for own in rows]
    if unclear := [own for own in rows if classes[own[0]] == UNLABELLED or len(set(classes[own])) > 1]:
        raise InputError(
            f"{len(unclear):,} test posts have an empty prediction, or two, as in row {unclear[0][0] + 2}."
        )
    if columns and not named and np.mean(classes[first] == posts.labels) > MOST_RIGHT:
        raise InputError(f"'{columns[0]}' seems to hold the true labels. Name the predictions with 'column'.")
    return found[first]


def _probabilities(table: PostBatch, mapping: Mapping[str, str], labels: LabelSet) -> Floats:
    """From columns that are named for classes, as `p_negative` and `NEG` are. All 0 without two of those."""
    classes = {}
    for name in table.table.column_names:
        with suppress(InputError):
            classes[name] = parse_labels(
                [name if name in mapping else AROUND_A_CLASS.sub("", name.strip())], mapping, labels
            )[0]
    if len(set(classes.values()) - {UNLABELLED}) < 2:
        return np.zeros((len(table), len(labels)))
    with suppress(ValueError):
        cells = [
            [cell.rstrip("%").replace(",", ".") or "nan" for cell in own_column(table, name)]
            for name in classes
        ]
        values = np.array(cells, float).T
        values[np.isnan(values).all(axis=1)] = 0
        if np.isfinite(values).all() and (values >= 0).all():
            return _shares(values @ one_hot(np.array(list(classes.values())), labels))
    raise InputError(f"The columns {', '.join(classes)} must hold probabilities.")


def _shares(values: Floats) -> Floats:
    return np.asarray(values / values.sum(axis=1, keepdims=True).clip(1e-30))
