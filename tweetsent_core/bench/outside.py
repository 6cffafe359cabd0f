"""Systems that are not tweetsent's own: a file of predictions, or a Hugging Face checkpoint."""

import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, nullcontext, suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from tweetsent_core.annotation.label_column import own_column, parse_labels, post_keys, spellings_of
from tweetsent_core.arrays import Floats, Ints
from tweetsent_core.bench.datasets import Dataset, PostSet
from tweetsent_core.bench.fits import collected_warnings
from tweetsent_core.bench.provenance import digest, file_digest
from tweetsent_core.bench.spec import DataSpec, Spec, SystemSpec, at_key
from tweetsent_core.bench.systems import Learner, cause_of
from tweetsent_core.errors import InputError, UsageError, choices
from tweetsent_core.io.options import DEFAULT_OPTIONS, ReadOptions
from tweetsent_core.io.posts import PostBatch, choose_reader
from tweetsent_core.io.roles import candidates, name_key, text_candidates
from tweetsent_core.io.source import input_errors, open_source
from tweetsent_core.labels import UNLABELLED, LabelParser, LabelSet, one_hot
from tweetsent_core.model.classifiers import Classifier
from tweetsent_core.model.results import Predictions
from tweetsent_core.packs.folder import installed_spellings
from tweetsent_core.progress import log
from tweetsent_core.reading import read_all
from tweetsent_core.registry import registry
from tweetsent_core.text.copies import cells_in_role

PREDICTION = re.compile(r"(y.?)?(pred(icted|ictions?|s)?(.?(label|class|sentiment))?|output)", re.IGNORECASE)
AROUND_A_CLASS = re.compile(r"^(p|prob[a-z]*|scores?)[\W_]|[\W_](prob[a-z]*|score)$", re.IGNORECASE)
CODE = re.compile(r"(label_)?\d(\.0)?", re.IGNORECASE)
# A column called `label` that is right more often than this was probably copied from the test file.
MOST_RIGHT = 0.95
MOST_TOKENS, MOST_SHOWN = 512, 5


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
        found.failure = cause_of(error)
    return found


def _load_checkpoint(found: Outside, spec: Spec, system: SystemSpec, data: Dataset) -> None:
    name, labels = str(system.checkpoint), found.label_set
    if (folder := (spec.folder / name).resolve()).is_dir():
        found.files[name := str(folder)] = file_digest(folder)
    elif name.startswith((".", "/", "~")) or name.count("/") > 1:
        raise InputError(f"There is no folder {folder}.")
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
        keys = (key for key in (f"{data.name}.{test}", test, data.name, "") if key in system.predictions)
        if (key := next(keys, None)) is None:
            raise UsageError(f"predictions: names no file for the test set '{test}' of '{data.name}'.")
        path = spec.data_folder / system.predictions[key]
        found.files[str(path)] = file_digest(path)
        # Ids may be row numbers, which the other test sets have too.
        sharers = [n for n, own in spec.data.items() for t in own.test or [test] if key in ("", n, t)]
        with collected_warnings() as warned:
            table, has_text = _table(path)
        with at_key(path.name):
            rows = _matched(table, has_text, posts, may_use_ids=len(sharers) <= 1)
            answers, columns = _answers(table, rows, system, posts.labels, data.spec)
        said |= zip(posts.texts, answers, strict=True)
        found.notes += [*warned, f"Its answers are read from {columns} in {path.name}."]
    found.look_up(said)
    answers = np.array(list(said.values()))
    found.notes += _unsaid(answers, data)
    if other := int((answers @ np.isin(found.label_set, data.spec.classes) == 0).sum()):
        found.notes.append(f"{other:,} answers are not among the classes, and count as the more positive.")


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
    table: PostBatch, rows: list[list[int]], system: SystemSpec, gold: Ints, data: DataSpec
) -> tuple[Floats, str]:
    """Each test post's probabilities, and the columns that they come from."""
    first, labels = [own[0] for own in rows], data.label_set
    readings, is_named = _readings(table, system, data)
    (columns, whole), *rivals = readings.items()
    found, said = whole[first], (classes := _likeliest(whole, labels))[first]
    for own in rows:
        if (is_empty := classes[own[0]] == UNLABELLED) or len(set(classes[own])) > 1:
            fault = "an empty prediction" if is_empty else "different predictions"
            numbers = " and ".join(str(row + 2) for row in own[:MOST_SHOWN])
            raise InputError(f"A test post has {fault} in {columns}: see row {numbers}.")
    if not is_named and np.mean(said == gold) > MOST_RIGHT:
        others = " or ".join(rival for rival, _ in rivals) or "NAME"
        raise InputError(f"{columns} seems to hold the true labels. Give the predictions' column: {others}.")
    for rival, shares in ((rival, shares[first]) for rival, shares in rivals):
        theirs = _likeliest(shares, labels)
        # Rounded probabilities may be tied, and a row may lack them.
        differs = (theirs != said) & (shares[np.arange(len(said)), said] != shares.max(axis=1))
        if differs.any() and not system.column and (theirs != gold).any():
            raise InputError(
                f"Its predictions could be {columns} or {rival}, which differ on {differs.sum():,} test "
                f"posts. Choose one, as in column: {rival}"
            )
        if rival.startswith("[") and not differs.any():
            found, columns = np.where((theirs == said)[:, None], shares, found), f"{columns} and {rival}"
    return found, columns


