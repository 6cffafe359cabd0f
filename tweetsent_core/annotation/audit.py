"""The audit: posts drawn at random, whose labels measure a model and never teach it."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import NamedTuple
from urllib.parse import parse_qs, urlencode

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tweetsent_core.annotation.journal import AUDIT_ROW, ENTRY, KEY, key_of
from tweetsent_core.annotation.label_column import is_corpus, is_post, labels_of, own_column
from tweetsent_core.annotation.matching import PostFinder, could_be, essence
from tweetsent_core.annotation.sheets import LABEL, TEXT
from tweetsent_core.arrays import Bools, Floats, Ints
from tweetsent_core.errors import InputError, UsageError
from tweetsent_core.io.arrays import text_table
from tweetsent_core.io.options import ReadOptions
from tweetsent_core.labels import UNLABELLED, LabelSet
from tweetsent_core.model.results import Predictions
from tweetsent_core.reading import read_all
from tweetsent_core.text.copies import cells_in_role

TARGET, ORDER, ORIGIN = "target", "draw_order", "drawn_from"
FORMAT_VERSION = 2
DRAW_ONE = "Draw a sample with --draw, and label its posts from the top."
# Other steps draw with the same seed, and must not pick the same posts.
OWN_STREAM = 2**31
# A random sample fails one check about once in e ** this / 2 times, or less.
SURPRISE = 10


def draw(is_eligible: Bools, size: int, seed: int) -> Ints:
    """Rows in random order, so any first part is a random sample too. A row draws one lot in every run."""
    lots, rows = np.random.default_rng([seed, OWN_STREAM]).random(len(is_eligible)), is_eligible.nonzero()[0]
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
            if int(said["format"][0]) > FORMAT_VERSION:
                raise InputError(f"{file} was drawn by a later tweetsent. Upgrade to use it.")
            drawn, of, rows, checksum = (int(said[name][0]) for name in ("drawn", "of", "rows", "checksum"))
        except InputError:
            raise
        except (KeyError, ValueError):
            raise InputError(f"{file}: '{cell[:60]}' is not what --draw wrote in {ORIGIN}.") from None
        where, by, timezone, target = (tuple(said.get(n, ())) for n in ("where", "by", "timezone", "target"))
        return cls(drawn, of, rows, checksum, where, by, "".join(timezone), "".join(target))

    def among(self, rows: Ints, hashes: Ints) -> Ints | None:
        """The stretch of these rows that it was drawn from, in any order. More may have come since."""
        sums = np.append(0, hashes[rows].cumsum())
        starts = (sums[self.rows :] - sums[: max(len(sums) - self.rows, 0)] == self.checksum).nonzero()[0]
        return rows[starts[0] :][: self.rows] if len(starts) else None


def text_hashes(texts: Sequence[str]) -> Ints:
    """Those of some posts add up to their checksum. Stored sheets rely on them."""
    digests = (hashlib.blake2b(essence(text).encode(), digest_size=4).digest() for text in texts)
    return np.frombuffer(b"".join(digests), "<u4").astype(np.int64)


def audit_sheet(
    draws: Sequence[tuple[Origin, Ints]], ids: Sequence[str], texts: Sequence[str], targets: Sequence[str]
) -> pa.Table:
    """It shows no answer of the model's, which would sway the labeller. The draws take turns."""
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
    """A labelled row of a sheet. Only a sheet from `--draw` has more than a text and perhaps an id."""

    place: int
    label: int
    text: str
    id: str
    target: str | None
    row: int
    key: str
    order: int
    """This and `row` count from 1, and are 0 if the sheet doesn't say."""
    origin: Origin | None


class AuditSheet:
    def __init__(self, path: str | Path, options: ReadOptions) -> None:
        """`options` are the posts', whose column names a sample cut from them has too."""
        try:
            named = {role: getattr(options, role) for role in ("text_column", "id_column", "label_column")}
            sheet = read_all([path], ReadOptions(**named))
        except UsageError:
            sheet = read_all([path], ReadOptions(label_column=options.label_column))
        self.name, self._sheet = str(path), sheet
        self._numbers, self._keys, entries, self._orders, cells = (
            own_column(sheet, name) or [""] * len(sheet) for name in (AUDIT_ROW, KEY, ENTRY, ORDER, ORIGIN)
        )
        is_undrawn = (k and not (n or c) for k, n, c in zip(self._keys, self._numbers, cells, strict=True))
        if is_corpus(sheet) or any(entries) or any(is_undrawn):
            raise InputError(
                f"{path} has rows from a sheet of bootstrap's. Those posts were picked for teaching a model, "
                f"so they are no audit. {DRAW_ONE}"
            )
        origins = {cell: Origin.of_cell(cell, path) for cell in set(cells) - {""}}
        self._origins = [origins.get(cell) for cell in cells]
        self._targets = own_column(sheet, options.target_column or TARGET) or own_column(sheet, TARGET)

    def columns_drawn_by(self) -> set[str]:
        origins = filter(None, set(self._origins))
        return {said.partition("=")[0].rstrip("!") for each in origins for said in (*each.where, *each.by)}

    def labelled(self, mapping: Mapping[str, str] | None, label_set: LabelSet) -> list[Audited]:
        sheet = self._sheet
        classes, ids = labels_of(sheet, [self.name], mapping, label_set), cells_in_role(sheet, "id")
        if not (places := (classes != UNLABELLED).nonzero()[0].tolist()):
            raise InputError(f"{self.name} has no labels yet. Give each post one of: {', '.join(label_set)}.")
        return [
            Audited(
                n,
                int(classes[n]),
                sheet.texts[n],
                ids[n],
                self._targets[n] if self._targets else None,
                int(self._numbers[n]) if self._numbers[n].isdecimal() else 0,
                self._keys[n].lower(),
                int(self._orders[n]) if self._orders[n].isdecimal() else 0,
                self._origins[n],
            )
            for n in places
        ]


