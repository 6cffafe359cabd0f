"""The audit: posts drawn at random, whose labels measure a model and never teach it."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import NamedTuple
from urllib.parse import parse_qs, urlencode

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tweetsent_core.annotation.folder import LABELLED, LABELLED_BESIDE_THEIRS, Asked
from tweetsent_core.annotation.journal import AUDIT, AUDIT_ROW, ENTRY, KEY, MARK, LabelStore, key_of
from tweetsent_core.annotation.label_column import is_corpus, is_post, majority, own_column, votes_of
from tweetsent_core.annotation.sheets import LABEL, TEXT, PostFinder, Sheet, could_be, essence
from tweetsent_core.arrays import Bools, Floats, Ints
from tweetsent_core.errors import InputError, UsageError
from tweetsent_core.io.arrays import text_table
from tweetsent_core.io.options import ReadOptions
from tweetsent_core.labels import NONE, UNLABELLED, LabelSet
from tweetsent_core.model.results import Predictions
from tweetsent_core.reading import read_all
from tweetsent_core.text.copies import cells_in_role

TARGET, ORDER, ORIGIN = "target", "draw_order", "drawn_from"
FORMAT_VERSION = 2
DRAW_ONE = "Draw a sample with --draw, and label its posts from the top."
# Joined to the random seed, so that other steps that draw with it pick other posts.
OWN_STREAM = 2**31
# A truly random sample fails a check with a probability of at most 2 * exp(-this).
SURPRISE = 10


def draw(is_eligible: Bools, size: int, random_seed: int) -> Ints:
    """Rows in an order that the seed fixes at random, so any first part is a random sample too."""
    lots = np.random.default_rng([random_seed, OWN_STREAM]).random(len(is_eligible))
    rows = is_eligible.nonzero()[0]
    return rows[np.argsort(lots[rows])[:size]]


@dataclass(frozen=True)
class Origin:
    """What a sample was drawn from. Each row of a sheet carries it, so it outlasts sorting and pasting."""

    drawn: int
    of: int
    """The posts that could have been drawn."""
    rows: int
    """The different posts that `where` and `by` chose, whose texts give the checksum."""
    checksum: int
    where: tuple[str, ...] = ()
    by: tuple[str, ...] = ()
    """Its group, as in `week=2025-06-02`, if each group had a draw of its own."""
    timezone: str = ""
    target: str = ""

    def cell(self) -> str:
        """In ASCII, with no separator or quote, and nothing that a spreadsheet takes for a number."""
        said = {name: value for name, value in asdict(self).items() if value not in ((), "")}
        return urlencode(said | {"format": FORMAT_VERSION}, doseq=True, safe="=!/@")

    @classmethod
    def of_cell(cls, cell: str, file: str | Path) -> "Origin":
        said = parse_qs(cell)
        try:
            version = int(said["format"][0])
            if version <= FORMAT_VERSION:
                drawn, of, rows, checksum = (
                    int(said[name][0]) for name in ("drawn", "of", "rows", "checksum")
                )
        except (KeyError, ValueError):
            raise InputError(f"{file}: '{cell[:60]}' is not what --draw wrote in {ORIGIN}.") from None
        if version > FORMAT_VERSION:
            raise InputError(f"{file} was drawn by a later tweetsent. Upgrade to use it.")
        where, by, timezone, target = (tuple(said.get(n, ())) for n in ("where", "by", "timezone", "target"))
        return cls(drawn, of, rows, checksum, where, by, "".join(timezone), "".join(target))

    def among(self, rows: Ints, hashes: Ints) -> Ints | None:
        """The stretch of these rows that it was drawn from, in any order. More may have come since."""
        sums = np.append(0, hashes[rows].cumsum())
        starts = (sums[self.rows :] - sums[: max(len(sums) - self.rows, 0)] == self.checksum).nonzero()[0]
        return rows[starts[0] :][: self.rows] if len(starts) else None


def text_hashes(texts: Sequence[str]) -> Ints:
    """The checksum of some posts is the sum of their hashes. Stored sheets rely on this function."""
    digests = (hashlib.blake2b(essence(text).encode(), digest_size=4).digest() for text in texts)
    return np.frombuffer(b"".join(digests), "<u4").astype(np.int64)


def audit_sheet(
    draws: Sequence[tuple[Origin, Ints]], ids: Sequence[str], texts: Sequence[str], targets: Sequence[str]
) -> pa.Table:
    """The draws' rows alternate, so that stopping early leaves some of each. No model's answer is shown."""
    turns = sorted(
        (order, row, origin.cell()) for origin, rows in draws for order, row in enumerate(rows.tolist(), 1)
    )
    orders, rows, origins = zip(*turns, strict=True)
    columns = {
        "id": [ids[row] or str(row + 1) for row in rows],
        TEXT: [texts[row] for row in rows],
        **({TARGET: [targets[row] for row in rows]} if any(targets) else {}),
        LABEL: [""] * len(rows),
        AUDIT_ROW: [str(row + 1) for row in rows],
        KEY: [key_of(texts[row]) for row in rows],
        ORDER: list(map(str, orders)),
        ORIGIN: origins,
    }
    return text_table(columns)


class Audited(NamedTuple):
    """A row of a sheet. Only one that tweetsent drew has more than a text and perhaps an id and a target."""

    place: int
    label: int
    text: str
    id: str = ""
    target: str | None = None
    row: int = 0
    key: str = ""
    order: int = 0
    """This and `row` count from 1, and are 0 if the sheet doesn't say."""
    origin: Origin | None = None

    @property
    def is_drawn(self) -> bool:
        return bool(self.row or self.origin)

    @property
    def turn(self) -> int:
        """Its place in the order in which the posts were to be labelled, from 1."""
        return self.order or self.place + 1


