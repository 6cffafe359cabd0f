"""Reads the labels in files of posts, and keeps those that teach apart from those that audit."""

import re
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import compress, zip_longest
from pathlib import Path
from typing import Any

import numpy as np

from tweetsent_core.annotation.journal import AUDIT, AUDIT_ROW, MARK, key_of
from tweetsent_core.annotation.ratings import cut_ratings, rating_of
from tweetsent_core.arrays import Bools, Ints
from tweetsent_core.errors import InputError, UsageError
from tweetsent_core.inputs import as_texts, cells_of, is_column
from tweetsent_core.io.arrays import filled_text
from tweetsent_core.io.options import DEFAULT_OPTIONS, ReadOptions
from tweetsent_core.io.posts import PostBatch, joined
from tweetsent_core.io.roles import FileRoles, candidates
from tweetsent_core.labels import LABELS, MISSING, PYTHON_NONE, UNLABELLED, LabelParser, LabelSet, label_key
from tweetsent_core.model.agreement import tally
from tweetsent_core.model.model import Model, TrainedModel
from tweetsent_core.model.results import ANSWERED_BY, BY_LLM
from tweetsent_core.model.seeding import FILE, Posts
from tweetsent_core.packs.folder import label_spellings
from tweetsent_core.progress import log
from tweetsent_core.reading import read_all
from tweetsent_core.registry import registry
from tweetsent_core.text.copies import copies_of, files_of

Paths = Sequence[str | Path]
Meanings = Mapping[str, str | int] | None
# Such as #NAME? and #DIV/0!, also with an opening mark and a translated word.
SPREADSHEET_ERROR = re.compile(r"#(?:[¿¡][A-Z]+[?!]|NAME\?|(?:VALUE|REF|DIV/0|NUM|NULL|ERROR|SPILL)!|N/A)")
# A model's `about` keeps, under this key, the last digits of the keys of the posts that taught it, so that
# they can be refused as its audit. So few digits don't reveal a post.
TAUGHT, DIGITS, MOST_TRACED = "taught", 6, 5_000
# A person hardly agrees with a large model on so many doubtful posts in a row.
FEWEST_COPIED = 30
ANNOTATOR = re.compile(r"\W*_?(annotator|rater|coder|worker|judge|labell?er).?(id|name)?", re.IGNORECASE)
ANSWER_COLUMN = re.compile(r"prediction(?:_input|_\d+)*$", re.IGNORECASE)


def is_post(text: str) -> bool:
    """Not blank, and not what a spreadsheet left where it took a post for a formula."""
    return bool(text := text.strip()) and not SPREADSHEET_ERROR.fullmatch(text)


def spellings_of(label_set: LabelSet) -> Mapping[str, str]:
    """Packs say how their languages write the sentiment labels."""
    return label_spellings() if label_set.is_sentiment else {}


def own_column(posts: PostBatch, name: str) -> list[str]:
    """The cells of one of the columns that tweetsent writes, in any letter case. Empty if it isn't there."""
    found = candidates("label", posts.table.column_names, posts.spellings, name)
    return [cell.strip() for cell in filled_text(posts.table[found[0]]).to_pylist()] if found else []


def is_corpus(posts: PostBatch) -> bool:
    return {"confidence", "origin"} <= set(posts.table.column_names)


def _are_replies(posts: PostBatch, labels: Sequence[str]) -> bool:
    """Whether the labels are the answers of `predict --llm`, renamed or copied."""
    names = posts.table.column_names
    answers = list(filter(ANSWER_COLUMN.search, names))
    for name in (name for name in names if ANSWERED_BY in name.lower()):
        rows = [n for n, by in enumerate(own_column(posts, name)) if by.startswith(BY_LLM) and labels[n]]
        is_renamed = not own_column(posts, name.lower().replace(ANSWERED_BY, "prediction"))
        is_copy = len(rows) >= FEWEST_COPIED and any(
            all(said[n] == labels[n].strip() for n in rows)
            for said in map(partial(own_column, posts), answers)
        )
        if rows and (posts.columns["label"] in answers or is_renamed or is_copy):
            return True
    return False


def _label_columns(posts: PostBatch) -> list[list[str]]:
    """The cells of each annotator."""

    def column_of(place: int, roles: FileRoles) -> str | None:
        return dict(enumerate(roles.annotators or [roles.columns.get("label", "")])).get(place) or None

    most = max(1, *(len(roles.annotators) for _, roles in posts.runs))
    return [posts.cells(partial(column_of, place)) for place in range(most)]


def majority(votes: Ints, label_set: LabelSet) -> Ints:
    return votes[:, 0] if votes.shape[1] == 1 else tally(votes, label_set).majority


def post_keys(texts: Sequence[str], targets: Sequence[str] | None = None) -> list[Hashable]:
    """Rows with one text and target are one post, whatever their ids: an export numbers each judgement."""
    pairs = enumerate(zip(texts, targets or [""] * len(texts), strict=True))
    return [(" ".join(text.split()), target) if is_post(text) else row for row, (text, target) in pairs]