def passed_over(rows: Sequence[Audited]) -> int:
    """Stopping early leaves a random sample, but passing over the hard posts doesn't."""
    orders: dict[Origin | None, set[int]] = {}
    for each in rows:
        orders.setdefault(each.origin if each.order else None, set()).add(each.order or each.place + 1)
    return sum(max(done) - len(done) for done in orders.values())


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


def check_not_taught(name: str, strata: Ints, is_audited: Bools, is_taught: Bools) -> None:
    """A random sample has its share of the posts that the model learned from, and no more."""
    if _Sample(strata, is_audited).lean(is_taught) > 0:
        raise InputError(
            f"{name} is no audit of this model: the model was trained on its posts, so errs less on them. "
            "Draw a new sample with --draw and another --seed."
        )


def check_random(
    name: str,
    strata: Ints,
    is_audited: Bools,
    texts: pa.Array,
    answers: Predictions,
    columns: Mapping[str, tuple[Sequence[str], Ints]],
) -> None:
    """Each array has a value for every post. `columns` gives each one's values, and each post's.

    A post is set against its own stratum, so strata may be sampled at different rates.
    """
    sample = _Sample(strata, is_audited)

    def faults() -> Iterator[str]:
        for column, (values, value_of) in columns.items():
            for number, value in enumerate(values):
                if value.strip() and sample.lean(value_of == number) < 0:
                    yield f"it has too few posts with {column}={value[:60]}"
        probabilities = answers.probabilities
        measures = {
            f"probability of {label}": probabilities[:, n] for n, label in enumerate(answers.label_set)
        }
        for measure, shares in {"confidence": probabilities.max(axis=1), **measures}.items():
            if sample.lean(shares):
                own, usual = shares[is_audited].mean(), shares.mean()
                yield f"the model's {measure} averages {own:.0%} on its posts and {usual:.0%} on all"
        if sample.is_bunched():
            yield "its posts come from one stretch of the input, or more posts have come since"
        if sample.lean(_ranks(pc.utf8_lower(texts))):
            yield "its posts come from one end of the alphabet, as when a sorted sheet is labelled in part"
        if sample.lean(_ranks(pc.utf8_length(texts))):
            yield "its posts are shorter or longer than the rest"

    if fault := next(faults(), None):
        raise InputError(f"{name} is not a random sample of these posts: {fault}. {DRAW_ONE}")


class _Sample:
    def __init__(self, strata: Ints, is_audited: Bools) -> None:
        self._strata, self._is_audited = strata, is_audited
        self._posts = np.bincount(strata).clip(1)
        self._audited = np.bincount(strata, is_audited)

    def lean(self, values: Floats | Bools) -> int:
        """1 or -1 if the sample's values, from 0 to 1, are too high or too low, by Bernstein's inequality."""
        mean, square = (np.bincount(self._strata, each) / self._posts for each in (values, values * values))
        gap = values[self._is_audited].sum() - self._audited @ mean
        spread = (self._audited * (1 - self._audited / self._posts)) @ (square - mean**2)
        return int(np.sign(gap)) if gap**2 > SURPRISE * (2 * spread + 2 * abs(gap) / 3) + 1e-6 else 0

    def is_bunched(self) -> bool:
        """Whether it leans toward a part of the input, or leaves out a longer stretch than chance would."""
        rows, order = np.arange(len(self._strata)), np.argsort(self._strata, kind="stable")
        starts = self._posts.cumsum() - self._posts
        place = np.empty(len(rows))
        place[order] = (rows - starts[self._strata[order]] + 0.5) / self._posts[self._strata[order]]
        if self.lean(place) or self.lean(np.abs(2 * place - 1)):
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