class AuditSheet:
    """A sheet from `--draw`, a user's own sample, or the labelled.csv in a folder of bootstrap's."""

    def __init__(self, path: str | Path, options: ReadOptions) -> None:
        """`options` are the posts', whose column names a sample cut from them has too."""
        try:
            named = {role: getattr(options, role) for role in ("text_column", "id_column", "label_column")}
            sheet = read_all([path], ReadOptions(**named))
        except UsageError:
            sheet = read_all([path], ReadOptions(label_column=options.label_column))
        self.name, self._sheet, self._folder = str(path), sheet, Path(path).parent
        numbers, keys, entries, orders, cells = (
            own_column(sheet, name) or [""] * len(sheet) for name in (AUDIT_ROW, KEY, ENTRY, ORDER, ORIGIN)
        )
        self._is_the_pages = any(entries) and Path(path).name in (LABELLED, LABELLED_BESIDE_THEIRS)
        is_undrawn = (k and not (n or c) for k, n, c in zip(keys, numbers, cells, strict=True))
        if not self._is_the_pages and (is_corpus(sheet) or any(entries) or any(is_undrawn)):
            raise InputError(
                f"{path} has rows from a sheet of bootstrap's, which were picked for teaching, or it has "
                f"lost its columns {AUDIT_ROW} and {ORIGIN}. Give a whole sheet from --draw or, for the "
                f"audit posts of the labelling page, the {LABELLED} in bootstrap's folder."
            )
        origins = {cell: Origin.of_cell(cell, path) for cell in set(cells) - {""}}
        targets = own_column(sheet, options.target_column or TARGET) or own_column(sheet, TARGET)
        self.has_targets = bool(targets)
        self._rows = [
            Audited(
                place,
                UNLABELLED,
                sheet.texts[place],
                post_id,
                targets[place] if targets else None,
                int(numbers[place]) if numbers[place].isdecimal() else 0,
                keys[place].lower(),
                int(orders[place]) if orders[place].isdecimal() else 0,
                origins.get(cells[place]),
            )
            for place, post_id in enumerate(cells_in_role(sheet, "id"))
        ]

    def columns_drawn_by(self) -> set[str]:
        origins = filter(None, {each.origin for each in self._rows})
        return {said.partition("=")[0].rstrip("!") for each in origins for said in (*each.where, *each.by)}

    def labelled(self, mapping: Mapping[str, str] | None, label_set: LabelSet) -> list[Audited]:
        """A label also holds for the blank rows with the same post, up to the last row that has a label."""
        classes = self._classes(mapping, label_set)
        rows = [each._replace(label=label) for each, label in zip(self._rows, classes, strict=True)]
        if not (given := [each for each in rows if each.label != UNLABELLED]):
            wanted = f"'{NONE}' or, with ';' between them, any" if label_set.several else "one"
            raise InputError(
                f"{self.name} has no labels yet. Give each post {wanted} of: {', '.join(label_set)}."
            )
        if self._is_the_pages:
            return self._asked_in_the_page(given)
        of_post = {(each.key, each.target): each.label for each in given if each.key}
        last = {each.origin: each.turn for each in sorted(given, key=lambda each: each.turn)}
        return given + [
            each._replace(label=of_post[each.key, each.target])
            for each in rows
            if each.label == UNLABELLED
            and (each.key, each.target) in of_post
            and each.turn < last.get(each.origin, 0)
        ]

    def _classes(self, mapping: Mapping[str, str] | None, label_set: LabelSet) -> list[int]:
        """If the label column of a drawn sheet is empty, the labels may be in one that was added."""
        sheet = self._sheet
        if not all(each.is_drawn for each in self._rows) or any(own_column(sheet, LABEL) or [True]):
            votes = votes_of(sheet, [self.name], mapping, label_set, takes_ratings=False)
            return list(majority(votes, label_set).tolist())
        typed = Sheet(Path(self.name), sheet, mapping, label_set)
        ours = "id", TEXT, TARGET, AUDIT_ROW, KEY, ORDER, ORIGIN, "prediction"
        added = {name: cells for name, cells in typed.columns.items() if name.lower() not in ours}
        named = sheet.columns.get("label", LABEL)
        labels, _ = typed.labels_and_notes(added if named.lower() == LABEL else {LABEL: added[named]})
        return [label_set.number(label) if label else UNLABELLED for label in labels]

    def _asked_in_the_page(self, given: Sequence[Audited]) -> list[Audited]:
        """The sheet has a text once, however often it was drawn, so the folder's own record is the sample."""
        marks, taught = own_column(self._sheet, MARK), LabelStore(self._folder).given_for_teaching()
        audited = {each.key: each for each in given if marks and marks[each.place].lower() == AUDIT}
        rows = [
            audited[key]._replace(row=post.row + 1, order=order)
            for order, post in enumerate(Asked.read(self._folder).audit, 1)
            if (key := key_of(post.text)) in audited and key not in taught
        ]
        if not rows:
            raise InputError(
                f"{self.name} has no label for an audit post of its folder. Its other posts were picked for "
                f"teaching a model, so they are no audit. {DRAW_ONE}"
            )
        return rows