def annotators_of(posts: PostBatch) -> list[str]:
    """Who labelled each row, where a column says so."""
    name = next(filter(ANNOTATOR.fullmatch, posts.table.column_names), None)
    return own_column(posts, name) if name else [""] * len(posts)


class PeoplesLabels:
    """Reads the label column a batch at a time, without the labels that tweetsent itself guessed."""

    def __init__(self, paths: Paths, mapping: Meanings, label_set: LabelSet) -> None:
        self._names, self._guesses = ", ".join(map(str, paths)), 0
        first = ("row", 2) if len(paths) == 1 else ("post", 1)
        self._parser = LabelParser(label_set, spellings_of(label_set), mapping, first, self._names)
        self._label_set, self._is_sentiment = label_set, label_set.is_sentiment

    def ratings(self, posts: PostBatch) -> list[float | None]:
        """Each post's stars or score, if the labels are such. `read` then gives their classes."""
        if not (self._is_sentiment and posts.column("label")):
            return []
        cells = [cell for column in _label_columns(posts) for cell in column]
        times, name = len(cells) // len(posts), posts.columns["label"]
        ratings = cut_ratings(self._parser, cells, name, posts.texts * times, files_of(posts) * times)
        return ratings if times == 1 else []

    def with_ratings(self, batches: Iterable[PostBatch]) -> Iterator[PostBatch]:
        """A scale shows only in the whole column, so from the first rating on the batches are held."""
        for posts in (rest := iter(batches)):
            held, keys = [posts], set(map(label_key, set(posts.column("label") or ())))
            if (
                self._is_sentiment
                and "-1" not in keys
                and any(map(rating_of, keys - self._parser.given.keys()))
            ):
                self.ratings(joined(held := [posts, *rest]))
            yield from held

    def read(self, posts: PostBatch) -> Ints:
        """Each row's label. Of several annotators', the commonest, and none for a tie."""
        return majority(self.votes(posts), self._label_set)

    def votes(self, posts: PostBatch) -> Ints:
        """A column for each annotator."""
        column, names = posts.column("label"), posts.table.column_names
        if column is None:
            raise InputError(
                f"{self._names} has no label column. Its columns are: {', '.join(names)}. "
                "Name the right one with --label-column, or several annotators' with commas between."
            )
        if (name := posts.columns["label"]).endswith("prediction") and f"{name}_lang" in names:
            raise InputError(
                f"{self._names}: '{name}' holds tweetsent's own answers, not a person's labels. "
                "If a person has checked them, rename the column."
            )
        if _are_replies(posts, column):
            raise InputError(
                f"{self._names}: '{name}' may hold a large model's answers, not a person's labels. "
                f"If a person has checked them all, delete each {ANSWERED_BY} column."
            )
        labels = self._parser.read_columns(_label_columns(posts))
        if is_corpus(posts):
            guessers = {"expansion", *registry().names("seeder")} - {"labels"}
            sizes, roles = zip(*posts.runs, strict=True)
            is_ours = np.repeat([each.columns.get("label") == "label" for each in roles], sizes)
            origins = filled_text(posts.table["origin"]).to_pylist()
            guessed = is_ours & np.array([o in guessers or o.startswith(BY_LLM) for o in origins], bool)
            labels[guessed] = UNLABELLED
            self._guesses += int(guessed.sum())
        return labels

    def finish(self) -> None:
        self._parser.finish()
        if self._guesses:
            log.warning(
                f"{self._guesses} labels in {self._names} are tweetsent's own guesses, and are not used. "
                "Where a person has checked one, write 'labels' as its origin."
            )


def votes_of(
    posts: PostBatch,
    paths: Paths,
    mapping: Meanings = None,
    label_set: LabelSet = LABELS,
    takes_ratings: bool = True,
) -> Ints:
    column = PeoplesLabels(paths, mapping, label_set)
    if takes_ratings:
        column.ratings(posts)
    votes = column.votes(posts)
    column.finish()
    return votes


def audited_texts(posts: PostBatch, labels: Ints) -> list[str]:
    """The labelled rows that come from an audit sheet, or that labelled.csv marks as audit."""
    numbers, marks = own_column(posts, AUDIT_ROW), own_column(posts, MARK)
    rows = (labels != UNLABELLED).nonzero()[0].tolist()
    return [posts.texts[n] for n in rows if (numbers and numbers[n]) or (marks and marks[n].lower() == AUDIT)]


def without_audit(labels: Ints, labelled_texts: Sequence[str], audited: Sequence[str]) -> Ints:
    """The labels without those of audited posts and their copies. Only labelled rows have a text."""
    held_out = (labels != UNLABELLED).nonzero()[0][copies_of(labelled_texts, audited)]
    if len(held_out):
        log.warning("%d labels are of audit posts or their copies, which never teach a model.", len(held_out))
    kept = labels.copy()
    kept[held_out] = UNLABELLED
    return kept


def trace_taught(model: TrainedModel, texts: Iterable[str]) -> None:
    if keys := sorted(set(map(key_of, texts))):
        model.about[TAUGHT] = "".join(key[-DIGITS:] for key in keys[:MOST_TRACED])