def _readings(table: PostBatch, system: SystemSpec, data: DataSpec) -> tuple[dict[str, Floats], bool]:
    """The ways to read the answers, the likeliest first, and whether its name says that it is the one."""
    names, labels = table.table.column_names, data.label_set
    chosen = [name.strip() for name in system.column.split(",")] if system.column else []
    for name in (name for name in chosen if not own_column(table, name)):
        raise InputError(f"It has no column '{name}'. {choices(name, names)}")
    named = [] if chosen[1:] else chosen or [name for name in names if PREDICTION.fullmatch(name.strip())]
    scores = {}
    with suppress(InputError) if named else nullcontext():
        scores = _probabilities(table, chosen if chosen[1:] else names, system.labels, labels)
    usual = [] if chosen else candidates("label", names, table.spellings)
    if not (named or scores or usual):
        raise InputError(
            "Name its column of predictions with 'column', or say which columns hold which class's "
            f"probability with 'labels'. {choices('', names)}"
        )

    def reading(name: str) -> Floats:
        cells = [cell.removeprefix("__label__") for cell in own_column(table, name)]  # fastText's
        return one_hot(parse_labels(cells, system.labels, labels), labels)

    found = {f"'{name}'": reading(name) for name in named or ([] if scores else usual)} | scores
    # Beside a column that is named as predictions, these hold the true labels.
    no_rivals = {name_key(name) for name in (*usual, *(data.label_column or "").split(",")) if named}
    no_rivals |= {name_key(name) for listed in scores for name in listed.split(", ")}
    for name in (name for name in names if not chosen and name_key(name) not in no_rivals):
        cells = own_column(table, name)
        are_codes = len(set(cells)) == len(data.classes) and all(map(CODE.fullmatch, cells))
        if LabelParser(labels, spellings_of(labels), system.labels).knows(cells) or (are_codes and not named):
            with at_key(f"'{name}' could be the predictions too. If not, name those with 'column'"):
                found[f"'{name}'"] = reading(name)
    return found, bool(named or scores)


def _probabilities(
    table: PostBatch, names: list[str], mapping: Mapping[str, str], labels: LabelSet
) -> dict[str, Floats]:
    """From columns that are named for classes, as `p_negative` and `NEG` are. Empty without two of those."""
    classes = {}
    for name in names:
        with suppress(InputError):
            bare = name if name in mapping else AROUND_A_CLASS.sub("", name.strip())
            classes[name] = parse_labels([bare], mapping, labels)[0]
    if len(set(classes.values()) - {UNLABELLED}) < 2:
        return {}
    listed, is_one = f"[{', '.join(classes)}]", len(set(classes.values())) == len(classes)
    with suppress(ValueError):
        cells = [[c.rstrip("%").replace(",", ".") or "nan" for c in own_column(table, n)] for n in classes]
        values = np.array(cells, float).T
        values[np.isnan(values).all(axis=1)] = 0
        if np.isfinite(values).all() and (values >= 0).all() and (mapping or is_one):
            return {listed: _shares(values @ one_hot(np.array(list(classes.values())), labels))}
    raise InputError(f"{listed} must hold probabilities, one for each class. Or name others with 'column'.")


def _likeliest(probabilities: Floats, labels: LabelSet) -> Ints:
    return np.where(probabilities.any(axis=1), labels.most_likely(probabilities), UNLABELLED)


def _shares(values: Floats) -> Floats:
    return np.asarray(values / values.sum(axis=1, keepdims=True).clip(1e-30))