def passed_over(sheets: Mapping[str, Sequence[Audited]]) -> int:
    """How many posts were skipped. Stopping early leaves a random sample, but skipping hard posts doesn't.

    One draw may be split into several sheets, as for two labellers.
    """
    turns: dict[Origin | str, set[int]] = {}
    for name, rows in sheets.items():
        for each in rows:
            turns.setdefault((each.order and each.origin) or name, set()).add(each.turn)
    return sum(max(done) - len(done) for done in turns.values())


def candidates(
    file: str, rows: Sequence[Audited], ids: Sequence[str], texts: Sequence[str]
) -> list[tuple[list[int], list[int]]]:
    """For each row: the posts with its text that have its row number or id, and all that have its text."""
    keys = list(map(key_of, texts))
    known, with_id = dict(zip(keys, texts, strict=True)), {each.id: list[int]() for each in rows if each.id}
    for post in (post for post, post_id in enumerate(ids) if post_id in with_id):
        with_id[ids[post]].append(post)
    finder, found, with_key = PostFinder(file, known), [], dict[str, list[int]]()
    for each in rows:
        numbered = [each.row - 1] if 0 < each.row <= len(texts) else []
        named = [*numbered, *with_id.get(each.id, [])]
        fitting = (keys[post] for post in named if could_be(each.text, texts[post]))
        key = each.key if each.key in known else next(fitting, "")
        key = finder.find(each.place, key, each.text)[0] if key or is_post(each.text) else ""
        exact = [post for post in numbered if keys[post] == key] or [p for p in named if keys[p] == key]
        found.append((exact, with_key.setdefault(key, [])))
    for post in (post for post, key in enumerate(keys) if key in with_key):
        with_key[keys[post]].append(post)
    return found