def was_taught(models: Iterable[Model], texts: Sequence[str]) -> Bools:
    trace = "".join(model.about.get(TAUGHT, "") for model in models if isinstance(model, TrainedModel))
    taught = {trace[start : start + DIGITS] for start in range(0, len(trace), DIGITS)}
    return np.array([bool(taught) and key_of(text)[-DIGITS:] in taught for text in texts], bool)


def taught_in_test(models: Iterable[Model], texts: Iterable[str]) -> set[str]:
    """The test posts to leave out, since a model learned from them."""
    taught = set(compress(tested := list(filter(str.strip, set(texts))), was_taught(models, tested)))
    # A model recognises only so many of its posts. Where nearly all turn up, the rest hide more.
    if len(taught) > 0.9 * MOST_TRACED or len(taught) == len(tested) > 0:
        raise InputError("The model learned from these posts. Evaluate it on others.")
    return taught


def parse_labels(
    values: Iterable[object],
    mapping: Meanings = None,
    label_set: LabelSet = LABELS,
    rated: Sequence[str] | None = None,
) -> Ints:
    """Class numbers for labels as people write them. A missing label gives UNLABELLED.

    With `rated`, the posts' texts or no texts, the labels may be stars or scores.
    """
    parser, cells = LabelParser(label_set, spellings_of(label_set), mapping), as_texts(values)
    if rated is not None and label_set.is_sentiment:
        cut_ratings(parser, cells, str(getattr(values, "name", "") or ""), rated)
    return parser.read_all(cells)


def column_classes(
    posts: Posts, name: str, mapping: Mapping[str, str], cells: Sequence[str] = ()
) -> dict[str, int]:
    """The class number of each cell in a seeder's column, or of these `cells`. `mapping` is its `labels`."""
    texts, files = ((), ()) if cells else (posts.batch.texts, posts.columns.get(FILE, ()))
    cells, label_set = cells or posts.columns[name], posts.label_set
    try:
        parser = LabelParser(label_set, spellings_of(label_set), mapping, source=f"The column '{name}'")
        if label_set.is_sentiment:
            cut_ratings(parser, cells, name, texts, files, "the seeder 'labels'")
        return {"": UNLABELLED} | dict(zip(cells, parser.read_all(cells).tolist(), strict=True))
    except (InputError, UsageError) as error:
        # A seeder sees a sample, whose rows are not the file's.
        said, _, pairs = re.sub(r" \(the first is in .*?\)", "", str(error)).partition("--labels ")
        if "=" in pairs:
            pairs = "{" + pairs.strip("'").replace("=", ": ").replace(",", ", ") + "}"
        raise type(error)(said + f"the seeder's labels: {pairs}" * bool(pairs)) from None


def cell_number(cell: str, name: str) -> float:
    """A probability, a percentage or a count in the column `name`. NaN if the cell is empty."""
    if (key := label_key(cell.strip().removesuffix("%"))) in MISSING or key == PYTHON_NONE:
        return np.nan
    if not re.fullmatch(r"\d+(\.\d+)?(e[-+]\d+)?", key):
        raise InputError(f"The column '{name}' holds '{cell[:40]}', which is not a probability.")
    return float(key)


def parse_votes(
    values: Iterable[object], mapping: Meanings, label_set: LabelSet, rated: Sequence[str]
) -> Ints:
    """As `parse_labels`, with a column for each annotator: a post may have a list of their labels."""
    cells: list[Any] = list(cells_of(values))
    if label_set.several or not any(map(is_column, cells)):
        return parse_labels(values if hasattr(values, "name") else cells, mapping, label_set, rated)[:, None]
    columns = list(zip_longest(*(cell if is_column(cell) else [cell] for cell in cells)))
    flat = [cell for column in columns for cell in column]
    return parse_labels(flat, mapping, label_set, [*rated] * len(columns)).reshape(-1, len(cells)).T


def teaching_votes(
    posts: PostBatch, paths: Paths, mapping: Meanings = None, label_set: LabelSet = LABELS
) -> Ints:
    """The label columns, less the labels of audit posts."""
    given = (votes := votes_of(posts, paths, mapping, label_set)).max(axis=1)
    texts = [posts.texts[row] for row in (given != UNLABELLED).nonzero()[0].tolist()]
    labels = without_audit(given, texts, audited_texts(posts, given))
    if texts and (labels == UNLABELLED).all():
        raise InputError(
            f"Every label in {', '.join(map(str, paths))} is an audit's. A model that learned from them "
            "would seem better than it is. Label other posts to teach it."
        )
    votes[labels == UNLABELLED] = UNLABELLED
    return votes


def read_labelled(
    paths: Paths, options: ReadOptions = DEFAULT_OPTIONS, mapping: Meanings = None
) -> tuple[list[str], Ints]:
    """The posts that have both a text and a label to learn from, and their class numbers."""
    posts = read_all(paths, options)
    labels = majority(teaching_votes(posts, paths, mapping), LABELS)
    kept = [row for row, text in enumerate(posts.texts) if is_post(text) and labels[row] != UNLABELLED]
    return [posts.texts[row] for row in kept], labels[kept]