class SampleCheck:
    """Sets each audited post against its own stratum, so strata may be sampled at different rates.

    Each array has a value for every post.
    """

    def __init__(self, name: str, strata: Ints, is_audited: Bools) -> None:
        self._name, self._strata, self._is_audited = name, strata, is_audited
        self._posts, self._audited = np.bincount(strata).clip(1), np.bincount(strata, is_audited)

    def refuse_taught(self, is_taught: Bools) -> None:
        """Refuses a sample with more of the model's training posts than chance would give it."""
        if self._bias(is_taught) > 0:
            raise InputError(
                f"{self._name} is no audit of this model: the model was trained on its posts, so errs less "
                "on them. Draw a new sample with --draw and another --seed."
            )

    def refuse_too_few(self, column: str, values: Sequence[str], value_of: Ints) -> None:
        """Refuses a sample that leaves out one of a column's distinct `values`."""
        for number, value in enumerate(values):
            if value.strip() and self._bias(value_of == number) < 0:
                self._refuse(f"it has too few posts with {column}={value[:60]}")

    def refuse_unlike(self, texts: pa.Array, answers: Predictions) -> None:
        """Refuses a sample whose answers, places or texts differ from the posts' by more than chance."""
        measures = {"confidence": answers.probabilities.max(axis=1)}
        for label, scores in zip(answers.label_set, answers.probabilities.T, strict=True):
            measures[f"probability of {label}"] = scores
        for measure, scores in measures.items():
            if self._bias(scores):
                own, usual = scores[self._is_audited].mean(), scores.mean()
                self._refuse(f"the model's {measure} averages {own:.0%} on its posts and {usual:.0%} on all")
        if self._is_bunched():
            self._refuse("its posts come from one stretch of the input, or more posts have come since")
        if self._bias(_ranks(pc.utf8_lower(texts))):
            self._refuse(
                "its posts come from one end of the alphabet, as when a sorted sheet is labelled in part"
            )
        if self._bias(_ranks(pc.utf8_length(texts))):
            self._refuse("its posts are shorter or longer than the rest")

    def _refuse(self, fault: str) -> None:
        raise InputError(f"{self._name} is not a random sample of these posts: {fault}. {DRAW_ONE}")

    def _bias(self, values: Floats | Bools) -> int:
        """1 or -1 if the sample's values, from 0 to 1, are too high or too low, by Bernstein's inequality."""
        mean, square = (np.bincount(self._strata, each) / self._posts for each in (values, values * values))
        gap = values[self._is_audited].sum() - self._audited @ mean
        spread = (self._audited * (1 - self._audited / self._posts)) @ (square - mean**2)
        return int(np.sign(gap)) if gap**2 > SURPRISE * (2 * spread + 2 * abs(gap) / 3) + 1e-6 else 0

    def _is_bunched(self) -> bool:
        """Whether it is biased to a part of the input, or leaves out a longer stretch than chance would."""
        rows, order = np.arange(len(self._strata)), np.argsort(self._strata, kind="stable")
        starts = self._posts.cumsum() - self._posts
        place = np.empty(len(rows))
        place[order] = (rows - starts[self._strata[order]] + 0.5) / self._posts[self._strata[order]]
        if self._bias(place) or self._bias(np.abs(2 * place - 1)):
            return True
        # With the strata end to end, each gap lies between two audited posts or at an end of its stratum.
        ends = np.union1d(starts, len(rows))
        edges = np.union1d(self._is_audited[order].nonzero()[0] + 0.5, ends)
        stratum = self._strata[order][edges[:-1].astype(int)]
        audited, gap = self._audited[stratum], (np.diff(edges) - 1).clip(0) / self._posts[stratum]
        chances = np.where(np.isin(edges[:-1], ends) | np.isin(edges[1:], ends), 2, audited) * len(starts)
        return bool((audited * np.log1p(-gap) + np.log(chances) < -SURPRISE).any())


def _ranks(values: pa.Array) -> Floats:
    ranks: Floats = np.from_dlpack(pc.rank(values, tiebreaker="min")).astype(float) / len(values)
    return ranks
